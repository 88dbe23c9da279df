"""Studies as released versions left them: their config, results and intermediate files."""

import tarfile

import pandas as pd
import pytest
from conftest import ROOT
from running import dcut_run, read_results, snakemake

FORMAT = 3
"""Raise this only with an entry in CHANGELOG.md for each key or column that the tests then miss."""

REMOVED_SINCE_2 = {
    *("discovery.plain.widening", "discovery.plain.correlation", "discovery.plain.share"),
    *("discovery.adjusted.cutoff", "discovery.adjusted.any_change_pvalue"),
}
UNCHANGED = ["baseMean", "lfcSE", "voom", "ranksum", "padj_voom"]


def keys(value, path=""):
    if not isinstance(value, dict) or path in (".inputs", ".versions"):
        return {path[1:]}
    return {path[1:]}.union(*(keys(item, f"{path}.{key}") for key, item in value.items()))


def run_again(version, command, tmp_path):
    """The old table and summary, and the new ones. No file of the old run may be lost."""
    with tarfile.open(ROOT / f"tests/study_of_{version}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    folder = tmp_path / "results/first"
    (folder / "my notes.txt").write_text("mine")
    files = {path for path in folder.rglob("*") if path.is_file()}
    old, old_text = read_results(folder), (folder / "results.tsv").read_bytes()
    (old_work,) = (path for path in tmp_path.glob("results/.dcut/first/*") if path.is_dir())
    assert old[1]["versions"]["dcut"] == version and old[1]["counts"]["up"] > 0

    if command == "dcut":
        dcut_run(configfile="my.yaml", cwd=tmp_path)
    else:
        snakemake(tmp_path, "--configfile", "my.yaml")

    table, summary = read_results(folder)
    assert summary["format_version"] == FORMAT > old[1]["format_version"]
    assert set(summary["inputs"]) == {str(tmp_path / f"{n}.tsv") for n in ("counts", "samples")}
    assert all(path.exists() for path in files) and (folder / "my notes.txt").read_text() == "mine"
    assert (folder / "results.kept-1.tsv").read_bytes() == old_text
    assert not old_work.exists() and not (folder / "previous").exists()
    return *old, table, summary


@pytest.mark.parametrize("command", ["dcut", "snakemake"])
def test_a_published_method_of_format_1_gives_the_same_table(command, tmp_path):
    old_table, old_summary, table, summary = run_again("0.2.0", command, tmp_path)
    pd.testing.assert_frame_equal(table[old_table.columns], old_table, rtol=1e-6)
    assert old_summary["format_version"] == 1 and keys(old_summary) <= keys(summary)


@pytest.mark.parametrize("command", ["dcut", "snakemake"])
def test_the_default_method_of_format_2_loses_only_the_keys_in_the_changelog(command, tmp_path):
    old_table, old_summary, table, summary = run_again("0.3.0", command, tmp_path)
    assert old_summary["format_version"] == 2 and set(old_table) <= set(table)
    pd.testing.assert_frame_equal(table[UNCHANGED], old_table[UNCHANGED], rtol=1e-6)
    assert keys(old_summary) - keys(summary) == REMOVED_SINCE_2
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8").split("## 0.3.0")[0]
    assert all(f"`{key.rpartition('.')[2]}`" in changelog for key in REMOVED_SINCE_2)
