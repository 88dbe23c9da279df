"""A config becomes checked settings and named contrasts."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.inputs.paths import expanded, is_h5ad
from dcut.options import COLUMNS_OPTIONS, FILE_OPTIONS, Options, option, with_paths
from dcut.validation import is_custom, parse_fields, parse_options, refuse_unknown
from dcut.workflow import ROOT
from dcut.workflow.config_text import read_config_file
from dcut.workflow.naming import UNNAMED, by_name, checked_name, default_name

TEXT_LISTS = (*COLUMNS_OPTIONS, "label")
TEXT_OPTIONS = (
    "name",
    "condition",
    "reference",
    "treatment",
    "sum_by",
    "split_by",
    "subject",
    "interaction",
    "interaction_reference",
    *TEXT_LISTS,
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What the workflow needs besides the options of its contrasts."""

    counts: str | None = option(
        None,
        "Table of features by samples, .h5ad, or folder with a matrix.mtx; leave out if the sheet "
        "names a file per sample.",
    )
    samples: str | None = option(
        None, "Sample sheet: sample ids and their groups; by default the obs of an .h5ad."
    )
    out: str = option("results", "Folder for the results.")
    name: str | None = option(
        None,
        "Folder of the contrast within `out`; by default <treatment>_vs_<reference>, followed by "
        "any subset and interaction.",
    )
    split_by: str | None = option(
        None, "Column, such as the cell type: every contrast is analysed in each of its levels."
    )
    chunk_size: int | None = option(
        None, "Most labellings in one job; by default chosen by engine and cores.", minimum=1
    )
    python_env: str | None = option(None, "Conda file, name or folder to replace envs/python.yaml.")
    r_env: str | None = option(None, "Conda file, name or folder to replace envs/r.yaml.")


@dataclass(frozen=True, kw_only=True)
class BenchmarkSettings:
    """The top-level keys that only the target `benchmark` reads."""

    preset: str | None = option(
        None, "Target `benchmark`: smoke, workstation, paper, or a YAML file of the same form."
    )
    mirror: str | None = option(
        None, "Target `benchmark`: folder that holds the published data files."
    )


SETTING_KEYS = [field.name for field in fields(Settings)]
BENCHMARK_KEYS = [field.name for field in fields(BenchmarkSettings)]
OPTION_KEYS = [field.name for field in fields(Options)]


def with_example(config: Mapping[str, Any]) -> dict[str, Any]:
    """The config itself if it names any data, else config/config.yaml overridden by it."""
    if "counts" in config or "samples" in config:
        return dict(config)
    example = read_config_file(ROOT / "config/config.yaml")
    paths = {key: str(ROOT / example[key]) for key in ("counts", "samples") if example.get(key)}
    return {**example, **paths, **config}


def read_settings(config: Mapping[str, Any], *, module: bool = False) -> Settings:
    """Check the config's keys and settings.

    Paths of inputs become absolute, except in a module: there they may be another rule's outputs,
    which Snakemake finds by their spelling.
    """
    known = [*SETTING_KEYS, *OPTION_KEYS, "contrasts", "benchmark", *BENCHMARK_KEYS]
    refuse_unknown(config, known, "option")
    parse_fields(BenchmarkSettings, {key: config[key] for key in BENCHMARK_KEYS if key in config})
    values = parse_fields(Settings, {key: config[key] for key in SETTING_KEYS if key in config})
    if is_h5ad(values.get("counts", "")):
        values.setdefault("samples", values["counts"])
    if "samples" not in values:
        raise InputError("Option `samples` is required: name the sample sheet.")
    for key in values.keys() & {"counts", "samples"}:
        values[key] = _input_path(values[key], module)
    for key in values.keys() & {"python_env", "r_env"}:
        if values[key].endswith((".yaml", ".yml")) or "/" in values[key]:
            values[key] = _absolute(values[key])
            if not Path(values[key]).exists():
                raise InputError(f"Option `{key}` names {values[key]}, which does not exist.")
    return Settings(**values)


def read_contrasts(
    config: Mapping[str, Any], settings: Settings, engine: str, *, module: bool = False
) -> dict[str, Options]:
    """Each contrast's name and options: its entry of `contrasts`, if any, over the top level's.

    Under `split_by` the default names come later, with the levels; `UNNAMED` stands in for them.
    """
    entries = config.get("contrasts")
    if entries is None:
        entries = [{"name": config.get("name")}]
    if not (isinstance(entries, list) and entries and all(isinstance(e, Mapping) for e in entries)):
        raise InputError(
            "Option `contrasts` must be a list of entries such as "
            "`- {name: drug, reference: control, treatment: treated}`."
        )
    shared = {key: config[key] for key in OPTION_KEYS if key in config}
    contrasts = [_contrast({**shared, **entry}, settings, engine, module) for entry in entries]
    return by_name([(name or f"{UNNAMED}{at}", each) for at, (name, each) in enumerate(contrasts)])


def _contrast(
    given: dict[str, Any], settings: Settings, engine: str, module: bool
) -> tuple[str | None, Options]:
    if "split_by" in given:
        raise InputError("Option `split_by` applies to all contrasts; give it above `contrasts`.")
    refuse_unknown(given, ["name", *OPTION_KEYS], "option of a contrast")
    for key in TEXT_OPTIONS:
        value = given.get(key)
        items = value if key in TEXT_LISTS and isinstance(value, list | tuple) else [value]
        if key not in TEXT_LISTS and isinstance(value, list | tuple):
            raise InputError(
                f"Option `{key}` was read as the list {value!r}; give each comparison its own "
                "entry of `contrasts`. Brackets that are part of a name need quotes."
            )
        if not all(isinstance(item, str | None) for item in items):
            raise InputError(f"Option `{key}` was read as {given[key]!r}; write it in quotes.")
    name = given.pop("name", None)
    options = parse_options({**given, "engine": given.get("engine") or engine})
    attributes = tuple(_located(str(spec)) for spec in options.attributes or ())
    # What `cores` defaults to depends on where the jobs run, which is not known yet.
    cores = None if given.get("cores") is None else options.cores
    options = replace(options, attributes=attributes, cores=cores)
    for key in FILE_OPTIONS:
        if path := getattr(options, key):
            files: dict[str, Any] = {key: with_paths(path, lambda x: _input_path(x, module))}
            options = replace(options, **files)
    if name is not None:
        return checked_name(name), options
    if not settings.split_by:
        name = default_name(options, str(settings.samples), settings.counts, expanded(settings.out))
    return name, options


def _located(spec: str) -> str:
    if not is_custom(spec):
        return spec
    path, _, function = spec.rpartition(":")
    return f"{_absolute(path)}:{function}"


def _input_path(path: str, module: bool) -> str:
    return str(expanded(path)) if module else _absolute(path)


def _absolute(path: str) -> str:
    return str(expanded(path).absolute())
