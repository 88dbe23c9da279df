"""Labellings are distinct, stay within blocks, and are complete when few exist."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.design import Design
from dcut.preparation.labellings import draw_labellings


@pytest.mark.parametrize(
    ("labels", "blocks", "available", "mirrored"),
    [
        ("000111", "000000", 9, True),
        ("00001111", "00000000", 34, True),
        ("0000111", "0000000", 34, False),
        ("01010101", "00112233", 7, True),
        ("0000111", "0011011", 17, False),
        ("000000111111", "000000000000", 461, True),
        ("010101010", "001122334", 7, True),
        ("100010111", "011112233", 7, False),
        ("1100110011", "0011112222", 17, True),
        ("0011", "0011", 0, False),
    ],
)
def test_labellings(labels, blocks, available, mirrored):
    labels, blocks = np.array(list(labels)) == "1", np.array(list(blocks), int)
    drawn = draw_labellings(Design.of(labels, blocks), 60, seed=0)
    assert (drawn.available, drawn.mirrored) == (available, mirrored)
    np.testing.assert_array_equal(drawn.rows[0], labels)
    up_to_mirror = drawn.rows == drawn.rows[:, :1] if mirrored else drawn.rows
    assert len(np.unique(up_to_mirror, axis=0)) == len(drawn.rows) == 1 + min(available, 60)
    for block in set(blocks):
        assert (drawn.rows[:, blocks == block].sum(axis=1) == labels[blocks == block].sum()).all()
    np.testing.assert_array_equal(
        draw_labellings(Design.of(~labels, blocks), 60, seed=0).rows, ~drawn.rows
    )


def test_a_sample_without_its_pair_does_not_empty_the_list():
    values = np.random.default_rng(0).normal(size=(300, 9))
    values[:30, 1::2] += 10
    samples = pd.DataFrame({"condition": list("ababababa"), "pair": list("112233445")})
    options = {"reference": "a", "block": "pair", "data_type": "continuous"}
    table = dcut.analyze(pd.DataFrame(values), samples, **options).table
    assert (table["call"][:30] == "up").all()
