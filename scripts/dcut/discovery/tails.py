"""Counting scores at or beyond a threshold, for every threshold at once.

A score's *level* is its size cut to a number of binary digits, read off its floating-point form.
Counting levels needs no sorting, so the time is linear in the number of scores.
"""

import numpy as np

from dcut.runtime.arrays import Floats, Ints, Singles
from dcut.runtime.jit import inlined, kernel

OCTAVES = 16  # sizes from 2^-8 to 2^8 are told apart; scores are on a z-like scale
BLOCK = 2048  # scores at a time, so that they stay in the cache
_LOWEST = (127 - OCTAVES // 2) << 23


def levels(scores: Singles, digits: int) -> Ints:
    """The level of each |score|, from 0 up to OCTAVES · 2^digits − 1."""
    bits = np.abs(scores).view(np.int32).astype(np.int64)
    return np.clip(bits - _LOWEST, 0, (OCTAVES << 23) - 1) >> (23 - digits)


def tail_counts(scores: Singles, weights: Floats, digits: int) -> Floats:
    """For each level, the summed weight of the scores at or above it; one weight per column."""
    counts = _histogram(np.atleast_2d(scores).view(np.int32), weights, digits)
    return np.cumsum(counts[::-1])[::-1]


def tail_counts_of_sums(values: Singles, grid: Floats, digits: int) -> Floats:
    """Rows of `grid` × levels: how many of the sums Σ weight × value, over the first axis of
    `values`, lie at or above the level."""
    flat = np.ascontiguousarray(values).reshape(len(values), -1)
    counts = _histograms_of_sums(flat, grid.astype(np.float32), digits)
    return np.cumsum(counts[:, ::-1], axis=1, dtype=float)[:, ::-1]


@inlined
def _level(bits: int, digits: int) -> int:
    return min(max((bits & 0x7FFFFFFF) - _LOWEST, 0), (OCTAVES << 23) - 1) >> (23 - digits)


@kernel
def _histogram(bits: Ints, weights: Floats, digits: int) -> Floats:
    counts = np.zeros(OCTAVES << digits)
    for row in range(len(bits)):
        for column in range(len(weights)):
            counts[_level(bits[row, column], digits)] += weights[column]
    return counts


@kernel
def _histograms_of_sums(values: Singles, grid: Singles, digits: int) -> Ints:
    counts = np.zeros((len(grid), OCTAVES << digits), np.int64)
    sums, found = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.uint32)
    bits = sums.view(np.int32)
    for start in range(0, values.shape[1], BLOCK):
        size = min(BLOCK, values.shape[1] - start)
        for row, weights in enumerate(grid):
            sums.fill(0)
            for attribute, weight in enumerate(weights):
                if weight:
                    block = values[attribute, start:]
                    for at in range(size):
                        sums[at] += weight * block[at]
            for at in range(size):
                found[at] = _level(bits[at], digits)
            for at in range(size):
                counts[row, found[at]] += 1
    return counts
