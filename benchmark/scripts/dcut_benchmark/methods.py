"""The product's own methods on a drawn experiment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from dcut.attributes import compute_attributes
from dcut.attributes.tool_fit import fit_tool
from dcut.design import Design
from dcut.discovery import bei2016, load_method
from dcut.discovery.outcome import Discovery
from dcut.preparation.features import build_experiment
from dcut.runtime.arrays import Floats
from dcut.validation import parse_options

from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.scoring import TARGETS, score


class Analysis:
    """A trial's attributes, computed once, with default options but for the `chosen` ones."""

    def __init__(self, trial: Trial, **chosen: Any) -> None:
        given = {"reference": "a", "data_type": trial.data_type, "cores": 1, **chosen}
        self.options, self.features = parse_options(given), len(trial.ids)
        self.experiment, self.kept, _ = build_experiment(
            trial.values, trial.ids, Design.of(trial.labels, trial.blocks), self.options
        )
        self.method = load_method(self.options)
        self.labellings = self.method.plan(self.experiment, self.options)
        self.tables, _ = compute_attributes(self.experiment, self.labellings.rows, self.options)
        self.fits = fit_tool(self.experiment)

    def levels(self, targets: Sequence[float], attributes: Sequence[str] = ()) -> list[Floats]:
        """For each target, levels that are at most the target for just the features called at it,
        from some or all attributes. They rank the features, except under bei2016."""
        if self.options.method == "bei2016":  # its boundary depends on the target
            tables = {name: self.tables[name] for name in attributes or self.tables}
            calls = bei2016.calls_at(self.labellings, tables, self.options, list(targets))
            return [self.spread(np.where(called != 0, 0.0, np.nan)) for called in calls]
        return [self.spread(self.discover(attributes).padj)] * len(targets)

    def discover(self, attributes: Sequence[str] = ()) -> Discovery:
        """The method's result from some or all attributes."""
        tables = {name: self.tables[name] for name in attributes or self.tables}
        return self.method.discover(
            self.experiment, self.labellings, tables, self.options, self.fits
        )

    def spread(self, tested: Floats) -> Floats:
        """Values of the tested features among all features, with NaN for the others."""
        values = np.full(self.features, np.nan)
        values[self.kept] = tested
        return values


def score_method(trial: Trial, **chosen: Any) -> list[dict[str, float]]:
    """True and false calls at each target."""
    pairs = zip(Analysis(trial, **chosen).levels(TARGETS), TARGETS, strict=True)
    return [score(levels, trial.truth, [target])[0] for levels, target in pairs]
