"""Experiments with real noise and a known truth: real samples, split at random, then thinned."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from dcut.runtime.arrays import Bools, Floats, Ints

from dcut_benchmark.fdr.cohorts import Cohort

CHANGED_SHARE = {"none": 0.0, "half": 0.5, "tied": 0.3}  # 0.1 for every other signal


@dataclass(frozen=True)
class Setting:
    """A cohort, a design and a signal, written as `montgomery-4v4-both` or `...-4v4x4-both`.

    `x4` splits the samples into 4 blocks, each with its own effect on every feature, and
    `12v12of40` keeps a panel of 40 random features. Signals:
    `none`; `both` (10% of features, half of them up); `up` (10%, all up); `pc` (the 10% that load
    most on the first principal component, moving along it); `half` (50%); `mixed` (10%, small
    effects as well as large ones); `outlier` (as `both`, and one sample is much noisier);
    `tied` (30%, with normal effects that correlate 0.7 with the loadings on that component).
    """

    name: str
    cohort: str
    reference: int
    treated: int
    blocks: int
    signal: str
    features: int | None

    @classmethod
    def parse(cls, name: str) -> "Setting":
        cohort, design, signal = name.split("-")
        design, _, features = design.partition("of")
        groups, _, blocks = design.partition("x")
        reference, treated = map(int, groups.split("v"))
        return cls(
            name, cohort, reference, treated, int(blocks or 1), signal, int(features or 0) or None
        )

    def generator(self, seed: int, run: int) -> np.random.Generator:
        """The random numbers of one run: independent of every other setting, seed and run."""
        return np.random.default_rng([seed, zlib.crc32(self.name.encode()), run])

    def panel(self, trial: "Trial", random: np.random.Generator) -> "Trial":
        """The trial with as many features as the setting keeps."""
        if self.features is None:
            return trial
        rows = np.sort(random.choice(len(trial.ids), self.features, replace=False))
        ids = [trial.ids[row] for row in rows]
        return replace(trial, values=trial.values[rows], ids=ids, truth=trial.truth[rows])

    def design(self) -> tuple[Bools, Ints]:
        """The label and the block of each sample."""
        sizes = [self.reference, self.treated]
        blocks = np.concatenate([np.arange(size) % self.blocks for size in sizes])
        return np.repeat([False, True], sizes), blocks


@dataclass(frozen=True)
class Trial:
    """One drawn experiment. `truth` is the direction of each feature's change: +1, −1 or 0."""

    values: Floats
    ids: list[str]
    labels: Bools
    blocks: Ints
    truth: Ints
    data_type: str

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The table and sample sheet for `analyze`, with levels `a` (the reference) and `b`."""
        names = [f"s{index:04d}" for index in range(len(self.labels))]
        sheet = {"condition": np.where(self.labels, "b", "a"), "block": self.blocks.astype(str)}
        return pd.DataFrame(self.values, self.ids, names), pd.DataFrame(sheet, names)


def draw_trial(cohort: Cohort, setting: Setting, random: np.random.Generator) -> Trial:
    """Draw the samples and add the signal.

    A fold change f is uniform in 1.5–3 (`mixed`: log-uniform in 1.05–4). Counts of the lower
    group are thinned binomially by 1/f; continuous values are shifted by f standard deviations.
    """
    labels, blocks = setting.design()
    features, samples = cohort.values.shape
    values = cohort.values[:, random.choice(samples, len(labels), replace=False)]
    truth = _directions(cohort, setting.signal, random)
    folds = random.uniform(1.5, 3, features)
    if setting.signal == "mixed":
        folds = np.exp(random.uniform(np.log(1.05), np.log(4), features))
    if setting.signal == "tied":
        logs = 0.3 * (random.normal(size=features) + cohort.loadings / cohort.loadings.std())
        largest = np.abs(logs) > np.quantile(np.abs(logs), 1 - CHANGED_SHARE["tied"])
        truth, folds = np.sign(logs).astype(np.int64) * largest, np.exp(np.abs(logs))

    nuisance = np.zeros(values.shape)
    if setting.blocks > 1:
        nuisance += random.normal(0, 0.25, (features, setting.blocks))[:, blocks]
    if setting.signal == "outlier":
        nuisance[:, random.integers(len(labels))] += random.normal(0, 0.6, features)

    if cohort.data_type == "counts":
        values = thinned(values, nuisance + np.outer(truth * np.log(folds), labels), random)
    else:
        effects = nuisance + np.outer(truth * folds, labels)
        values = values + effects * cohort.values.std(axis=1, keepdims=True)
    return setting.panel(Trial(values, cohort.ids, labels, blocks, truth, cohort.data_type), random)


def thinned(counts: Floats, effects: Floats, random: np.random.Generator) -> Floats:
    """Counts with these effects on their logarithms, made by dropping reads."""
    kept = np.exp(effects - effects.max(axis=1, keepdims=True))
    return random.binomial(counts.astype(np.int64), kept).astype(float)


def _directions(cohort: Cohort, signal: str, random: np.random.Generator) -> Ints:
    truth = np.zeros(len(cohort.ids), np.int64)
    count = int(CHANGED_SHARE.get(signal, 0.1) * len(truth))
    if signal == "pc":
        changed = np.argsort(-np.abs(cohort.loadings))[:count]
        truth[changed] = np.sign(cohort.loadings[changed])
    else:
        changed = random.choice(len(truth), count, replace=False)
        truth[changed] = 1 if signal == "up" else np.resize([1, -1], count)
    return truth
