"""The workflow, through `dcut run` and through Snakemake, with the native engine."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import dcut
import openpyxl
import pandas as pd
import pytest
from conftest import ROOT
from dcut.cli import main
from dcut.saving.outputs import RESULTS
from running import (
    BY_SNAKEMAKE,
    QUICK,
    assert_same_table,
    chunk_times,
    dcut_command,
    dcut_run,
    flags,
    read_results,
    small_study,
    snakemake,
    snakemake_log,
    write_study,
)

NAME = "treated_vs_control"
ATTRIBUTE = """
import os, time
from pathlib import Path

def mine(values, labels):
    out = os.environ.get("INTERRUPT_IN")
    if out and list(Path(out).glob(".dcut/*/*/python.*.pickle")):
        if os.environ.get("FAIL"):
            raise RuntimeError("out of luck")
        Path(out, "stalled").touch()
        time.sleep(600)
    return values[:, labels].mean(axis=1) / values.mean(axis=1) - 1
"""


def assert_same(folder, counts, samples, **options):
    expected = dcut.analyze(counts, samples, **{"reference": "control", **options}).table
    assert_same_table(read_results(folder)[0], expected)


def present(folder):
    return {name for name in RESULTS if (folder / name).exists()}


@pytest.fixture
def study(tmp_path):
    return {**write_study(tmp_path, *small_study()), "reference": "control", "out": tmp_path / "o"}


def test_the_table_is_that_of_analyze_whatever_the_cores_chunks_and_columns(study, tmp_path):
    counts, samples = small_study()
    done = dcut_run(**study, permutations=20, cores=1)
    assert "engine native" in done.stdout
    assert str(study["out"] / NAME / "report.html") in done.stdout
    assert_same(study["out"] / NAME, counts, samples, permutations=20)

    shuffled = write_study(tmp_path / "2", counts.sample(frac=1, axis=1, random_state=0), samples)
    other = {**study, **shuffled, "out": tmp_path / "o2"}
    dcut_run(**other, permutations=20, cores=2, chunk_size=11)
    assert len(chunk_times(other["out"])) == 2
    assert "prepare_contrast" not in snakemake_log(other["out"])  # the check has done that
    first, second = (run["out"] / NAME / "results.tsv" for run in (study, other))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("extra", [[BY_SNAKEMAKE], []])
def test_reruns_recompute_what_changed_and_nothing_else(study, extra):
    counts, samples = small_study()
    out, folder = study["out"], study["out"] / NAME
    dcut_run(*extra, **study, **QUICK)
    computed = chunk_times(out)
    study["counts"].touch()
    dcut_run(*extra, **study, **QUICK)
    assert "Nothing to be done" in snakemake_log(out)

    for fdr in (0.3, 0.05):  # there and back again
        dcut_run(*extra, **study, **QUICK, fdr=fdr)
        assert_same(folder, counts, samples, **QUICK, fdr=fdr)
        assert bool(computed) == bool(extra) and chunk_times(out) == computed

    # Other contents under an older time, and none of Snakemake's own records to go by.
    counts = counts.set_axis(counts.index[::-1])
    write_study(out.parent, counts, samples)
    for name in ("counts", "samples"):
        os.utime(study[name], (0, 0))
    if extra:
        shutil.rmtree(out / ".snakemake")
    dcut_run(*extra, **study, **QUICK)
    assert_same(folder, counts, samples, **QUICK)
    assert len(list(out.glob(".dcut/*/*/"))) == 1 and not (folder / "previous").exists()

    good = (folder / "results.tsv").read_bytes()
    write_study(out.parent, counts, samples.replace("control", "other"))
    dcut_run("--dry-run", **study, **QUICK, status=2)
    assert present(folder) == set(RESULTS)
    dcut_run(*extra, **study, **QUICK, status=2)
    assert not present(folder) and (folder / "previous/results.tsv").read_bytes() == good


@pytest.mark.parametrize("command", ["dcut", "snakemake"])
def test_whatever_cannot_be_read_is_made_again(study, tmp_path, command):
    counts, samples = small_study()
    out = study["out"]

    def run(fdr):
        if command == "dcut":
            dcut_run(**study, **QUICK, fdr=fdr)
        else:
            config = [f"{key}={value}" for key, value in {**study, **QUICK, "fdr": fdr}.items()]
            snakemake(tmp_path, "--config", *config)
        assert_same(out / NAME, counts, samples, **QUICK, fdr=fdr)

    run(0.05)
    (needed,) = out.glob(".dcut/*/*/prepared.*") if command == "dcut" else chunk_times(out)
    whole = needed.read_bytes()
    middle = len(whole) // 2
    needed.write_bytes(whole[:middle] + b"?" * 64 + whole[middle + 64 :])
    run(0.3)

    computed = chunk_times(out)
    for path in (*out.glob(".dcut/*/*.done"), *out.glob(".dcut/*/*/calls.*")):
        path.write_text("")
    run(0.3)
    assert chunk_times(out) == computed

    records = list(tmp_path.glob("**/.snakemake/metadata/**/*"))
    for path in filter(Path.is_file, (*out.glob(".dcut/**/*"), *records)):
        os.truncate(path, path.stat().st_size // 2)
    run(0.3)


def test_a_damaged_receipt_does_not_hide_a_refusal(study, capsys):
    (study["out"] / ".dcut" / NAME).mkdir(parents=True)
    (study["out"] / ".dcut" / NAME / "0123.done").touch()
    assert main(["run", *flags(**study, fdr="five")]) == 2
    assert "five" in capsys.readouterr().err


def test_a_failed_or_killed_run_leaves_no_result_and_resumes(study, tmp_path):
    out, folder = study["out"], study["out"] / NAME
    dcut_run(**study, **QUICK)
    (tmp_path / "mine.py").write_text(ATTRIBUTE)
    options = {"attributes": f"ranksum,{tmp_path}/mine.py:mine", "permutations": 20}
    run = {**study, **options, "chunk_size": 11, "cores": 1}

    interrupted = {**os.environ, "INTERRUPT_IN": str(out)}
    process = subprocess.Popen(dcut_command(**run), env=interrupted, start_new_session=True)
    try:
        while not (out / "stalled").exists():
            assert process.poll() is None
            time.sleep(0.1)
        assert "Another run is writing" in dcut_run(**run, status=2).stderr
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert not present(folder) and present(folder / "previous") == set(RESULTS)
    finished = chunk_times(out)
    assert len(finished) == 1

    dcut_run(**run)
    assert finished.items() < chunk_times(out).items()
    assert_same(folder, *small_study(), **options)


def test_a_refusal_inside_a_job_ends_the_command_with_its_sentence(study, tmp_path):
    (tmp_path / "mine.py").write_text(ATTRIBUTE)
    run = {**study, "attributes": "mine.py:mine", "permutations": 20, "chunk_size": 11, "cores": 1}
    env = {**os.environ, "INTERRUPT_IN": str(study["out"]), "FAIL": "1"}
    last = dcut_run(**run, cwd=tmp_path, env=env, status=2).stderr.splitlines()[-1]
    assert last.startswith("dcut: error:") and "out of luck" in last
    assert not present(study["out"] / NAME)


def test_users_text_stays_text(tmp_path):
    counts, samples = small_study()
    ids = ["=1+1", "2-Mar", "001", "NA", "é"]
    counts = counts.set_axis(pd.Index([*ids, *counts.index[len(ids) :]], name="feature"))
    levels = {"control": "../../{x} $(touch made)", "treated": "C57BL/6J'; q()"}
    samples = samples.replace(levels)
    here = tmp_path / "my {data} $(touch made)"
    write_study(here / "in {put}", counts, samples)
    paths = {name: f"in {{put}}/{name}.tsv" for name in ("counts", "samples")}
    dcut_run(**paths, **QUICK, reference=levels["control"], out="my {out} [1]", cwd=here)

    assert [path.name for path in tmp_path.iterdir()] == [here.name]
    assert {path.name for path in here.iterdir()} == {"in {put}", "my {out} [1]"}
    assert not list(tmp_path.rglob("made"))
    (folder,) = (path.parent for path in here.glob("*/*/results.tsv"))
    assert_same(folder, counts, samples, **QUICK, reference=levels["control"])
    assert read_results(folder)[1]["treatment"] == levels["treated"]
    cells = openpyxl.load_workbook(folder / "results.xlsx").active["A"][1 : len(ids) + 1]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in ids]


def test_snakemake_runs_named_contrasts_with_levels_as_typed(tmp_path):
    counts, samples = small_study()
    samples = samples.assign(condition=["001"] * 4 + ["1e3"] * 4 + ["no"] * 4)
    write_study(tmp_path, counts, samples)
    config = (
        "counts: counts.tsv\nsamples: samples.tsv\nout: my results\nattributes: [student_t]\n"
        "contrasts:\n- {name: 007, treatment: 1e3}\n- {treatment: no, fdr: 0.2}\n"
    )
    arguments = ("--configfile", "my.yaml", "--config", "reference=001")
    out = tmp_path / "my results"

    (tmp_path / "my.yaml").write_text(config + "- {treatment: maybe}\n")
    assert "maybe" in snakemake(tmp_path, *arguments, "--keep-going", status=1).stderr
    assert not chunk_times(out)

    (tmp_path / "my.yaml").write_text(config)
    snakemake(tmp_path, *arguments)
    shared = {"reference": "001", "attributes": ["student_t"]}
    assert_same(out / "007", counts, samples, **shared, treatment="1e3")
    assert_same(out / "no_vs_001", counts, samples, **shared, treatment="no", fdr=0.2)

    (tmp_path / "my.yaml").write_text(config + "- {treatment: no, reference: 1e3}\n")
    computed = chunk_times(out)
    said = snakemake(tmp_path, *arguments).stderr
    assert said.count("rule compute_in_python:") == said.count("rule discover_features:") == 1
    assert computed.items() < chunk_times(out).items()
    refused = snakemake(tmp_path, *arguments, "fdrr=0.1", status=2).stderr
    assert refused.splitlines()[-1] == "dcut: error: Unknown option 'fdrr'; did you mean `fdr`?"


@pytest.mark.parametrize(
    ("changes", "extra", "words"),
    [
        ({"reference": "contrl"}, [], ["contrl", "control", "treated"]),
        ({"block": "condition"}, [], ["condition"]),
        ({"fdr": "five"}, [], ["`fdr`", "five"]),
        ({"counts": "absent.tsv"}, [], ["absent.tsv"]),
        ({"counts": ROOT / "config/example/truth.tsv"}, [], ["truth.tsv"]),
        ({"configfile": "absent.yaml"}, [], ["absent.yaml"]),
        ({"out": ROOT / "Snakefile"}, [], ["Snakefile is a file"]),
        ({}, ["--config", "fdr=0.1"], ["before `--`"]),
    ],
)
def test_bad_input_is_one_line_and_status_2(study, capsys, changes, extra, words):
    assert main(["run", *flags(**{**study, **changes}), "--", *extra]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert all(word in line for word in words), line
    assert not study["out"].exists()


def test_a_job_does_not_prepare_new_input_under_an_old_key(tmp_path):
    target = f"results/.dcut/{NAME}/{'0' * 16}/prepared.pickle"
    assert "changed after the run" in snakemake(tmp_path, target, "--dry-run", status=1).stdout


def test_a_users_own_profile_comes_before_ours(study, tmp_path):
    (tmp_path / "slurm").mkdir()
    (tmp_path / "slurm/config.yaml").write_text("dry-run: true\n")
    assert "dry-run" in dcut_run("--profile", "slurm", **study, cwd=tmp_path).stdout
