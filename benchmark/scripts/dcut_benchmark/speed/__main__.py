"""How fast dcut is, as Markdown tables. Run it from a checkout, on an idle machine with 2 cores:

    python -m dcut_benchmark.speed [SECTION ...] --data FOLDER [--edgepython PYTHON]

Every measurement runs in a process of its own. Times are wall-clock times.
"""

import argparse
import json
import os
import platform
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path
from typing import Any

from dcut.registry.attributes import R_ATTRIBUTES
from dcut.registry.methods import METHODS

from dcut_benchmark import HOME
from dcut_benchmark.speed.data import Shape, Study
from dcut_benchmark.speed.features import FEATURES
from dcut_benchmark.speed.process import Measured, measure, task

Rows = Iterator[list[str]]

SNAKEFILE = HOME.parent / "Snakefile"
OPTIONS = {"reference": "control"}
COMMANDS = ("dcut run", "snakemake")
WIDE = (
    Shape(2_000, 6),
    Shape(60_000, 100),
    Shape(20_000, 1_000),
    Shape(20_000, 138, paired=True),
    Shape(850_000, 40, "continuous"),
)
MANY = Shape(16_000, 200)
TENFOLD = (Shape(6_000, 24), Shape(60_000, 24), Shape(6_000, 240))
STUDIES = (
    Study("tb_india_blood", "latent", 6),
    Study("hs_skin_paired", "perilesional"),
    Study("hs_skin_paired", "perilesional", block="patient"),
    Study("yeast48", "WT"),
    Study("neuroblastoma_mycn", "MYCN_normal"),
)
HORMONES = ("control", "ABA", "ACC", "IAA", "MeJA")

RSCRIPT = """
files <- lapply(commandArgs(TRUE), read.delim, row.names = 1, stringsAsFactors = TRUE)
data <- DESeq2::DESeqDataSetFromMatrix(files[[1]], files[[2]], ~condition)
write.csv(DESeq2::results(DESeq2::DESeq(data)), tempfile())
"""

EDGEPYTHON = """
import statistics, sys, time, edgepython, numpy, pandas

def run(counts):
    start = time.perf_counter()
    data = edgepython.make_dgelist(counts=counts)
    data = edgepython.make_dgelist(counts=counts[edgepython.filter_by_expr(data, group=treated)])
    fit = edgepython.glm_ql_fit(edgepython.calc_norm_factors(data), design)
    edgepython.top_tags(edgepython.glm_ql_ftest(fit, coef=1), n=len(counts))
    return time.perf_counter() - start

counts, sheet = (pandas.read_csv(file, sep="\\t", index_col=0) for file in sys.argv[1:3])
treated, counts = (sheet["condition"] == "treated").to_numpy(), counts.to_numpy()
blocks = [pandas.get_dummies(sheet["pair"], drop_first=True)] if sys.argv[3] == "True" else []
design = numpy.column_stack([numpy.ones(len(sheet)), treated, *blocks]).astype(float)
run(counts[::20])
print(statistics.median(run(counts) for _ in range(5)))
"""


class Benchmark:
    """Each section yields the rows of one table, the header first; its docstring is the caption."""

    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments, self.scratch = arguments, scratch
        self.files = cache(self._write)

    def labelling(self) -> Rows:
        """One labelling of 16,000 genes × 12 samples, on one core."""
        yield ["attribute", "engine r", "native", "ratio", "native, label-blind work (once)"]
        times: dict[str, Any] = {}
        for engine, repeats in (("r", 3), ("native", 30)):
            modules = [f"{engine}.{name}" for name in R_ATTRIBUTES]
            times |= task("attributes", self.files(), OPTIONS, modules, repeats).value()
        for name in R_ATTRIBUTES:
            slow, fast = (times[f"{engine}.{name}"]["labelling"] for engine in ("r", "native"))
            once = times[f"native.{name}"]["prepare"]
            yield [name, _time(slow), _time(fast), f"{slow / fast:,.0f}", _time(once)]

    def peers(self) -> Rows:
        """`dcut.analyze` on 2 cores against one run of each peer, from the filter to the table."""
        python = self.arguments.edgepython
        yield [
            "study",
            "shape",
            "candidate",
            "dcut.analyze",
            "voom",
            *["edgePython"] * bool(python),
        ]
        cases = [(study.name, *self._study(study), study.options()) for study in STUDIES]
        cases += [("pickrell, thinned", self.files(), "16,000 × 12", OPTIONS)]
        for name, files, shape, options in [*cases, ("simulated", self.files(MANY), MANY, OPTIONS)]:
            ours, paired = (
                task("analyze", files, options | {"cores": 2}, 5).value(),
                "block" in options,
            )
            theirs = [task("voom", files, 5, paired).value()]
            if python:
                theirs += [measure([python, "-c", EDGEPYTHON, *files, str(paired)]).value()]
            cells = [f"{_time(each)} ({each / ours['seconds']:.1f} ×)" for each in theirs]
            yield [name, str(shape), ours["chosen"], _time(ours["seconds"]), *cells]

    def questions(self) -> Rows:
        """Each kind of question against two groups, on the same samples of a real study."""
        yield ["question", "time", "ratio to two groups"]
        times = task("questions", str(self.arguments.data), self.arguments.shrink).value()
        for name, taken in times.items():
            yield [name, _time(taken), f"{taken / times['Two groups']:.1f}"]

    def command(self) -> Rows:
        """From command to result, as the median of three runs in turns."""
        yield ["study", "command", "time", "ratio to the study's first"]
        twelve, hormones = self._study(STUDIES[0])[0], self._stored("arabidopsis_hormones")
        pairs = [{"reference": a, "treatment": b} for a, b in combinations(HORMONES, 2)]
        ours = partial(self._command, "dcut run")
        groups: dict[str, dict[str, Callable[[], Measured]]] = {
            STUDIES[0].name: {
                "dcut run": partial(ours, twelve, OPTIONS),
                "dcut run, with nothing compiled": lambda: ours(
                    twelve, OPTIONS, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=self.scratch)
                ),
                "snakemake": partial(self._command, "snakemake", twelve, OPTIONS),
                "Rscript with DESeq2": partial(measure, ["Rscript", "-e", RSCRIPT, *twelve]),
            },
            "arabidopsis_hormones": {
                "dcut run": partial(ours, hormones, pairs[0]),
                "dcut run, all ten contrasts": partial(ours, hormones, {"contrasts": pairs}),
            },
        }
        for study, commands in groups.items():
            rounds = [[run().seconds for run in commands.values()] for _ in range(3)]
            times = list(map(statistics.median, zip(*rounds, strict=True)))
            for name, taken in zip(commands, times, strict=True):
                yield [study, name, _time(taken), f"{taken / times[0]:.1f}"]

    def cores(self) -> Rows:
        """One core against two, on 16,000 × 12."""
        yield ["part", "1 core", "2 cores", "ratio"]
        for part, (one, two) in task("threads", self.files(), OPTIONS, 21).value().items():
            yield [part, _time(one), _time(two), f"{one / two:.2f}"]

    def attributes(self) -> Rows:
        """Native attributes on one core: label-blind work + each labelling."""
        modules = [*(f"native.{name}" for name in (*R_ATTRIBUTES, "student_t")), "sphered"]
        yield ["shape", *(module.removeprefix("native.") for module in modules)]
        for shape in WIDE:
            usable = [m for m in modules if shape.data_type == "counts" or "deseq2" not in m]
            times = task("attributes", self.files(shape), shape.options(), usable, 3).value()
            cells = {
                m: f"{_time(times[m]['prepare'])} + {_time(times[m]['labelling'])}" for m in usable
            }
            yield [str(shape), *(cells.get(module, "") for module in modules)]

    def sizes(self) -> Rows:
        """Each interface on 2 cores: time, and peak memory of all processes together."""
        yield ["method", "shape", "dcut.analyze", *COMMANDS]
        for method, shape in product(self.arguments.methods, WIDE):
            files, options = self.files(shape), shape.options() | {"method": method}
            function = task("analyze", files, options | {"cores": 2}, 1)
            runs = (self._command(name, files, options) for name in COMMANDS)
            costs = [_cost(run.seconds, run.bytes) for run in runs]
            yield [method, str(shape), _cost(function.value()["seconds"], function.bytes), *costs]

    def growth(self) -> Rows:
        """Time and allocated memory, and their growth at ten times the features or samples."""
        yield ["feature", str(TENFOLD[0]), "10 × the features", "10 × the samples"]
        shapes = [self._shrunk(shape) for shape in TENFOLD]
        for feature in self.arguments.features:
            (time, size), *larger = task("growth", feature, shapes).value()
            factors = [f"{slower / time:.1f} ×, {more / size:.1f} ×" for slower, more in larger]
            yield [feature, f"{_time(time)}, {size / 1e6:.0f} MB", *factors]

    def _shrunk(self, shape: Shape) -> Shape:
        return shape._replace(features=max(shape.features // self.arguments.shrink, 200))

    def _study(self, study: Study) -> tuple[list[str], str]:
        folder = tempfile.mkdtemp(dir=self.scratch)
        shape = task("write_study", folder, study, str(self.arguments.data)).value()
        return [f"{folder}/counts.tsv", f"{folder}/samples.tsv"], shape

    def _write(self, shape: Shape | None = None) -> list[str]:
        folder, shrink = tempfile.mkdtemp(dir=self.scratch), self.arguments.shrink
        smaller = shape and self._shrunk(shape)
        task("write", folder, smaller, str(self.arguments.data), 16_000 // shrink)
        return [f"{folder}/counts.tsv", f"{folder}/samples.tsv"]

    def _stored(self, name: str) -> list[str]:
        folder = self.arguments.data.resolve() / name
        return [f"{folder}/counts.tsv.gz", f"{folder}/samples.tsv"]

    def _command(
        self, interface: str, files: list[str], options: dict[str, Any], **environment: str
    ) -> Measured:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            config = Path(folder, "config.json")
            config.write_text(json.dumps({"counts": files[0], "samples": files[1], **options}))
            program, *words = interface.split()
            if program == "snakemake":
                words = ["--snakefile", str(SNAKEFILE)]
            command = [str(Path(sys.executable).with_name(program)), *words, "--cores", "2"]
            return measure([*command, "--configfile", str(config)], Path(folder), **environment)


SECTIONS = ("peers", "command", "questions", "sizes", "growth", "cores", "labelling", "attributes")


def _time(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{float(f'{value:.3g}'):g} {unit}"


def _cost(seconds: float, size: int) -> str:
    return f"{_time(seconds)}, {size / 1e9:.2f} GB"


def main() -> None:
    """Print the chosen sections, each row as soon as it is measured."""
    parser = argparse.ArgumentParser(description="Time dcut; prints Markdown tables.")
    parser.add_argument("sections", nargs="*", help=f"Of {', '.join(SECTIONS)}; by default all.")
    parser.add_argument("--data", type=Path, required=True, help="The folder of the data sets.")
    parser.add_argument("--edgepython", metavar="PYTHON", help="A Python that has edgePython.")
    parser.add_argument("--methods", nargs="+", default=["calibrated"], choices=METHODS)
    parser.add_argument("--features", nargs="+", default=list(FEATURES), choices=FEATURES)
    parser.add_argument(
        "--shrink", type=int, default=1, help="Divide the features, for a trial run."
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if arguments.shrink > 1:
        print(f"A trial run: 1/{arguments.shrink} of the generated features.")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments, Path(scratch))
        for name in arguments.sections or SECTIONS:
            section: Callable[[], Rows] = getattr(benchmark, name)
            print(f"\n## {name}\n\n{section.__doc__}\n")
            for number, row in enumerate(section()):
                print("| " + " | ".join(row) + " |", flush=True)
                if number == 0:
                    print("| --- " * len(row) + "|")


if __name__ == "__main__":
    main()
