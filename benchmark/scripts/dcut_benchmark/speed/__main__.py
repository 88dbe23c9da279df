"""How fast dcut is, as Markdown tables. Run it from a checkout, on an idle machine with 2 cores:

    python -m dcut_benchmark.speed [SECTION ...] --data FOLDER [--pydeseq2 PYTHON]

Every measurement runs in a process of its own. Times are wall-clock times.
"""

import argparse
import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from dcut.attribute_registry import R_ATTRIBUTES
from dcut.method_registry import METHODS

from dcut_benchmark import HOME
from dcut_benchmark.speed.data import Shape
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
TENFOLD = (Shape(6_000, 40), Shape(60_000, 40), Shape(6_000, 400))

RSCRIPT = """
files <- lapply(commandArgs(TRUE), read.delim, row.names = 1, stringsAsFactors = TRUE)
data <- DESeq2::DESeqDataSetFromMatrix(files[[1]], files[[2]], ~condition)
write.csv(DESeq2::results(DESeq2::DESeq(data)), tempfile())
"""

PYDESEQ2 = """
import sys, time, pandas
from pydeseq2.dds import DeseqDataSet
from pydeseq2.default_inference import DefaultInference
from pydeseq2.ds import DeseqStats

def run(counts):
    shared = {"inference": DefaultInference(n_cpus=int(sys.argv[3])), "quiet": True}
    data = DeseqDataSet(counts=counts.T, metadata=sheet, design="~condition", **shared)
    data.deseq2()
    DeseqStats(data, contrast=["condition", "treated", "control"], **shared).summary()

counts, sheet = (pandas.read_csv(file, sep="\\t", index_col=0) for file in sys.argv[1:3])
run(counts.iloc[::20])
start = time.perf_counter()
run(counts)
print(time.perf_counter() - start)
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
        """A whole default analysis of 16,000 × 12 against one plain run; imports not counted."""
        yield ["tool", "time", "ratio to dcut.analyze on 2 cores"]
        times = {}
        for cores in (2, 1):
            ours = task("analyze", self.files(), OPTIONS | {"cores": cores}, 5)
            times[f"dcut.analyze, cores = {cores}"] = ours.value()["seconds"]
        times["DESeq2"] = task("in_r", "deseq2", self.files(), 3).value()
        for cores in (2, 1) if self.arguments.pydeseq2 else ():
            command = [self.arguments.pydeseq2, "-c", PYDESEQ2, *self.files(), str(cores)]
            times[f"PyDESeq2, cores = {cores}"] = measure(command).value()
        for tool, seconds in times.items():
            yield [tool, _time(seconds), f"{seconds / times['dcut.analyze, cores = 2']:.1f}"]

    def voom(self) -> Rows:
        """`dcut.analyze` on 2 cores against one run of voom, from the filter to the table."""
        yield ["shape", "dcut.analyze", "voom", "ratio"]
        for shape in (None, Shape(16_000, 40), Shape(16_000, 200)):
            ours = task("analyze", self.files(shape), OPTIONS | {"cores": 2}, 3).value()["seconds"]
            theirs = task("in_r", "voom", self.files(shape), 3).value()
            name = str(shape or "16,000 × 12, real")
            yield [name, _time(ours), _time(theirs), f"{theirs / ours:.1f}"]

    def command(self) -> Rows:
        """From command to result on 16,000 × 12."""
        yield ["command", "time", "ratio to dcut run"]
        ten = {"contrasts": [{"name": f"seed{seed}", "seed": seed} for seed in range(10)]}
        times = {
            "dcut run": self._command("dcut run", self.files(), OPTIONS),
            "the same with ten contrasts": self._command("dcut run", self.files(), OPTIONS | ten),
            "Rscript with DESeq2": measure(["Rscript", "-e", RSCRIPT, *self.files()]),
        }
        for name, run in times.items():
            yield [name, _time(run.seconds), f"{run.seconds / times['dcut run'].seconds:.1f}"]

    def cores(self) -> Rows:
        """One core against two, on 16,000 × 12."""
        yield ["part", "1 core", "2 cores", "ratio"]
        for part, (one, two) in task("threads", self.files(), OPTIONS, 21).value().items():
            yield [part, _time(one), _time(two), f"{one / two:.2f}"]

    def startup(self) -> Rows:
        """pasilla through the workflow, with an empty and a filled cache of compiled code."""
        yield ["interface", "cold", "warm"]
        for interface in COMMANDS:
            empty = tempfile.mkdtemp(dir=self.scratch)
            run = interface, self._stored("pasilla"), {"reference": "untreated"}
            times = [self._command(*run, NUMBA_CACHE_DIR=empty).seconds for _ in range(2)]
            yield [interface, *map(_time, times)]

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

    def function(self) -> Rows:
        """`dcut.analyze` on 2 cores: time, and peak memory with the caller's table."""
        yield ["shape", *self.arguments.methods]
        for shape in WIDE:
            options = (
                shape.options() | {"method": method, "cores": 2}
                for method in self.arguments.methods
            )
            runs = (task("analyze", self.files(shape), each, 1) for each in options)
            yield [str(shape), *(_cost(run.value()["seconds"], run.bytes) for run in runs)]

    def workflow(self) -> Rows:
        """The workflow on 2 cores: time, and peak memory of all processes together."""
        yield ["method", "shape", *COMMANDS]
        for method in self.arguments.methods:
            for shape in WIDE:
                options = shape.options() | {"method": method}
                runs = (self._command(name, self.files(shape), options) for name in COMMANDS)
                yield [method, str(shape), *(_cost(run.seconds, run.bytes) for run in runs)]

    def scaling(self) -> Rows:
        """The default analysis at ten times the features or samples; memory that it allocates."""
        yield ["shape", "time", "growth", "memory", "growth"]
        runs = [
            task("growth", self.files(shape), OPTIONS | {"cores": 2}).value() for shape in TENFOLD
        ]
        for shape, run in zip(TENFOLD, runs, strict=True):
            slower, larger = (f"{run[key] / runs[0][key]:.1f}" for key in ("seconds", "bytes"))
            yield [
                str(shape),
                _time(run["seconds"]),
                slower,
                f"{run['bytes'] / 1e6:.0f} MB",
                larger,
            ]

    def _write(self, shape: Shape | None = None) -> list[str]:
        folder, shrink = tempfile.mkdtemp(dir=self.scratch), self.arguments.shrink
        smaller = shape and shape._replace(features=max(shape.features // shrink, 200))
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


SECTIONS = (
    "labelling",
    "peers",
    "voom",
    "command",
    "cores",
    "startup",
    "attributes",
    "function",
    "workflow",
    "scaling",
)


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
    parser.add_argument("--pydeseq2", metavar="PYTHON", help="A Python that has PyDESeq2.")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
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
