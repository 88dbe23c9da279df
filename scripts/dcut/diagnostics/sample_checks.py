"""What the report shows of the samples."""

from dataclasses import dataclass

import numpy as np

from dcut.arrays import Bools, Floats, Ints
from dcut.preparation.similarity import correlations, principal_components, without_blocks
from dcut.preparation.study import Study
from dcut.preparation.survey import Survey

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
    survey = Survey(experiment, study.log_ratio)
    order, variable, surveyed = survey.order, survey.variable(), survey.surveyed()
    labels, blocks = experiment.design.labels[order], experiment.design.blocks[order]
    names = [study.samples[sample] for sample in order]
    views = [variable, without_blocks(variable, labels, blocks)] if blocks.any() else [variable]

    heat = without_blocks(survey.scaled(top), labels, blocks)
    spreads = heat.std(axis=1, keepdims=True)
    return SampleChecks(
        names=names,
        labels=labels,
        blocks=[study.blocks[sample] for sample in order] if study.blocks else [],
        totals=study.totals[order],
        size_factors=experiment.size_factors[order],
        scale=f"log2(normalised value + {survey.prior})" if study.log_ratio else "value",
        quantiles=np.quantile(surveyed, QUANTILES, axis=0),
        correlations=correlations(surveyed),
        components=[principal_components(view) for view in views],
        variable=len(variable),
        surveyed=len(surveyed),
        judged=survey.judged,
        outlying=np.isin(names, study.suspects["outlying"]),
        swapped=np.isin(names, study.suspects["swapped"]),
        shallow=np.isin(names, study.suspects["shallow"]),
        heat=np.divide(heat, spreads, out=np.zeros(heat.shape), where=spreads > 0),
    )
