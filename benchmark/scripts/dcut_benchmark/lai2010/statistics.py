"""The six statistics of Lai (2010) on tag libraries, as the tables behind its Figures 1 to 5."""

from pathlib import Path

import numpy as np
import pandas as pd
from dcut.attributes import attribute_table
from dcut.discovery import lai2010
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.filters import wide_range
from dcut.preparation.study import load_study
from dcut.runtime.arrays import Floats, Singles
from scipy.stats import shapiro

from dcut_benchmark.lai2010.files import REFERENCE

PLAIN = ("student_t", "sam_log_t", "limma")
ADJUSTED = ("lai_student_t", "lai_sam_t", "lai_limma")
KS = (1.65, 2.0, 3.0, 4.0)
RANKS = 5000
SCATTERED = 20_000
NORMALITY_EDGES = (1, 10**0.5, 10**1.5, 10**2.5, 10**3.5, np.inf)
NORMALITY_SAMPLE = 10_000

Tables = dict[str, pd.DataFrame]


def tabulate(sheet: Path, k: float, cores: int) -> Tables:
    """Analyse the tags that pass the range filter. As in the paper, k = 0 keeps every tag and
    leaves out the adjusted statistics; its tables also describe the data."""
    options = Options(
        method="lai2010",
        reference=REFERENCE,
        filter="range" if k else "none",
        range_k=k,
        cores=cores,
    ).resolved()
    experiment = load_study(None, sheet, options).experiment
    labellings = lai2010.plan(experiment, options)
    curves, densities, scores = [], [], {}
    for name in PLAIN + ADJUSTED if k else PLAIN:
        table = attribute_table(name, experiment, labellings.rows, options)
        padj = np.sort(lai2010.discover(experiment, labellings, {name: table}, options).padj)[
            :RANKS
        ]
        curves.append(
            pd.DataFrame({"statistic": name, "rank": 1 + np.arange(len(padj)), "fdr": padj})
        )
        null = np.concatenate([table.rows, -table.rows]) if labellings.mirrored else table.rows
        densities.append(_densities(table.observed, null.ravel()).assign(statistic=name))
        scores[name] = table.observed
    top = np.argsort(-np.abs(scores["student_t"]))[: None if k else SCATTERED]
    tables = {
        "fdr": pd.concat(curves),
        "densities": pd.concat(densities),
        "scores": pd.DataFrame(scores).iloc[top],
    }
    if not k:
        tables |= {"normality": normality(experiment), "ranges": ranges(experiment.normalized())}
    return {name: table.assign(k=k, tags=len(experiment.values)) for name, table in tables.items()}


def normality(experiment: Experiment) -> pd.DataFrame:
    """Histograms of Shapiro–Wilk p-values of the logs, for up to 10,000 tags per class of range."""
    logs = experiment.transformed()
    classes = np.digitize(np.ptp(experiment.normalized(), axis=1), NORMALITY_EDGES, right=True)
    random, parts = np.random.default_rng(0), []
    for number in np.unique(classes[classes > 0]):
        members = random.permutation(np.flatnonzero(classes == number))[:NORMALITY_SAMPLE]
        counts, edges = np.histogram(shapiro(logs[members], axis=1).pvalue, 20, (0, 1))
        low, high = NORMALITY_EDGES[number - 1 : number + 1]
        parts.append(
            pd.DataFrame(
                {"range": f"{low:.2f} to {high:.2f}", "pvalue": edges[:-1], "count": counts}
            )
        )
    return pd.concat(parts)


def ranges(scaled: Floats) -> pd.DataFrame:
    """How many tags have each range, in quarters of a decade, among those each filter keeps."""
    spreads, edges = np.ptp(scaled, axis=1), 10 ** np.arange(-1, 6, 0.25)
    return pd.concat(
        pd.DataFrame(
            {
                "filter_k": k,
                "range": np.sqrt(edges[1:] * edges[:-1]),
                "count": np.histogram(spreads[wide_range(scaled, k)], edges)[0],
            }
        )
        for k in (0, *KS)
    )


def _densities(observed: Floats, null: Singles) -> pd.DataFrame:
    edges = np.linspace(-1, 1, 62) * np.nanquantile(np.abs(observed), 0.999)
    columns = {
        name: np.histogram(values, edges)[0] / (np.isfinite(values).sum() * np.diff(edges))
        for name, values in (("observed", observed), ("permuted", null))
    }
    return pd.DataFrame({"value": (edges[1:] + edges[:-1]) / 2, **columns})
