"""Which jobs a config needs, and where their files go.

Intermediate files live under a key: a hash of the inputs' contents, the options and the package's
code. A change to any of those leads to other paths, so nothing rests on modification times. In a
module the inputs may not have been made yet; the key then holds their paths, and their contents are
a parameter of the first job.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cache, cached_property
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.inputs.paths import expanded, files_behind, is_h5ad
from dcut.options import FILE_OPTIONS, Options, available_cores, paths_in
from dcut.registry.attributes import R_ATTRIBUTES
from dcut.saving.outputs import GENE_SETS, INDEX, JOINT_TABLES, RESULTS, WORK
from dcut.saving.ownership import is_own, read_checksums
from dcut.validation import is_custom
from dcut.workflow import PACKAGE, ROOT
from dcut.workflow.chunks import chunk_names, finished_jobs, r_jobs
from dcut.workflow.config import Settings, read_contrasts, read_settings, with_example
from dcut.workflow.folders import INDEXED, LEVELS, file_digest, protect_inputs
from dcut.workflow.shape import SUMMED_CELLS, Shape, guess_shape
from dcut.workflow.sources import package_digest
from dcut.workflow.store import is_whole, load

DISCOVERY_OPTIONS = ("fdr", "resolution", "false_positives", "label")
"""Options that no labelling and no attribute depends on."""

LAUNCHED = ".config.json"
"""The config that `dcut run` writes for Snakemake."""

SMALL = 2_000_000
"""Up to this many values, a table is read within seconds and 0.5 GB: a login node can do that."""

CLUSTER_THREADS = 4

UNQUOTABLE = re.compile(r"""[{}'"`$\\\n]""")
"""What Snakemake takes for a wildcard, or lets a shell read when it submits a job."""


class Plan:
    """The checked config of one run.

    Under `split_by`, the contrasts that were `asked` for become `contrasts` only when the sheet's
    levels have been adopted. `skipped` has a note for each level that is not analysed.
    """

    def __init__(
        self, settings: Settings, contrasts: dict[str, Options], *, module: bool = False
    ) -> None:
        self.settings, self.asked, self.module = settings, contrasts, module
        self.contrasts = {} if settings.split_by else contrasts
        self.is_lone = len(self.contrasts) == 1
        self.skipped: list[str] = []
        self.out = expanded(settings.out)
        self._files = {name: self._files_of(name) for name in self.asked}
        self._paths = self._behind(chain(*self._files.values()))
        self._digests = {} if module else {path: file_digest(path) for path in self._paths}
        protect_inputs(self._paths, self.out, self.contrasts)

    @property
    def levels_file(self) -> str:
        """Where the arguments of `adopt` are kept."""
        return str(self.out / WORK / f"{self._run_key}{LEVELS}")

    def adopt(self, levels: Mapping[str, Any], skipped: list[str]) -> None:
        """Take each name's contrast, with the subset that selects its level."""
        contrasts = {
            name: replace(self.asked[asked], subset=subset)
            for name, (asked, subset) in levels.items()
        }
        if contrasts != self.contrasts:
            protect_inputs(self._paths, self.out, contrasts)
        self.contrasts, self.skipped = contrasts, skipped
        self._files |= {name: self._files[asked] for name, (asked, _) in levels.items()}

    def adopt_saved(self) -> bool:
        """Adopt the levels in their file, if there is a sound one."""
        if found := bool(self.settings.split_by) and is_whole(Path(self.levels_file)):
            self.adopt(*load(self.levels_file, "levels", "skipped"))
        return found

    def questions(self) -> dict[str, dict[str, Any]]:
        """The options of the contrasts that were asked for, but for `cores`."""
        return {name: asdict(replace(each, cores=None)) for name, each in self.asked.items()}

    def _behind(self, files: Iterable[str]) -> list[str]:
        counts = self.settings.counts
        return [*dict.fromkeys(chain(*(files_behind(x) if x == counts else [x] for x in files)))]

    @cached_property
    def _tables(self) -> list[str]:
        if self.settings.counts:
            return [self.settings.counts]
        from dcut.inputs.parsing.sheets import sample_files

        return list(map(str, sample_files(str(self.settings.samples))))

    def _files_of(self, contrast: str) -> list[str]:
        """Every file of the user's that the contrast reads."""
        files = [*self._tables, str(self.settings.samples)]
        files += paths_in(*(getattr(self.asked[contrast], key) for key in FILE_OPTIONS))
        for spec in filter(is_custom, self.asked[contrast].attributes or ()):
            from dcut.attributes.custom import file_of

            files.append(str(file_of(str(spec))))
        return files

    def digests(self, contrast: str) -> dict[str, str]:
        """The SHA-256 of each of the contrast's files."""
        files = self._behind(self._files[contrast])
        if not self.module:
            return {path: self._digests[path] for path in files}
        # A temporary input that has been removed still counts as what it was.
        present = [path for path in files if Path(path).is_file()]
        now = {path: _digest_at(path, Path(path).stat().st_ctime_ns) for path in present}
        record = self._record(contrast) if contrast in self.contrasts else {}
        return {**record.get("inputs", {}), **now}

    def declared_inputs(self, contrast: str) -> list[str]:
        """The contrast's files, except those whose names Snakemake would misread."""
        return [path for path in self._files[contrast] if not UNQUOTABLE.search(path)]

    def options(self, contrast: str, *, discovery: bool = False) -> dict[str, Any]:
        """The options that decide the attributes, or with `discovery` the whole result."""
        left_out = ("cores",) if discovery else ("cores", *DISCOVERY_OPTIONS)
        return {k: v for k, v in asdict(self.contrasts[contrast]).items() if k not in left_out}

    def threads(self, contrast: str, *, cluster: bool = False) -> int:
        """The most threads that one job should use. A login node's cores say nothing of that."""
        if cores := self.contrasts[contrast].cores:
            return cores
        if cluster:
            return 1 if self.is_small else CLUSTER_THREADS
        return available_cores()

    def cores(self) -> int:
        """The cores of a local run."""
        return max(map(self.threads, self.contrasts))

    @cached_property
    def is_small(self) -> bool:
        """Whether the tables exist, and are small."""
        guess = self._guess
        return 0 < guess.features * guess.samples <= SMALL

    def shape(self, contrast: str) -> Shape:
        """The contrast's size: exact once it has been prepared, and until then a guess."""
        if record := self._record(contrast):
            return Shape(**record["shape"])
        return self.guess(self.contrasts[contrast])

    def guess(self, options: Options) -> Shape:
        """The size of a contrast that has not been read."""
        guess = guess_shape(self._tables) if self.module else self._guess
        sliced = options.sum_by and is_h5ad(self.settings.counts or "")
        return min(guess, SUMMED_CELLS, key=lambda x: x.features * x.samples) if sliced else guess

    def environment(self, name: str) -> str:
        """The conda environment `python` or `r`."""
        return getattr(self.settings, f"{name}_env") or str(ROOT / f"envs/{name}.yaml")

    def key(self, contrast: str) -> str:
        """A hash of all that the contrast's labellings and attributes depend on."""
        inputs = self._files[contrast] if self.module else self.digests(contrast)
        return _key(inputs, self.options(contrast), self._code)

    def work(self, contrast: str) -> str:
        """The folder of the contrast's labellings and attributes."""
        return str(self.out / WORK / contrast / self.key(contrast))

    def prepared(self, contrast: str) -> str:
        """The file of the contrast's study and labellings."""
        return f"{self.work(contrast)}/prepared.pickle"

    def discovery(self, contrast: str) -> str:
        """The file of the contrast's calls."""
        return f"{self.work(contrast)}/calls.{_key(self.options(contrast, discovery=True))}.pickle"

    def receipt(self, contrast: str) -> str:
        """The file whose presence says that the contrast's results are those of this config."""
        return str(self.out / WORK / contrast / f"{self._run_key}.done")

    def study_files(self) -> dict[str, str]:
        """The index, the table of all contrasts if there are several, and their receipt."""
        tables = dict(zip(("text", "workbook"), JOINT_TABLES, strict=True))
        names = {"page": INDEX, **({} if self.is_lone else tables)}
        names["indexed"] = f"{WORK}/{self._run_key}{INDEXED}"
        return {key: str(self.out / name) for key, name in names.items()}

    def unfinished(self) -> list[str]:
        """The contrasts that lack their receipt, or one of their files."""

        def finished(name: str) -> bool:
            files = (Path(self.receipt(name)), *(self.out / name / file for file in RESULTS))
            return all(file.exists() for file in files)

        return [name for name in self.contrasts if not finished(name)]

    def is_done(self) -> bool:
        """Whether every contrast is finished, and the study's files have been written."""
        return not self.unfinished() and all(Path(f).exists() for f in self.study_files().values())

    def provenance(self, contrast: str, **versions: str) -> dict[str, Any]:
        """What a contrast's summary says of the run that made it."""
        return {"contrast": contrast, "inputs": self.digests(contrast), "versions": versions}

    def python_attributes(self, contrast: str) -> list[str]:
        """The attributes computed without R; they share their jobs."""
        options = self.contrasts[contrast]
        in_r = R_ATTRIBUTES if options.engine == "r" else ()
        return [str(spec) for spec in options.attributes or () if spec not in in_r]

    def chunks(self, contrast: str, cores: int | None = None) -> list[str]:
        """One file per job of a prepared contrast, in order; `cores` is None on a cluster."""
        options, work = self.contrasts[contrast], Path(self.work(contrast))
        python, rows = self.python_attributes(contrast), self.shape(contrast).labellings
        in_r = [str(name) for name in options.attributes or () if name not in python]
        jobs = {name: r_jobs(name, rows, cores) for name in in_r} | (
            {"python": 1} if python else {}
        )
        if size := self.settings.chunk_size:
            jobs = dict.fromkeys(jobs, ceil(rows / size))
        else:
            present = {path.name for path in work.glob("*.pickle")}
            jobs = {name: finished_jobs(name, rows, present) or jobs[name] for name in jobs}
        return [str(work / file) for name in jobs for file in chunk_names(name, rows, jobs[name])]

    def discard_damaged(self) -> None:
        """Remove the intermediate files that cannot be read, so that they are made again.

        So are the results, if the files that programs read are no longer those that were written.
        """
        if self.settings.split_by and not is_whole(Path(self.levels_file)):
            Path(self.levels_file).unlink(missing_ok=True)
        for name in self.contrasts:
            for path in Path(self.work(name)).glob("*.pickle"):
                if not is_whole(path):
                    path.unlink(missing_ok=True)
            receipt = Path(self.receipt(name))
            sets = [GENE_SETS] if self.contrasts[name].gene_sets else []
            intact = (is_own(self.out / name, x) for x in ("results.tsv", "summary.json", *sets))
            if receipt.exists() and (read_checksums(receipt) is None or not all(intact)):
                receipt.unlink(missing_ok=True)

    def _record(self, contrast: str) -> Any:
        path = Path(self.prepared(contrast))
        return load(path, "record")[0] if path.exists() else {}

    @cached_property
    def _guess(self) -> Shape:
        return guess_shape(self._tables)

    @cached_property
    def _run_key(self) -> str:
        if column := self.settings.split_by:  # needed before the levels are known
            inputs = self._digests or self._files[next(iter(self.asked))]
            return _key(inputs, self.questions(), column, self._code)
        return _key([Path(self.discovery(name)).parts[-3:] for name in self.contrasts])

    @cached_property
    def _code(self) -> str:
        return package_digest(PACKAGE)


def plan_run(config: Mapping[str, Any], *, conda: bool, module: bool = False) -> Plan:
    """The plan of a config that Snakemake was given."""
    config = with_example(config)
    settings = read_settings(config, module=module)
    if {"{", "}"} & set(settings.out):
        raise InputError(
            f"Snakemake would take the braces in `out` ({settings.out}) for wildcards; "
            "choose a path without them, or use `dcut run`."
        )
    contrasts = read_contrasts(config, settings, default_engine(conda=conda), module=module)
    plan = Plan(settings, contrasts, module=module)
    plan.adopt_saved()
    return plan


def default_engine(*, conda: bool) -> str:
    """R when conda supplies it."""
    return "r" if conda else "native"


@cache
def _digest_at(path: str, changed: int) -> str:
    return file_digest(path)


def _key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
