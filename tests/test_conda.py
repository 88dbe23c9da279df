"""`--use-conda` on the environments that ship, with only bioconda's packages replaced."""

import os
import sys

import dcut
import pandas as pd
import pytest
from conda_forge import ENVIRONMENTS, from_conda_forge, pins, without_bioconda
from conftest import ROOT, require
from running import (
    QUICK,
    chunk_times,
    dcut_run,
    execute,
    read_results,
    small_study,
    snakemake,
    write_study,
)

PASILLA = "FBgn0261552"
CONDA = ("--use-conda", f"--conda-prefix={ENVIRONMENTS}")
KEEP = "--rerun-triggers=mtime"  # else Snakemake redoes the jobs whose environment has changed
SNAKEMAKES = {
    "beside other libraries": [sys.executable, "-m", "snakemake"],
    "alone": [ROOT / ".tools/snakemake/bin/python", "-m", "snakemake"],
}
SPY = """
import importlib.util, os, sys

def spy(values, labels):
    assert not importlib.util.find_spec("pytest"), "found what lies beside Snakemake"
    for name in ("numpy", "pandas", "scipy"):
        assert __import__(name).__file__.startswith(sys.prefix), name
    return values[:, labels].mean(axis=1) - values[:, ~labels].mean(axis=1)
"""

pytestmark = pytest.mark.usefixtures("needs_conda")


@pytest.fixture
def python_env(tmp_path):
    return {"python_env": from_conda_forge(ROOT / "envs/python.yaml", tmp_path)}


@pytest.mark.usefixtures("needs_r")
@pytest.mark.parametrize(
    "place", ["alone", pytest.param("beside other libraries", marks=pytest.mark.slow)]
)
def test_the_default_attributes_find_the_knockdown_in_pasilla(place, dataset, python_env, tmp_path):
    require(os.access(SNAKEMAKES[place][0], os.X_OK), f"Snakemake {place}")
    counts, samples = dataset("pasilla")
    counts = counts.loc[counts.index[::8].union([PASILLA])]
    files = write_study(tmp_path, counts, samples) | python_env
    options = {"reference": "untreated", "treatment": "treated", "permutations": 12}
    config = {**files, **options, "r_env": without_bioconda(ROOT / "envs/r.yaml", tmp_path)}
    command = [*SNAKEMAKES[place], "--snakefile", ROOT / "Snakefile", *CONDA, "--config"]
    command += [f"{key}={value}" for key, value in config.items()]
    (tmp_path / ".Rprofile").write_text('stop("the user\'s own R set-up was read")')
    execute(command, cwd=tmp_path, env={**os.environ, "R_HOME": "/usr/lib/R"})

    folder = tmp_path / "results/treated_vs_untreated"
    table, summary = read_results(folder)
    assert table.loc[PASILLA, "call"] == "down" and summary["engine"] == "r"
    native = dcut.analyze(counts, samples, **options).table
    for name in summary["attributes"]:
        assert table[name].corr(native[name]) > 0.999, name
    called = table["call"].isin(["up", "down"]) | native["call"].isin(["up", "down"])
    assert (table["call"] == native["call"])[called].mean() > 0.9

    wanted = pins(ROOT / "envs/r.yaml")
    for tool, package in {"R": "r-base", "rpy2": "rpy2", "python": "python"}.items():
        assert summary["versions"][tool].startswith(f"{wanted[package]}."), tool
    places = {}
    for log in folder.glob("logs/*.log"):
        rule, _, prefix = log.read_text().splitlines()[0].partition("Rule ")[2].partition(" in ")
        places.setdefault(prefix, set()).add(rule)
    assert len(places) == 2 and {"compute_in_r", "fit_in_r"} in places.values()
    assert all(prefix.startswith(str(ENVIRONMENTS)) for prefix in places)


def test_snakemake_alone_says_what_it_lacks_to_read_a_sheet(tmp_path):
    require(os.access(SNAKEMAKES["alone"][0], os.X_OK), "Snakemake alone")
    config = {**write_study(tmp_path, *small_study()), "reference": "control"}
    command = [*SNAKEMAKES["alone"], "--snakefile", ROOT / "Snakefile", *CONDA, "--config"]
    command += [f"{key}={value}" for key, value in config.items()]
    last = execute(command, 2, cwd=tmp_path).stderr.splitlines()[-1]
    assert last.startswith("dcut: error: To plan this run") and "`treatment`" in last


def test_a_job_sees_no_library_beside_snakemake(python_env, tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    files = write_study(tmp_path, *small_study()) | python_env
    config = {**files, "reference": "control", "attributes": "spy.py:spy", "permutations": 7}
    config["engine"] = "native"  # else voom's own fit would need R's environment
    snakemake(tmp_path, *CONDA, "--config", *(f"{key}={value}" for key, value in config.items()))
    assert read_results(tmp_path / "results/treated_vs_control")[0]["spy"].notna().any()


@pytest.mark.parametrize(
    "extras",
    [
        ([KEEP], [*CONDA, KEEP], CONDA, [KEEP]),
        pytest.param(([], CONDA, [*CONDA, "--forceall"], []), marks=pytest.mark.slow),
    ],
    ids=["by Snakemake", "begun and ended without it"],
)
def test_a_folder_is_continued_under_another_pandas(python_env, tmp_path, extras):
    counts, samples = small_study()
    counts.insert(0, "symbol", [f"00{number}" if number % 2 else "é" for number in range(400)])
    counts.iloc[0, 0] = "=1+1"
    options = {"reference": "control", "engine": "native", **QUICK}
    run = {**write_study(tmp_path, counts, samples), **options, **python_env, "out": tmp_path / "o"}
    folder, seen, computed = run["out"] / "treated_vs_control", [], []
    for fdr, extra in zip((0.05, 0.1, 0.01, 0.2), extras, strict=True):
        dcut_run(*extra, **run, fdr=fdr)
        table, summary = read_results(folder)
        expected = dcut.analyze(counts, samples, **options, fdr=fdr).table
        pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_index_type=False)
        seen.append(summary["versions"]["pandas"].partition(".")[0])
        computed.append(chunk_times(run["out"]))
    assert seen == ["3", "2", "2", "3"]
    assert computed[0] == (computed[1] if extras[0] else {})  # only Snakemake keeps attributes
    assert computed[1] != computed[2] == computed[3]
