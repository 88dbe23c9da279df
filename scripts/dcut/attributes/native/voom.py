"""voom: a moderated t of log counts per million, weighted by precision (Law et al. 2014)."""

import numpy as np

from dcut.attributes.native.design import (
    antisymmetric,
    cells,
    least_squares,
    weighted_fit,
)
from dcut.attributes.native.general import General
from dcut.attributes.native.linear import Fitter, LeastSquares, tool_fit
from dcut.attributes.native.lowess import Lowess
from dcut.attributes.native.simd import WIDTH, maximum, minimum, packs, spread, to_packs
from dcut.attributes.native.tmm import tmm_library_sizes
from dcut.attributes.scales import fixed_library_sizes, voom_counts
from dcut.attributes.table import Statistic
from dcut.attributes.tool_fit import ToolFit
from dcut.design import Labelling
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.jit import kernel

SPAN = 0.5
BUCKETS = 4096


def prepare(experiment: Experiment) -> Statistic:
    """The moderated t of `model`."""
    fitted = model(experiment, library_sizes(experiment))
    return antisymmetric(lambda labels: fitted(labels).moderated_t())


def library_sizes(experiment: Experiment) -> Floats:
    """By TMM under the standard normalisation, else in proportion to the size factors."""
    if experiment.library_sizes is not None:
        return experiment.library_sizes
    sizes = fixed_library_sizes(experiment)
    return tmm_library_sizes(voom_counts(experiment)) if sizes is None else sizes


def fit(experiment: Experiment, sizes: Floats) -> ToolFit:
    """`model` on the true labelling."""
    return tool_fit(model(experiment, sizes), experiment.design)


def weighted(experiment: Experiment, sizes: Floats) -> tuple[Floats, Floats]:
    """The values y of `model`, and their weights on the true labelling."""
    counts, design = voom_counts(experiment), experiment.design
    logs, offsets = np.log2(counts + 0.5), np.log2(sizes + 1)
    residuals, means = design.residuals(logs - offsets), logs.mean(axis=1)
    ranking = np.flatnonzero(counts.any(axis=1))
    ranking = ranking[np.argsort(means[ranking])]
    trend = Lowess(means[ranking], SPAN)
    heights = trend.fit((np.square(residuals[ranking]).sum(axis=1) / design.residual_df()) ** 0.25)
    return logs - offsets, np.interp(logs - residuals, trend.knots, heights) ** -4.0


def model(experiment: Experiment, sizes: Floats) -> Fitter:
    """Fit y = log₂((count + 0.5) / (library size + 1)) twice.

    The first fit gives a LOWESS trend f of √sd on the mean log count, over the features with any
    reads. The second weights each observation by f(its fitted log count)⁻⁴.
    """
    counts, design = voom_counts(experiment), experiment.design
    df = design.residual_df()
    offsets = np.log2(sizes + 1)

    # The features are put in the order that LOWESS needs, those without reads last.
    logs = np.log2(counts + 0.5)
    means = np.where(counts.any(axis=1), logs.mean(axis=1), np.inf)
    ranking, expressed = np.argsort(means), np.count_nonzero(np.isfinite(means))
    positions = np.argsort(ranking)
    logs = logs[ranking]
    logs -= offsets
    packed, deviations = to_packs(logs), to_packs(design.without_nuisance(logs))
    trend = Lowess(means[ranking[:expressed]], SPAN)
    knots = trend.knots
    edges = np.linspace(knots[0], knots[-1], BUCKETS + 1)
    buckets = np.searchsorted(knots, edges, side="right") - 1

    def fit_labelling(labels: Labelling) -> LeastSquares:
        contrast = design.without_nuisance(labels)
        effects, squares = least_squares(deviations, contrast)
        heights = trend.fit(np.sqrt(np.sqrt(squares.ravel()[:expressed] / df)))
        slopes = np.append(np.diff(heights) / np.diff(knots), 0)
        curve = np.column_stack([np.append(knots[1:], np.inf), heights - slopes * knots, slopes])
        first_fit = packed, deviations, effects, contrast, offsets
        refitted = _refit(*first_fit, *cells(labels, design), curve, edges, buckets)
        effects, squares, information = refitted.reshape(3, -1).take(positions, axis=1)
        if not np.isfinite(squares).all():  # the trend touches 0: no feature varies
            squares[:] = np.nan
        return LeastSquares(effects, squares / df, information, df)

    return fit_labelling


@kernel
def _refit(
    packed: Floats,
    packed_deviations: Floats,
    first_effects: Floats,
    contrast: Floats,
    offsets: Floats,
    order: Ints,
    bounds: Ints,
    general: General | None,
    curve: Floats,
    edges: Floats,
    buckets: Ints,
) -> Floats:
    """The weighted fit: effects, weighted residual squares and information.

    A row of `curve` is one straight piece of the trend: its end, intercept and slope. `buckets`
    gives the piece at each of the evenly spaced `edges`, which saves a search.
    """
    logs, deviations, effects = packs(packed), packs(packed_deviations), packs(first_effects)
    results = np.empty((3, len(logs), WIDTH))
    found = packs(results)
    lanes = np.empty((len(order), WIDTH))
    values, weights, flat = packs(np.empty_like(lanes)), packs(lanes), lanes.ravel()
    fitted, shares = packs(np.empty((len(bounds), WIDTH))), packs(np.empty((len(bounds), WIDTH)))
    low, high = edges[0], edges[-1]
    density = BUCKETS / (high - low) if high > low else 0.0
    for pack in range(len(logs)):
        for position, sample in enumerate(order):
            values[position] = deviations[pack, sample]
            nuisance = logs[pack, sample] - deviations[pack, sample]
            log_count = nuisance + effects[pack] * contrast[sample] + offsets[sample]
            weights[position] = minimum(maximum(log_count, low), high)
        for entry in range(len(flat)):
            x = flat[entry]
            piece = np.uint64(buckets[np.uint32((x - low) * density)])
            while x > curve[piece, 0]:
                piece += np.uint64(1)
            flat[entry] = curve[piece, 1] + curve[piece, 2] * x
        for position in range(len(order)):
            sd = weights[position] * weights[position]
            weights[position] = 1.0 / (sd * sd)
        effect, information = weighted_fit(values, weights, bounds, fitted, shares, general)
        total = spread(0.0)
        for cell in range(len(bounds) - 1):
            for position in range(bounds[cell], bounds[cell + 1]):
                residual = values[position] - fitted[cell]
                total += weights[position] * residual * residual
        found[0, pack], found[1, pack], found[2, pack] = effect, total, information
    return results
