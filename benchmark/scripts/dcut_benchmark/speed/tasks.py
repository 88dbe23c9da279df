"""The timings that are taken inside Python. Each task gets a fresh process and prints JSON."""

import json
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import dcut
import numpy as np
import pandas as pd
from dcut import analysis
from dcut.attributes import compute_attributes
from dcut.validation import parse_options
from threadpoolctl import threadpool_limits

from dcut_benchmark.speed.data import Shape, Study, real, simulated
from dcut_benchmark.speed.features import FEATURES, Given

DESEQ2 = """
function(counts, treated, blocks) {
    samples <- data.frame(condition = factor(treated))
    data <- DESeq2::DESeqDataSetFromMatrix(counts, samples, ~ condition)
    DESeq2::results(DESeq2::DESeq(data, quiet = TRUE))
}
"""
VOOM = """
function(counts, treated, blocks) {
    design <- cbind(1, treated, outer(blocks, seq_len(max(blocks)), "=="))
    data <- edgeR::DGEList(counts)
    data <- data[edgeR::filterByExpr(data, design), , keep.lib.sizes = FALSE]
    data <- edgeR::calcNormFactors(data)
    limma::topTable(limma::eBayes(limma::lmFit(limma::voom(data, design), design)), 2, Inf)
}
"""


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall-clock time of the action."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def write(folder: str, shape: list[Any] | None, data: str, genes: int) -> None:
    """Write a simulated experiment, or without a shape the real one."""
    counts, sheet = simulated(Shape(*shape)) if shape else real(Path(data), genes)
    _write(folder, counts, sheet)


def write_study(folder: str, study: list[Any], data: str) -> str:
    """Write a study of the data folder, and give its size in words."""
    counts, sheet = Study(*study).read(Path(data))
    _write(folder, counts, sheet)
    return str(Shape(*counts.shape, paired="pair" in sheet))


def attributes(
    files: list[str], options: dict[str, Any], modules: list[str], repeats: int
) -> dict[str, Any]:
    """Per module of dcut.attributes: seconds to prepare, and the median for one labelling."""
    study, labellings = analysis.prepare(*_read(files), parse_options(options))
    times: dict[str, Any] = {"labellings": len(labellings.rows)}
    for module in modules:
        prepare = import_module(f"dcut.attributes.{module}").prepare
        statistic = prepare(study.experiment)
        statistic(labellings.rows[0])  # loads the compiled code, or R's packages
        each = [seconds(partial(statistic, labels)) for labels in labellings.rows[:repeats]]
        del statistic
        once = seconds(partial(prepare, replace(study.experiment)))
        times[module] = {"prepare": once, "labelling": statistics.median(each)}
    return times


def analyze(files: list[str], options: dict[str, Any], repeats: int) -> dict[str, Any]:
    """Seconds for `dcut.analyze` on DataFrames, after a small run has loaded the code."""
    counts, sheet = _read(files)
    small: dict[str, Any] = options | {"permutations": 8}
    dcut.analyze(counts.iloc[:1000], sheet, **small)
    return {"seconds": seconds(partial(dcut.analyze, counts, sheet, **options), repeats)}


def growth(feature: str, shapes: list[list[Any]]) -> list[tuple[float, int]]:
    """For each shape: a feature's seconds, and the most bytes that it holds at once."""
    measured: list[tuple[float, int]] = []
    for shape in shapes:
        with tempfile.TemporaryDirectory() as folder:
            action = FEATURES[feature](Given(*simulated(Shape(*shape)), Path(folder)))
            if not measured:
                action()  # loads the code
            taken = seconds(action, 1 if measured else 3)
            tracemalloc.start()
            action()
            measured.append((taken, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
    return measured


def threads(files: list[str], options: dict[str, Any], repeats: int) -> dict[str, list[float]]:
    """Seconds on one and on two cores, for the attributes alone and for all of `dcut.analyze`."""
    counts, sheet = _read(files)
    study, labellings = analysis.prepare(counts, sheet, parse_options(options))
    dcut.analyze(counts, sheet, **options)

    def attributes_alone(cores: int) -> None:
        compute_attributes(
            study.experiment, labellings.rows, parse_options(options | {"cores": cores})
        )

    def whole(cores: int) -> None:
        chosen: dict[str, Any] = options | {"cores": cores}
        dcut.analyze(counts, sheet, **chosen)

    times = {}
    for name, part in (("attributes", attributes_alone), ("analyze", whole)):
        # In turns, so that a change in the machine's speed affects both alike.
        pairs = [[seconds(partial(part, cores)) for cores in (1, 2)] for _ in range(repeats)]
        times[name] = [statistics.median(column) for column in zip(*pairs, strict=True)]
    return times


def in_r(tool: str, files: list[str], repeats: int, paired: bool = False) -> float:
    """Seconds for one plain analysis by `deseq2` or `voom`, with its packages already loaded."""
    from dcut.attributes.r.session import r_function

    counts, sheet = _read(files)
    run = r_function(tool, {"deseq2": DESEQ2, "voom": VOOM}[tool])
    treated = (sheet["condition"] == "treated").to_numpy()
    blocks = pd.factorize(sheet["pair"])[0] if paired else np.zeros(len(sheet), int)
    run(counts.to_numpy()[::20], treated, blocks)
    return seconds(partial(run, counts.to_numpy(), treated, blocks), repeats)


def _write(folder: str, counts: pd.DataFrame, sheet: pd.DataFrame) -> None:
    counts.to_csv(Path(folder, "counts.tsv"), sep="\t")
    sheet.to_csv(Path(folder, "samples.tsv"), sep="\t")


def _read(files: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    counts, sheet = (pd.read_csv(file, sep="\t", index_col=0) for file in files)
    return counts, sheet


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (write, write_study, attributes, analyze, growth, threads, in_r)
}

if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        print(json.dumps(TASKS[sys.argv[1]](*json.loads(sys.argv[2]))))
