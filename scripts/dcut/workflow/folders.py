"""The output folder: one run at a time, nothing stale, and no input overwritten."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from dcut.errors import InputError
from dcut.saving.outputs import CONTRAST_FILES, FIGURE_FOLDER, INDEX, SIGNATURE, STUDY_FILES, WORK
from dcut.saving.ownership import kept_files, move_own, read_checksums, remove_own, sha256

PREVIOUS = "previous"
INDEXED = ".indexed"
"""The suffix of the index's receipt."""

LEVELS = ".levels"
"""The suffix of the file that says which levels of `split_by` are analysed."""

CLEARED = ".set_aside"
"""Tells Snakemake that the files which a job is to write have been set aside."""


def file_digest(path: Path | str) -> str:
    """SHA-256 of a file's contents."""
    if not Path(path).is_file():
        problem = "is not a regular file" if Path(path).exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    try:
        return sha256(Path(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def lock_folder(out: Path) -> AbstractContextManager[object]:
    """Keep other runs out, until what this gives is closed or the process ends.

    The lock is a transaction on an empty database. SQLite locks files on every system, and comes
    with Python: Snakemake takes this lock too, and has no other library for it.
    """
    path = out / WORK / ".lock"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
    except OSError as error:
        raise InputError(f"The results cannot go to {out}: {error.strerror}.") from error
    lock = sqlite3.connect(path, timeout=0, check_same_thread=False)
    if not _begin(lock):
        lock.close()
        # Some cluster file systems have no locks, and SQLite then finds even a new file busy.
        with (
            TemporaryDirectory(dir=path.parent) as new,
            closing(sqlite3.connect(Path(new, path.name), timeout=0)) as unused,
        ):
            if _begin(unused):
                raise InputError(f"Another run is writing to {out}.")
    return closing(lock)


def _begin(database: sqlite3.Connection) -> bool:
    with suppress(sqlite3.OperationalError):
        database.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        return True
    return False


def protect_inputs(inputs: Iterable[Path | str], out: Path, contrasts: Iterable[str]) -> None:
    """Refuse a run that would write or remove one of its own inputs, or a page of the user's."""
    owned = [out / WORK, *(place / name for place in (out, out / PREVIOUS) for name in STUDY_FILES)]
    for folder in (out / name for name in contrasts):
        owned += [folder / name for name in (*CONTRAST_FILES, PREVIOUS, "logs")]
        inner = [folder / name for name in (FIGURE_FOLDER, PREVIOUS, "logs")]
        for path in (*inner, out / PREVIOUS, folder, *folder.parents):
            if path.exists() and not path.is_dir():
                raise InputError(f"The results cannot go to {folder}: {path} is a file.")
    # A link is at risk where it stands, and so is the file it leads to.
    places = {place for path in owned for place in (_unfollowed(path), path.resolve())}
    for path in map(Path, inputs):
        for place in (_unfollowed(path), path.resolve()):
            if places & {place, *place.parents}:
                raise InputError(
                    f"The run would overwrite its input {path}; move it or choose another `out`."
                )
    if _is_foreign(out / INDEX):  # under another name, it would no longer be a site's front page
        raise InputError(
            f"The run would overwrite {out / INDEX}, which dcut has not written; move it or choose "
            "another `out`."
        )


def _unfollowed(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _is_foreign(index: Path) -> bool:
    """Whether this is a page that dcut has not written."""
    if not index.is_file():
        return index.exists()
    with index.open("rb") as file:
        start = file.read(1000)
    return bool(start) and SIGNATURE.encode() not in start


def set_aside(out: Path, contrast: str) -> None:
    """Move a contrast's results to `previous`, so that they cannot pass for those of a new run.

    The study's files go too, since they hold its numbers.
    """
    for marker in (*(out / WORK / contrast).glob("*.done"), out / WORK / contrast / CLEARED):
        marker.unlink(missing_ok=True)
    move_own(out / contrast, CONTRAST_FILES, out / contrast / PREVIOUS)
    set_aside_index(out)


def set_aside_index(out: Path) -> None:
    """The same for the index and the table of all contrasts."""
    for receipt in (out / WORK).glob(f"*{INDEXED}"):
        receipt.unlink(missing_ok=True)
    with suppress(FileNotFoundError):  # another job is moving them
        names = set(STUDY_FILES) - ({INDEX} if _is_foreign(out / INDEX) else set())
        move_own(out, names, out / PREVIOUS)


def kept_in(out: Path, contrasts: Iterable[str]) -> set[Path]:
    """Every file that has been renamed to make way for the study's or these contrasts'."""
    places = {out: STUDY_FILES, **{out / name: CONTRAST_FILES for name in contrasts}}
    return {
        path
        for folder, names in places.items()
        for path in kept_files(folder, names) | kept_files(folder / PREVIOUS, names)
    }


def outdated(out: Path) -> Iterator[str]:
    """The contrasts in `out` with results from a file that has changed since, or may have."""
    for receipt in list((out / WORK).glob("*/*.done")):
        inputs = read_checksums(receipt)
        if inputs is None or any(
            Path(path).is_file() and file_digest(path) != sha for path, sha in inputs.items()
        ):
            yield receipt.parent.name


def remove_superseded(folder: Path, work: Path, receipt: Path) -> None:
    """After a contrast has succeeded: remove what was set aside, and other keys' files."""
    _tidy(folder, CONTRAST_FILES)
    for path in work.parent.iterdir():
        if path.suffix == ".done" and path != receipt:
            path.unlink()
        elif path.is_dir() and path != work:
            shutil.rmtree(path)


def remove_superseded_index(out: Path, receipt: Path) -> None:
    """After the index has been written: remove what was set aside, and other runs' receipts."""
    _tidy(out, STUDY_FILES)
    for suffix in (INDEXED, LEVELS):
        for path in {*(out / WORK).glob(f"*{suffix}")} - {out / WORK / f"{receipt.stem}{suffix}"}:
            path.unlink()


def _tidy(folder: Path, names: tuple[str, ...]) -> None:
    """Remove the files that were set aside, and those that a killed run had begun."""
    remove_own(folder / PREVIOUS, names)
    for path in (folder / name for name in names):
        for partial in path.parent.glob(f".{path.name}.*.partial"):
            partial.unlink()
    for emptied in (folder / PREVIOUS / FIGURE_FOLDER, folder / PREVIOUS):
        with suppress(OSError):  # absent, or holding files of the user's
            emptied.rmdir()
