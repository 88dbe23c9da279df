"""`dcut run`: check the input in this process, then analyse it here or hand over to Snakemake."""

import importlib.util
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from dcut.errors import InputError
from dcut.inputs.paths import expanded
from dcut.inputs.reuse import tables_read_once
from dcut.saving.outputs import WORK, staged
from dcut.saving.ownership import kept_note
from dcut.workflow.arguments import Arguments
from dcut.workflow.config import read_contrasts, read_settings
from dcut.workflow.failures import RunError, failure, last_words
from dcut.workflow.folders import kept_in, lock_folder, outdated, protect_inputs, set_aside
from dcut.workflow.job import collect_garbage_seldom, use_one_blas_thread
from dcut.workflow.local import needs_jobs, run_locally
from dcut.workflow.naming import UNNAMED
from dcut.workflow.plan import LAUNCHED, UNQUOTABLE, Plan, default_engine
from dcut.workflow.store import save
from dcut.workflow.terminal import Screen, one_line, print_answer

LOG = f"{WORK}/snakemake.log"


def launch(
    config: dict[str, Any], config_files: list[str], extra: list[str], *, verbose: bool = False
) -> None:
    """Run the workflow in the output folder, and print its answer or raise its failure."""
    use_one_blas_thread()
    collect_garbage_seldom()
    settings = read_settings(config)
    out = expanded(settings.out).absolute()
    arguments = Arguments(extra, out)
    verbose = verbose or arguments.verbose or arguments.only_asks
    # Slurm reads % in the path of a job's log as a pattern.
    if arguments.cluster and (found := re.search(f"%|{UNQUOTABLE.pattern}", str(out.resolve()))):
        raise InputError(f"On a cluster the path of `out` cannot hold {found[0]!r}: {out}.")

    with ExitStack() as stack:
        lock = cache(lambda: stack.enter_context(lock_folder(out)))  # late, since it makes `out`
        screen = stack.enter_context(Screen(verbose=verbose))
        plan = None
        try:
            contrasts = read_contrasts(config, settings, default_engine(conda=arguments.conda))
            with tables_read_once():
                plan = _planned(Plan(settings, contrasts), config_files, lock)
                for name in () if plan.is_done() else plan.contrasts:
                    _check(plan, name, arguments, lock)
        except InputError:
            if not arguments.only_asks and (out / WORK).is_dir():
                lock()
                for name in plan.unfinished() if plan else list(outdated(out)):
                    set_aside(out, name)
            raise

        lock()
        for path in last_words(out, plan.contrasts):
            path.unlink()
        log = None if arguments.only_asks else out / LOG
        with _naming_kept(out, plan.contrasts), screen.diverted(log) if log else nullcontext():
            if arguments.present or needs_jobs(plan):
                succeeded = arguments.run(_write_config(plan), plan.cores())
            else:
                succeeded = _run_locally(plan)
        if not succeeded:
            raise failure(out, plan.contrasts, log)
    unfinished = plan.unfinished()
    for note in plan.skipped:
        print(one_line(f"Note: {note}"), file=sys.stderr)
    if log and (finished := [name for name in plan.contrasts if name not in unfinished]):
        print_answer(plan.out, finished, indexed=plan.is_done())


def _planned(plan: Plan, config_files: list[str], lock: Callable[[], object]) -> Plan:
    """The plan with all its contrasts. Any levels are kept in place of the job `split_sheet`."""
    if (column := plan.settings.split_by) and not plan.adopt_saved():
        from dcut.workflow.splitting import split_sheet

        counts, samples = plan.settings.counts, str(plan.settings.samples)
        levels, skipped = split_sheet(counts, samples, plan.asked, column, plan.out)
        plan.adopt(levels, skipped)
        lock()
        save(plan.levels_file, levels=levels, skipped=skipped)
    protect_inputs(config_files, plan.out.absolute(), plan.contrasts)
    plan.discard_damaged()
    return plan


def _run_locally(plan: Plan) -> bool:
    """False if a stage has failed and said why."""
    try:
        run_locally(plan)
    except SystemExit:
        return False
    except BrokenExecutor as error:
        log = plan.out / LOG
        raise RunError(f"A process was stopped. Was memory short?\nThe run's log: {log}") from error
    return True


def _check(plan: Plan, name: str, arguments: Arguments, lock: Callable[[], object]) -> None:
    """Refuse a contrast's bad input before any job starts and before Snakemake says anything.

    What is read here is kept in place of the job `prepare_contrast`.
    """
    options, prepared = plan.contrasts[name].resolved(), Path(plan.prepared(name))
    counts, samples, digests = plan.settings.counts, str(plan.settings.samples), plan.digests(name)
    if options.uses_r() and not arguments.conda and not _has_r():
        raise InputError(
            "Engine r needs R, and the rpy2 of dcut's extra `r`; install both, or add "
            "`-- --use-conda`, or choose engine native."
        )
    if prepared.exists():
        return

    from dcut.preparation.study import treatment_of
    from dcut.workflow.preparation import read_contrast, save_contrast

    try:
        if arguments.cluster and not plan.is_small:  # too much for a login node: only the sheet
            treatment_of(samples, options, counts)
            return
        study, labellings = read_contrast(counts, samples, digests, options)
    except InputError as error:
        if plan.is_lone:
            raise
        raise InputError(f"Contrast {name}: {error}") from error
    if not arguments.conda:  # else what is kept must come from the rule's own environment
        lock()
        save_contrast(prepared, study, labellings, digests)


def _has_r() -> bool:
    return bool(
        (shutil.which("R") or os.environ.get("R_HOME")) and importlib.util.find_spec("rpy2")
    )


def _write_config(plan: Plan) -> Path:
    """JSON, in which text stays text, with every path absolute and every default filled in."""
    entries = [
        {"name": None if name.startswith(UNNAMED) else name, **asdict(options)}
        for name, options in plan.asked.items()
    ]
    config = {**asdict(replace(plan.settings, out=".", name=None)), "contrasts": entries}
    path = plan.out.absolute() / WORK / LAUNCHED
    with staged(path) as partial:
        partial.write_text(json.dumps(config, indent=2), "utf-8")
    return path


@contextmanager
def _naming_kept(out: Path, contrasts: Collection[str]) -> Iterator[None]:
    """Say which files were renamed in the block. The jobs say so too, but only in their logs."""
    before = kept_in(out, contrasts)
    try:
        yield
    finally:
        if kept := kept_in(out, contrasts) - before:
            print(one_line(kept_note(kept)), file=sys.stderr)
