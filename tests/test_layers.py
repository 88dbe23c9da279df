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
    {"enrichment"},
    {"tabulation", "diagnostics"},
    {"report"},
    {"results"},
    {"analysis"},
    {"interface"},
    {"workflow"},
    {"cli"},
    {"__init__", "__main__"},
]
INPUT_STEPS = [{"decoding"}, {"parsing"}, {"checks"}, {"reading"}]
"""The same within `inputs`."""


def imported_parts(source: str, package: str = "dcut") -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (f"{prefix}{alias.name}" for alias in node.names):
                if name.startswith(f"{package}."):
                    yield name.removeprefix(f"{package}.").partition(".")[0]


def upward_imports(package: str, layers: list[set[str]]) -> list[str]:
    layer = {part: number for number, parts in enumerate(layers) for part in parts}
    folder = PACKAGE.parent.joinpath(*package.split("."))
    upward = []
    for path in sorted(folder.rglob("*.py")):
        own = path.relative_to(folder).with_suffix("").parts[0]
        for part in set(imported_parts(path.read_text("utf-8"), package)) - {own}:
            if layer.get(part, -1) >= layer.get(own, 0):
                upward.append(f"{path.relative_to(folder)} imports {part}")
    return upward


def test_every_form_of_import_is_seen():
    source = "import dcut.a.b, os\nfrom dcut import c\ndef f():\n    from dcut.d.e import g"
    assert list(imported_parts(source)) == ["a", "c", "d"]


def test_imports_go_one_way():
    assert not upward_imports("dcut", LAYERS)


def test_inputs_pass_one_way_through_their_steps():
    assert not upward_imports("dcut.inputs", INPUT_STEPS)
    assert upward_imports("dcut.inputs", INPUT_STEPS[::-1])
