"""How much longer a run with engine r takes than its R fits would if perfectly parallel.

    python -m dcut_benchmark.speed.r_overhead DATA/dc_example

The run is timed whole. The fits, and the authors' recipe of serial full refits of DESeq2 and voom,
are timed on a few labellings in one process with R already loaded, and extrapolated.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from dcut.analysis import prepare
from dcut.attributes import statistic_rows
from dcut.attributes.r.session import r_function
from dcut.experiment import Experiment
from dcut.registry.attributes import R_ATTRIBUTES
from dcut.runtime.arrays import Bools
from dcut.validation import parse_options

TARGET = 1.25
AUTHORS_REFITS = 201
FULL_REFITS = """
function(counts, labels) {
    storage.mode(counts) <- "integer"
    group <- factor(labels)
    data <- DESeq2::DESeqDataSetFromMatrix(counts, data.frame(group), ~ group)
    DESeq2::results(DESeq2::DESeq(data, quiet = TRUE))
    design <- model.matrix(~ group)
    limma::eBayes(limma::lmFit(
        limma::voom(edgeR::calcNormFactors(edgeR::DGEList(counts)), design), design
    ))
    NULL
}
"""


def seconds_per_fit(fits: Iterable[object]) -> float:
    """The mean time of all but the first fit, which also pays for loading and label-blind work."""
    remaining = iter(fits)
    next(remaining)
    start = time.perf_counter()
    count = sum(1 for _ in remaining)
    return (time.perf_counter() - start) / count


def authors_refit(experiment: Experiment) -> Callable[[Bools], object]:
    """DESeq2 and voom from the raw counts, with nothing kept between labellings."""
    refit = r_function("the authors' recipe", FULL_REFITS, "DESeq2", "edgeR", "limma")
    return lambda labels: refit(experiment.values, labels)


def time_run(config: dict[str, Any]) -> float:
    """Wall-clock seconds of `dcut run` into an empty folder."""
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--{key}={value}" for key, value in {**config, "out": out}.items()]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "dcut", "run", *flags], check=True, stdout=sys.stderr)
        return time.perf_counter() - start


def measure(folder: Path, given: dict[str, Any], timed: int) -> dict[str, Any]:
    """The run, the estimates and their ratios."""
    counts, samples = folder / "counts.tsv.gz", folder / "samples.tsv"
    options = parse_options(given)
    study, labellings = prepare(counts, samples, options)
    run = time_run({**given, "counts": counts, "samples": samples})

    few, total = labellings.rows[: 1 + timed], len(labellings.rows)
    fits = {
        str(name): seconds_per_fit(statistic_rows(name, study.experiment, few, options))
        for name in options.attributes or ()
        if name in R_ATTRIBUTES
    }
    parallel = total * sum(fits.values()) / (options.cores or 1)
    recipe = AUTHORS_REFITS * seconds_per_fit(map(authors_refit(study.experiment), few))
    return {
        **given,
        "features": len(study.tested),
        "labellings": total,
        "extrapolated_from_labellings": len(few) - 1,
        "seconds_per_fit": {name: round(seconds, 3) for name, seconds in fits.items()},
        "run_seconds": round(run, 1),
        "perfectly_parallel_seconds": round(parallel, 1),
        "authors_recipe_seconds": round(recipe, 1),
        "run_over_perfectly_parallel": round(run / parallel, 3),
        "run_over_authors_recipe": round(run / recipe, 3),
        "target": TARGET,
        "target_met": run / parallel <= TARGET,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds counts.tsv.gz and samples.tsv")
    parser.add_argument("--reference", default="X")
    parser.add_argument("--method", default="bei2016")
    parser.add_argument("--permutations", type=int, default=100, help="bei2016 computes 2N + 1")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--timed", type=int, default=5, help="labellings to extrapolate from")
    given = vars(parser.parse_args())
    folder, timed = given.pop("folder"), given.pop("timed")
    print(json.dumps(measure(folder, {**given, "engine": "r"}, timed), indent=2))


if __name__ == "__main__":
    main()
