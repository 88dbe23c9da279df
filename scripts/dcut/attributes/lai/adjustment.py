"""Lai's adjusted statistic of chosen profiles."""

import numpy as np

from dcut.attributes.lai.layout import EXACT, Detail, arrange
from dcut.attributes.lai.lowess import extended_curves
from dcut.attributes.lai.profiles import Profiles
from dcut.runtime.arrays import Floats, Ints
from dcut.runtime.threads import thread_map

FEW_PROFILES = 300
COMMON_COPIES = 100
FAST = Detail(low=512, window=4096, top=1024, judges=512, groups_per_span=8)
FINE = Detail(low=8192, window=16384, top=4096, judges=2048, groups_per_span=512)
"""For data in which ties are common, such as unfiltered tags. The curve passes almost through the
ties, which leaves a tiny residual scale, and the robustness weights then magnify small errors."""
TIED_SHARE = 0.2
BATCH = 16
SCALE_LAST_BIT = 13
"""Of a single-precision float, which leaves the residual scale correct to 0.1%."""


def adjust(
    profiles: Profiles, rows: Floats, targets: Ints, span: float, exact: bool, cores: int = 1
) -> Floats:
    """Labellings × targets, from `rows`, the finite statistics of labellings × profiles.

    For a feature g: lowess of sign(r)·t on |r| over all other features, r being their correlation
    with g, extended to |r| = 1. Even if not `exact`, it is exact where that is cheap (few profiles)
    or serves many features (a common profile).
    """
    adjusted = np.full((len(rows), len(targets)), np.nan)
    features = profiles.copies.sum()
    if features < 2:
        return adjusted
    exactly = (profiles.copies >= COMMON_COPIES) | (exact or len(profiles.copies) <= FEW_PROFILES)
    detail = FINE if len(profiles.copies) < (1 - TIED_SHARE) * features else FAST
    doubles, singles = np.ascontiguousarray(rows), np.ascontiguousarray(rows, np.float32)

    def fill(start: int) -> None:
        for column, target in enumerate(targets[start : start + BATCH].tolist(), start):
            table, level, last_bit = (
                (doubles, EXACT, 0) if exactly[target] else (singles, detail, SCALE_LAST_BIT)
            )
            layout = arrange(*profiles.neighbours(target), span, level, table[0])
            bits = np.empty(len(layout.judges.source), f"i{table.itemsize}")
            adjusted[:, column] = extended_curves(layout, table, bits, last_bit)

    list(thread_map(fill, range(0, len(targets), BATCH), cores))
    return adjusted
