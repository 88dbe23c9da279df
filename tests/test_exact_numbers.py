"""Numbers are read to the last bit, by every pandas."""

import numpy as np
import pytest
from dcut.inputs.decoding.delimited import batches, table_layout


@pytest.mark.h5ad
@pytest.mark.parametrize("decimal", ".,")
def test_seventeen_digits_give_the_number_that_was_written(decimal, tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(500, 2)) * 10.0 ** random.integers(-30, 30, (500, 2))
    rows = "".join(f"g{i}\t{a!r}\t{b!r}\n" for i, (a, b) in enumerate(values.tolist()))
    (tmp_path / "values.tsv").write_text("id\ta\tb\n" + rows.replace(".", decimal))
    layout = table_layout(tmp_path / "values.tsv", ["a", "b"])
    (grid,) = batches(layout, {1, 2}, decimal)
    np.testing.assert_array_equal(grid.cells[[1, 2]], values)
