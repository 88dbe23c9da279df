"""Text files and the sheets of workbooks, as lines of text."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.files import WINDOWS, encoding_of, existing_file, text_lines, unpacked

HEAD_LINES = 1000
HEAD_CHARACTERS = 3 * limits.MAX_LINE
PIECE = 2**20
SEPARATORS = ("\t", ";", ",", "|", " ")
WORKBOOK = re.compile(r"\.(xls|xlsx|xlsm|xlsb|ods)(\.(gz|bz2|xz))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    """A text file, or one sheet of a workbook, whose cells are then in `text`, tab-separated."""

    name: str
    path: Path
    text: str | None = None
    encoding: str = "utf_8"

    @property
    def separators(self) -> tuple[str, ...]:
        """What might separate the cells, the likeliest first."""
        return SEPARATORS if self.text is None else ("\t",)

    @property
    def notes(self) -> list[str]:
        """A warning if the encoding is a guess."""
        if self.encoding not in WINDOWS:
            return []
        return [
            f"{self.name} is not UTF-8 and is read as Windows-1252; if letters look wrong, save it "
            "as UTF-8."
        ]

    def place(self, line: int) -> str:
        """The start of a message about a line, counted from 1."""
        return f"{self.name}, {'line' if self.text is None else 'row'} {line}"

    def open(self) -> AbstractContextManager[Iterator[str]]:
        """The lines; a failure to read them, at any point, becomes an `InputError`."""
        if self.text is None:
            return text_lines(self.path, self.encoding)
        return nullcontext(io.StringIO(self.text, newline=None))

    @cached_property
    def head(self) -> list[tuple[int, str]]:
        """The first lines that hold anything, with their numbers."""
        head, size = [], 0
        with self.open() as lines:
            for number, line in enumerate(islice(lines, HEAD_LINES), start=1):
                if line.strip('\t;,| "\n\u00a0'):
                    head.append((number, line))
                if (size := size + len(line)) > HEAD_CHARACTERS:
                    break
        return head


def documents(path: Path | str) -> Iterator[Document]:
    """The file itself, or each visible sheet of a workbook."""
    path = existing_file(path)
    sheets = _sheets(path)
    if sheets is None:
        with unpacked(path) as (stream, _):
            encoding = encoding_of(stream)
        yield Document(str(path), path, encoding=encoding)
        return
    for title, cells in sheets.items():
        name = f"{path} (sheet {title!r})"
        limits.check_size(name, len(cells), 0)
        # Line breaks within cells would shift the row numbers in messages.
        cells = cells.map(lambda cell: cell.replace("\n", " ") if isinstance(cell, str) else cell)
        yield Document(name, path, cells.to_csv(sep="\t", header=False, index=False))


def _sheets(path: Path) -> dict[str, pd.DataFrame] | None:
    """The cells of each visible sheet; None for a file that is no workbook."""
    with unpacked(path) as (stream, name):
        if not (ending := WORKBOOK.search(name)):
            return None
        pieces = iter(partial(stream.read, PIECE), b"")
        content = b"".join(islice(pieces, limits.MAX_WORKBOOK // PIECE + 1))
    if len(content) > limits.MAX_WORKBOOK:
        raise InputError(
            f"{path} is above the limit of {limits.MAX_WORKBOOK:,} bytes for workbooks."
        )
    try:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum
    except ImportError as error:  # beside a Snakemake without dcut
        raise InputError(f"{path} needs a package: pip install python-calamine.") from error

    try:
        with warnings.catch_warnings(), pd.ExcelFile(io.BytesIO(content), "calamine") as book:
            warnings.filterwarnings("ignore", ".*load_merged_cells")  # about pandas' own call
            shown = [
                sheet.name
                for sheet in book.book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                and sheet.visible == SheetVisibleEnum.Visible
            ]
            return pd.read_excel(book, shown, header=None, dtype=object, na_filter=False)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # damage can make calamine panic, which is no Exception
        if ending[1].lower() == "xls":  # sequencing providers give this ending to text
            return None
        raise InputError(f"{path} cannot be read as a workbook: {error}.") from error
