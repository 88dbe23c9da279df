"""Designs laid over one real group, with the study's own fold changes thinned in.

A scenario is a kind and a percentage:

- `covariate`: 6 v 6 and a covariate that moves every feature and has this correlation with the
  groups.
- `shared`: 3 v 3 and two further groups of 3, each with changes of its own, whose deviations on the
  log scale are this share of the real ones.
- `interaction`: 2 × 2 groups of 3; this share of the features has each main effect.
- `unequal`: 12 v 4; the small group's deviations are this share of the real ones.
- `slope`: 4 doses in 3 samples each; the highest dose has this share of the changes.
- `any`: 4 groups of 3; a change is whole in one group, and this share of it in another.
- `profiles`: the same, as 3 times in 2 strains of 2 samples; this share has each main effect.
- `weights`: one group of 3 against the mean of three, which differ in this share of the features.
- `subject`: 5 v 5 of a paired study's subjects, of whom this share lacks one of its two samples.
- `threshold`: 6 v 6; this share changes by exactly the threshold, and true changes exceed it.
- `controls`: 6 v 6; this share falls in the treatment group, and 50 others are known not to.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from dcut.design import Design
from dcut.preparation.contrast import Contrast
from dcut.preparation.normalization import median_of_ratios
from dcut.preparation.subjects import pooled_values, pooling
from dcut.preparation.terms import Term
from dcut.runtime.arrays import Bools, Floats, Ints

from dcut_benchmark.fdr.contrasts import RealContrast
from dcut_benchmark.fdr.thinning import thinned

FEATURES, SAMPLES = 3000, 12
SUBJECT_FEATURES = 1000  # limma's consensus correlation is slow
UNEQUAL = (12, 4)
CHANGED = 0.2
SLOPE = 0.15  # the standard deviation of a covariate's effects, in natural logs per sd
MAIN_EFFECT = 0.5
THRESHOLD = 0.5  # log2
CONTROLS = 50


class Draw(NamedTuple):
    """One experiment; `truth` is the sign of what is tested, and `factors` come from controls.

    With subjects, `unpooled` has the counts, and each sample's state, group and subject.
    """

    counts: Floats
    design: Design
    truth: Ints
    options: dict[str, Any]
    factors: Floats | None = None
    unpooled: tuple[Floats, Bools, Bools, Ints] | None = None


def draw(contrast: RealContrast, scenario: str, changed: bool, random: np.random.Generator) -> Draw:
    """With `changed`, the fifth of the features with the study's largest |t| get its changes."""
    kind, percent = re.split(r"(?=\d)", scenario, maxsplit=1)
    if kind == "subject":
        return _subject(contrast, int(percent) / 100, changed, random)
    size = sum(UNEQUAL) if kind == "unequal" else SAMPLES
    groups = [np.flatnonzero(contrast.labels == group) for group in (False, True)]
    large = [group for group in groups if len(group) >= size]
    drawn = random.choice(large[random.integers(len(large))], size, replace=False)
    counts = contrast.counts[:FEATURES, drawn]
    changes = contrast.strongest(CHANGED)[:FEATURES]
    return KINDS[kind](counts, changes, int(percent) / 100, changed, random)


def _planted(
    counts: Floats, design: Design, changes: Floats, other: Floats, random: np.random.Generator
) -> Draw:
    counts = thinned(counts, np.outer(changes, design.tested) + other, random)
    return Draw(counts, design, np.sign(changes).astype(np.int64), {})


def _covariate(
    counts: Floats, changes: Floats, correlation: float, changed: bool, random: np.random.Generator
) -> Draw:
    labels = np.arange(SAMPLES) % 2
    noise = Design.of(labels, labels).without_nuisance(random.normal(size=SAMPLES))
    covariate = correlation * (2 * labels - 1) + np.sqrt(1 - correlation**2) * noise / noise.std()
    effects = np.outer(random.normal(0, SLOPE, len(counts)), covariate)
    return _planted(counts, Design.of(labels, None, covariate), changes * changed, effects, random)


def _shared(
    counts: Floats, changes: Floats, spread: float, changed: bool, random: np.random.Generator
) -> Draw:
    design = Design.of(np.arange(SAMPLES) % 4)
    counts = np.where(design.compared, counts, _widened(counts, spread))
    effects = sum(np.outer(random.permutation(changes), design.groups == g) for g in (2, 3))
    return _planted(counts, design, changes * changed, np.asarray(effects), random)


def _unequal(
    counts: Floats, changes: Floats, spread: float, changed: bool, random: np.random.Generator
) -> Draw:
    design = Design.of(np.repeat([0, 1], UNEQUAL))
    counts = np.where(design.labels, _widened(counts, spread), counts)
    return _planted(counts, design, changes * changed, np.zeros(counts.shape), random)


def _widened(counts: Floats, spread: float) -> Floats:
    """Counts whose deviations from each feature's mean log are multiplied by `spread`."""
    factors = median_of_ratios(counts)
    logs = np.log(counts / factors + 0.5)
    means = logs.mean(axis=1, keepdims=True)
    return np.asarray(np.rint((np.exp(means + spread * (logs - means)) - 0.5).clip(0) * factors))


def _interaction(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    arm = np.arange(SAMPLES) < SAMPLES // 2
    design = Design.of(np.arange(SAMPLES) % 2, arm=arm)
    shape = len(counts), 2
    main = random.normal(0, MAIN_EFFECT, shape) * (random.random(shape) < share)
    return _planted(counts, design, changes * changed, main @ [design.labels, arm], random)


def _slope(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    doses = {"0": 0.0, "1": share / 4, "2": share / 2, "4": share}
    design = _asked(list(doses) * 3, doses, "slope").design()
    return _planted(counts, design, changes * changed, np.zeros(counts.shape), random)


def _any(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    design = _asked(list("abcd") * 3, dict(zip("abcd", range(4), strict=True)), "any").design()
    shapes = random.permuted(np.tile([1, share, 0, 0], (len(counts), 1)), axis=1)
    effects = np.tile(shapes, 3) * (changes * changed)[:, None]
    return Draw(thinned(counts, effects, random), design, _changed(effects), {"test": "any"})


def _profiles(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    times, strains = np.arange(SAMPLES) % 3, np.arange(SAMPLES) // 6
    design = Design.among(times, 0, None, np.empty((SAMPLES, 0)), strains)
    main = random.normal(0, MAIN_EFFECT, (len(counts), 5)) * (
        random.random((len(counts), 1)) < share
    )
    effects = (
        (times == random.integers(3, size=(len(counts), 1)))
        * strains
        * (changes * changed)[:, None]
    )
    counts = thinned(counts, effects + main[:, times] + main[:, 3 + strains], random)
    return Draw(counts, design, _changed(effects), {"test": "any"})


def _changed(effects: Floats) -> Ints:
    return np.asarray(effects.any(axis=1), np.int64)


def _weights(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    design = _asked(list("abcd") * 3, {"a": 1, **dict.fromkeys("bcd", -1 / 3)}).design()
    effects = random.normal(0, MAIN_EFFECT, (len(counts), 3)) * (
        random.random((len(counts), 1)) < share
    )
    effects = np.pad(effects - effects.mean(axis=1, keepdims=True), ((0, 0), (1, 0)))
    return _planted(counts, design, changes * changed, np.tile(effects, 3), random)


def _subject(
    contrast: RealContrast, lacking: float, changed: bool, random: np.random.Generator
) -> Draw:
    assert contrast.pairs is not None
    subjects = random.choice(contrast.pairs.max() + 1, 10, replace=False)
    pairs = [random.permutation(np.flatnonzero(contrast.pairs == each)) for each in subjects]
    drawn = np.concatenate([pair[int(random.random() < lacking) :] for pair in pairs])
    treated, changes = np.isin(contrast.pairs[drawn], subjects[5:]), contrast.strongest(CHANGED)
    changes = changes[:SUBJECT_FEATURES] * changed
    counts = thinned(contrast.counts[:SUBJECT_FEATURES, drawn], np.outer(changes, treated), random)
    terms = [
        Term("state", "factor", list(map(str, contrast.labels[drawn]))),
        Term("subject", "subject", list(map(str, contrast.pairs[drawn]))),
    ]
    asked = _asked(["ab"[each] for each in treated.tolist()], {"a": -1, "b": 1})._replace(
        terms=terms
    )
    found = pooling(asked)
    unpooled = counts, contrast.labels[drawn], treated, contrast.pairs[drawn]
    counts = pooled_values(counts, None, found, counts=True)[0]
    return Draw(
        counts, found.contrast.design(), np.sign(changes).astype(np.int64), {}, None, unpooled
    )


def _asked(levels: list[str], numbers: dict[str, float], test: str = "difference") -> Contrast:
    samples = list(map(str, range(len(levels))))
    return Contrast(samples, "condition", "a", "b", levels, [], [], numbers, test)


def _threshold(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    design, changes = Design.of(np.arange(SAMPLES) % 2), changes * changed
    borderline = random.choice([-1, 1], len(counts)) * (random.random(len(counts)) < share)
    reached = THRESHOLD * np.log(2) * np.where(changes == 0, borderline, np.sign(changes))
    found = _planted(counts, design, changes, np.outer(reached, design.labels), random)
    return found._replace(options={"lfc_threshold": THRESHOLD})


def _controls(
    counts: Floats, changes: Floats, share: float, changed: bool, random: np.random.Generator
) -> Draw:
    design, falling = Design.of(np.arange(SAMPLES) % 2), random.random(len(counts)) < share
    controls = random.choice(np.flatnonzero(~falling & (counts > 0).all(axis=1)), CONTROLS, False)
    sizes = np.abs(random.choice(changes[changes != 0], len(counts)))
    found = _planted(counts, design, -sizes * falling * changed, np.zeros(counts.shape), random)
    factors = median_of_ratios(found.counts[controls])
    return found._replace(options={"controls": "given as size factors"}, factors=factors)


KINDS = {
    "covariate": _covariate,
    "shared": _shared,
    "interaction": _interaction,
    "unequal": _unequal,
    "any": _any,
    "profiles": _profiles,
    "slope": _slope,
    "weights": _weights,
    "threshold": _threshold,
    "controls": _controls,
}
