"""The test of gene sets, its files and its pages."""

import csv
import math

import dcut
import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from browsing import column, listed, opened, said
from conftest import required
from dcut import InputError
from dcut.cli import main
from dcut.inputs.parsing.gmt import read_gmt
from dcut.preparation.gene_sets import load_gene_sets
from dcut.tabulation.set_table import set_table
from dcut.workflow.plan import plan_run
from dcut_benchmark.gene_sets.plan import DEFAULTS
from dcut_benchmark.gene_sets.runs import compare, score_cohort
from dcut_benchmark.gene_sets.whole import read_whole
from running import dcut_run, write_study
from scipy.stats import false_discovery_control
from studies import SHEET, counts_of

HOSTILE = '=1+1 <img src=x> "quoted"'
SETS = {
    "rising": range(40),
    "part of rising": [*range(15), *range(200, 205)],
    HOSTILE: [*range(40, 60), *range(300, 310)],
    "unchanged": range(100, 150),
    "small": range(5),
}


def write_gmt(path, sets, name="S{}".format):
    rows = [[title, "about it", *map(name, genes)] for title, genes in sets.items()]
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
    return str(path)


def features(count):
    random = np.random.default_rng(1)
    means, changes = random.permutation(count) + 1.0, random.normal(size=count)
    table = {"baseMean": means, "log2FoldChangeShrunk": changes, "score": random.normal(size=count)}
    return pd.DataFrame(table, [f"S{gene}" for gene in range(count)])


def sets_in(table, sets, folder, **naming):
    path = write_gmt(folder / "sets.gmt", sets, **naming)
    loaded, _ = load_gene_sets([path], table, np.flatnonzero(table["call"] != "filtered"))
    return set_table(loaded, table, 0.05)


@pytest.mark.parametrize("kinds", [["up", "down"], ["changed"]])
@pytest.mark.parametrize("share", [0.05, 0.4])
def test_numbers_follow_the_manual(tmp_path, kinds, share):
    table, random = features(3000), np.random.default_rng(2)
    table["call"] = np.where(random.random(3000) < share, random.choice(kinds, 3000), "none")
    table.loc[table.index[:30], ["call", "log2FoldChangeShrunk"]] = kinds[-1], 3
    table.loc[table.index[2500:], "call"] = "filtered"
    sets = {f"set {size}": random.choice(3000, size, replace=False) for size in range(20, 500, 40)}
    sets |= {
        "planted": range(45),
        "small": range(9),
        "large": range(501),
        "gone": range(2600, 2700),
    }
    found = sets_in(table, sets, tmp_path)

    tested = table[table["call"] != "filtered"]
    top = tested[tested["call"] != "none"]["log2FoldChangeShrunk"].abs().nlargest(500).index
    counted = tested["call"].where(tested.index.isin(top), "none")
    deciles = pd.qcut(tested["baseMean"], 10, labels=False)
    pvalues = {}
    for name in list(sets)[:-3]:
        genes, tails = tested.index.intersection([f"S{gene}" for gene in sets[name]]), {}
        for kind in kinds:
            n, k = len(genes), (counted[genes] == kind).sum()
            rate = (counted == kind).groupby(deciles).transform("mean")[genes].mean()
            terms = (math.comb(n, i) * rate**i * (1 - rate) ** (n - i) for i in range(n + 1))
            tails[kind] = sum(list(terms)[max(k - 1, 0) :]), k / (n * rate)
        pvalues[name], row = min(1, len(kinds) * min(tails.values())[0]), found.loc[name]
        assert (row["size"], row["pvalue"]) == (n, pytest.approx(pvalues[name], rel=1e-9, abs=0))
        if row["direction"]:
            called = set(genes[tested.loc[genes, "call"] == row["direction"]])
            assert row["enrichment"] == pytest.approx(tails[row["direction"]][1])
            assert set(row["genes"].split(", ")) == called and row["called"] == len(called)
            assert row["opposite"] == (tested.loc[genes, "call"] != "none").sum() - len(called)
    expected = false_discovery_control(list(pvalues.values()))
    np.testing.assert_allclose(found.loc[list(pvalues), "padj"], expected)
    assert (found.index[0], found["call"].iloc[0]) == ("planted", kinds[-1])
    assert set(found.index[found["call"] == "filtered"]) == {"small", "large", "gone"}


def test_well_expressed_genes_are_no_finding(tmp_path):
    table = features(3000).sort_values("baseMean", ascending=False)
    table["call"] = ["up", "none"] * 150 + ["none"] * 2700
    found = sets_in(table, {"high": table.index[:100]}, tmp_path, name=str).loc["high"]
    assert (found["called"], found["expected"], found["call"]) == (50, 50, "none")


def test_folding_needs_half_of_the_called_genes_in_one_stronger_set(tmp_path):
    table = features(3000).assign(call=["up"] * 100 + ["none"] * 2900)
    sets = {"a": range(40), "half": range(30, 50), "less": range(31, 51), "next": range(45, 57)}
    found = sets_in(table, sets, tmp_path)["folded_under"]
    assert found.to_dict() == {"a": "", "half": "a", "less": "", "next": "less"}


def test_a_gene_counts_once_however_many_features_it_has(tmp_path):
    table = features(3000).assign(call=["up"] * 30 + ["none"] * 2970)
    table.insert(0, "symbol", ["G0"] * 30 + [f"G{gene}" for gene in range(1, 2971)])
    found = sets_in(table, {"a": [0, *range(12)]}, tmp_path, name="G{}".format).loc["a"]
    assert (found["size"], found["genes"], found["call"]) == (12, "G0", "none")


@pytest.mark.parametrize(
    "text",
    [
        "A, b\tx\tG1\tG2\nC\t\tG2\n",
        '\ufeffMy sets\t\t\t\r\n"A, b"\tx\tG1 \tG2\t\r\n\t\t\t\r\nC\t\tG2\t\t\r\n',
        '"A, b",x,G1,G2\nC,,G2,\n',
        "A, b;x;G1;G2\nC;;G2;\n",
        "# of Enrichr\nA, b\tx\tG1,1.0\tG2,0.5\t\nC\t\tG2,1.0\t\n",
    ],
)
def test_a_file_as_users_save_it(tmp_path, text):
    (tmp_path / "sets.gmt").write_bytes(text.encode())
    gmt = read_gmt(str(tmp_path / "sets.gmt"))
    assert (gmt.names, gmt.descriptions, gmt.genes) == (["A, b", "C"], ["x", ""], ["G1", "G2"])
    assert (list(gmt.sets), list(gmt.members)) == ([0, 0, 1], [0, 1, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tx\ts1\ts2\ts3\n", "0 of the 3 genes .* has 's1', 's2', 's3'.* 'S0'.*`annotation`"),
        ("a\tS1\tS2\tS3\n", "genes where the descriptions belong"),
        ("a\tb\tc\nna\tna\tna\nS1\tS2\tS3\nS4\tS5\tS6\nS7\tS8\tS9\n", "where the descriptions"),
        ("a\tS1\na\tS2\n", "holds no gene set"),
        ("a\tx\tS1\n\tx\tS2\n", "line 2 lacks a name"),
    ],
)
def test_refusals(tmp_path, text, message):
    (tmp_path / "sets.gmt").write_text(text)
    with pytest.raises(InputError, match=message):
        load_gene_sets([str(tmp_path / "sets.gmt")], features(100), np.arange(100))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Genes 0 to 39 rise and 40 to 59 fall. One file names genes by symbol, and one by id."""
    folder, counts = tmp_path_factory.mktemp("sets"), counts_of(600).rename(index="{}.2".format)
    counts.iloc[:40, 3:] *= 20
    counts.iloc[40:60, :3] *= 20
    symbols = "".join(f"g{gene:04},S{gene}\n" for gene in range(600))
    (folder / "symbols.csv").write_text(f"id,symbol\n{symbols}")
    by_id = write_gmt(folder / "ids.gmt", {"unchanged": range(400, 420)}, "g{:04}".format)
    paths = [write_gmt(folder / "symbols.gmt", SETS), by_id]
    options = {"reference": "control", "method": "voom", "annotation": folder / "symbols.csv"}
    return {**write_study(folder, counts, SHEET), **options, "gene_sets": paths}


def test_the_files_and_the_report(study, browser, tmp_path):
    result = dcut.analyze(**study)
    sets, report = result.gene_sets, result.write(tmp_path)
    calls = {"rising": "up", "part of rising": "up", HOSTILE: "down", "small": "filtered"}
    assert sets["call"].to_dict() == {**calls, "unchanged": "none", "unchanged (2)": "none"}
    assert list(sets.loc["unchanged (2)", ["source", "size"]]) == ["ids.gmt", 20]
    text = pd.read_table(tmp_path / "gene_sets.tsv", index_col="set")
    book = pd.read_excel(tmp_path / "results.xlsx", "gene sets", index_col="set", engine="openpyxl")
    for table in (text, book):
        assert list(table.index) == list(sets.index) and list(table) == list(sets)
        np.testing.assert_allclose(table["padj"], sets["padj"])
    cells = openpyxl.load_workbook(tmp_path / "results.xlsx")["gene sets"]["A"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert str(study["annotation"].parent) not in report.read_text("utf-8")

    with opened(browser, report, width=400) as tab:
        assert "3 of the 5 tested sets hold" in said(tab, "#gene-sets")
        assert "5 gene sets of 10 to 500" in said(tab, "#paragraph")
        names = tab.locator("#set-rows th a:visible")
        assert names.all_inner_texts() == ["rising", HOSTILE]
        tab.get_by_label("1 alike").check()
        names.get_by_text("part of rising").click()
        tab.locator("#position", has_text="of 20").wait_for()
        assert set(column(tab, "symbol")) == {f"S{gene}" for gene in SETS["part of rising"]}
        tab.locator("#set-rows [data-only=down]").click()
        tab.locator("#rows tr[data-call=down]").first.wait_for()
        assert set(column(tab, "symbol")) == {f"S{gene}" for gene in range(40, 60)}
        tab.select_option("#filter", "")
        assert listed(tab) == 600


def test_without_calls_no_set_is_called(study):
    sets = dcut.analyze(**study, lfc_threshold=20).gene_sets
    assert set(sets["padj"].dropna()) == {1} and set(sets["direction"]) == {""}
    assert dcut.analyze(**{**study, "gene_sets": None}).gene_sets is None


def test_the_workflow_and_the_index(study, browser, tmp_path):
    out, config = tmp_path / "out", tmp_path / "my.yaml"
    flags = {key: value for key, value in study.items() if key != "gene_sets"}
    contrasts = "[{name: a}, {name: b, reference: treated}]"
    config.write_text(f"contrasts: {contrasts}\ngene_sets: {study['gene_sets']}")
    dcut_run(**flags, out=out, configfile=config, cores=1)
    with opened(browser, out / "index.html") as tab:
        rows = [row.split("\t") for row in tab.locator("#sets-by-contrast tr").all_inner_texts()]
    shown = {name: [cell.split()[0] for cell in cells] for name, *cells in rows}
    assert shown == {"set": ["a", "b"], "rising": ["up", "down"], HOSTILE: ["down", "up"]}

    written = pd.read_table(out / "a/gene_sets.tsv", index_col="set")["padj"]
    assert written.to_dict() == pytest.approx(
        dcut.analyze(**study).gene_sets["padj"].to_dict(), nan_ok=True
    )

    (out / "a/gene_sets.tsv").unlink()
    given = {key: str(value) for key, value in {**flags, "out": out}.items()}
    plan = plan_run({**given, **yaml.safe_load(config.read_text())}, conda=False)
    assert plan.is_done()
    plan.discard_damaged()
    assert plan.unfinished() == ["a"]


def test_the_command_takes_several_files_and_refuses_at_once(study, tmp_path, capsys):
    wrong = write_gmt(tmp_path / "mouse.gmt", SETS, "s{}".format)
    flags = [f"--{key}={value}" for key, value in study.items() if key != "gene_sets"]
    flags += [f"--out={tmp_path / 'out'}", "--gene-sets", study["gene_sets"][0], wrong]
    assert main(["run", *flags]) == 2
    assert "mouse.gmt are in the table" in (error := capsys.readouterr().err)
    assert "'s0', 's1'" in error and "'S0', 'S1'" in error


@pytest.mark.parametrize(
    ("name", "options", "place"),
    [
        ("pbmc_cells", {"reference": "ctrl", "block": "donor"}, 0),
        ("tb_india_blood", {"reference": "latent"}, 1),  # after the neutrophils
    ],
)
def test_interferon_is_found_and_the_mouses_sets_are_refused(data, name, options, place):
    human, mouse = (required(data / f"annotation/reactome_{x}.gmt.gz") for x in ("human", "mouse"))
    tables = read_whole(data, required(data / name).name)
    sets = dcut.analyze(*tables, **options, attributes="sphered", gene_sets=human).gene_sets
    assert sets.index[place].startswith("Interferon") and sets["call"].iloc[place] == "up"
    with pytest.raises(InputError, match=r"'Banf1'.*same species"):
        dcut.analyze(*tables, **options, gene_sets=mouse)


def test_random_splits_fool_a_test_of_ranks_but_not_this_one(data):
    files = {"gmt": str(required(data / "annotation/reactome_human.gmt.gz"))}
    settings = {**DEFAULTS, "sizes": [6], "runs": {"none": 4, "planted": 2}, "camera_runs": 0}
    runs = compare(score_cohort(data, "tb_india_blood", files, settings)).query("cohort == 'all'")
    runs = runs.set_index(["signal", "method"])
    assert runs.loc[("none", "dcut"), "sets"] == 0 and runs.loc[("none", "ranks"), "sets"] > 100
    assert runs.loc[("planted", "dcut"), "planted"] >= 9
