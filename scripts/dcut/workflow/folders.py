"""The output folder: nothing partial, nothing stale, and no input overwritten."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dcut.errors import InputError

WORK = ".dcut"
PREVIOUS = "previous"
FIGURE_FOLDER = "report_figures"
FIGURES = {
    "volcano": "Volcano plot",
    "ma": "MA plot",
    "heatmap": "Top features",
    "libraries": "Library sizes",
    "filter": "Filter",
    "pca": "Principal components",
    "correlation": "Correlation of samples",
    "boundary": "Boundary",
    "scores": "Observed against permuted scores",
    "calls_by_fdr": "Calls against FDR",
}
"""The plots that are also PDF files, with their titles in Snakemake's report."""

RESULTS = (
    *("summary.json", "results.tsv", "results.xlsx", "report.html"),
    *(f"{FIGURE_FOLDER}/{name}.pdf" for name in FIGURES),
)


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
    """Refuse a run that would write or remove one of its own inputs."""
    owned = [out / WORK]
    for folder in (out / name for name in contrasts):
        owned += [folder / name for name in (*RESULTS, PREVIOUS, "logs")]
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


def _unfollowed(path: Path) -> Path:
    return path.parent.resolve() / path.name


@contextmanager
def staged(path: Path | str) -> Iterator[Path]:
    """A hidden path to write to, which takes the place of `path` only if the block completes."""
    partial = Path(path).with_name(f".{Path(path).name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def set_aside(out: Path, contrast: str) -> None:
    """Move a contrast's results to `previous`, so that they cannot pass for those of a new run."""
    for receipt in (out / WORK / contrast).glob("*.done"):
        receipt.unlink()
    folder = out / contrast
    for name in RESULTS:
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
    for path in (*(folder / PREVIOUS / name for name in RESULTS), *partials):
        path.unlink(missing_ok=True)
    for emptied in (folder / PREVIOUS / FIGURE_FOLDER, folder / PREVIOUS):
        with suppress(OSError):  # absent, or holding files of the user's
            emptied.rmdir()
    for path in work.parent.iterdir():
        if path.suffix == ".done" and path != receipt:
            path.unlink()
        elif path.is_dir() and path != work:
            shutil.rmtree(path)
