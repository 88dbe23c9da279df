"""The stage that is scattered: attributes for a range of labellings."""

from collections import defaultdict
from collections.abc import Iterable

from dcut.attributes import compute_attributes, tool_versions
from dcut.attributes.table import AttributeTable, joined
from dcut.attributes.tool_fit import fit_tool
from dcut.options import Options
from dcut.runtime.versions import python_versions
from dcut.workflow.store import load, save


def compute_chunk(source: str, target: str, start: int, stop: int, options: Options) -> None:
    """Compute `options.attributes` for the labellings from `start` up to `stop`."""
    experiment, labellings = load(source, "experiment", "rows")
    in_r = tool_versions(options) if options.has_r_attribute() else {}
    tables, notes = compute_attributes(experiment, labellings, options, slice(start, stop))
    used = {name: version for name, version in python_versions().items() if name != "pandas"}
    tables = {name: joined([table]) for name, table in tables.items()}
    save(target, tables=tables, notes=notes, versions=in_r or used)


def fit_in_r(source: str, target: str, options: Options) -> None:
    """Fit the true labelling with R's voom or limma."""
    (experiment,) = load(source, "experiment")
    save(target, fits=fit_tool(experiment, "r"), versions=tool_versions(options))


def join_chunks(
    paths: Iterable[str],
) -> tuple[dict[str, AttributeTable], list[str], dict[str, str]]:
    """The tables, notes and versions of chunks, given in the order of their labellings."""
    parts: dict[str, list[AttributeTable]] = defaultdict(list)
    notes: list[str] = []
    versions: dict[str, str] = {}
    for path in paths:
        tables, said, used = load(path, "tables", "notes", "versions")
        for name in list(tables):
            parts[name].append(tables.pop(name))
        notes += said
        versions |= used
    return {name: joined(parts.pop(name)) for name in list(parts)}, notes, versions
