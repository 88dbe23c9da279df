"""One method on a batch of runs: its calls at each target, and the quality of its ranking."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from dcut.errors import InputError
from dcut.runtime.arrays import Floats, Ints

from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.seqc import Pool, choose_lanes
from dcut_benchmark.bei2016.settings import (
    CONFIGURATIONS,
    DC,
    KINDS,
    MAIN_TARGETS,
    OWN_METHODS,
    TARGETS,
    Setting,
)
from dcut_benchmark.bei2016.simulation import Simulation
from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.rivals import RivalFailedError, RivalUnavailableError, run_rival
from dcut_benchmark.scoring import score

LENGTHS = np.arange(10, 2001, 10)

Task = tuple[str, int, int]
"""A setting, the number of a run, and its seed."""
Source = Callable[[Task], tuple[Trial, Ints | None]]
"""Gives a run's data and, if it is simulated, the kind of each gene's model."""


def simulated(models: Models, genes: int, sigma_scale: int) -> Source:
    """The runs of simulated settings."""

    @cache
    def simulation(name: str) -> Simulation:
        return Simulation(models, Setting.parse(name), genes, sigma_scale)

    return lambda task: (simulation(task[0]).draw(task[2]), simulation(task[0]).kinds)


def tabulate_lanes(pool: Pool, tasks: Iterable[Task], bound: float, attempts: int) -> pd.DataFrame:
    """The lanes of each SEQC run, chosen once for all methods."""
    rows = []
    for name, run, seed in tasks:
        lanes, *check = choose_lanes(pool, Setting.parse(name).size, seed, bound, attempts)
        rows.append((name, run, seed, " ".join(map(str, lanes.ravel())), *check))
    return pd.DataFrame(rows, columns=["setting", "run", "seed", "lanes", "ks_distance", "draws"])


def spliced(pool: Pool, chosen: pd.DataFrame) -> Source:
    """The runs of SEQC settings, given the table of their lanes."""
    lanes = {
        (name, run): np.array(text.split(), np.int64).reshape(3, -1)
        for name, run, text in zip(chosen["setting"], chosen["run"], chosen["lanes"], strict=True)
    }
    return lambda task: (pool.trial(lanes[task[:2]]), None)


def score_batch(
    source: Source, tasks: Iterable[Task], method: str, permutations: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each run, method and target; and for each run and method with one ranking, the
    false calls among its top features. A method that gave no result has NaN, and a `problem`."""
    calls, ranks = [], []
    for task in tasks:
        (trial, kinds), started = source(task), time.process_time()
        try:
            found, problem = list(_levels(method, trial, task[2], permutations)), None
        except (RivalUnavailableError, RivalFailedError, InputError) as error:
            word = "failed" if isinstance(error, RivalFailedError) else "not run"
            found = [(DC if method == "bei2016" else method, TARGETS, None)]
            problem = " ".join(f"{word}: {error}".split())
        run = dict(zip(("setting", "run", "seed"), task, strict=True))
        extra = {"seconds": time.process_time() - started, "problem": problem}
        for name, targets, levels in found:
            rows = _count(levels, targets, trial.truth, kinds)
            calls += [{**run, "method": name, **row, **extra} for row in rows]
            if levels is not None and method != "bei2016":
                false = dict(zip(map(str, LENGTHS), false_in_top(levels, trial.truth), strict=True))
                ranks.append({**run, "method": name, **false})
    columns = ["setting", "run", "seed", "method", *map(str, LENGTHS)]
    return pd.DataFrame(calls), pd.DataFrame(ranks, columns=columns)


def false_in_top(levels: Floats, truth: Ints) -> Floats:
    """Unchanged features among the first `LENGTHS`; within ties, their expected number."""
    _, tie, sizes = np.unique(np.nan_to_num(levels, nan=np.inf), False, True, True)
    false = np.bincount(tie, truth == 0)
    return np.asarray(np.interp(LENGTHS, np.r_[0, sizes.cumsum()], np.r_[0, false.cumsum()]))


def _levels(
    method: str, trial: Trial, seed: int, permutations: int
) -> Iterator[tuple[str, tuple[float, ...], Floats | None]]:
    """A name, some targets, and levels that are at most a target for the features called at it."""
    if method not in OWN_METHODS:
        levels = run_rival(method, trial.values, trial.labels, seed)
        yield method, TARGETS, np.nextafter(levels, np.inf)  # the paper asks for FDR < target
        return
    from dcut_benchmark.methods import Analysis

    if method == "calibrated":
        yield method, TARGETS, Analysis(trial, seed=seed).levels(TARGETS)[0]
        return
    analysis = Analysis(trial, method=method, filter="none", permutations=permutations, seed=seed)
    for name, attributes in CONFIGURATIONS.items():
        targets = TARGETS if name == DC else MAIN_TARGETS
        for target, levels in zip(targets, analysis.levels(targets, attributes), strict=True):
            yield name, (target,), levels


def _count(
    levels: Floats | None, targets: tuple[float, ...], truth: Ints, kinds: Ints | None
) -> list[Mapping[str, Any]]:
    rows = score(levels, truth, targets)
    if levels is not None and kinds is not None:
        for row in rows:
            found = kinds[(levels <= row["target"]) & (truth != 0)]
            row.update(zip(KINDS, np.bincount(found, minlength=len(KINDS)).tolist(), strict=True))
    return list(rows)
