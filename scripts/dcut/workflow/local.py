"""`dcut run` without Snakemake, whose start and jobs would take most of the time.

Each contrast is analysed as by `dcut.analyze`. Its calls and receipt are kept where the rules keep
theirs, so either way of running can go on from the other's folder.
"""

import gc
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from dcut.saving.outputs import WORK
from dcut.validation import is_custom
from dcut.workflow.folders import set_aside
from dcut.workflow.job import collect_garbage_seldom, logged
from dcut.workflow.plan import Plan
from dcut.workflow.store import load


def needs_jobs(plan: Plan) -> bool:
    """R and users' functions need a fresh process, and chunks are for resuming."""
    options = plan.contrasts.values()
    foreign = any(each.uses_r() or any(map(is_custom, each.attributes or ())) for each in options)
    return foreign or bool(plan.settings.chunk_size)


def run_locally(plan: Plan) -> None:
    """Finish the prepared contrasts whose results are not current, and the index."""
    if plan.is_done():
        print("Nothing to be done.")
        return
    several = not plan.is_lone
    stale = plan.unfinished() if several else list(plan.contrasts)
    names = [x for x in plan.contrasts if x in stale or not Path(plan.discovery(x)).exists()]
    print(f"0 of {len(names) + len(stale) + several} steps done", flush=True)
    for name in stale:
        set_aside(plan.out, name)
    # Drawing holds the interpreter lock, so further processes take a share of the contrasts. A
    # large table's take turns, which bounds the memory.
    shares = min(len(names), plan.cores()) if plan.is_small else 1
    if shares > 1:
        _finish_in_shares(plan, names, shares)
    else:
        _finish(plan, names, plan.cores())
    if several:
        from dcut.workflow.stages import write_study

        inputs = {name: plan.digests(name) for name in plan.contrasts}
        calls, prepared = list(map(plan.discovery, inputs)), list(map(plan.prepared, inputs))
        with logged(plan.out / WORK / "logs/write_index.log", "write_index", "index"):
            write_study(calls, prepared, plan.study_files(), inputs, plan.skipped)
    gc.freeze()  # spares the exit a search through every module's objects


def _finish(plan: Plan, names: list[str], cores: int) -> None:
    from dcut.analysis import analyze_prepared
    from dcut.workflow.stages import save_findings, write_results

    index = plan.study_files() if plan.is_lone else {}
    gc.freeze()
    for name in names:
        gc.collect()  # the last contrast's figures refer to themselves
        folder, prepared, calls = plan.out / name, plan.prepared(name), plan.discovery(name)
        options = replace(plan.contrasts[name], cores=min(plan.threads(name), cores))
        if not Path(calls).exists():
            with logged(folder / "logs/analyze.log", "analyze", name):
                study, labellings = load(prepared, "study", "labellings")
                save_findings(calls, analyze_prepared(study, labellings, options).findings)
                del study, labellings
        print(f"Finished a step of {name}.", flush=True)
        if Path(plan.receipt(name)).exists():  # only the index lacked its calls
            continue
        output = {"table": str(folder / "results.tsv"), "receipt": plan.receipt(name), **index}
        with logged(folder / "logs/write_results.log", "write_results", name):
            write_results(calls, prepared, output, plan.provenance(name))
        print(f"Finished a step of {name}.", flush=True)


def _finish_in_shares(plan: Plan, names: list[str], shares: int) -> None:
    cores, spawn = plan.cores() // shares, multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(shares - 1, spawn, _start_worker) as pool:
        others = [pool.submit(_finish, plan, names[at::shares], cores) for at in range(1, shares)]
        _finish(plan, names[::shares], cores)
        for other in others:
            other.result()


def _start_worker() -> None:
    """A worker must not outlive a killed run: it would go on writing without the lock."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    collect_garbage_seldom()
