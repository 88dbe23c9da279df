"""The files between jobs. Those that R's environment sees hold plain arrays, for any NumPy."""

import json
import pickle
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from dcut.arrays import Bools
from dcut.attributes.table import AttributeTable
from dcut.experiment import Experiment
from dcut.workflow.folders import staged


def save_experiment(path: str, experiment: Experiment, labellings: Bools) -> None:
    """All that an attribute needs."""
    arrays = {field.name: getattr(experiment, field.name) for field in fields(experiment)}
    _save(path, {**arrays, "labellings": labellings})


def load_experiment(path: str) -> tuple[Experiment, Bools]:
    """The inverse of `save_experiment`."""
    with np.load(path) as file:
        values = {name: array if array.ndim else array.item() for name, array in file.items()}
    labellings = values.pop("labellings")
    return Experiment(**values), labellings


def save_chunk(
    path: str, tables: dict[str, AttributeTable], notes: list[str], versions: dict[str, str]
) -> None:
    """One job's attributes, with what it warned of and the tools it used."""
    about = json.dumps({"names": list(tables), "notes": notes, "versions": versions})
    arrays: dict[str, Any] = {"about": about}
    for number, table in enumerate(tables.values()):
        arrays |= {f"observed{number}": table.observed, f"rows{number}": table.rows}
    _save(path, arrays)


def load_chunks(
    paths: Iterable[str],
) -> tuple[dict[str, AttributeTable], list[str], dict[str, str]]:
    """Join chunks, given in the order of their labellings, into tables, notes and versions."""
    parts: dict[str, list[AttributeTable]] = defaultdict(list)
    notes: list[str] = []
    versions: dict[str, str] = {}
    for path in paths:
        with np.load(path) as file:
            about = json.loads(file["about"].item())
            for number, name in enumerate(about["names"]):
                parts[name].append(AttributeTable(file[f"observed{number}"], file[f"rows{number}"]))
        notes += about["notes"]
        versions |= about["versions"]
    return {name: _joined(parts.pop(name)) for name in list(parts)}, notes, versions


def save_pickle(value: object, path: Path | str) -> None:
    """Any object, for a later job in the same environment."""
    with staged(path) as partial, partial.open("wb") as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)


def load_pickle(path: Path | str) -> Any:
    """The inverse of `save_pickle`."""
    with Path(path).open("rb") as file:
        return pickle.load(file)


def _joined(parts: list[AttributeTable]) -> AttributeTable:
    if len(parts) == 1:
        return parts[0]
    return AttributeTable(parts[0].observed, np.concatenate([part.rows for part in parts]))


def _save(path: str, arrays: dict[str, Any]) -> None:
    with staged(Path(path)) as partial, partial.open("wb") as file:
        np.savez(file, **arrays)
