"""Random splits of one group of a real study, into which changes are thinned.

`none` changes nothing. `random` changes a tenth of the genes 1.5- to 3-fold, so that any called set
is false. `planted` changes half of the genes of ten sets twofold, each set one way.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import dcut
import numpy as np
import pandas as pd
from dcut.preparation.gene_sets import GeneSets, load_gene_sets
from dcut.runtime.arrays import Bools, Floats, Ints

from dcut_benchmark.fdr.contrasts import draw_from_contrast, load_contrast
from dcut_benchmark.fdr.thinning import Setting, thinned
from dcut_benchmark.gene_sets.others import camera, independent_tests

TARGET = 0.05
PLANTED, PLANTED_SIZES = 10, range(15, 501)


def score_cohort(
    data: Path, cohort: str, files: dict[str, str], settings: dict[str, Any]
) -> pd.DataFrame:
    """Each run's called sets, and the planted ones among them, by method."""
    contrast, rows = load_contrast(data, cohort), []
    options: dict[str, Any] = {"reference": "a", "attributes": "sphered", "cores": 1}
    options |= {"gene_sets": files["gmt"]}
    symbols = _symbols(contrast.ids, files.get("annotation"))
    features = symbols.assign(baseMean=contrast.counts.mean(axis=1))
    sets, _ = load_gene_sets([files["gmt"]], features, np.arange(len(features)))
    for size in settings["sizes"]:
        for signal, runs in settings["runs"].items():
            setting = Setting.parse(f"{cohort}-{size}v{size}-{signal}")
            for run in range(int(runs)):
                random = setting.generator(int(settings["seed"]), run)
                trial = draw_from_contrast(contrast, replace(setting, signal="none"), random)
                effects, planted = _effects(signal, sets, len(features), random)
                values = thinned(trial.values, np.outer(effects, trial.labels), random)
                counts, samples = replace(trial, values=values).frames()
                result = dcut.analyze(symbols.join(counts), samples, **options)
                design = values, trial.labels, trial.blocks
                found = all_methods(result, design if run < int(settings["camera_runs"]) else None)
                for method, padj in found.items():
                    called = padj.index[padj <= TARGET]
                    scores = {"sets": len(called), "planted": called.isin(planted).sum()}
                    rows.append({"signal": signal, "size": size, "method": method, **scores})
    return pd.DataFrame(rows).assign(cohort=cohort)


def all_methods(result: dcut.Result, design: tuple[Floats, Bools, Ints] | None) -> pd.DataFrame:
    """Tested sets × methods: adjusted p-values. camera needs the counts, labels and blocks."""
    assert result._sets is not None
    table, sets = result._sets
    own = table["padj"].dropna()
    tested = (result.table["call"] != "filtered").to_numpy()
    places = np.cumsum(tested) - 1
    members = [places[sets.rows(at)] for at in pd.Index(sets.names).get_indexer(own.index)]
    found = independent_tests(result.table[tested], members)
    if design is not None:
        found |= camera(design[0][tested], *design[1:], members)
    return own.to_frame("dcut").assign(**found)


def compare(runs: pd.DataFrame) -> pd.DataFrame:
    """The share of the runs with a call, and the mean numbers of called and of planted sets."""
    both = pd.concat([runs.assign(cohort="all"), runs]).assign(any=lambda x: x["sets"] > 0)
    return both.groupby(["cohort", "signal", "size", "method"], sort=False, as_index=False).agg(
        runs=("any", "count"),
        with_call=("any", "mean"),
        with_call_se=("any", "sem"),
        sets=("sets", "mean"),
        planted=("planted", "mean"),
        planted_se=("planted", "sem"),
    )


def _symbols(ids: list[str], annotation: str | None) -> pd.DataFrame:
    """From a table of ids and symbols. An id that it lacks may be a symbol itself."""
    known: dict[Any, Any] = {}
    if annotation:
        known = pd.read_table(annotation, index_col=0).iloc[:, 0].dropna().to_dict()
    return pd.DataFrame({"symbol": [known.get(name, name) for name in ids]}, ids)


def _effects(
    signal: str, sets: GeneSets, genes: int, random: np.random.Generator
) -> tuple[Floats, list[str]]:
    """Each gene's natural log fold change, and the planted sets."""
    effects, planted = np.zeros(genes), []
    if signal == "random":
        changed = random.choice(genes, genes // 10, replace=False)
        folds = random.uniform(1.5, 3, len(changed))
        effects[changed] = np.resize([1, -1], len(changed)) * np.log(folds)
    elif signal == "planted":
        eligible = np.flatnonzero(np.isin(np.diff(sets.starts), PLANTED_SIZES))
        for at in random.choice(eligible, PLANTED, replace=False):
            rows = sets.rows(at)
            changed = random.choice(rows, len(rows) // 2, replace=False)
            effects[changed] = random.choice([-1, 1]) * np.log(2)
            planted.append(sets.names[at])
    return effects, planted
