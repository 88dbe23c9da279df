"""The settings under `bei2016` in a preset, and the jobs that they make."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from dcut.errors import InputError
from dcut.validation import refuse_unknown

from dcut_benchmark.bei2016.settings import NORMALISED, OWN_METHODS, Setting, digest
from dcut_benchmark.rivals import RIVALS

DEFAULTS: dict[str, Any] = {
    "seed": 1,
    "genes": 11_573,  # simulated
    "sigma_scale": 2,  # the size of the groups that give σ, over that of the simulated ones
    "permutations": 100,  # `bei2016` takes twice as many labellings
    "ks_bound": 0.05,  # this and `attempts` are for redrawing SEQC's lanes
    "attempts": 20,
    "bootstrap_genes": 11_573,  # Figure 2d
    "bootstrap_datasets": 2000,
    "methylation_seeds": 10,
    "simulation": "montgomery-6v6-500-500",  # the setting of Figures 4 to 6
    "seqc": "dc_example-6v6",  # of Figures 8 to 10
    "site": "seqc_coh",  # the data of Figure 11
    "rnaseq": "yeast48",  # of Figure 1a
    "methylation": "meth_gse38873",  # of Figures 1b and 12, and Table 5
    # By name: `data`, group `sizes`, `changes` such as 500-500 for a simulation, and `runs` by
    # method, where `rivals` stands for all 13.
    "experiments": {},
}
SHAPING = ("seed", "genes", "sigma_scale", "permutations", "ks_bound", "attempts")
# Runs in one job. They depend on no setting, so that more runs only add jobs.
BATCHES = {"bei2016": 20, "calibrated": 50, "bayseq": 1, "ebseq": 5, "shrinkseq": 500}
BATCHES |= {"deseq": 10, "nbpseq": 10, "odp": 10, "samseq": 10, "deseq2": 20}
OTHER_BATCH = 50
LANES_BATCH = 10
BOOTSTRAP_BATCH = 200_000  # genes × data sets


@dataclass(frozen=True)
class Experiment:
    """Settings on one data set, and how many runs of each setting each method gets.

    Its tasks are run 0 of every setting, then run 1, and so on; a job takes a stretch of them.
    """

    data: str
    settings: list[Setting]
    runs: dict[str, int]
    seed: int

    @property
    def simulated(self) -> bool:
        return bool(self.settings[0].changes)

    def tasks(self, start: int | str, stop: int | str) -> list[tuple[str, int, int]]:
        """The setting, run and seed of each task in the stretch."""
        places = (divmod(task, len(self.settings)) for task in range(int(start), int(stop)))
        chosen = ((self.settings[place], run) for run, place in places)
        return [(setting.name, run, setting.seed(self.seed, run)) for setting, run in chosen]

    def batches(self) -> list[str]:
        """`method.start-stop` of every job."""
        names = []
        for method, runs in self.runs.items():
            size, total = BATCHES.get(method, OTHER_BATCH), runs * len(self.settings)
            names += [f"{method}.{at}-{min(at + size, total)}" for at in range(0, total, size)]
        return names

    def lane_batches(self, start: int | str, stop: int | str) -> list[str]:
        """`start-stop` of the tables of lanes that the stretch needs."""
        starts = range(int(start) - int(start) % LANES_BATCH, int(stop), LANES_BATCH)
        return [] if self.simulated else [f"{at}-{at + LANES_BATCH}" for at in starts]


class PaperPlan:
    """`experiments` are keyed by their folders, named after the settings that shape a run."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.values = {key: _checked(key, given[key], default) for key, default in DEFAULTS.items()}
        shared = [self[key] for key in SHAPING]
        self.experiments: dict[str, Experiment] = {}
        for name, entry in self["experiments"].items():
            if entry:
                experiment = self._experiment(name, _checked(name, entry, {}))
                key = digest([setting.name for setting in experiment.settings], shared)
                self.experiments[f"{name}-{key}"] = experiment
        for key in ("simulation", "seqc"):
            main = self[key]
            found = [e for e in self.experiments.values() if main in [s.name for s in e.settings]]
            if not found:
                raise InputError(f"bei2016: `{key}` is {main}, which no experiment has.")
            if not any(experiment.runs["bei2016"] for experiment in found):
                raise InputError(f"bei2016: the main setting {main} needs runs of bei2016.")

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    @property
    def cohort(self) -> str:
        """The gene models of the main simulation."""
        return Setting.parse(self["simulation"]).data

    def batches(self) -> list[str]:
        """`experiment/method.start-stop` of every job that scores runs."""
        return [f"{key}/{name}" for key, one in self.experiments.items() for name in one.batches()]

    def lane_batches(self) -> list[str]:
        """`experiment/lanes.start-stop` of every table of lanes that a run needs."""
        return [
            f"{key}/lanes.{name}"
            for key, one in self.experiments.items()
            for name in one.lane_batches(0, len(one.settings) * max(one.runs.values()))
        ]

    def bootstrap_batches(self) -> list[str]:
        """`seed.genes.datasets.part.parts` of every job of the bootstrap."""
        genes, datasets = self["bootstrap_genes"], self["bootstrap_datasets"]
        parts = min(genes, -(-genes * datasets // BOOTSTRAP_BATCH))
        return [f"{self['seed']}.{genes}.{datasets}.{part}.{parts}" for part in range(parts)]

    def _experiment(self, name: str, entry: dict[str, Any]) -> Experiment:
        refuse_unknown(entry, ("data", "sizes", "changes", "runs"), f"key of experiment {name}")
        data = _checked("data", entry.get("data"), "")
        sizes = [_checked("sizes", size, 0) for size in _checked("sizes", entry.get("sizes"), [])]
        changes = _checked("changes", entry.get("changes", [None]), [])
        if not re.fullmatch(r"\w+", name) or min(sizes, default=0) < 2 or not changes:
            raise InputError(f"Experiment {name!r} needs a plain name and `sizes` of at least 2.")
        for change in filter(None, changes):
            found = re.fullmatch(r"(\d+)-(\d+)", str(change))
            if not found or sum(map(int, found.groups())) > self["genes"]:
                raise InputError(
                    f"Experiment {name}: `changes` holds {change!r}; write the genes that go up "
                    f"and down as in 500-500, at most {self['genes']:,} in all."
                )
        settings = [
            Setting.parse(f"{data}-{size}v{size}" + (f"-{change}" if change else ""))
            for size, change in product(sizes, changes)
        ]
        given = _checked("runs", entry.get("runs"), {})
        refuse_unknown(given, [*OWN_METHODS, "rivals", *RIVALS], "method")
        runs = dict.fromkeys(OWN_METHODS, 0) | dict.fromkeys(RIVALS, given.get("rivals", 0)) | given
        counts = {key: _checked("runs", runs[key], 0, least=0) for key in (*OWN_METHODS, *RIVALS)}
        return Experiment(data, settings, counts, self["seed"])


def source_of(cohort: str) -> str:
    """The data set to which a cohort's gene models are fitted."""
    return cohort.removesuffix(NORMALISED)


def _checked(key: str, value: Any, example: Any, least: float = 1e-9) -> Any:
    """`value` with the type of `example`. The command line delivers numbers as text."""
    kind = type(example)
    if kind in (int, float):
        if re.fullmatch(r"\d+" if kind is int else r"\d*\.?\d+", str(value)) and (
            key == "seed" or kind(value) >= least
        ):
            return kind(value)
    elif isinstance(value, kind):
        return value
    wanted = {int: "a positive whole number", float: "a positive number", str: "text"}
    wanted |= {list: "a list", dict: "a mapping"}
    raise InputError(f"bei2016: `{key}` must be {wanted[kind]}, not {value!r}.")
