"""Features that one group has and the other lacks. They have no difference that can be tested."""

import numpy as np

from dcut.inputs.names import listing
from dcut.inputs.table import Texts
from dcut.preparation.contrast import Contrast
from dcut.runtime.arrays import Floats

ONLY_IN = "detected_only_in"


def detected_only_in(values: Floats, contrast: Contrast) -> Texts:
    """The level with a value in every sample where the other has none; '' for other features."""
    seen, groups = ~np.isnan(values), contrast.design().groups
    levels = np.full(len(values), "", dtype=object)
    for own, level in enumerate((contrast.reference, contrast.treatment)):
        levels[seen[:, groups == own].all(axis=1) & ~seen[:, groups == 1 - own].any(axis=1)] = level
    return levels


def presence_notes(ids: Texts, levels: Texts) -> list[str]:
    """One note for each level that has such features."""
    return [
        f"Detected in every sample of {level!r} and in none of the other group, which no test can "
        f"weigh (column `{ONLY_IN}`): {listing(ids[levels == level])}."
        for level in sorted(set(levels) - {""})
    ]
