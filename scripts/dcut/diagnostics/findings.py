"""One contrast's results, in the form that the plots and the page read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dcut.arrays import Floats, Ints
from dcut.diagnostics.geometry import Permuted
from dcut.diagnostics.sample_checks import SampleChecks
from dcut.discovery.outcome import Rule

NAME_COLUMNS = ("gene_name", "symbol", "gene_symbol", "hgnc_symbol", "external_gene_name", "name")


@dataclass(frozen=True, kw_only=True)
class Diagnostics:
    """Features are rows of the results table; arrays of features are in the order of `ranked`.

    Attributes
    ----------
    ranked, heat_rows
        The tested features, the strongest first, and those of `samples.heat`.
    log_ratio
        Whether `log2FoldChange` is one, and not a difference of means.
    lead, others, position, lines
        The attributes on the axes of the `Plane`, the features' (x, y), and the boundary.
    rule, scores, beyond
        What the method learned, each feature's score under it, and how many that calls.
    permuted, cloud_rows
        The permuted labellings, and the feature of each point in their cloud.
    targets, combined, views, alone
        Target FDRs, and at each the calls of the analysis, its views and each attribute alone.
    plain, plain_calls
        Each usual tool's own adjusted p-values, and its number of calls at each target.
    """

    ranked: Ints
    heat_rows: Ints
    log_ratio: bool
    samples: SampleChecks
    lead: str
    others: list[str]
    position: Floats
    scores: Floats
    rule: Rule
    lines: Floats
    beyond: int
    permuted: Permuted
    cloud_rows: Ints
    targets: Floats
    combined: Ints
    alone: dict[str, Ints]
    views: dict[str, Ints]
    plain: dict[str, Floats]
    plain_calls: dict[str, Ints]


@dataclass(frozen=True)
class Findings:
    """The table, the summary with its key `diagnostics`, and the numbers behind the plots."""

    table: pd.DataFrame
    summary: dict[str, Any]
    diagnostics: Diagnostics

    @property
    def called(self) -> int:
        """The number of calls; they are the first of the ranked features."""
        return int(self.summary["counts"]["up"] + self.summary["counts"]["down"])

    @property
    def weights(self) -> dict[str, dict[str, float]]:
        """The attributes' weights: one set, or one for each direction."""
        rule, names = self.diagnostics.rule, self.summary["attributes"]
        rows = zip(rule.parts, rule.weights.tolist(), strict=True)
        return {part: dict(zip(names, row, strict=True)) for part, row in rows}

    @property
    def weighted(self) -> list[str]:
        """The attributes that have a weight anywhere."""
        rows = self.weights.values()
        return [name for name in self.summary["attributes"] if any(row[name] for row in rows)]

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
        return int(np.count_nonzero(self.calls * self.ranked("log2FoldChange") < 0))

    @cached_property
    def annotation(self) -> list[str]:
        """The input's text columns; first the one with the genes' names, if there is one."""
        columns = list(self.table.columns[: list(self.table.columns).index("baseMean")])
        return sorted(columns, key=lambda column: not _holds_names(column))

    @property
    def named(self) -> bool:
        """Whether the first of `annotation` holds the genes' names."""
        return bool(self.annotation) and _holds_names(self.annotation[0])

    def names(self, rows: Ints) -> list[str]:
        """What to call these rows in a plot: the gene's name if it has one, else the id."""
        ids = self.table.index[rows]
        names = self.table[self.annotation[0]].iloc[rows] if self.named else ids
        return [name or feature for name, feature in zip(names, ids, strict=True)]

    @property
    def effect(self) -> str:
        """What the column `log2FoldChange` holds."""
        return "log2 fold change" if self.diagnostics.log_ratio else "difference of means"

    @property
    def groups(self) -> tuple[str, str]:
        """The reference and the treatment."""
        return self.summary["reference"], self.summary["treatment"]


def _holds_names(column: str) -> bool:
    return column.casefold().replace(" ", "_").replace(".", "_") in NAME_COLUMNS
