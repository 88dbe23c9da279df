"""A local `dcut run` does without Snakemake, and makes what Snakemake would."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from dcut.cli import main
from dcut.saving.outputs import INDEX, JOINT_TABLES, RESULTS
from running import (
    BY_SNAKEMAKE,
    QUICK,
    chunk_times,
    dcut_run,
    execute,
    flags,
    read_results,
    small_study,
    snakemake_log,
    write_study,
)

LEVELS = ["a"] * 4 + ["b"] * 4 + ["c"] * 4


@pytest.fixture
def study(tmp_path):
    counts, samples = small_study()
    files = write_study(tmp_path, counts, samples.assign(condition=LEVELS))
    (tmp_path / "my.yaml").write_text("contrasts: [{treatment: b}, {treatment: c}]")
    return {**files, **QUICK, "reference": "a", "cores": 2, "out": tmp_path / "o"}


def patched(patch, *arguments):
    """The command `dcut run`, in a process that first executes `patch`."""
    program = f"import sys, dcut.cli\n{patch}\nsys.exit(dcut.cli.main())"
    return [sys.executable, "-c", program, "run", *arguments]


def patched_run(patch, *arguments, status=0):
    return execute(patched(patch, *arguments), status)


def test_it_writes_snakemakes_files_and_each_goes_on_from_the_other(study, tmp_path):
    out, config = study["out"], {"configfile": tmp_path / "my.yaml"}
    patched_run("sys.modules['snakemake'] = None", *flags(**study), "--treatment", "b", "c")
    dcut_run(BY_SNAKEMAKE, **study, **config)
    assert "Nothing to be done" in snakemake_log(out)

    theirs = tmp_path / "theirs"
    dcut_run(BY_SNAKEMAKE, **{**study, "out": theirs}, **config)
    for name in (JOINT_TABLES[0], "b_vs_a/results.tsv", "c_vs_a/results.tsv"):
        assert (out / name).read_bytes() == (theirs / name).read_bytes()
    ours, expected = (read_results(each / "c_vs_a")[1] for each in (out, theirs))
    del expected["versions"]["snakemake"]
    assert ours == expected

    (out / "c_vs_a/report.html").unlink()
    dcut_run(BY_SNAKEMAKE, **study, **config)
    assert (out / "c_vs_a/report.html").exists() and not chunk_times(out)

    kept = (theirs / "b_vs_a/results.tsv").stat().st_mtime_ns
    for lost in (theirs / "c_vs_a/report.html", *theirs.glob(".dcut/*/*/calls.*")):
        lost.unlink()
    dcut_run(**{**study, "out": theirs}, **config)
    assert all((theirs / "c_vs_a" / name).exists() for name in RESULTS)
    assert (theirs / INDEX).exists() and not list(theirs.rglob("previous"))
    assert (theirs / "b_vs_a/results.tsv").stat().st_mtime_ns == kept


def test_only_what_is_not_current_is_done_again(study):
    run, out = [*flags(**study), "--treatment", "b", "c"], study["out"]
    patched_run("", *run)
    written = (out / "b_vs_a/results.tsv").stat().st_mtime_ns
    (out / "c_vs_a/results.xlsx").unlink()
    patched_run("import dcut.analysis as a; a.prepare = a.conclude = None", *run)
    assert (out / "c_vs_a/results.xlsx").exists() and (out / JOINT_TABLES[0]).exists()
    assert (out / "b_vs_a/results.tsv").stat().st_mtime_ns == written


def test_a_run_needs_neither_fork_nor_fcntl(study):
    patch = "import os; del os.fork; sys.modules['fcntl'] = None"
    patched_run(patch, *flags(**study), "--treatment", "b", "c")


def test_a_killed_worker_ends_the_run_with_a_reason(study):
    patch = """
import multiprocessing, dcut.analysis
def analyze(*arguments, real=dcut.analysis.analyze_prepared):
    for worker in multiprocessing.active_children():
        worker.kill()
    return real(*arguments)
dcut.analysis.analyze_prepared = analyze
"""
    said = patched_run(patch, *flags(**study), "--treatment", "b", "c", status=1).stderr
    assert "Was memory short?" in said and not (study["out"] / INDEX).exists()


def test_a_failed_stage_says_why_and_keeps_the_earlier_results(study):
    run = flags(**study, treatment="b")
    patched_run("", *run)
    patch = "import dcut.analysis; dcut.analysis.conclude = lambda *_: 1 / 0"
    said = patched_run(patch, *run, "--fdr=0.2", status=1).stderr
    assert "ZeroDivisionError" in said and "analyze.log" in said
    folder = study["out"] / "b_vs_a"
    assert all((folder / "previous" / name).exists() for name in RESULTS)
    assert not any((folder / name).exists() for name in RESULTS)


def test_no_process_outlives_a_killed_run(study):
    stall = "import time, dcut.analysis; dcut.analysis.conclude = lambda *_: time.sleep(60)"
    run = [*flags(**study), "--treatment=b", "--treatment=c"]
    with subprocess.Popen(patched(stall, *run)) as launcher:
        while len(list(study["out"].glob("*/logs/analyze.log"))) < 2:
            assert launcher.poll() is None
            time.sleep(0.05)
        workers = psutil.Process(launcher.pid).children()
        launcher.kill()
    left = psutil.wait_procs(workers, timeout=5)[1]
    assert workers and all(each.status() == psutil.STATUS_ZOMBIE for each in left)
    patched_run("", *run)


def test_a_profile_in_the_environment_goes_to_snakemake(study, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/config.yaml").write_text("dry-run: true\n")
    env = {**os.environ, "SNAKEMAKE_PROFILE": str(tmp_path / "site")}
    assert "dry-run" in dcut_run(**study, treatment="b", env=env).stdout


def test_a_table_that_is_read_once_is_still_checked_for_each_contrast(study, tmp_path, capsys):
    counts, samples = small_study()
    write_study(tmp_path, counts.iloc[:, :-1], samples.assign(condition=LEVELS))
    several = ["run", *flags(**study), "--treatment", "b", "c"]
    assert main(several) == 2
    said = capsys.readouterr().err
    assert "Contrast c_vs_a" in said and f"no column for the sample {counts.columns[-1]!r}" in said

    assert main([*several, f"--configfile={tmp_path}/my.yaml"]) == 2
    assert "not both" in capsys.readouterr().err
