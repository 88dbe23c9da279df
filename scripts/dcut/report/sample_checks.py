"""What the report shows of the samples."""

from dataclasses import dataclass

import numpy as np

from dcut.arrays import Bools, Floats, Ints
from dcut.preparation.study import Study
from dcut.report.numbers import suspects
from dcut.report.numbers.similarity import correlations, principal_components, without_blocks

PRIOR_COUNT = 5  # keeps the noise of low counts from passing for differences between samples
VARIABLE_FEATURES = 1000
SURVEYED_FEATURES = 10_000
ROWS_AT_ONCE = 10_000
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, kw_only=True)
class SampleChecks:
    """One entry per sample, ordered by group (the reference first), block and id.

    Attributes
    ----------
    scale
        The name of the scale on which samples are compared.
    quantiles
        `QUANTILES` × samples, on that scale.
    components
        As `principal_components` gives them: of the values, and if there are blocks, without those.
    variable, surveyed
        How many features the components rest on, and how many the other measures.
    judged
        Whether there are enough features to find `outlying` and `swapped` samples.
    heat
        Chosen features × samples, less the blocks, in standard deviations from the feature's mean.
    """

    names: list[str]
    labels: Bools
    blocks: list[str]
    totals: Floats
    size_factors: Floats
    scale: str
    quantiles: Floats
    correlations: Floats
    components: list[tuple[Floats, Floats]]
    variable: int
    surveyed: int
    judged: bool
    outlying: Bools
    swapped: Bools
    shallow: Bools
    heat: Floats

    def named(self, chosen: Bools) -> list[str]:
        """The ids of the chosen samples."""
        return [self.names[sample] for sample in np.flatnonzero(chosen)]

    def suspects(self) -> dict[str, list[str]]:
        """The samples to look at, by reason."""
        reasons = {"swapped": self.swapped, "outlying": self.outlying, "shallow": self.shallow}
        return {reason: self.named(chosen) for reason, chosen in reasons.items()}


def check_samples(study: Study, top: Ints) -> SampleChecks:
    """Compare the samples; `top` are the experiment's rows for the heat map."""
    experiment = study.experiment
    order = np.lexsort((experiment.design.blocks, experiment.design.labels))
    labels, blocks = experiment.design.labels[order], experiment.design.blocks[order]
    counts = experiment.data_type == "counts"
    prior = PRIOR_COUNT if counts else 1

    def scaled(rows: Ints | slice) -> Floats:
        values = (experiment.values[rows] / experiment.size_factors)[:, order]
        return np.log2(values + prior) if study.log_ratio else values

    count = len(experiment.values)
    parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, count, ROWS_AT_ONCE))
    variances = np.concatenate([scaled(part).var(axis=1) for part in parts])
    variable = scaled(np.argsort(-variances, kind="stable")[:VARIABLE_FEATURES])
    surveyed = scaled(np.sort(np.argsort(experiment.keys)[:SURVEYED_FEATURES]))
    views = [variable, without_blocks(variable, labels, blocks)] if blocks.any() else [variable]

    judged = count >= suspects.FEWEST_FEATURES
    swapped = suspects.swapped(variable, labels, blocks) & judged
    outlying = suspects.outlying(surveyed, labels, blocks) & judged
    heat = without_blocks(scaled(top), labels, blocks)
    spreads = heat.std(axis=1, keepdims=True)
    return SampleChecks(
        names=[study.samples[sample] for sample in order],
        labels=labels,
        blocks=[study.blocks[sample] for sample in order] if study.blocks else [],
        totals=study.totals[order],
        size_factors=experiment.size_factors[order],
        scale=f"log2(normalised value + {prior})" if study.log_ratio else "value",
        quantiles=np.quantile(surveyed, QUANTILES, axis=0),
        correlations=correlations(surveyed),
        components=[principal_components(view) for view in views],
        variable=len(variable),
        surveyed=len(surveyed),
        judged=judged,
        outlying=outlying & ~swapped,
        swapped=swapped,
        shallow=suspects.shallow(study.totals[order]) & counts,
        heat=np.divide(heat, spreads, out=np.zeros(heat.shape), where=spreads > 0),
    )
