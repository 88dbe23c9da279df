"""Time, memory and error of `lai_student_t` on simulated libraries, against a loop over R's lowess.

python -m dcut_benchmark.lai2010.speed TAGS [CORES] prints one JSON object. R must be on the path.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from dcut.attributes.lai import base_statistic
from dcut.attributes.lai.adjustment import adjust
from dcut.attributes.lai.profiles import distinct_profiles
from dcut.design import Design
from dcut.discovery import lai2010
from dcut.interface import analyze
from dcut.options import Options
from dcut.preparation.normalization import equal_totals
from dcut.preparation.study import load_study
from dcut.runtime.arrays import Bools, Floats

from dcut_benchmark.lai2010.simulation import simulate_libraries

SAMPLED = 500
CHECKED_LABELLINGS = 5
# Only lowess is timed, not the correlations. The file holds pairs of x and y.
R_LOOP = """
arguments <- commandArgs(TRUE); n <- as.integer(arguments[2]); fits <- as.integer(arguments[3])
points <- matrix(readBin(arguments[1], "double", 2 * n * fits), n)
spent <- system.time(for (i in seq_len(fits)) lowess(points[, 2 * i - 1], points[, 2 * i], f = 0.2))
cat((spent[["user.self"]] + spent[["sys.self"]]) / fits)
"""


def measure(tags: int, cores: int) -> dict[str, float]:
    """Analyse the `tags` simulated tags with the widest range, with all 35 labellings."""
    counts, samples = _tables(tags)
    settings: dict[str, Any] = {
        "reference": "a",
        "method": "lai2010",
        "filter": "none",
        "cores": cores,
    }
    analyze(counts.iloc[:400], samples, attributes=("lai_student_t",), **settings)  # compiles
    cpu, wall = time.process_time(), time.perf_counter()
    result = analyze(counts, samples, attributes=("lai_student_t",), **settings)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    options = Options(reference="a", method="lai2010", filter="none").resolved()
    study = load_study(counts, samples, options)
    values, labellings = (
        study.experiment.transformed(),
        lai2010.plan(study.experiment, options).rows,
    )
    statistic = base_statistic("student_t", study.experiment)
    plain = np.nan_to_num([statistic(labels) for labels in labellings[:CHECKED_LABELLINGS]])
    loop = _r_seconds(values, plain) * tags * len(labellings)
    return {
        "simulated_tags": tags,
        "labellings": len(labellings),
        "cores": cores,
        "cpu_seconds": cpu,
        "wall_seconds": wall,
        "peak_gb": peak / (1e9 if sys.platform == "darwin" else 1e6),
        "r_loop_cpu_seconds_extrapolated": loop,
        "cpu_ratio": loop / cpu,
        **_errors(values, plain, result.table["score"].to_numpy()[study.tested], cores),
    }


def _tables(tags: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    libraries = simulate_libraries(0, size=1.01)
    scaled = libraries.counts / equal_totals(libraries.counts)
    high, low = scaled.max(axis=1), scaled.min(axis=1)
    kept = np.argsort(-((high - low) ** 2) / (high + low), kind="stable")[:tags]
    if len(kept) < tags:
        raise ValueError(f"The simulation has only {len(kept):,} tags.")
    samples = pd.DataFrame({"condition": np.where(libraries.labels, "b", "a")}).rename("s{}".format)
    return pd.DataFrame(libraries.counts[kept], kept.astype(str), samples.index), samples


def _r_seconds(values: Floats, plain: Floats) -> float:
    """CPU time of one call of lowess, over random features and the labellings in turn."""
    fits = int(np.clip(4_000_000 // len(values), 10, 200))
    centred = values - values.mean(axis=1, keepdims=True)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "points")).open("wb") as file:
            for fit, feature in enumerate(np.random.default_rng(0).choice(len(values), fits)):
                r = unit @ unit[feature]
                np.delete([np.abs(r), np.sign(r) * plain[fit % len(plain)]], feature, 1).tofile(
                    file
                )
        command = ["Rscript", "-e", R_LOOP.strip().replace("\n", ";"), str(path)]
        return float(subprocess.check_output([*command, str(len(values) - 1), str(fits)]))


def _errors(values: Floats, plain: Floats, scores: Floats, cores: int) -> dict[str, float]:
    """Correlations with the exact statistic, on the true labelling and four others."""
    profiles = distinct_profiles(values, Design.of(np.zeros(values.shape[1])))
    random = np.random.default_rng(0).choice(len(values), SAMPLED, replace=False)
    chosen = profiles.of_feature[np.r_[random, np.argsort(-np.abs(scores))[:100]]]
    targets, position = np.unique(chosen, return_inverse=True)
    fast, exact = (
        adjust(profiles, plain[:, profiles.features], targets, 0.2, flag, cores)[:, position]
        for flag in (False, True)
    )

    def correlation(where: Bools) -> float:
        return float(np.corrcoef(fast[where], exact[where])[0, 1])

    sampled = np.broadcast_to(np.arange(len(chosen)) < SAMPLED, fast.shape)
    true = np.arange(len(plain))[:, None] == 0
    tails = np.abs(exact) >= np.quantile(np.abs(exact[sampled]), 0.9)
    return {
        "distinct_profiles": len(profiles.copies),
        "r_random_true_labelling": correlation(sampled & true),
        "r_random": correlation(sampled),
        "r_random_outer_tenth": correlation(sampled & tails),
        "r_random_unique_profiles": correlation(sampled & (profiles.copies[chosen] == 1)),
        "r_top_100_true_labelling": correlation(~sampled & true),
        "largest_error": float(np.abs(fast - exact).max()),
    }


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 2), indent=2))
