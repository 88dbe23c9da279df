"""The default method: Discriminant-Cut with an FDR that holds. docs/calibrated.md explains it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dcut.arrays import Bools, Floats, Ints, Singles
from dcut.attributes.table import AttributeTable
from dcut.discovery import caveats
from dcut.discovery.breadth import Breadth, contradicted, measure_breadth
from dcut.discovery.calibration import any_change_pvalue, pooled_pvalues, with_reserve
from dcut.discovery.combination import FOLDS, MARGIN_CALLS, Combination, learn
from dcut.discovery.outcome import Discovery
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.discovery.spreads import common, spreads, steady
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings, draw_labellings
from dcut.threads import started

MIN_PERMUTATIONS = 7  # what four pairs have, the smallest design whose FDR was measured to hold
CHECKED_FDR = 0.05  # the calls that are checked against the plain statistics, whatever the target


class Verdict(NamedTuple):
    """A combination, each defined feature's score, p-value and FDR, and the unchanged share."""

    combination: Combination
    scores: Singles
    pvalues: Floats
    fdr: Floats
    unchanged: float


def plan(experiment: Experiment, options: Options) -> Labellings:
    """Draw the labellings, or refuse a design that has too few of them."""
    wanted = options.permutations or 0
    labellings = draw_labellings(experiment.design, wanted, options.seed)
    if labellings.available < MIN_PERMUTATIONS:
        design = experiment.design
        treated = int(design.labels.sum())
        enough = "4 pairs, or 3 v 3 in one block" if design.blocks.any() else "3 v 3"
        raise InputError(
            f"{len(design.labels) - treated} v {treated} samples"
            f"{' in these blocks' if design.blocks.any() else ''} can be relabelled in only "
            f"{labellings.available} distinct ways, and an FDR that holds needs "
            f"{MIN_PERMUTATIONS}: use at least {enough}."
        )
    if wanted < MIN_PERMUTATIONS:
        raise InputError(f"Method calibrated needs `permutations` of at least {MIN_PERMUTATIONS}.")
    return labellings


def discover(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    breadth: Breadth | None = None,
) -> Discovery:
    """Combine the attributes and call features; only the calls depend on the target FDR.

    `breadth` saves measuring it again, if an earlier call on this experiment has returned it.
    """
    defined = _defined(tables)
    rows = [table.rows if defined.all() else table.rows[:, defined] for table in tables.values()]
    folds, cores = experiment.keys[defined] % FOLDS, options.cores or 1
    measured = started(lambda: breadth or measure_breadth(experiment, options.seed), cores)
    favourite = list(tables).index("sphered") if "sphered" in tables else None
    # The favourite has been scaled on its unchanged features.
    own = np.array(
        [np.ones(len(t)) if at == favourite else spreads(t) for at, t in enumerate(rows)]
    )

    # Hidden factors widen all statistics of some labellings; then each needs its own scale.
    # None is scaled up, which would lift its tied top ranks above those of all the others.
    scales = common(own) if steady(own) else np.maximum(own, common(own))
    combination = learn(rows, 1 / scales, folds, favourite, cores)
    anything = any_change_pvalue(_unlearned(combination, favourite).scores(rows, folds))
    verdict = _narrow(combination, rows, folds, anything)

    # That also erases a change of most features, which needs one scale for all labellings.
    evidence, notes = measured(), []
    misled = broad = _misled(verdict, rows, common(own), favourite, evidence)
    if misled or np.isfinite(evidence.gain):
        plain = learn(
            rows, 1 / common(own), folds, None, cores, without=favourite if misled else None
        )
        broad = misled or plain.calls > evidence.gain * combination.calls + MARGIN_CALLS
    if broad:
        safe_fdr = np.ones(len(folds)) if misled else verdict.fdr
        verdict = _broad(plain, rows, folds, safe_fdr, evidence.doubt)
        notes.append(caveats.broad_change(evidence, options.fdr))
    if misled:
        notes.append(caveats.WITHOUT_SPHERED)

    score, pvalue, padj = np.full((3, len(defined)), np.nan)
    score[defined], pvalue[defined] = verdict.scores, verdict.pvalues
    padj[defined] = np.maximum(verdict.fdr, verdict.pvalues)
    called = padj <= options.fdr
    if not called.any():
        permutations = len(labellings.rows) - 1
        notes += caveats.short_lists(permutations, labellings.available, len(folds), options.fdr)
        notes += [] if broad else caveats.unproven_change(evidence)
    if favourite is None:
        notes.append(caveats.UNMEASURED)
    details = {
        "weights": {
            f"fold {fold + 1}": dict(zip(tables, weights.tolist(), strict=True))
            for fold, weights in enumerate(verdict.combination.weights)
        },
        "cutoff": float(np.abs(score[called]).min()) if called.any() else None,
        "pi0": verdict.unchanged,
        "any_change_pvalue": anything,
        "broad_change": {
            "assumed": broad,
            "without_sphered": misled,
            "pvalue": evidence.pvalue,
            "widening": evidence.widening,
        },
    }
    return Discovery(
        score=score,
        pvalue=pvalue,
        padj=padj,
        calls=np.where(called, np.sign(score), 0).astype(np.int64),
        details=details,
        notes=notes,
        combination=verdict.combination,
        breadth=evidence,
    )


def _defined(tables: dict[str, AttributeTable]) -> Bools:
    """The features that have a value of every attribute; there must be one."""
    undefined = {name: np.isnan(table.observed) for name, table in tables.items()}
    defined: Bools = ~np.logical_or.reduce(list(undefined.values()))
    if not defined.any():
        worst = max(undefined, key=lambda name: int(undefined[name].sum()))
        raise InputError(
            f"No feature can be tested: {worst} is undefined for {undefined[worst].sum():,} of "
            f"{len(defined):,}, as happens when the replicates are identical."
        )
    return defined


def _narrow(combination: Combination, rows: list[Singles], folds: Ints, anything: float) -> Verdict:
    """If most features are unchanged. No FDR is below the p-value that `anything` differs."""
    scores = combination.scores(rows, folds)
    pvalues, unchanged = pooled_pvalues(scores)
    fdr = with_reserve(unchanged * benjamini_hochberg(pvalues), len(scores) - 1)
    return Verdict(combination, scores[0].copy(), pvalues, np.maximum(fdr, anything), unchanged)


def _misled(
    verdict: Verdict, rows: list[Singles], scales: Floats, favourite: int | None, breadth: Breadth
) -> bool:
    """Whether the mean of the attributes other than the favourite contradicts the calls."""
    called = verdict.fdr <= CHECKED_FDR
    others = [rows[at][0, called] / scales[at, 0] for at in range(len(rows)) if at != favourite]
    if favourite is None or not others:
        return False
    return contradicted(verdict.scores[called], np.mean(others, axis=0), breadth)


def _broad(
    combination: Combination, rows: list[Singles], folds: Ints, narrow_fdr: Floats, doubt: float
) -> Verdict:
    """If a large share has changed. No FDR is below the `doubt` that a batch is the cause."""
    scores = combination.scores(rows, folds)
    pvalues, unchanged = pooled_pvalues(scores)
    # A list is spared the doubt if one of its length is safe without assuming a broad change.
    lengths = np.searchsorted(np.sort(pvalues), pvalues, "right")
    floor = np.minimum(np.sort(narrow_fdr)[lengths - 1], doubt)
    # No π0 here: a labelling that is wide by chance would lower its own.
    fdr = with_reserve(benjamini_hochberg(pvalues), len(scores) - 1)
    return Verdict(combination, scores[0].copy(), pvalues, np.maximum(fdr, floor), unchanged)


def _unlearned(combination: Combination, favourite: int | None) -> Combination:
    """The favourite alone, or equal weights: learned weights would flatter the true labelling."""
    count = len(combination.factors)
    fixed = np.full(count, 1 / count) if favourite is None else np.eye(count)[favourite]
    return replace(combination, weights=np.tile(fixed, (FOLDS, 1)), gains=np.ones(FOLDS))
