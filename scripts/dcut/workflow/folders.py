"""The output folder: nothing partial, nothing stale, and no input overwritten."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dcut.errors import InputError
from dcut.outputs import (
    DESIGN_RESULTS,
    FIGURE_FOLDER,
    INDEX,
    JOINT_TABLES,
    RESULTS,
    SIGNATURE,
    WORK,
)

PREVIOUS = "previous"
CONTRAST_FILES = (*RESULTS, *DESIGN_RESULTS)
STUDY_FILES = (INDEX, *JOINT_TABLES)
INDEXED = ".indexed"
"""The suffix of the index's receipt."""


def file_digest(path: Path | str) -> str:
    """SHA-256 of a file's contents."""
    if not Path(path).is_file():
        problem = "is not a regular file" if Path(path).exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def protect_inputs(inputs: Iterable[Path | str], out: Path, contrasts: Iterable[str]) -> None:
    """Refuse a run that would write or remove one of its own inputs, or a page of the user's."""
    owned = [out / WORK, *(place / name for place in (out, out / PREVIOUS) for name in STUDY_FILES)]
    for folder in (out / name for name in contrasts):
        owned += [folder / name for name in (*CONTRAST_FILES, PREVIOUS, "logs")]
        for path in (folder / FIGURE_FOLDER, folder, *folder.parents):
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
    for index in (out / INDEX, out / PREVIOUS / INDEX):
        if _is_foreign(index):
            raise InputError(
                f"The run would overwrite {index}, which dcut has not written; move it or choose "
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
    for receipt in (*(out / WORK / contrast).glob("*.done"), *(out / WORK).glob(f"*{INDEXED}")):
        receipt.unlink(missing_ok=True)
    _move_to_previous(out / contrast, CONTRAST_FILES)
    with suppress(FileNotFoundError):  # another contrast's job is moving them
        _move_to_previous(out, JOINT_TABLES if _is_foreign(out / INDEX) else STUDY_FILES)


def _move_to_previous(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if (folder / name).exists():
            (folder / PREVIOUS / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).replace(folder / PREVIOUS / name)


def read_receipt(path: Path) -> dict[str, str] | None:
    """The SHA-256 of each input of a contrast's results; None if it is missing or damaged."""
    try:
        return dict(json.loads(path.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def outdated(out: Path) -> Iterator[str]:
    """The contrasts in `out` with results from a file that has changed since, or may have."""
    for receipt in list((out / WORK).glob("*/*.done")):
        inputs = read_receipt(receipt)
        if inputs is None or any(
            Path(path).is_file() and file_digest(path) != sha for path, sha in inputs.items()
        ):
            yield receipt.parent.name


def remove_superseded(folder: Path, work: Path, receipt: Path) -> None:
    """After a contrast has succeeded: remove what was set aside, and other keys' files."""
    partials = (*folder.glob(".*.partial"), *(folder / FIGURE_FOLDER).glob(".*.partial"))
    for path in (*(folder / PREVIOUS / name for name in CONTRAST_FILES), *partials):
        path.unlink(missing_ok=True)
    for emptied in (folder / PREVIOUS / FIGURE_FOLDER, folder / PREVIOUS):
        with suppress(OSError):  # absent, or holding files of the user's
            emptied.rmdir()
    for path in work.parent.iterdir():
        if path.suffix == ".done" and path != receipt:
            path.unlink()
        elif path.is_dir() and path != work:
            shutil.rmtree(path)


def remove_superseded_index(out: Path, receipt: Path) -> None:
    """After the index has been written: remove what was set aside, and other runs' receipts."""
    old = [*(out / WORK).glob(f"*{INDEXED}"), *(out / PREVIOUS / name for name in STUDY_FILES)]
    partials = [path for name in STUDY_FILES for path in out.glob(f".{name}.*.partial")]
    for path in {*old, *partials} - {receipt}:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()
    with suppress(OSError):
        (out / PREVIOUS).rmdir()
