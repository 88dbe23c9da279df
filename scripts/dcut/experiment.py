"""The arrays that every statistic works on."""

from dataclasses import dataclass

import numpy as np

from dcut.arrays import Bools, Floats, Ints
from dcut.errors import InputError


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """One contrast after filtering. Features and samples are in the order of their ids.

    Attributes
    ----------
    values
        Features × samples: whole counts, or continuous values. Not normalised.
    size_factors
        One per sample; dividing by them normalises.
    labels
        True for the samples of the treatment group.
    blocks
        Block of each sample, numbered from 0; all 0 without blocks.
    keys
        A hash of each feature's id, for splitting features in a way that ignores their order.
    data_type, normalization
        The options of those names.
    """

    values: Floats
    size_factors: Floats
    labels: Bools
    blocks: Ints
    keys: Ints
    data_type: str
    normalization: str

    def residual_df(self) -> int:
        """The degrees of freedom left after the blocks and the groups."""
        return residual_df(self.blocks)

    def normalized(self) -> Floats:
        """The values divided by the size factors."""
        return self.values / self.size_factors

    def transformed(self) -> Floats:
        """The scale of linear models: log(normalised + 0.5) for counts, else the values."""
        values = self.normalized()
        return np.log(values + 0.5) if self.data_type == "counts" else values


def residual_df(blocks: Ints) -> int:
    """Samples less coefficients in the model with one mean per block and a group effect."""
    df = len(blocks) - len(np.unique(blocks)) - 1
    if df < 1:
        raise InputError(
            f"{len(blocks)} samples in {len(np.unique(blocks))} block(s) leave no replicates to "
            "estimate a variance from."
        )
    return df
