"""Imports go one way: a part of the package imports only from parts below it."""

import ast
from collections.abc import Iterator
from pathlib import Path

import dcut

PACKAGE = Path(dcut.__file__).parent
# From the bottom up. Parts of one layer do not import each other, and any module that is not
# listed is a shared one, below them all.
LAYERS = [
    {"inputs", "attributes"},
    {"preparation"},
    {"discovery"},
    {"tabulation", "diagnostics"},
    {"report"},
    {"results"},
    {"analysis"},
    {"interface"},
    {"workflow"},
    {"cli"},
    {"__init__", "__main__"},
]


def layer(part: str) -> int:
    return next((number for number, parts in enumerate(LAYERS) if part in parts), -1)


def imported_parts(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [f"{prefix}{alias.name}".split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "dcut" and len(name) > 1)


def test_every_form_of_import_is_seen():
    source = "import dcut.a.b, os\nfrom dcut import c\ndef f():\n    from dcut.d.e import g"
    assert list(imported_parts(source)) == ["a", "c", "d"]


def test_imports_go_one_way():
    upward = []
    for path in sorted(PACKAGE.rglob("*.py")):
        own = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for part in set(imported_parts(path.read_text("utf-8"))) - {own}:
            if layer(part) >= max(layer(own), 0):
                upward.append(f"{path.relative_to(PACKAGE)} imports {part}")
    assert not upward
