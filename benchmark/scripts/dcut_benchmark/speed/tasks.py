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
from dcut.attributes.r.session import r_function
from dcut.attributes.table import joined
from dcut.validation import parse_options
from threadpoolctl import threadpool_limits

from dcut_benchmark.designs.runs import CONSENSUS
from dcut_benchmark.fdr.cohorts import read_dataset
from dcut_benchmark.speed.data import Shape, Study, real, simulated
from dcut_benchmark.speed.features import FEATURES, Given

VOOM = """
function(counts, treated, blocks) {
    design <- cbind(1, treated, outer(blocks, seq_len(max(blocks)), "=="))
    data <- edgeR::DGEList(counts)
    data <- data[edgeR::filterByExpr(data, group = treated), , keep.lib.sizes = FALSE]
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
    """Seconds for `dcut.analyze` on DataFrames, after a first run has loaded the code."""
    action = partial(dcut.analyze, *_read(files), **options)
    chosen = action().summary["discovery"].get("chosen")
    return {"seconds": seconds(action, repeats), "chosen": chosen}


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
        settings = parse_options(options | {"cores": cores})
        for table in compute_attributes(study.experiment, labellings.rows, settings)[0].values():
            joined([table])  # computes what is deferred

    def whole(cores: int) -> None:
        chosen: dict[str, Any] = options | {"cores": cores}
        dcut.analyze(counts, sheet, **chosen)

    times = {}
    for name, part in (("attributes", attributes_alone), ("analyze", whole)):
        # In turns, so that a change in the machine's speed affects both alike.
        pairs = [[seconds(partial(part, cores)) for cores in (1, 2)] for _ in range(repeats)]
        times[name] = [statistics.median(column) for column in zip(*pairs, strict=True)]
    return times


def voom(files: list[str], repeats: int, paired: bool) -> float:
    """Seconds for one plain analysis by voom, with its packages already loaded."""
    counts, sheet = _read(files)
    run, treated = r_function("voom", VOOM), (sheet["condition"] == "treated").to_numpy()
    blocks = pd.factorize(sheet["pair"])[0] if paired else np.zeros(len(sheet), int)
    run(counts.to_numpy()[::20], treated, blocks)
    return seconds(partial(run, counts.to_numpy(), treated, blocks), repeats)


def questions(data: str, shrink: int) -> dict[str, float]:
    """Seconds for each kind of question on 12 macaques, each with and without LPS."""
    counts, sheet = read_dataset(Path(data), "macaque_lps_paired")
    sheet = sheet[sheet["animal"].isin(sheet["animal"].unique()[:12])]
    counts, sheet = counts.iloc[::shrink][sheet.index], sheet.copy()
    sheet["rank"] = np.where(sheet["elo_rank"] > sheet["elo_rank"].median(), "high", "low")
    sheet["cell"] = sheet["condition"] + "_" + sheet["rank"]
    sheet["dose"] = pd.factorize(sheet["cell"], sort=True)[0]
    asked: dict[str, dict[str, Any]] = {
        "Two groups": {"reference": "NC"},
        "`test: any`": {"condition": "cell", "reference": "NC_low", "test": "any"},
        "`test: slope`": {"condition": "dose", "test": "slope"},
        "`weights`": {"condition": "cell", "weights": {"LPS_low": 2, "NC_low": -1, "NC_high": -1}},
        "`subject`": {"condition": "rank", "reference": "low", "subject": "animal"},
    }
    asked["`subject`"]["covariates"] = "condition"
    times = {}
    for name, options in asked.items():
        action = partial(dcut.analyze, counts, sheet, cores=2, **options)
        times[name] = seconds(action, 6)
    codes = [pd.factorize(sheet[column])[0] for column in ("condition", "rank", "animal")]
    consensus = r_function("voom", CONSENSUS, "limma", "edgeR", "statmod")
    times["voom with duplicateCorrelation"] = seconds(partial(consensus, counts.to_numpy(), *codes))
    return times


def _write(folder: str, counts: pd.DataFrame, sheet: pd.DataFrame) -> None:
    counts.to_csv(Path(folder, "counts.tsv"), sep="\t")
    sheet.to_csv(Path(folder, "samples.tsv"), sep="\t")


def _read(files: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    counts, sheet = (pd.read_csv(file, sep="\t", index_col=0) for file in files)
    return counts, sheet


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task
    for task in (write, write_study, attributes, analyze, growth, threads, voom, questions)
}

if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        print(json.dumps(TASKS[sys.argv[1]](*json.loads(sys.argv[2]))))
