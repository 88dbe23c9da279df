"""Paths as users type them."""

import os
from pathlib import Path


def expanded(path: Path | str) -> Path:
    """The path with a leading `~` as the home folder; `~name` stays if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser would raise)


def is_h5ad(path: Path | str) -> bool:
    """Whether the path is named like an AnnData file."""
    return Path(path).suffix.lower() == ".h5ad"
