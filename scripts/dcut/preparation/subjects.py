"""Repeated measures: each subject gives one sample to each group, and is a block if it has several.

So subjects are the replicates of an effect between them, and are permuted whole.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from dcut.design import Design
from dcut.preparation.contrast import Contrast
from dcut.preparation.normalization import standard_factors
from dcut.preparation.terms import Term
from dcut.runtime.arrays import Floats, Ints

INDEPENDENT = "independent"
"""The value of the option `subject` which says that there are none."""


class Pooling(NamedTuple):
    """The pooled `contrast`, the position in it of each original sample, and samples × the columns
    of the terms that vary within a pool."""

    contrast: Contrast
    pools: Ints
    varying: Floats


def pooling(contrast: Contrast) -> Pooling:
    """Join the samples that share a subject and a group (and the level of an interaction).

    If most subjects then have several samples, they are blocks. Otherwise the few that have are
    counted in each group, which errs on the safe side. A term that varies within a pool is replaced
    by its pools' means (Mundlak 1978), which differ where subjects lack some samples.
    """
    (subject,) = (term for term in contrast.terms if term.kind == "subject")
    design, crossed = contrast.design(), contrast.interaction()
    keys = list(zip(map(str, subject.values), design.cells.tolist(), strict=True))
    _, firsts, pools = np.unique(np.array(keys), return_index=True, return_inverse=True, axis=0)
    pools, pooled = pools.ravel(), contrast.take(firsts)
    shares = (pools == np.arange(len(firsts))[:, None]) / np.bincount(pools)[:, None]
    terms, varying = [], [np.empty((len(pools), 0))]
    for term, first in zip(contrast.terms, pooled.terms, strict=True):
        if term.values == [first.values[pool] for pool in pools]:
            terms += [first] * (term is not subject)
            continue
        varying.append(term.columns())
        levels = [""] if term.kind == "continuous" else sorted(set(map(str, term.values)))[1:]
        for level, means in zip(levels, (shares @ term.columns()).T, strict=True):
            if np.ptp(means) > 1e-9:
                title = f"share of {term.name} {level}" if level else f"mean {term.name}"
                terms.append(Term(title, "continuous", means.tolist()))

    names = [keys[at][0] for at in firsts]
    compared = Counter(name for name, at in zip(names, firsts, strict=True) if design.compared[at])
    if 2 * sum(size > 1 for size in compared.values()) >= len(compared):
        terms.insert(0, Term(subject.name, "block", names))
    if len(firsts) == len(pools):
        names = pooled.samples
    elif len(set(names)) < len(names):
        arms = [f", {crossed.values[at]}" if crossed else "" for at in firsts]
        parts = zip(names, pooled.levels, arms, strict=True)
        names = [f"{name} ({level}{arm})" for name, level, arm in parts]
    return Pooling(pooled._replace(samples=names, terms=terms), pools, np.hstack(varying))


def pooled_values(
    values: Floats, factors: Floats | None, found: Pooling, *, counts: bool
) -> tuple[Floats, Floats | None]:
    """Each pool's sum of counts or mean of continuous values, and the same of any size factors.

    The effects of the varying terms, as estimated within the pools, are taken out first: a sum
    would else be that of the one sample in which a feature is high.
    """
    pools = found.pools

    def joined(rows: Floats) -> Floats:
        groups = pd.DataFrame(rows.T).groupby(pools)
        return np.asarray(groups.sum() if counts else groups.mean(), float).T

    if found.varying.size:
        scale = values
        if counts:
            scale = np.log(
                values / (standard_factors(values)[0] if factors is None else factors) + 0.5
            )
        deviations = scale - np.asarray(pd.DataFrame(scale.T).groupby(pools).transform("mean")).T
        within = Design.of(0 * pools, pools).without_nuisance(found.varying.T)
        centred = found.varying - found.varying.mean(axis=0)
        effects = np.nan_to_num(deviations) @ np.linalg.pinv(within, 1e-9) @ centred.T
        values = values * np.exp(-effects) if counts else values - effects
    values = np.rint(joined(values)) if counts else joined(values)
    return values, None if factors is None else joined(factors[None])[0]
