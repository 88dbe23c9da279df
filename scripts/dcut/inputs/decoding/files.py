"""A user's file as lines of text, whatever its format, compression and encoding."""

import io
import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.names import listing, shortened
from dcut.inputs.paths import expanded

WINDOWS = ("cp1252", "latin_1")  # the second for the five bytes that the first leaves undefined
ENCODINGS = ("utf_32", "utf_16", "utf_8", *WINDOWS)
"""The first that can decode a file is taken; the first two only after their byte-order mark. The
others agree on digits, signs and separators, so the wrong one of them cannot change a number."""

SAMPLED_BYTES = 2**25
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
HEAD_LINES = 1000
HEAD_CHARACTERS = 3 * limits.MAX_LINE
PIECE = 2**20
WORKBOOK = re.compile(r"\.(xls|xlsx|xlsm|xlsb|ods)(\.(gz|bz2|xz))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    """A text file, or one sheet of a workbook, whose cells are then in `text`, tab-separated.

    `separators` are what might separate the cells, the likeliest first; `unit` is what a line is
    called.
    """

    name: str
    path: Path
    encoding: str = "utf_8"
    text: str | None = None
    separators: str = "\t;,| "
    unit: str = "line"
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def open(self) -> Iterator[Iterator[str]]:
        """The lines; a failure to read them, at any point, becomes an `InputError`."""
        if self.text is not None:
            yield io.StringIO(self.text, newline=None)
            return
        encoding = self.encoding.replace("utf_8", "utf_8_sig")
        with _unpacked(self.path) as (stream, _), io.TextIOWrapper(stream, encoding) as text:
            yield self._lines(text)

    def _lines(self, text: IO[str]) -> Iterator[str]:
        """No line is read beyond the limit on its length."""
        for number, line in enumerate(iter(partial(text.readline, limits.MAX_LINE + 1), ""), 1):
            if "\0" in line:  # pandas would end the cell there
                raise InputError(
                    f"{self.name}, line {number} holds a zero byte: the file is damaged, is UTF-16 "
                    "without a byte-order mark (save it as UTF-8), or lacks the ending of its "
                    "format, such as .gz or .xlsx."
                )
            if len(line) > limits.MAX_LINE:
                raise InputError(
                    f"{self.name}, line {number} is longer than the limit of {limits.MAX_LINE:,} "
                    "characters; a table has one line for each feature."
                )
            yield line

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
    if (worksheets := _worksheets(path)) is None:
        with _unpacked(path) as (stream, _):
            encoding = encoding_of(stream)
        note = (
            f"{path} is not UTF-8 and is read as Windows-1252; if letters look wrong, save it as "
            "UTF-8."
        )
        yield Document(str(path), path, encoding, notes=[note] if encoding in WINDOWS else [])
        return
    for title, cells in worksheets.items():
        name = f"{path} (sheet {title!r})"
        limits.check_size(name, len(cells), 0)
        # Line breaks within cells would shift the row numbers in messages.
        cells = cells.map(lambda cell: cell.replace("\n", " ") if isinstance(cell, str) else cell)
        text = cells.to_csv(sep="\t", header=False, index=False)
        yield Document(name, path, text=text, separators="\t", unit="row")


def existing_file(path: Path | str) -> Path:
    """The path, if it is a file."""
    path = expanded(path)
    try:
        if path.is_file():
            return path
    except OSError as error:
        raise InputError(f"{shortened(str(path))!r} cannot be read: {error.strerror}.") from error
    raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")


def encoding_of(stream: IO[bytes]) -> str:
    """Which of the `ENCODINGS` the beginning of a stream is in."""
    from charset_normalizer import from_bytes

    sample = stream.read(SAMPLED_BYTES)
    if rest := stream.readline(limits.MAX_LINE):  # end on a whole character, also in UTF-16
        sample += rest + b"\0" * (-len(rest) % 4)
    # Without a threshold, no encoding is ruled out because the text does not read like prose.
    matches = from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=float("inf"))
    fitting = {name for match in matches for name in match.could_be_from_charset}
    return min(fitting, key=ENCODINGS.index, default="utf_8")


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The file's contents and name, or those of the one file in a zip archive.

    A failure to read them, at any point, becomes an `InputError`.
    """
    from smart_open.compression import compression_wrapper

    try:
        with ExitStack() as stack:
            name, zipped = path.name, path.suffix.lower() == ".zip"
            stream: Any = stack.enter_context(path.open("rb"))
            if zipped:
                stream = stack.enter_context(_only_member(path, stream))
                name = stream.name
            yield stack.enter_context(compression_wrapper(stream, "rb", filename=name)), name
    except UnicodeError as error:
        raise InputError(f"{path} is not in one encoding throughout; save it as UTF-8.") from error
    except (*DAMAGE, ImportError) as error:  # .zst and .lz4 need packages of their own
        raise InputError(f"{path} cannot be read: {error}.") from error


def _only_member(path: Path, file: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    # macOS adds hidden files of its own to an archive.
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if len(names) != 1:
        raise InputError(
            f"{path} holds {len(names)} files ({listing(names)}); unpack it and name one of them."
        )
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or an unknown method of compression
        raise InputError(f"{path} cannot be unpacked: {error}.") from error


def _worksheets(path: Path) -> dict[str, pd.DataFrame] | None:
    """The cells of each visible sheet; None for a file that is no workbook."""
    with _unpacked(path) as (stream, name):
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
