"""The one way in: the user's files or DataFrames become a checked sheet and table."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from dcut.inputs.checks import check_values, clean_rows
from dcut.inputs.matrix import read_matrix
from dcut.inputs.per_sample import read_sample_files
from dcut.inputs.sheet import Selection, Sheet, read_sheet
from dcut.inputs.table import Table
from dcut.options import Options

Source = pd.DataFrame | Path | str


def read_inputs(
    counts: Source | None, samples: Source, options: Options, select: Callable[[Sheet], Selection]
) -> tuple[Sheet, Table]:
    """Read the sheet, and of the table the samples that `select` picks from it, in sorted order.

    `counts` is None when the sheet names one file per sample. `options` must be resolved.
    """
    sheet = read_sheet(samples, options.condition)
    selection = select(sheet)
    if counts is None:
        table = read_sample_files(sheet, selection, options)
    else:
        table = clean_rows(read_matrix(counts, selection, options.data_type == "counts"), options)
    return sheet, check_values(table, options)
