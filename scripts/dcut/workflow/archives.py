"""What can be done with the files of `store` without NumPy: check them, and read plain values."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
"""What `zipfile` raises, depending on which bytes are wrong."""


def is_whole(path: Path) -> bool:
    """Whether the file is a zip archive whose members all match their checksums."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            # A wrong length in the directory can hide the members after it.
            return archive.comment == b"%d" % len(members) and archive.testzip() is None
    except DAMAGE:
        return False


def read_plain(path: Path | str, name: str) -> Any:
    """A stored value that consists of JSON's types alone."""
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(f"{name}.json"))
