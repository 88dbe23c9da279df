"""A study as version 0.2.0 left it: its config, its results, and its intermediate files."""

import tarfile

import pandas as pd
import pytest
from conftest import ROOT
from running import dcut_run, read_results, snakemake


@pytest.mark.parametrize("command", ["dcut", "snakemake"])
def test_its_config_runs_again_in_its_folder_and_gives_the_same_calls(command, tmp_path):
    with tarfile.open(ROOT / "tests/study_of_0.2.0.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    folder = tmp_path / "results/first"
    (folder / "my notes.txt").write_text("mine")
    files = {path for path in folder.rglob("*") if path.is_file()}
    old_table, old_summary = read_results(folder)
    (old_work,) = (path for path in tmp_path.glob("results/.dcut/first/*") if path.is_dir())
    assert old_summary["versions"]["dcut"] == "0.2.0" and old_summary["counts"]["up"] > 0

    if command == "dcut":
        dcut_run(configfile="my.yaml", cwd=tmp_path)
    else:
        snakemake(tmp_path, "--configfile", "my.yaml")

    table, summary = read_results(folder)
    assert set(summary["inputs"]) == {str(tmp_path / f"{n}.tsv") for n in ("counts", "samples")}
    pd.testing.assert_frame_equal(table[old_table.columns], old_table, rtol=1e-6)
    assert summary["format_version"] > 1 or old_summary.keys() <= summary.keys()
    assert all(path.exists() for path in files) and (folder / "my notes.txt").read_text() == "mine"
    assert not old_work.exists() and not (folder / "previous").exists()
