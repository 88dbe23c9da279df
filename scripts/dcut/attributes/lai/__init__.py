"""The co-expression adjustment of a t statistic (Lai 2010); see docs/lai2010.md.

What the paper leaves open is settled thus:

- The final line goes through the last two distinct values of |r|; with only one, it is flat. |r| is
  rounded to 2⁻⁴², so that theoretical ties are ties.
- Features with identical values are each other's neighbours at r = 1, and get the same value.
- Where all points of a window are outliers, the curve passes through the data, or their mean.
- Values are centred within blocks before they are correlated.

Unless `lai_exact` is set, each curve is fitted in single precision to a systematic sample of the
neighbours. That is densest at the top, and larger if over a fifth of the features repeat a profile.
Profiles that 100 features share, and tables of at most 300 profiles, are always exact.
"""

import logging
from collections.abc import Iterator
from importlib import import_module

import numpy as np
from scipy.stats import rankdata

from dcut.attributes.lai.adjustment import adjust
from dcut.attributes.lai.profiles import Profiles, distinct_profiles
from dcut.attributes.table import Statistic
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.runtime.arrays import Floats

logger = logging.getLogger(__name__)

SPANS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
SPAN_SAMPLE = 2000
LABELLINGS_AT_ONCE = 128


def base_statistic(base_name: str, experiment: Experiment) -> Statistic:
    """The plain statistic, on the scale of the correlations: SAM's is on logarithms for counts."""
    on_logs = base_name == "sam_t" and experiment.data_type == "counts"
    module = import_module(f"dcut.attributes.native.{'sam_log_t' if on_logs else base_name}")
    statistic: Statistic = module.prepare(experiment)
    return statistic


def rows(
    name: str, experiment: Experiment, labellings: Labelling, options: Options
) -> Iterator[Floats]:
    """The attribute `lai_<base>` for each labelling."""
    return adjusted_rows(name.removeprefix("lai_"), experiment, labellings, options)


def adjusted_rows(
    base_name: str, experiment: Experiment, labellings: Labelling, options: Options
) -> Iterator[Floats]:
    """Yield the adjusted statistic of every feature for each labelling.

    It is NaN for a feature that does not vary, or whose plain statistic is undefined. As a
    neighbour of others, the first is left out and the second counts as 0.
    """
    statistic, values = base_statistic(base_name, experiment), experiment.transformed()
    within = options.lai_correlation == "within_group"
    profiles = distinct_profiles(
        values, experiment.design, experiment.design.labels if within else None
    )
    span = options.lai_span
    if span == "auto":
        span = choose_span(
            profiles, statistic(experiment.design.labels)[profiles.features], options
        )
        logger.warning(
            "lai_%s: the span %g was chosen on the true labels and kept for the permuted ones.",
            base_name,
            span,
        )

    step = 1 if within else LABELLINGS_AT_ONCE
    for start in range(0, len(labellings), step):
        batch = labellings[start : start + step]
        if within:
            profiles = distinct_profiles(values, experiment.design, batch[0])
        plain = np.array([statistic(labels)[profiles.features] for labels in batch])
        defined, targets = np.isfinite(plain), np.arange(len(profiles.copies))
        plain[~defined] = 0
        adjusted = adjust(profiles, plain, targets, span, options.lai_exact, options.cores or 1)
        for row in np.where(defined, adjusted, np.nan):
            yield np.append(row, np.nan)[profiles.of_feature]


def choose_span(profiles: Profiles, plain: Floats, options: Options) -> float:
    """The span whose adjusted statistic has the highest rank correlation with `plain`, one value
    per profile. Up to 2,000 profiles are compared, evenly spaced in the order of `plain`."""
    defined = np.isfinite(plain)
    # By size, not sign, so that swapping the groups picks the same profiles.
    ordered = np.flatnonzero(defined)[np.argsort(np.abs(plain[defined]), kind="stable")]
    targets = ordered[:: 1 + len(ordered) // (SPAN_SAMPLE + 1)]
    filled = np.where(defined, plain, 0)[None]

    def centred_ranks(values: Floats) -> Floats:
        return np.asarray(rankdata(values) - (len(values) + 1) / 2)

    def agreement(span: float) -> float:
        adjusted = adjust(profiles, filled, targets, span, options.lai_exact, options.cores or 1)
        ranks = centred_ranks(adjusted[0])
        return float(ranks @ centred_ranks(plain[targets]) / (np.linalg.norm(ranks) or 1))

    return max(SPANS, key=agreement)
