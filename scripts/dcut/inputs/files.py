"""A user's file as bytes or as lines, whatever its compression and encoding."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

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


def existing_file(path: Path | str) -> Path:
    """The path, if it is a file."""
    path = expanded(path)
    try:
        if path.is_file():
            return path
    except OSError as error:
        raise InputError(f"{shortened(str(path))!r} cannot be read: {error.strerror}.") from error
    raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], str]]:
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
def text_lines(path: Path, encoding: str) -> Iterator[Iterator[str]]:
    """The lines of a text file, of which none is read beyond the limit on its length."""
    with unpacked(path) as (stream, _):
        try:
            with io.TextIOWrapper(stream, encoding.replace("utf_8", "utf_8_sig")) as text:
                yield _checked(path, iter(partial(text.readline, limits.MAX_LINE + 1), ""))
        except UnicodeError as error:
            raise InputError(
                f"{path} is not in one encoding throughout; save it as UTF-8."
            ) from error


def _checked(path: Path, lines: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines, start=1):
        if "\0" in line:  # pandas would end the cell there
            raise InputError(
                f"{path}, line {number} holds a zero byte: the file is damaged, is UTF-16 without "
                "a byte-order mark (save it as UTF-8), or lacks the ending of its format, such as "
                ".gz or .xlsx."
            )
        if len(line) > limits.MAX_LINE:
            raise InputError(
                f"{path}, line {number} is longer than the limit of {limits.MAX_LINE:,} "
                "characters; a table has one line for each feature."
            )
        yield line
