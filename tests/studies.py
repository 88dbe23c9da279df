"""Simulated counts, and the study that is read from them."""

import numpy as np
import pandas as pd
from dcut.preparation.study import load_study
from dcut.validation import parse_options

IDS = ["C1", "C2", "C3", "T1", "T2", "T3"]
SHEET = pd.DataFrame({"condition": ["control"] * 3 + ["treated"] * 3}, pd.Index(IDS, name="sample"))
AS_READ = {"filter": "none", "normalization": "none"}


def counts_of(genes=300, seed=0):
    random = np.random.default_rng(seed)
    means = random.lognormal(5.5, 1, (genes, 1)) * random.lognormal(0, 0.25, (genes, len(IDS)))
    names = pd.Index([f"g{gene:04}" for gene in range(genes)], name="gene")
    return pd.DataFrame(random.poisson(means), names, IDS)


def study_of(counts, samples=SHEET, **options):
    return load_study(counts, samples, parse_options({"reference": "control", **options}))


def frame_of(study):
    """The tested values, in input order."""
    ids = study.features.index[study.tested]
    values = pd.DataFrame(study.experiment.values, ids, study.samples)
    return values.iloc[np.argsort(study.tested)]


def assert_values(study, expected):
    found = frame_of(study)
    assert (list(found.index), list(found)) == (list(expected.index), list(expected))
    np.testing.assert_array_equal(found, expected)


def noted(study, *words):
    return any(all(word in note for word in words) for note in study.notes)
