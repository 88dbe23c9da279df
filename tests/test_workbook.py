"""results.xlsx and results.tsv, read back by other libraries."""

import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from dcut.inputs.decoding.delimited import EXACT_FLOATS
from dcut.saving import table_text, workbook
from python_calamine import CalamineWorkbook


def written(table, tmp_path):
    workbook.write_workbook(table, tmp_path / "my results.xlsx")
    return openpyxl.load_workbook(tmp_path / "my results.xlsx")


def test_text_stays_text(tmp_path):
    ids = ["=1+1", "{=A1}", "1-Mar", "2020-03-01", "001", "1e3", "NA", "é", "<r>&</r>", "mailto:a"]
    table = pd.DataFrame({"=title": ids}, index=pd.Index(ids, name="feature"))
    header, *rows = written(table, tmp_path).active
    assert [(cell.value, cell.data_type) for cell in header] == [("feature", "s"), ("=title", "s")]
    for name, row in zip(ids, rows, strict=True):
        for cell in row:
            assert (cell.value, cell.data_type, cell.number_format) == (name, "s", "@")


def test_numbers_are_numbers_and_missing_values_empty(tmp_path):
    table = pd.DataFrame(
        {"padj": [1e-300, np.nan, -np.inf], "call": pd.Categorical(["up", None, "none"])}, [7, 8, 9]
    )
    assert list(written(table, tmp_path).active.values) == [
        ("feature", "padj", "call"),
        ("7", 1e-300, "up"),
        ("8", None, None),
        ("9", "-inf", "none"),
    ]


def test_rows_beyond_the_limit_go_to_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 2)
    book = written(pd.DataFrame({"score": range(5)}, list("abcde")), tmp_path)
    assert book.sheetnames == ["results", "results 2", "results 3"]
    assert [row for sheet in book for row in list(sheet.values)[1:]] == list(
        zip("abcde", range(5), strict=True)
    )


def awkward_table():
    random = np.random.default_rng(0)
    texts = ["a\tb", 'say "x"', "two\nlines", " padded ", "_x0041_", "bell\x07", "日本", ""]
    numbers = random.normal(size=8) * 10.0 ** random.integers(-300, 300, 8)
    table = pd.DataFrame({"name": texts, "value": numbers, "whole": np.arange(8.0)})
    return table.set_axis(pd.Index(list("abcdefgh"), name="feature"))


@pytest.mark.filterwarnings("ignore:.*load_merged_cells")
def test_another_reader_gets_every_cell_back_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(table_text, "ROWS_AT_ONCE", 3)
    table = awkward_table()
    sheet = written(table, tmp_path).active
    assert sheet["A1"].font.bold and sheet.auto_filter.ref == sheet.dimensions == "A1:D9"
    rows = CalamineWorkbook.from_path(tmp_path / "my results.xlsx").get_sheet_by_index(0)
    assert rows.to_python()[1:] == table.reset_index().to_numpy().tolist()


def test_the_text_file_holds_what_pandas_would_write(tmp_path, monkeypatch):
    monkeypatch.setattr(table_text, "ROWS_AT_ONCE", 3)
    table = awkward_table()
    table.loc[["b", "e"], "value"] = np.nan, -np.inf
    table_text.write_text(table, tmp_path / "ours")
    table.to_csv(tmp_path / "theirs", sep="\t")
    ours, theirs = (pd.read_table(tmp_path / name, **EXACT_FLOATS) for name in ("ours", "theirs"))
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.parametrize("text", ["a\rb", "a\r", "a\r\nb"])
def test_a_carriage_return_stays_in_its_cell(tmp_path, text):
    table = pd.DataFrame({text: ["x", text], "n": [1, 2]}, pd.Index([text, "b"], name="feature"))
    table_text.write_text(table, tmp_path / "table")
    pd.testing.assert_frame_equal(pd.read_table(tmp_path / "table", index_col=0), table)


def test_only_a_sheet_that_needs_it_is_zip64(tmp_path, monkeypatch):
    def zip64(limit):
        """The members whose header has an extra field, and their sizes."""
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", limit)
        assert written(table, tmp_path).active.max_row == len(table) + 1
        content = (tmp_path / "my results.xlsx").read_bytes()
        with zipfile.ZipFile(tmp_path / "my results.xlsx") as book:
            sizes = {x.filename: x.file_size for x in book.infolist()}
            extras = {x.filename: x.header_offset + 28 for x in book.infolist()}
        return {x: sizes[x] for x in sizes if struct.unpack_from("<H", content, extras[x])[0]}

    table = pd.DataFrame({"name": ["a long description " * 9] * 500})
    ((name, size),) = zip64(50_000).items()
    assert name == "xl/worksheets/sheet1.xml" and zip64(size - 1) and not zip64(size)
