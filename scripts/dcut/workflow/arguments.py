"""Snakemake's command line under `dcut run`."""

import importlib.util
import io
import os
import re
import threading
from contextlib import redirect_stderr
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.workflow import ROOT

# The launcher's lock stands in for Snakemake's, which would outlive a killed run.
DEFAULTS = ("--nolock", "--rerun-incomplete", "--scheduler=greedy", "--workflow-profile=none")
PROFILES = ("slurm", "cluster-generic")
QUESTIONS = re.compile(
    r"dryrun|lint|(detailed_)?summary|(d3)?dag|(rule|file)graph|list_\w+|containerize"
)
"""Snakemake's options that print an answer in place of running jobs."""


class Arguments:
    """What the user wrote after `--`, with our Snakefile and `out` as the working directory.

    In that folder Snakemake never sees the user's paths, which it could take for patterns. It is
    slow to import, so it is left alone until there is something for it to read.
    """

    conda = cluster = verbose = only_asks = False

    def __init__(self, extra: list[str], out: Path) -> None:
        extra = [_with_profile(*pair) for pair in pairwise(["", *extra])]
        self._words = [*DEFAULTS, f"--snakefile={ROOT / 'Snakefile'}", f"--directory={out}", *extra]
        self.present = bool(extra or os.environ.get("SNAKEMAKE_PROFILE"))
        if not self.present:
            return
        cli = _snakemake()
        passed = cli.get_argument_parser().parse_args(extra)
        if passed.config or passed.configfile or passed.directory or passed.snakefile:
            raise InputError(
                "Give options to dcut, before `--`: as flags such as --fdr 0.1 and --out DIR, or "
                "with --configfile."
            )
        given = self._given
        methods = {method.name for method in given.software_deployment_method}
        self.conda = given.use_conda or "CONDA" in methods
        self.cluster = given.executor not in (None, "local", "dryrun", "touch")
        self.verbose = given.verbose
        self.only_asks = any(on for name, on in vars(given).items() if QUESTIONS.fullmatch(name))

    @cached_property
    def _given(self) -> Any:
        cli = _snakemake()
        with redirect_stderr(io.StringIO()) as said:  # it names the profiles, and will again
            try:
                return cli.parse_args(self._words)[1]
            except SystemExit:
                raise InputError(re.split("[Ee]rror: ", said.getvalue().strip())[-1]) from None

    def run(self, config_file: Path, cores: int) -> bool:
        """Run the command `snakemake`, with our defaults for what the user has not given."""
        cli = _snakemake()
        # Shared between runs; Snakemake would build them again in every output folder.
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        environments = Path(self._given.conda_prefix or cache / "dcut/conda").absolute()
        ours = [f"--configfile={config_file}", f"--conda-prefix={environments}"]
        if self._given.cores is None and self._given.jobs is None:
            ours.append(f"--cores={cores}")
        try:
            cli.main([*self._words, *ours])
        except SystemExit as end:
            return not end.code
        finally:  # the timers of Snakemake's rate limit would hold up the exit for a second
            for thread in threading.enumerate():
                if isinstance(thread, threading.Timer):
                    thread.cancel()
        return True


def _snakemake() -> Any:
    if importlib.util.find_spec("snakemake") is None:
        raise InputError(
            "This run needs Snakemake: pip install 'snakemake<10'. From Python 3.14 on, that "
            "takes a C compiler; without one, install dcut under Python 3.13."
        )
    from snakemake import cli

    return cli


def _with_profile(before: str, argument: str) -> str:
    """The argument; if it names a profile of ours and the user has none so named, its path."""
    flag = "--profile=" if argument.startswith("--profile=") else ""
    profile = argument.removeprefix(flag)
    name = profile.removeprefix("profiles/").rstrip("/")
    if not (flag or before == "--profile") or name not in PROFILES:
        return argument
    ours, found = ROOT / "profiles" / name, _snakemake().get_profile_dir(profile)
    if found and not ours.samefile(found[0]):
        return argument
    if importlib.util.find_spec(f"snakemake_executor_plugin_{name.replace('-', '_')}") is None:
        raise InputError(
            f"Profile {name} needs its executor: pip install snakemake-executor-plugin-{name}."
        )
    return f"{flag}{ours}"
