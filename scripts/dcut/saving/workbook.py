"""The results as a spreadsheet, in which text stays text.

XlsxWriter makes the workbook with its headers. The rows are added to that as XML, a column at a
time, since its way of one call per cell takes longer than the whole analysis.
"""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from dcut.saving.table_text import cell_columns, is_numeric

ROWS_PER_SHEET = 1_048_576 - 1  # Excel's limit, less the header
LONGEST_CELL = 32_767
WIDEST_COLUMN = 40
HEADER_STYLE, TEXT_STYLE = 1, 2  # in the order in which `_skeleton` uses them
# What XML cannot hold is written as _xHHHH_, and so is the start of text that looks like that.
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def write_workbook(
    table: pd.DataFrame, path: Path | str, more: dict[str, pd.DataFrame] | None = None
) -> None:
    """Write a table and its index to an xlsx file; rows beyond Excel's limit go to further sheets.

    Numeric columns become numbers and all others text cells, never formulas, dates or links.
    `more` has further tables, by the titles of their sheets.
    """
    tables = {"results": table, **(more or {})}
    parts = dict(part for title, each in tables.items() for part in _parts(title, each))
    sheets = {f"xl/worksheets/sheet{n}.xml": part for n, part in enumerate(parts.values(), 1)}
    with (
        zipfile.ZipFile(_skeleton(parts)) as skeleton,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in skeleton.namelist():
            text = skeleton.read(name).decode()
            pieces = _filled(text, sheets[name]) if name in sheets else [text]
            # Its size comes first: Excel may offer to repair a member that is ZIP64 without need.
            with tempfile.TemporaryFile(dir=Path(path).parent) as xml:
                huge = sum(xml.write(piece.encode()) for piece in pieces) > zipfile.ZIP64_LIMIT
                xml.seek(0)
                with book.open(name, "w", force_zip64=huge) as member:
                    shutil.copyfileobj(xml, member)


def _parts(title: str, table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """A table's sheets and their titles."""
    ids = table.index.astype(str).rename(table.index.name or "feature")
    table = table.set_axis(ids).reset_index(allow_duplicates=True)
    for number, start in enumerate(range(0, max(len(table), 1), ROWS_PER_SHEET), start=1):
        yield f"{title} {number}" if start else title, table.iloc[start : start + ROWS_PER_SHEET]


def _skeleton(parts: dict[str, pd.DataFrame]) -> io.BytesIO:
    """Empty sheets of the right size, with their widths, filters and styles."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        text = book.add_format({"num_format": "@"})  # keeps a cell text when someone edits it
        for name, part in parts.items():
            sheet = book.add_worksheet(name)
            for column, (title, cells) in enumerate(part.items()):
                shown = [title] if is_numeric(cells) else [title, *cells.iloc[:100]]
                width = max(10, *(len(str(cell)) for cell in shown)) + 3
                sheet.set_column(column, column, min(width, WIDEST_COLUMN))
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(part), part.shape[1] - 1)
            sheet.write_blank(0, 0, None, bold)
            sheet.write_blank(len(part), part.shape[1] - 1, None, text)
    return file


def _filled(sheet: str, table: pd.DataFrame) -> Iterator[str]:
    letters = [xl_col_to_name(column) for column in range(table.shape[1])]
    numeric = [is_numeric(cells) for _, cells in table.items()]
    titles = (_text(f"{x}1", str(t), HEADER_STYLE) for x, t in zip(letters, table, strict=True))
    yield f'{sheet.partition("<sheetData>")[0]}<sheetData><row r="1">{"".join(titles)}</row>'
    first = 2
    for columns in cell_columns(table):
        rows = list(map(str, range(first, first + len(columns[0]))))
        first += len(rows)
        cells = map(_cells, letters, [rows] * len(letters), columns, numeric)
        starts, ends = [f'<row r="{row}">' for row in rows], ["</row>"] * len(rows)
        yield "".join(map("".join, zip(starts, *cells, ends, strict=True)))
    yield f"</sheetData>{sheet.partition('</sheetData>')[2]}"


def _cells(letter: str, rows: list[str], cells: list[str], numeric: bool) -> list[str]:
    return [
        f'<c r="{letter}{row}"><v>{cell}</v></c>'
        if numeric and cell and cell[-1] != "f"  # a spreadsheet has no number "inf"
        else cell and _text(letter + row, cell, TEXT_STYLE)
        for row, cell in zip(rows, cells, strict=True)
    ]


def _text(place: str, cell: str, style: int) -> str:
    cell = cell[:LONGEST_CELL]
    if not cell.isalnum():
        cell = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell))
    kept = ' xml:space="preserve"' if cell != cell.strip() else ""
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t{kept}>{cell}</t></is></c>'
