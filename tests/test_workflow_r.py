"""The workflow with engine r, on the system's R."""

import dcut
import pytest
from running import (
    assert_same_table,
    chunk_times,
    dcut_run,
    read_results,
    small_study,
    write_study,
)

PASILLA = "FBgn0261552"

pytestmark = pytest.mark.usefixtures("needs_r")


def test_pasilla_is_down_in_its_knockdown(dataset, tmp_path):
    counts, samples = dataset("pasilla")
    counts = counts.loc[counts.index[::8].union([PASILLA])]
    files = write_study(tmp_path, counts, samples)
    dcut_run(**files, reference="untreated", engine="r", permutations=12, out=tmp_path)
    table, summary = read_results(tmp_path / "treated_vs_untreated")
    assert table.loc[PASILLA, "call"] == "down"
    assert (table.loc[PASILLA, ["log2FoldChange", "voom", "ranksum", "deseq2"]] < 0).all()
    assert summary["engine"] == "r"
    assert {"R", "DESeq2", "limma", "edgeR", "samr", "snakemake"} <= summary["versions"].keys()


def test_r_chunks_join_to_the_table_of_one_process(tmp_path):
    counts, samples = small_study()
    samples = samples.iloc[3:9]  # 3 v 3 has fewer labellings than asked for
    options = {"reference": "control", "engine": "r", "attributes": "voom", "permutations": 17}
    dcut_run(**write_study(tmp_path, counts, samples), **options, chunk_size=6, out=tmp_path)
    assert len(chunk_times(tmp_path)) == 2
    expected = dcut.analyze(counts, samples, **options).table
    table = read_results(tmp_path / "treated_vs_control")[0]
    assert_same_table(table, expected)
