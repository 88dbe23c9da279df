"""One contrast's results, in the form that the plots and the page read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dcut.diagnostics.geometry import Boundary
from dcut.diagnostics.sample_checks import Roster, SampleChecks
from dcut.inputs.names import holds_names
from dcut.preparation.gene_sets import GeneSets
from dcut.runtime.arrays import Floats, Ints

SMALL_PVALUE = 0.01


class Chosen(NamedTuple):
    """The features of `label`: their rows of the table, their `log_normalized` values, and the
    places of the tested ones among the ranked."""

    rows: Ints
    values: Floats
    ranks: Ints


@dataclass(frozen=True, kw_only=True)
class Diagnostics:
    """Features are rows of the results table; arrays of features are in the order of `ranked`.

    Attributes
    ----------
    ranked
        The tested features, the strongest first.
    heat_ranks, heat
        The places in `ranked` of the heat map's features, and its cells.
    roster, values
        All samples, of other groups too, and their normalised values in the first features of
        `Findings.order`.
    nearest, small_pvalues
        The lowest target at which any feature is called, and the share of the features whose
        moderated t has a p-value under `SMALL_PVALUE`.
    log_ratio
        Whether `log2FoldChange` is one, and not a difference of means.
    boundary
        What the method learned among the attributes, if the calls come from that.
    by_level, profile
        Under `test: any`, the table's columns of effects; and the levels in their order, with the
        reference, in each arm but the first.
    targets, combined, candidates, by_attribute
        Target FDRs, and at each the calls of the analysis, its candidates and each attribute.
    plain, plain_calls
        Each usual tool's own adjusted p-values, and its number of calls at each target.
    """

    ranked: Ints
    heat_ranks: Ints
    heat: Floats
    roster: Roster
    values: Floats
    nearest: float
    small_pvalues: float
    log_ratio: bool
    samples: SampleChecks
    boundary: Boundary | None
    by_level: list[str]
    profile: list[str]
    targets: Floats
    combined: Ints
    by_attribute: dict[str, Ints]
    candidates: dict[str, Ints]
    plain: dict[str, Floats]
    plain_calls: dict[str, Ints]
    chosen: Chosen | None = None


@dataclass(frozen=True)
class Findings:
    """The table, the summary with its key `diagnostics`, and the numbers behind the plots."""

    table: pd.DataFrame
    summary: dict[str, Any]
    diagnostics: Diagnostics
    gene_sets: tuple[pd.DataFrame, GeneSets] | None = None  # their table, and their genes

    @property
    def called(self) -> int:
        """The number of calls; they are the first of the ranked features."""
        return sum(self.summary["counts"][kind] for kind in ("up", "down", "changed"))

    @property
    def joint(self) -> bool:
        """Whether the calls are `changed`, and have no direction."""
        return bool(self.summary["test"] == "any")

    @property
    def weights(self) -> dict[str, dict[str, float]]:
        """The attributes' weights: one set, or one for each direction; none without a boundary."""
        if self.diagnostics.boundary is None:
            return {}
        rule, names = self.diagnostics.boundary.rule, self.summary["attributes"]
        rows = zip(rule.parts, rule.weights.tolist(), strict=True)
        return {part: dict(zip(names, row, strict=True)) for part, row in rows}

    @property
    def weighted(self) -> list[str]:
        """The attributes that have a weight anywhere."""
        rows = self.weights.values()
        return [name for name in self.summary["attributes"] if any(row[name] for row in rows)]

    @cached_property
    def order(self) -> Ints:
        """All rows of the table: the tested ones, the strongest first, and then the filtered."""
        ranked = self.diagnostics.ranked
        return np.concatenate([ranked, np.delete(np.arange(len(self.table)), ranked)])

    def ranked(self, column: str) -> Floats:
        """A numeric column for the tested features, the strongest first."""
        return self.table[column].to_numpy(float)[self.diagnostics.ranked]

    @cached_property
    def calls(self) -> Ints:
        """+1, −1 or 0 for the tested features, the strongest first."""
        calls = np.zeros(len(self.diagnostics.ranked), np.int64)
        calls[: self.called] = np.sign(self.ranked("score")[: self.called])
        return calls

    @cached_property
    def opposed(self) -> int:
        """The number of calls whose `log2FoldChange` has the other sign."""
        if self.joint:
            return 0
        return int(np.count_nonzero(self.calls * self.ranked("log2FoldChange") < 0))

    @cached_property
    def annotation(self) -> list[str]:
        """As `annotation_of` gives it."""
        return annotation_of(self.table)

    @property
    def named(self) -> bool:
        """Whether the first of `annotation` holds the genes' names."""
        return bool(self.annotation) and holds_names(self.annotation[0])

    def names(self, rows: Ints) -> list[str]:
        """What to call these rows in a plot: the gene's name if it has one, else the id."""
        ids = self.table.index[rows]
        names = self.table[self.annotation[0]].iloc[rows] if self.named else ids
        return [name or feature for name, feature in zip(names, ids, strict=True)]

    @property
    def effect(self) -> str:
        """What the column `log2FoldChange` holds."""
        effect = "log2 fold change" if self.diagnostics.log_ratio else "difference of means"
        if self.joint:
            effect = f"largest {effect}"
        if self.summary["test"] == "slope":
            return f"{effect} per unit of {self.summary['condition']}"
        return f"change in {effect}" if self.summary["interaction"] else effect

    @property
    def shrunken(self) -> bool:
        """Whether the table has shrunken effects."""
        return "log2FoldChangeShrunk" in self.table and bool(
            np.isfinite(self.ranked("log2FoldChangeShrunk")).any()
        )

    @property
    def groups(self) -> tuple[str, str]:
        """The reference and the treatment."""
        return self.summary["reference"], self.summary["treatment"]


def annotation_of(table: pd.DataFrame) -> list[str]:
    """The input's text columns; first the one with the genes' names, if there is one."""
    columns = list(table.columns[: list(table.columns).index("baseMean")])
    return sorted(columns, key=lambda column: not holds_names(column))


def names_column(table: pd.DataFrame) -> list[str]:
    """The column with the genes' names, if the table has one."""
    return [column for column in table.columns if holds_names(str(column))][:1]
