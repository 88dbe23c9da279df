"""The grid of weights that Discriminant-Cut searches."""

import numpy as np

from dcut.runtime.arrays import Floats


def weight_grid(attributes: int, resolution: int) -> Floats:
    """All rows of multiples of 1/resolution that sum to 1, the first weight counting up from 0."""

    def splits(parts: int, total: int) -> list[list[int]]:
        if parts == 1:
            return [[total]]
        return [
            [head, *tail] for head in range(total + 1) for tail in splits(parts - 1, total - head)
        ]

    grid: Floats = np.array(splits(attributes, resolution)) / resolution
    return grid
