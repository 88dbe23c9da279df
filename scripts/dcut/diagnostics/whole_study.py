"""The samples of all contrasts together."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dcut.design import Design
from dcut.diagnostics.sample_checks import (
    Roster,
    SampleChecks,
    SurveyOf,
    compare_samples,
    numbered,
    roster_of,
)
from dcut.experiment import Experiment
from dcut.preparation import suspects
from dcut.preparation.normalization import standard_factors
from dcut.preparation.study import Study
from dcut.preparation.survey import REASONS
from dcut.runtime.arrays import Floats

READING = (
    "subject",
    "data_type",
    "transform",
    "tx2gene",
    "length_scaling",
    "strand",
    "sum_by",
    "layer",
)
"""Contrasts that differ in these options have values that cannot be set side by side."""

FEWEST_JUDGED = 3


class WholeStudy(NamedTuple):
    """The checks of the samples, and the contrasts whose samples could not be joined to them."""

    samples: SampleChecks
    apart: list[str]


class _Part(NamedTuple):
    """A contrast's study, and the samples that it adds: their ids, groups and columns."""

    study: Study
    names: list[str]
    labels: list[str]
    columns: list[int]


def whole_study(
    summaries: Mapping[str, dict[str, Any]], load: Callable[[str], Study]
) -> WholeStudy:
    """Every sample that a contrast uses, on the features that all of them test.

    Only the contrasts that add a sample are loaded; where groups are shared, that is one.
    """
    largest_first = sorted(summaries, key=lambda name: -len(summaries[name]["size_factors"]))
    first = summaries[largest_first[0]]
    split = any(summary["subset"] != first["subset"] for summary in summaries.values())
    parts: list[_Part] = []
    apart, seen, compared = [], set[str](), set[str]()
    found: dict[str, list[str]] = {reason: [] for reason in REASONS}
    for name in largest_first:
        summary = summaries[name]
        if any(summary[option] != first[option] for option in READING):
            apart.append(name)
            continue
        chosen = (summary["subset"] or {}).values() if split else ()
        subset = "".join(f", {' '.join(levels)}" for levels in chosen)
        suffix = subset if summary["sum_by"] else ""  # a donor's sum differs between subsets
        if not seen >= {sample + suffix for sample in summary["size_factors"]}:
            part = _part(load(name), seen, suffix, subset)
            if _common_features([*parts, part]).empty:
                apart.append(name)
                continue
            parts.append(part)
            seen.update(part.names)
        compared.update(sample + suffix for ids in summary["samples"].values() for sample in ids)
        for reason, ids in summary["diagnostics"]["suspect_samples"].items():
            found[reason] += [sample + suffix for sample in ids]

    experiment, roster, totals = _joined(parts)
    survey = SurveyOf(experiment, parts[0].study.log_ratio, roster.columns)
    for reason, ids in _among_others(survey, roster, totals, compared).items():
        found[reason] += ids
    roster = replace(roster, suspects={key: list(dict.fromkeys(ids)) for key, ids in found.items()})
    return WholeStudy(compare_samples(survey, roster, totals)[0], apart)


def _part(study: Study, seen: set[str], suffix: str, subset: str) -> _Part:
    roster = roster_of(study, others=True)
    new = [at for at, name in enumerate(roster.names) if name + suffix not in seen]
    return _Part(
        study,
        [roster.names[at] + suffix for at in new],
        [roster.levels[roster.groups[at]] + subset for at in new],
        roster.columns[new].tolist(),
    )


def _tested(study: Study) -> pd.Index:
    return study.features.index[study.tested]


def _common_features(parts: list[_Part]) -> pd.Index:
    return reduce(lambda ids, other: ids[ids.isin(other)], (_tested(part.study) for part in parts))


def _joined(parts: list[_Part]) -> tuple[Experiment, Roster, Floats]:
    """One experiment of all samples, normalised afresh if they come from several contrasts."""
    common, base = _common_features(parts), parts[0].study
    rows = [_tested(part.study).get_indexer(common) for part in parts]
    values = np.hstack(
        [p.study.experiment.values[:, p.columns][at] for p, at in zip(parts, rows, strict=True)]
    )
    factors = np.concatenate([p.study.experiment.size_factors[p.columns] for p in parts])
    if parts[1:] and base.experiment.normalization != "none" and values.any(axis=0).all():
        factors = standard_factors(values)[0]
    levels, groups = numbered([label for part in parts for label in part.labels])
    blocks = [block for p in parts for block in p.study.contrast.blocks(p.columns)]
    blocks = blocks if len(blocks) == len(groups) else []
    experiment = replace(
        base.experiment,
        values=values,
        size_factors=factors,
        design=Design.of(groups, blocks or None),
        keys=base.experiment.keys[rows[0]],
    )
    names, order = [name for part in parts for name in part.names], np.argsort(groups, stable=True)
    roster = Roster(
        names=[names[at] for at in order],
        columns=order,
        levels=levels,
        groups=groups[order],
        all_groups=base.all_groups,
        blocks=[blocks[at] for at in order] if blocks else [],
        covariates={},
        suspects={},
    )
    return experiment, roster, np.concatenate([p.study.totals[p.columns] for p in parts])


def _among_others(
    survey: SurveyOf, roster: Roster, totals: Floats, compared: set[str]
) -> dict[str, list[str]]:
    """Suspects among the samples that only help with variances, which no contrast has checked."""
    names = np.array(roster.names, object)
    unchecked = np.array([name not in compared for name in names])
    outlying, blocks = np.zeros(len(names), bool), survey.experiment.design.blocks[roster.columns]
    if unchecked.any() and survey.judged:
        values = survey.surveyed()
        for group in np.unique(roster.groups[unchecked]):
            if FEWEST_JUDGED <= np.count_nonzero(own := roster.groups == group) < len(own) - 1:
                outlying |= own & suspects.outlying(values, own, blocks)
    shallow = suspects.shallow(totals[roster.columns]) & (survey.experiment.data_type == "counts")
    return {
        "outlying": names[outlying & unchecked].tolist(),
        "shallow": names[shallow & unchecked].tolist(),
    }
