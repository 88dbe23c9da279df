"""Missing values, the filter and the size factors: arrays become an experiment."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.attributes.native.tmm import tmm_library_sizes
from dcut.design import Design
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation import filters
from dcut.preparation.effects import observed_means
from dcut.preparation.loading import log_offsets
from dcut.preparation.normalization import equal_totals, standard_factors
from dcut.runtime.arrays import Bools, Floats, Ints


class EmptySampleError(InputError):
    """A sample without a count in any tested feature, for a caller that knows its name."""

    def __init__(self, position: int) -> None:
        super().__init__(f"Sample {position + 1} is zero in every feature that passes the filter.")
        self.position = position


def build_experiment(
    values: Floats,
    ids: Iterable[object],
    design: Design,
    options: Options,
    factors: Floats | None = None,
) -> tuple[Experiment, Ints, list[str]]:
    """Filter and normalise valid values (features × samples; the samples keep their order).

    Returns the experiment, with its features in the order of their ids; the row of `values` that
    each of them came from; and notes for the user. Size `factors` may be given, as from controls.
    """
    names = list(map(str, ids))
    rows = np.array(sorted(range(len(names)), key=names.__getitem__), dtype=np.int64)
    values = np.ascontiguousarray(np.asarray(values)[rows], dtype=np.float64)
    if options.normalization == "auto":  # settled by `load_study`; these values are ready
        options = replace(options, normalization="none")
    values, rows, notes = _without_missing(values, rows, design.compared, options, factors)
    _refuse_negative(values, options)
    if options.normalization != "none":
        _refuse_empty(values)

    normalization = str(options.normalization) if factors is None else "controls"
    if factors is None:
        factors = equal_totals(values) if normalization == "total" else np.ones(values.shape[1])
    keep = _filter(values, None if normalization == "standard" else factors, design, options)
    if not keep.any():
        raise InputError(
            f"None of the {len(values):,} features passes the filter '{options.filter}'; "
            "check data_type, or set filter to none."
        )
    values, rows = values[keep], rows[keep]
    if options.data_type == "counts" or options.normalization == "standard":
        _refuse_empty(values)

    if normalization == "standard":
        factors, remarks = standard_factors(values)
        notes += remarks
    by_tmm = normalization == "standard" and options.data_type == "counts"
    hashes = pd.util.hash_array(np.array(names, dtype=object)[rows], categorize=False)
    experiment = Experiment(
        values=values,
        size_factors=factors,
        design=design,
        keys=(hashes >> np.uint64(1)).astype(np.int64),
        data_type=options.data_type,
        normalization=normalization,
        library_sizes=tmm_library_sizes(values, options.cores or 1) if by_tmm else None,
    )
    return experiment, rows, notes


def _without_missing(
    values: Floats, rows: Ints, compared: Bools, options: Options, factors: Floats | None
) -> tuple[Floats, Ints, list[str]]:
    gaps = np.isnan(values)
    if not gaps.any():
        return values, rows, []
    incomplete = gaps.any(axis=1)
    found = f"Values are missing in {incomplete.sum():,} of {len(values):,} features"
    if options.missing == "mean":
        # Constant features take their own value: a rounded mean would make them seem to vary.
        if factors is None:  # a gap is filled on its own sample's scale
            factors = _rough_factors(values, options)
        own = (values / factors)[:, compared]
        low, high = np.fmin.reduce(own, axis=1), np.fmax.reduce(own, axis=1)
        values = np.where(
            gaps, np.clip(observed_means(own)[0], low, high)[:, None] * factors, values
        )
        keep = ~np.isnan(low)
        note = f"{found}; each gap is filled with the feature's mean over both groups"
        note += "." if keep.all() else f", and {(~keep).sum():,} without any value are filtered."
    else:
        keep = ~incomplete
        note = f"{found}; these are filtered (set missing to mean to test them)."
    if not keep.any():
        raise InputError(f"{found}; leave out the worst samples, or set missing to mean.")
    return values[keep], rows[keep], [note]


def _rough_factors(values: Floats, options: Options) -> Floats:
    if options.normalization == "none":
        return np.ones(values.shape[1])
    return np.exp2(log_offsets(np.log2(np.where(values > 0, values, np.nan)))[0])


def _refuse_negative(values: Floats, options: Options) -> None:
    if options.data_type == "counts" or values.min() >= 0:
        return
    if options.normalization == "total":
        raise InputError("normalization 'total' needs values that are not negative; leave it out.")
    if options.normalization == "standard" and not (values > 0).any(axis=0).all():
        raise InputError("normalization 'standard' needs positive values in every sample.")
    if options.filter == "range":
        raise InputError("filter 'range' needs values that are not negative; set it to expressed.")


def _refuse_empty(values: Floats) -> None:
    filled = values.any(axis=0)
    if not filled.all():
        raise EmptySampleError(int(np.argmin(filled)))


def _filter(values: Floats, factors: Floats | None, design: Design, options: Options) -> Bools:
    if options.filter == "none":
        return np.ones(len(values), dtype=bool)
    if options.filter == "range":
        factors = standard_factors(values)[0] if factors is None else factors
        return filters.wide_range(values / factors, options.range_k)
    if options.data_type == "counts":
        return filters.expressed(values, design.smallest_group)
    return filters.varying(values)
