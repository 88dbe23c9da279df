"""The package's own files. `make sources` writes their list to rules/sources.txt."""

import hashlib
from importlib.machinery import ModuleSpec
from pathlib import Path

from dcut.errors import InputError
from dcut.workflow import PACKAGE, ROOT

BESIDE_THE_PACKAGE = (
    "config/config.yaml",
    "config/example/counts.tsv",
    "config/example/samples.tsv",
    "envs/python.yaml",
    "envs/r.yaml",
    "scripts/cluster_job.py",
)


def package_files(package: Path) -> list[Path]:
    """The code and templates that a result can depend on, relative to the package."""
    found = []
    for path in sorted(package.rglob("[!.]*")):
        relative = path.relative_to(package)
        apart = relative.is_relative_to("workflow/files")
        if not apart and "__pycache__" not in relative.parts and path.is_file():
            found.append(relative)
    return found


def package_digest(package: Path) -> str:
    """A hash of those files, but for their last line break, which Snakemake's git reader drops."""
    digest = hashlib.sha256()
    for path in package_files(package):
        digest.update(hashlib.sha256((package / path).read_bytes().rstrip()).digest())
    return digest.hexdigest()


def refuse_other_version(ours: Path, installed: ModuleSpec | None) -> None:
    """Refuse to run the rules of one version with the code of another."""
    if installed and installed.origin and ours.is_dir():
        theirs = Path(installed.origin).parent
        if not theirs.samefile(ours) and package_digest(theirs) != package_digest(ours):
            raise InputError(
                f"This workflow's jobs would import another version of dcut, from {theirs}; "
                "install the workflow's version, or run a Snakemake that has no dcut beside it."
            )


def listing() -> str:
    """What a module must download to run an analysis: a URL has no folders to look into."""
    inside = [(PACKAGE / path).relative_to(ROOT).as_posix() for path in package_files(PACKAGE)]
    return "".join(f"{path}\n" for path in (*BESIDE_THE_PACKAGE, *inside))


if __name__ == "__main__":
    print(listing(), end="")
