"""R's data files."""

import warnings
from pathlib import Path
from typing import Any

import rdata


def objects(file: Path) -> dict[str, Any]:
    """The objects of a file that R's `save` wrote, by name."""
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Missing constructor|Unknown encoding|Unknown file type|Wrong extension"
        )
        return dict(rdata.read_rda(file))


def only_object(file: Path) -> Any:
    """The object of a file that holds one."""
    (found,) = objects(file).values()
    return found
