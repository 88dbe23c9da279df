"""What the pages show of the samples."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dcut.preparation.similarity import correlations, principal_components, without_blocks
from dcut.preparation.study import Study
from dcut.preparation.survey import Survey
from dcut.preparation.terms import FEW_LEVELS
from dcut.runtime.arrays import Bools, Floats, Ints

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MARKED_BLOCKS = 5  # as many as a plot has markers for


@dataclass(frozen=True, kw_only=True)
class Roster:
    """Samples, ordered by group (the reference first), block and id.

    Attributes
    ----------
    columns
        Where each one stands in the experiment.
    levels, groups
        The groups' names, and each sample's number among them.
    block, blocks, covariates
        The column of the main block, if there is one; each sample's level of it; and its value in
        each other column of the model, and in that one if it has too many levels for markers.
    suspects
        The ids of those to look at, by reason.
    """

    names: list[str]
    columns: Ints
    levels: list[str]
    groups: Ints
    block: str = ""
    blocks: list[str]
    covariates: dict[str, list[Any]]
    suspects: dict[str, list[str]]

    def suspected(self, *reasons: str) -> Bools:
        """The samples that are suspect for one of these reasons, or for any."""
        named = {name for reason in reasons or self.suspects for name in self.suspects[reason]}
        return np.array([name in named for name in self.names])

    def pairs(self) -> list[tuple[int, int]]:
        """The samples of one block in neighbouring groups, if no group has two of a block."""
        place = {key: at for at, key in enumerate(zip(self.blocks, self.groups, strict=False))}
        if len(place) < len(self.names):
            return []
        following = ((at, place.get((block, group + 1))) for (block, group), at in place.items())
        return [(first, second) for first, second in following if second is not None]

    def described(self) -> list[str]:
        """Each sample's id over its group and block."""
        blocks = [f", {block}" for block in self.blocks] or [""] * len(self.names)
        return [
            f"{name}\n{self.levels[group]}{block}"
            for name, group, block in zip(self.names, self.groups, blocks, strict=True)
        ]


@dataclass(frozen=True, kw_only=True)
class SampleChecks:
    """One entry per sample of the `roster`.

    Attributes
    ----------
    counts
        Whether the values are counts.
    scale
        The name of the scale on which samples are compared.
    quantiles
        `QUANTILES` × samples, on that scale.
    components
        As `principal_components` gives them: of the values, and if there are blocks, without those.
    variable, surveyed, features
        How many features the components rest on, how many the other measures, and of how many.
    judged
        Whether there are enough features to find outlying and swapped samples.
    """

    roster: Roster
    counts: bool
    totals: Floats
    size_factors: Floats
    scale: str
    quantiles: Floats
    correlations: Floats
    components: list[tuple[Floats, Floats]]
    variable: int
    surveyed: int
    features: int
    judged: bool


@dataclass(frozen=True)
class SurveyOf(Survey):
    """A survey of the samples in these `columns`, compared or not."""

    columns: Ints

    @cached_property
    def order(self) -> Ints:
        """As they were given."""
        return self.columns


def roster_of(study: Study, *, others: bool) -> Roster:
    """The compared samples, and with `others` the rest. An interaction splits each group."""
    design, contrast = study.experiment.design, study.contrast
    keys = (design.blocks, design.cells // 2, design.cells % 2, ~design.compared)
    columns = np.lexsort(keys)[: None if others else np.count_nonzero(design.compared)]
    chosen = contrast.take(columns)
    names, blocks = chosen.samples, contrast.blocks(columns)
    values = {term.name: term.values for term in chosen.terms if term.kind != "interaction"}
    crossed = [list(map(str, term.values)) for term in chosen.terms if term.kind == "interaction"]
    labels = chosen.levels
    if contrast.test == "slope" and len(contrast.numbers) > FEW_LEVELS:
        values[contrast.condition] = design.tested[columns].tolist()
        labels = [(contrast.reference, contrast.treatment)[g] for g in design.groups[columns]]
    cells = zip(labels, *crossed, strict=True)
    levels, groups = numbered([", ".join(cell) for cell in cells])
    block = next((column for column, levels in values.items() if levels == blocks), "")
    if block and not MARKED_BLOCKS < len(set(blocks)) < len(blocks) / 2:  # few levels, or pairs
        del values[block]
    return Roster(
        names=names,
        columns=columns,
        levels=levels,
        groups=groups,
        block=block,
        blocks=blocks,
        covariates=values,
        suspects=study.suspects,
    )


def numbered(labels: list[str]) -> tuple[list[str], Ints]:
    """The distinct labels in the order in which they appear, and each label's number."""
    number = {label: at for at, label in enumerate(dict.fromkeys(labels))}
    return list(number), np.array([number[label] for label in labels])


def compare_samples(
    survey: SurveyOf, roster: Roster, totals: Floats
) -> tuple[SampleChecks, Floats]:
    """How alike the samples are; and the variable features, on which the components rest."""
    experiment, variable, surveyed = survey.experiment, survey.variable(), survey.surveyed()
    checks = SampleChecks(
        roster=roster,
        counts=experiment.data_type == "counts",
        totals=totals[roster.columns],
        size_factors=experiment.size_factors[roster.columns],
        scale=f"log2(normalised value + {survey.prior})" if survey.log_ratio else "value",
        quantiles=np.quantile(surveyed, QUANTILES, axis=0),
        correlations=correlations(surveyed),
        components=[principal_components(variable)],
        variable=len(variable),
        surveyed=len(surveyed),
        features=len(experiment.values),
        judged=survey.judged,
    )
    return checks, variable


def check_samples(study: Study, top: Ints) -> tuple[SampleChecks, Floats]:
    """The compared samples, and their heat map for the experiment's rows `top`.

    That is features × samples, less the blocks, in standard deviations from the feature's mean.
    """
    roster, design = roster_of(study, others=False), study.experiment.design
    survey = SurveyOf(study.experiment, study.log_ratio, roster.columns)
    checks, variable = compare_samples(survey, roster, study.totals)
    labels, blocks = design.labels[roster.columns], design.blocks[roster.columns]
    if blocks.any():
        within = principal_components(without_blocks(variable, labels, blocks))
        checks = replace(checks, components=[*checks.components, within])
    heat = without_blocks(survey.scaled(top), labels, blocks)
    spreads = heat.std(axis=1, keepdims=True)
    return checks, np.divide(heat, spreads, out=np.zeros(heat.shape), where=spreads > 0)
