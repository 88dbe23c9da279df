"""Welch's correction for groups of unequal size, which need not vary alike."""

from typing import NamedTuple

import numpy as np

from dcut.attributes.native.moderation import floored, moderate
from dcut.design import Design
from dcut.experiment import Experiment
from dcut.runtime.arrays import Bools, Floats

ROUNDING = 1e-9


class SmallerGroup(NamedTuple):
    """A group with the share a of an effect's variance, but only d < a of the residual degrees of
    freedom: its samples, its own `df`, and the `weight` w = (a − d) / (1 − d)."""

    samples: Bools
    df: float
    weight: float

    def blend(self, pooled_df: float, own_df: float) -> float:
        """Those of (1 − w)·pooled + w·own variance: 1/df moves by w² from one to the other."""
        return 1 / ((1 - self.weight**2) / pooled_df + self.weight**2 / own_df)


def smaller_group(design: Design) -> SmallerGroup | None:
    """None for a slope or a joint test, for equal groups, and if the smaller has no replicates.

    In an interaction, all cells with a > d count as one group.
    """
    if design.tested.dtype != bool or design.joint:
        return None
    shares = design.without_nuisance(design.tested) ** 2
    shares /= shares.sum()
    absorbed = 1 / np.bincount(design.absorbed)[design.absorbed]
    free = 1 - absorbed - np.square(design.basis).sum(axis=1) - shares  # 1 − leverage
    cells = 2 * design.groups + design.cells % 2
    counts = np.bincount(cells)[cells]
    small = (np.bincount(cells, shares - free / free.sum()) > ROUNDING)[cells]
    small &= counts < counts.max()
    if min(free @ small, free @ ~small) < 1 / 2:
        return None
    share = free @ small / free.sum()
    return SmallerGroup(small, float(free @ small), float((shares @ small - share) / (1 - share)))


def welch(
    pooled: Floats, total_df: float, own: Floats, others: Floats, df: float, group: SmallerGroup
) -> tuple[Floats, float]:
    """(1 − w)·pooled + w·the group's variance, and its degrees of freedom.

    `pooled` are moderated variances on `total_df`. `own` and `others` are the residual squares of
    the group and of the other samples, with `df` in all. The group's variance is moderated towards
    a multiple of the others', so little is lost where the spreads are equal.
    """
    predicted = moderate(floored(others) / (df - group.df), df - group.df).variances
    prior_df, _, ratios = moderate(own / group.df / predicted, group.df)
    variances = (1 - group.weight) * pooled + group.weight * predicted * ratios
    return variances, group.blend(total_df, min(group.df + prior_df, total_df))


def effective_df(design: Design) -> float:
    """The residual degrees of freedom; fewer, as far as the effect rests on a smaller group."""
    group, df = smaller_group(design), design.residual_df()
    return group.blend(df, group.df) if group else df


def error_factors(experiment: Experiment, total_df: float) -> tuple[Floats, float]:
    """What `welch` multiplies each pooled standard error by, and the degrees of freedom left."""
    group, df = smaller_group(experiment.design), experiment.design.residual_df()
    if group is None or len(experiment.values) < 2:
        return np.ones(len(experiment.values)), total_df
    squares = _weighted_squares(experiment)
    own, others = squares @ group.samples, squares @ ~group.samples
    pooled = moderate(floored(own + others) / df, df).variances
    variances, total_df = welch(pooled, total_df, own, others, df, group)
    return np.sqrt(variances / pooled), total_df


def _weighted_squares(experiment: Experiment) -> Floats:
    """The squared residuals; for counts over 1/(fitted count + 1) + a typical dispersion, since
    voom's weights allow for the noise of shallow samples already."""
    design, values = experiment.design, experiment.transformed()
    residuals = design.residuals(values)
    squares = residuals**2
    if experiment.data_type == "counts":
        sampling = 1 / (np.exp(values - residuals) * experiment.size_factors + 1)
        excess = squares.sum(axis=1) / design.residual_df() - sampling.mean(axis=1)
        squares /= sampling + max(np.median(excess), 0)
    return squares
