"""`split_by`: one analysis for each level, and one index over them."""

import shlex
import sys

import dcut
import pandas as pd
import pytest
from conftest import ROOT, required
from dcut import InputError
from dcut.validation import parse_options
from dcut.workflow.splitting import split_sheet
from running import (
    BY_SNAKEMAKE,
    assert_same_table,
    dcut_run,
    execute,
    read_results,
    small_study,
    snakemake_log,
    write_study,
)
from scipy.io import mmread
from test_docs import blocks

OPTIONS = {"reference": "control", "method": "voom"}


@pytest.fixture
def study(tmp_path):
    """The liver has four samples in each group; the lung has one and two, and one has no tissue."""
    counts, samples = small_study()
    samples = samples.sort_values("condition")
    samples["tissue"] = [*["liver"] * 4, "lung", "", *["liver"] * 4, "lung", "lung"]
    return counts, samples, write_study(tmp_path, counts, samples)


def test_the_recipe_for_single_cells(data, tmp_path):
    folder = required(data / "pbmc_cells")
    (tmp_path / "pbmc").symlink_to(folder)
    (recipe,) = (x[3] for x in blocks(ROOT / "docs/designs.md") if x[1] == "tests/test_split.py")
    words = shlex.split(recipe.replace("\\\n", ""))
    said = execute([sys.executable, "-m", *words, "--cores=1"], cwd=tmp_path)
    assert "Level" not in said.stderr
    page = (tmp_path / "results/index.html").read_text("utf-8")
    sheet = pd.read_csv(folder / "cells.tsv", sep="\t", dtype=str)
    for kind in sheet["cell_type"].unique():
        table, summary = read_results(tmp_path / f"results/stim_vs_ctrl.cell_type-{kind}")
        assert (table.loc[["ISG15", "IFIT3", "MX1"], "call"] == "up").all()
        assert f"stim_vs_ctrl.cell_type-{kind}/report.html" in page
        sizes = sheet[sheet["cell_type"] == kind].value_counts(["donor", "condition"])
        assert len(summary["size_factors"]) == (sizes >= 10).sum()

    own = sheet[sheet["cell_type"] == "T"]
    cells = pd.DataFrame(mmread(folder / "matrix.mtx.gz", spmatrix=False).toarray().T)
    names = own["donor"] + " (" + own["condition"] + ")"
    sums = cells.loc[own.index].groupby(names).sum().T.set_axis(table.index)
    expected = dcut.analyze(sums, own.groupby(names).first(), reference="ctrl", block="donor").table
    table = read_results(tmp_path / "results/stim_vs_ctrl.cell_type-T")[0]
    assert_same_table(table, expected)


def test_a_level_without_replicates_is_skipped_by_the_command_and_by_snakemake(study, tmp_path):
    counts, samples, files = study
    run = {**files, **OPTIONS, "split_by": "tissue", "out": tmp_path / "o"}
    said = dcut_run(**run).stderr
    for text in (said, (tmp_path / "o/index.html").read_text("utf-8").replace("&#39;", "'")):
        assert "Level 'lung' of 'tissue' is skipped: 'control' has only one sample" in text
        assert "Rows without a level of 'tissue' are skipped (1)" in text
    with pytest.raises(InputError, match=r"once for each level, with subset=\{'tissue': level\}"):
        dcut.analyze(counts, samples, **OPTIONS, split_by="tissue")
    expected = dcut.analyze(counts, samples, **OPTIONS, subset={"tissue": "liver"}).table
    assert_same_table(read_results(tmp_path / "o/treated_vs_control.tissue-liver")[0], expected)
    assert "'lung'" in dcut_run(BY_SNAKEMAKE, **run).stderr
    assert "Nothing to be done" in snakemake_log(tmp_path / "o")


def test_snakemake_needs_no_pandas_to_find_the_levels(study, tmp_path):
    """As under --use-conda: only the jobs have the libraries."""
    counts, samples, files = study
    blind = "import sys; sys.modules.update(numpy=None, pandas=None); import snakemake.cli as c"
    command = [sys.executable, "-c", f"{blind}; c.main()", "-c1", "-s", ROOT / "Snakefile"]
    config = {**files, **OPTIONS, "split_by": "tissue"}
    said = execute([*command, "--config", *(f"{k}={v}" for k, v in config.items())], cwd=tmp_path)
    assert "Level 'lung' of 'tissue' is skipped" in said.stderr
    assert "lung" in (tmp_path / "results/index.html").read_text("utf-8")
    expected = dcut.analyze(counts, samples, **OPTIONS, subset={"tissue": "liver"}).table
    folder = tmp_path / "results/treated_vs_control.tissue-liver"
    assert_same_table(read_results(folder)[0], expected)


def split(tmp_path, sheet, column="type", name="#0", **options):
    sheet.to_csv(tmp_path / "sheet.csv")
    asked = {name: parse_options({"reference": "a", **options})}
    return split_sheet("counts.tsv", str(tmp_path / "sheet.csv"), asked, column, tmp_path)


def cells(**sizes):
    """For each type, the cells of the donors 0 to 2, of group a, and 3 to 5."""
    rows = [
        (kind.replace("_", " "), f"D{donor}", "ab"[donor // 3])
        for kind, numbers in sizes.items()
        for donor, number in enumerate(numbers)
        for _ in range(number)
    ]
    return pd.DataFrame(rows, columns=["type", "donor", "condition"]).rename(index="c{}".format)


def test_which_levels_are_analysed_and_their_names(tmp_path):
    sheet = cells(T=[40] * 6, CD4_T=[1, *[10] * 5], B=[9, 9, 9, 20, 20, 20], DC=[20] * 3, NK=[1])
    levels, skipped = split(tmp_path, sheet, "Type", sum_by="donor")
    assert [name[:17] for name in levels] == ["b_vs_a.type-CD4_T", "b_vs_a.type-T"]
    assert levels["b_vs_a.type-T"] == ("#0", {"type": ["T"]})
    causes = "no sample of 'a' has 10 cells", "every sample is 'a'", "lower min_cells"
    assert all(cause in note for cause, note in zip(causes, skipped, strict=True))
    levels, skipped = split(
        tmp_path, sheet, name="x", sum_by="donor", min_cells=9, subset="type=T,B"
    )
    assert (list(levels), skipped) == (["x.type-B", "x.type-T"], [])


def test_faults_of_the_sheet_or_the_options_are_refused(tmp_path):
    sheet = cells(T=[40] * 6, B=[20] * 6)
    for rows, options, words in (
        (sheet, {"reference": "c"}, "no level of 'type' can be.*'T'.*reference 'c' is not a level"),
        (sheet, {"column": "kind"}, "no column 'kind'"),
        (sheet, {"column": "condition"}, "whose levels are to be compared"),
        (sheet.replace("B", "t"), {}, "both 'T' and 't'"),
        (sheet.replace("D3", "D0"), {}, "also set block to 'donor'"),
    ):
        with pytest.raises(InputError, match=words):
            split(tmp_path, rows, sum_by="donor", **options)
