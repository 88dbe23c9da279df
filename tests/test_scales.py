"""Logarithms are never added or divided, and samples that were loaded unequally are normalised."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from running import QUICK
from scipy import stats
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, frame_of, noted, study_of

GENES = [f"g{row:04}" for row in range(1000)]
TREATED = np.repeat([0, 1], 3)
TRUTH = np.r_[np.resize([2, -2], 50), np.zeros(950)]
RANDOM = np.random.default_rng(0)
LOGS = RANDOM.normal(22, 2, (1000, 1)) + np.outer(TRUTH, TREATED) + RANDOM.normal(0, 0.2, (1000, 6))
LOGS = pd.DataFrame(LOGS, GENES, IDS)


def continuous(table, **options):
    return study_of(table, data_type="continuous", **options)


def changes(table, **options):
    return continuous(table, **options).features["log2FoldChange"]


def differences(table):
    return table[IDS[3:]].mean(axis=1) - table[IDS[:3]].mean(axis=1)


@pytest.mark.parametrize("table", [LOGS, LOGS - 22, LOGS / 40], ids=["logs", "ratios", "betas"])
def test_probes_of_a_gene_are_averaged(table):
    probes = pd.concat([table - 0.01, table, table + 0.04])
    unnamed = table[:99].set_axis(["---"] * 99)
    study = continuous(pd.concat([unnamed, probes]), duplicates="sum")
    np.testing.assert_allclose(frame_of(study), table + 0.01)
    np.testing.assert_allclose(study.features["log2FoldChange"], differences(table), atol=1e-12)
    assert noted(study, "averaged") and noted(study, "99 rows named '---'")


def test_intensities_of_a_protein_are_added_and_a_gap_is_not_averaged():
    linear = pd.concat([2**LOGS, 2 * 2**LOGS])
    np.testing.assert_allclose(frame_of(continuous(linear, duplicates="sum")), LOGS + np.log2(3))
    gapped = pd.concat([LOGS, LOGS[:1] * [0, 1, 1, 1, 1, 1]])
    assert_values(continuous(gapped, duplicates="sum"), LOGS[1:])


@pytest.mark.parametrize("rows", [[7], range(7, 1000, 9)])
def test_a_code_among_logarithms_is_named_and_changes_no_other_feature(rows):
    table = LOGS.copy()
    table.iloc[rows, 1] = 999
    with pytest.raises(InputError, match=r"999 of feature 'g0007' in sample 'C2'.*write NA"):
        continuous(table)
    others = table["C2"] < 999
    for found in (changes(table.replace(999, np.nan)), changes(table, transform="none")):
        np.testing.assert_allclose(found[others], differences(LOGS)[others], atol=1e-12)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        (lambda logs: logs, {}),
        (lambda logs: logs - 22, {}),
        (lambda logs: logs - 22, {"normalization": "standard"}),
        (lambda logs: 2**logs, {}),
        (lambda logs: 2**logs, {"transform": "none"}),
        (lambda logs: logs.mask(np.arange(1000)[:, None] % 6 == np.arange(6)), {"missing": "mean"}),
    ],
)
def test_twice_the_loading_in_one_group_moves_no_fold_change(form, options):
    study = continuous(form(LOGS + TREATED), **options)
    found = study.features["log2FoldChange"]
    assert abs(found[50:].mean()) < 0.02
    assert found[:50:2].mean() == pytest.approx(2, abs=0.1)
    assert study.normalization == "standard"
    assert noted(study, "shifted against each other") == ("normalization" not in options)
    unchanged = changes(form(LOGS + TREATED), **options | {"normalization": "none"})[50:]
    assert unchanged.mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("normalization", ["auto", "standard"])
def test_intensities_less_their_background_are_normalised(normalization):
    signal = 2 ** (LOGS[50:] - 12) - 100
    assert (signal < 0).any(axis=None)
    experiment = continuous(signal * (1 + TREATED), normalization=normalization).experiment
    np.testing.assert_allclose(experiment.size_factors, 2 ** (TREATED - 0.5), rtol=0.03)


def test_totals_of_logarithms_are_those_of_their_amounts():
    amounts = 2 ** frame_of(continuous(LOGS + TREATED, normalization="total"))
    np.testing.assert_allclose(amounts / amounts.sum(), 2**LOGS / (2**LOGS).sum())
    np.testing.assert_allclose(amounts.sum(), amounts.sum().iloc[0])


@pytest.mark.parametrize(
    "table",
    [LOGS, (LOGS + TREATED)[50:80], (LOGS + 9 * TREATED) / 50, 2 * (LOGS + 9 * TREATED)],
    ids=["level", "small panel", "betas", "percentages"],
)
def test_other_tables_are_left_exactly_as_they_are(table):
    study = continuous(table)
    np.testing.assert_array_equal(study.experiment.normalized(), table)
    assert study.normalization == "none"


@pytest.mark.parametrize("controls", [False, True])
def test_logged_counts_keep_their_zeros(tmp_path, controls):
    random = np.random.default_rng(0)
    means = random.lognormal(3, 2.5, (1000, 1)) * random.lognormal(0, 0.1, (1000, 6))
    counts = pd.DataFrame(random.poisson(means * (1 + TREATED)), GENES, IDS)
    options = {"filter": "none"}
    if controls:
        options["controls"] = tmp_path / "controls.txt"
        options["controls"].write_text("\n".join(counts.index[counts.min(axis=1) > 50]))
    found = frame_of(continuous(np.log2(counts + 1), **options))
    expected = np.log2(counts / 2 ** (TREATED - 0.5) + 1)
    np.testing.assert_allclose(found, expected, atol=0.06)
    np.testing.assert_array_equal(found == 0, counts == 0)


def test_a_gap_is_filled_on_the_scale_of_its_own_sample():
    table = 2 ** (LOGS[50:] + 2 * TREATED)
    table.iloc[:300, 5] = np.nan
    values = continuous(table, transform="none", missing="mean").experiment.normalized()
    np.testing.assert_allclose(values[:300, 5], values[:300, :5].mean(axis=1), rtol=0.03)


def test_filled_gaps_give_no_excess_of_small_p_values():
    table = LOGS[50:].mask(np.random.default_rng(1).random((950, 6)) < 0.15) + TREATED
    values = frame_of(continuous(table, missing="mean"))
    errors = np.sqrt((values[IDS[:3]].var(axis=1) + values[IDS[3:]].var(axis=1)) / 3)
    pvalues = 2 * stats.t.sf(abs(differences(values) / errors), 4)
    assert len(pvalues) > 940 and np.mean(pvalues < 0.05) < 0.06


@pytest.mark.parametrize("missing", ["filter", "mean"])
def test_proteins_of_one_group_only_are_listed(tmp_path, missing):
    table = 2**LOGS
    table.iloc[100:112, :3] = table.iloc[112, 3:] = 0
    table.iloc[113, :4] = table.iloc[114, :2] = 0
    options = {"reference": "control", "data_type": "continuous", "missing": missing, **QUICK}
    result = dcut.analyze(table, SHEET, **options)
    only_in = result.table["detected_only_in"]
    expected = dict.fromkeys(GENES[100:112], "treated") | {"g0112": "control"}
    assert only_in[only_in != ""].to_dict() == expected
    page = result.write(tmp_path).read_text("utf-8")
    listed = page.partition('id="only-in"')[2].partition("</div>")[0]
    assert [name for name in GENES if name in listed] == sorted(expected)


def test_the_summary_says_what_was_done():
    for table, done in ((LOGS, "none"), (LOGS + TREATED, "standard")):
        result = dcut.analyze(table, SHEET, reference="control", data_type="continuous", **QUICK)
        assert result.summary["normalization"] == done


def test_a_threshold_does_not_cost_the_features_with_a_zero():
    tpm = counts_of(300).astype(float)
    tpm.iloc[:20, :3], tpm.iloc[20:60] = 0, tpm.iloc[20:60] / 500
    with pytest.raises(InputError, match=r"give log2\(value \+ 1\)"):
        continuous(tpm, lfc_threshold=1)
    assert len(continuous(np.log2(tpm + 1), lfc_threshold=1).tested) == 300


def test_logarithms_are_not_advised_where_counts_are_needed(tmp_path):
    with pytest.raises(InputError, match=r"log values.*tx2gene needs raw counts"):
        study_of(LOGS, tx2gene=tmp_path / "map.tsv", **AS_READ)
