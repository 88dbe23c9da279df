"""Only a file that dcut wrote, and that nobody has changed, is ever replaced or removed.

Each folder of results holds the checksums of what was written there. Any other file that stands in
the way gets a new name. Snakemake imports this, so it does without NumPy.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from dcut.saving.outputs import staged

CHECKSUMS = ".dcut_checksums.json"
KEPT = ".kept-"
"""Goes with a number before the ending: `results.kept-1.xlsx`."""

logger = logging.getLogger(__name__)


def sha256(path: Path) -> str:
    """Of a file's contents."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_checksums(path: Path) -> dict[str, str] | None:
    """Files and their SHA-256; None if the list is missing or damaged."""
    try:
        return dict(json.loads(path.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def is_own(folder: Path, name: str) -> bool:
    """Whether this file is there, exactly as dcut wrote it."""
    path, recorded = folder / name, _recorded(folder).get(name)
    readable = path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
    return bool(recorded) and readable and sha256(path) == recorded


@contextmanager
def replacing(folder: Path, names: Collection[str]) -> Iterator[Callable[[str], Path]]:
    """Yields a function from one of `names` to the hidden path at which to write that file.

    If the block completes, the files take their places, and earlier ones of the other names go.
    """
    partials: dict[str, Path] = {}
    with ExitStack() as stack:

        def target(name: str) -> Path:
            partials[name] = stack.enter_context(staged(folder / name))
            return partials[name]

        yield target
        written = {name: sha256(path) for name, path in partials.items()}
        for name in _keep_others(folder, {*names, *written}) - written.keys():
            (folder / name).unlink()
        _record(folder, written)


def move_own(folder: Path, names: Iterable[str], destination: Path) -> None:
    """Free these names, by moving dcut's files to another folder and renaming any others."""
    if own := _keep_others(folder, names):
        _keep_others(destination, own)
        for name in own:
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
        _record(destination, _recorded(folder))
        for name in own:
            (folder / name).replace(destination / name)


def remove_own(folder: Path, names: Iterable[str]) -> None:
    """Remove dcut's files and their checksums, and leave all others as they are."""
    for name in names:
        if is_own(folder, name):
            (folder / name).unlink()
    (folder / CHECKSUMS).unlink(missing_ok=True)


def kept_files(folder: Path, names: Iterable[str]) -> set[Path]:
    """The files that once had these names."""
    paths = [folder / name for name in names]
    return {kept for p in paths for kept in p.parent.glob(f"{p.stem}{KEPT}*{p.suffix}")}


def kept_note(kept: Iterable[Path]) -> str:
    """What the user is told about renamed files."""
    paths = ", ".join(map(str, sorted(kept)))
    return f"Files in the way were edited, or are not known to be dcut's. They are kept as {paths}."


def _keep_others(folder: Path, names: Iterable[str]) -> set[str]:
    """Rename what is not dcut's among these names, and give the names of what is."""
    present = {name for name in names if os.path.lexists(folder / name)}
    own = {name for name in present if is_own(folder, name)}
    if kept := [(folder / name).rename(_free_name(folder / name)) for name in present - own]:
        logger.warning("%s", kept_note(kept))
    return own


def _free_name(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}{KEPT}{number}") for number in count(1))
    return next(other for other in numbered if not os.path.lexists(other))


def _recorded(folder: Path) -> dict[str, str]:
    return read_checksums(folder / CHECKSUMS) or {}


def _record(folder: Path, checksums: dict[str, str]) -> None:
    with staged(folder / CHECKSUMS) as partial:
        partial.write_text(json.dumps(_recorded(folder) | checksums, indent=2), "utf-8")
