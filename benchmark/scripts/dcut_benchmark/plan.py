"""A preset and the config's `benchmark` settings become the plan of the benchmark's rules.

This runs inside Snakemake, and needs only its own dependencies.
"""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.inputs.paths import expanded
from dcut.validation import refuse_unknown
from dcut.workflow.config_text import read_config_file

from dcut_benchmark import HOME
from dcut_benchmark.bei2016.plan import DEFAULTS, PaperPlan
from dcut_benchmark.designs import plan as designs_plan
from dcut_benchmark.fdr import plan as fdr_plan
from dcut_benchmark.gene_sets import plan as sets_plan
from dcut_benchmark.published.sources import DATASETS, GEO, GITHUB, address
from dcut_benchmark.rivals import RIVALS

PRESETS = HOME / "config/presets"
KEYS = ("data", "github", "bei2016", "thinning", "designs", "gene_sets", "tags")
TAGS: dict[str, Any] = {
    "source": "simulated",  # or GSE10782, for the figures
    "url": f"{GEO}/GSE10nnn/GSE10782/soft/GSE10782_family.soft.gz",  # or a file:// address
    "size": 1,  # scales the number of simulated tags
    "settings": [
        "simulated-4v4-both",
        "simulated-4v4-none",
        "montgomery-4v4-both",
        "montgomery-4v4-none",
        "montgomery-6v6-both",
        "singh2002-6v6-both",
    ],
    "runs": 100,
    "slow_runs": 20,
}


class BenchmarkPlan:
    """`preset` is None if the config names none; the paper's rules then follow `workstation`."""

    def __init__(self, config: Mapping[str, Any], out: Path) -> None:
        self.folder, self.mirror = str(out / "benchmark"), _folder("mirror", config.get("mirror"))
        self.preset = None if config.get("preset") is None else _preset_file(str(config["preset"]))
        file = self.preset or PRESETS / "workstation.yaml"
        preset = read_config_file(file)
        if not self.preset:
            preset = {"bei2016": preset["bei2016"]}
        self.name = file.stem
        self.settings = merged(preset, _mapping("`benchmark`", config.get("benchmark") or {}))
        refuse_unknown(self.settings, KEYS, "setting of the benchmark")
        self.paper = PaperPlan(self._section("bei2016", DEFAULTS))
        self.thinning = self._section("thinning", fdr_plan.DEFAULTS)
        self.designs = self._section("designs", designs_plan.DEFAULTS)
        self.gene_sets = self._section("gene_sets", sets_plan.DEFAULTS)
        self.tags = self._section("tags", TAGS)
        if (kept := self.thinning["kept_peers"]) and not Path(kept).exists():
            self.thinning["kept_peers"] = str(HOME.parent / kept)

    def _section(self, key: str, defaults: dict[str, Any]) -> dict[str, Any]:
        given = _mapping(f"`{key}`", self.settings.get(key, {}))
        refuse_unknown(given, defaults, f"setting of {key}")
        return defaults | given

    @cached_property
    def prepared(self) -> Path | None:
        """The user's own folder of data sets. A `mirror` overrules the defaults, but not `data`."""
        if "data" in self.settings or self.mirror:
            return _folder("data", self.settings.get("data"))
        return Path(os.environ.get("DCUT_DATA", "data"))

    def dataset(self, name: str) -> str:
        """The folder of a data set: the user's if there is one, else made from published files."""
        if self.prepared and (self.prepared / name).is_dir():
            return str(self.prepared / name)
        refuse_unknown([name], DATASETS, "data set")
        return f"{self.folder}/data/{name}"

    def address(self, file: str) -> str:
        """Where a published file is taken from. With a mirror, nothing is downloaded."""
        if self.mirror:
            return (self.mirror / file).absolute().as_uri()
        return address(file, self.settings.get("github", GITHUB))

    def environment(self, method: str, python: str) -> str:
        """The conda environment of a method; `python` stands for envs/python.yaml."""
        file = RIVALS[method].environment if method in RIVALS else "python.yaml"
        return python if file == "python.yaml" else str(HOME / "envs" / file)


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings are merged at every depth; any other value of `over` replaces that of `base`."""
    result = dict(base)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if both else value
    return result


def _preset_file(name: str) -> Path:
    if name.lower().endswith((".yaml", ".yml")):
        return expanded(name)
    refuse_unknown([name], sorted(file.stem for file in PRESETS.glob("*.yaml")), "preset")
    return PRESETS / f"{name}.yaml"


def _folder(key: str, path: Any) -> Path | None:
    if path is not None and not expanded(str(path)).is_dir():
        raise InputError(f"Option `{key}` names {path}, which is not a folder.")
    return None if path is None else expanded(str(path))


def _mapping(what: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must hold keys and values, not {value!r}.")
    return dict(value)
