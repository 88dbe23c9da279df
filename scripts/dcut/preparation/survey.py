"""The compared samples on a common scale, and the notes on those that do not fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dcut.experiment import Experiment
from dcut.inputs.names import listing
from dcut.preparation import suspects
from dcut.runtime.arrays import Floats, Ints

PRIOR_COUNT = 5  # keeps the noise of low counts from passing for differences between samples
VARIABLE_FEATURES = 1000
SURVEYED_FEATURES = 10_000
ROWS_AT_ONCE = 10_000
NAMES_SHOWN = 20
REASONS = {
    "swapped": "resemble the other group, through a swap or a shared trait such as a batch",
    "outlying": "are far from the rest of their group",
    "shallow": "have far fewer reads than the others",
}


@dataclass(frozen=True)
class Survey:
    """Views of an experiment, as logarithms if `log_ratio`, with the samples in `order`."""

    experiment: Experiment
    log_ratio: bool

    @cached_property
    def order(self) -> Ints:
        """The compared samples by group (the reference first), block and id."""
        design = self.experiment.design
        order = np.lexsort((design.blocks, design.labels))
        return order[design.compared[order]]

    @property
    def prior(self) -> int:
        """What is added to a value before its logarithm is taken."""
        return PRIOR_COUNT if self.experiment.data_type == "counts" else 1

    @property
    def judged(self) -> bool:
        """Whether there are enough features and replicates to find outlying and swapped samples."""
        design = self.experiment.design
        replicated = design.has_two_groups and np.bincount(design.groups)[:2].min() > 1
        return bool(replicated and len(self.experiment.values) >= suspects.FEWEST_FEATURES)

    def scaled(self, rows: Ints | slice) -> Floats:
        """The normalised values of these features."""
        values = self.experiment.values[rows].take(self.order, axis=1)
        values /= self.experiment.size_factors[self.order]
        if self.log_ratio:
            values += self.prior
            np.log2(values, out=values)
        return values

    def variable(self) -> Floats:
        """The features that vary most."""
        starts = range(0, len(self.experiment.values), ROWS_AT_ONCE)
        parts = [self.scaled(slice(start, start + ROWS_AT_ONCE)).var(axis=1) for start in starts]
        return self.scaled(np.argsort(-np.concatenate(parts), kind="stable")[:VARIABLE_FEATURES])

    def surveyed(self) -> Floats:
        """Features chosen without regard to their values."""
        return self.scaled(np.sort(np.argsort(self.experiment.keys)[:SURVEYED_FEATURES]))


def find_suspects(survey: Survey, names: list[str], totals: Floats) -> dict[str, list[str]]:
    """The samples to look at, by reason. `names` and `totals` are in the experiment's order."""
    design, order = survey.experiment.design, survey.order
    labels = design.labels[order]
    strata = np.unique(design.strata[order], return_inverse=True)[1]
    swapped = outlying = np.zeros(len(order), bool)
    if survey.judged:
        swapped = suspects.swapped(survey.variable(), labels, strata)
        outlying = suspects.outlying(survey.surveyed(), labels, strata) & ~swapped
    shallow = suspects.shallow(totals[order]) & (survey.experiment.data_type == "counts")
    found = {"swapped": swapped, "outlying": outlying, "shallow": shallow}
    return {reason: [names[sample] for sample in order[found[reason]]] for reason in REASONS}


def suspect_notes(found: dict[str, list[str]]) -> list[str]:
    """One sentence for each reason that names a sample."""
    return [
        f"Check these samples ({reason}), which {REASONS[reason]}: {listing(names, NAMES_SHOWN)}."
        for reason, names in found.items()
        if names
    ]
