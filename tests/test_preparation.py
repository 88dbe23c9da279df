"""Filters, size factors, missing values and fold changes, against R and known truth."""

import io
import subprocess
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from dcut.design import Design
from dcut.options import Options
from dcut.preparation.features import build_experiment
from dcut.preparation.study import load_study


def load(counts, sheet, **options):
    return load_study(counts, sheet, Options(**{"reference": "A"} | options).resolved())


def sheet_of(levels, **columns):
    names = [f"s{i:02}" for i in range(len(levels))]
    return pd.DataFrame({"condition": list(levels), **columns}, index=names)


def table_of(values):
    values = np.asarray(values)
    names = [f"g{i:04}" for i in range(len(values))]
    return pd.DataFrame(values, names, sheet_of(" " * values.shape[1]).index)


def simulated(samples, features=600, seed=0):
    random = np.random.default_rng(seed)
    means = np.outer(random.lognormal(2.5, 1.5, features), random.uniform(0.4, 2.5, samples))
    return table_of(random.negative_binomial(5, 5 / (5 + means)))


@pytest.fixture
def in_r(needs_r):
    def run(expression, table):
        code = f"x <- as.matrix(read.csv(file('stdin'))); cat(sprintf('%.17g', {expression}))"
        done = subprocess.run(
            ["Rscript", "-e", code],
            input=table.to_csv(index=False),
            text=True,
            capture_output=True,
            check=True,
        )
        return np.loadtxt(io.StringIO(done.stdout))

    return run


@pytest.mark.parametrize(("first", "second"), [(3, 5), (20, 24)])
def test_expressed_keeps_what_edger_keeps(in_r, first, second):
    counts = simulated(first + second)
    groups = f"rep(1:2, c({first}, {second}))"
    kept = in_r(f"which(edgeR::filterByExpr(x, group = {groups}, min.count = 5))", counts)
    assert 50 < len(kept) < len(counts) - 50  # the filter has work to do
    assert load(counts, sheet_of("A" * first + "B" * second)).tested.tolist() == list(kept - 1)


@pytest.mark.parametrize("kind", ["ratio", "poscounts"])
def test_size_factors_are_those_of_deseq2_on_the_kept_features(in_r, kind):
    counts = simulated(6)
    if kind == "poscounts":
        counts = counts.mask(np.arange(len(counts))[:, None] % 6 == np.arange(6), 0)
    study = load(counts, sheet_of("AAABBB"))
    call = f"DESeq2::estimateSizeFactorsForMatrix(x, type = '{kind}')"
    if kind == "poscounts":  # only the method for data sets scales them in every version
        data = "DESeq2::DESeqDataSetFromMatrix(x, data.frame(i = 1:6), ~1)"
        call = f"DESeq2::sizeFactors(DESeq2::estimateSizeFactors({data}, type = 'poscounts'))"
    expected = in_r(call, counts.iloc[study.tested])
    np.testing.assert_allclose(study.experiment.size_factors, expected, rtol=1e-12)
    assert any("poscounts" in note for note in study.notes) == (kind == "poscounts")


@pytest.mark.parametrize("k", [0, 1.65, 2, 3, 4])
def test_the_range_filter_sees_counts_scaled_to_equal_totals(k):
    counts = simulated(8)
    study = load(counts, sheet_of("AAAABBBB"), method="lai2010", range_k=k)
    scaled = counts * counts.sum().mean() / counts.sum()
    high, low = scaled.max(axis=1), scaled.min(axis=1)
    expected = scaled[high - low > 2 * k * np.sqrt((high + low) / 2)]
    assert study.features.index[study.tested].tolist() == expected.index.tolist()
    np.testing.assert_allclose(study.experiment.normalized(), expected, rtol=1e-13)


def test_a_range_on_the_boundary_is_filtered():
    counts = table_of([[0, 8, 4, 4], [1, 12, 4, 4], [1, 1, 1, 1]])
    study = load(counts, sheet_of("AABB"), filter="range", range_k=2, normalization="none")
    assert study.tested.tolist() == [1]


@pytest.mark.parametrize("rule", ["expressed", "range"])
@pytest.mark.parametrize("scaling", ["standard", "total"])
def test_filters_and_size_factors_ignore_the_labels(rule, scaling):
    first, second = (
        load(simulated(7), sheet_of(levels), filter=rule, normalization=scaling).experiment
        for levels in ("AAABBBB", "BABABAA")
    )
    np.testing.assert_array_equal(first.values, second.values)
    np.testing.assert_array_equal(first.size_factors, second.size_factors)


@pytest.mark.parametrize("data_type", ["counts", "continuous"])
@pytest.mark.parametrize("scaling", ["standard", "total"])
def test_the_order_of_rows_and_columns_changes_no_bit(data_type, scaling):
    table = simulated(20) if data_type == "counts" else np.log(simulated(20) + 1.5)
    table = table.rename(index={"g0001": "g0000", "g0002": "g0000"})
    sheet = sheet_of("AB" * 10, batch=list("xxyyz" * 4))
    options = {"block": "batch", "duplicates": "sum", "normalization": scaling}
    first = load(table, sheet, data_type=data_type, **options)
    shuffled = (
        table.iloc[::-1].sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    )
    second = load(shuffled, sheet.sample(frac=1, random_state=3), data_type=data_type, **options)
    np.testing.assert_equal(asdict(first.experiment), asdict(second.experiment))
    pd.testing.assert_frame_equal(first.features, second.features.sort_index(), check_exact=True)
    assert second.features.index.tolist() == shuffled.index.unique().tolist()
    assert second.features.index[second.tested].is_monotonic_increasing
    assert second.experiment.values.flags.c_contiguous


def test_keys_depend_on_the_id_alone_and_split_features_evenly():
    def keys(ids):
        labels = np.array([False, False, True, True])
        values = np.full((len(ids), 4), 50)
        experiment, rows, _ = build_experiment(values, ids, Design.of(labels), Options().resolved())
        return dict(zip(np.array(ids)[rows], experiment.keys, strict=True))

    many = keys([f"g{i}" for i in range(4000)])
    assert keys(["other", "g7"])["g7"] == many["g7"] == 6554677721440797796
    assert min(many.values()) >= 0
    assert np.bincount(np.array(list(many.values())) % 4).min() > 900


def test_ignored_samples_of_other_levels_have_no_influence():
    counts, sheet = simulated(9), sheet_of("AAABBBCCC")
    alone = load(counts.iloc[:, :6], sheet.iloc[:6])
    among = load(counts.assign(s08=-1), sheet, treatment="B", other_groups="ignore")
    np.testing.assert_equal(asdict(alone.experiment), asdict(among.experiment))
    pd.testing.assert_frame_equal(alone.features, among.features)


def test_missing_values_are_filtered_or_filled_and_reported():
    gap = np.nan
    table = table_of([[1, 2, 3, 5], [1, gap, 3, 8], [gap] * 4, [0.1, 0.1, 0.1, gap], [7] * 4])
    filtered = load(table, sheet_of("AABB"), data_type="continuous")
    assert filtered.tested.tolist() == [0]
    assert any("missing in 3 of 5" in note for note in filtered.notes)
    filled = load(table, sheet_of("AABB"), data_type="continuous", missing="mean")
    assert filled.experiment.values.tolist() == [[1, 2, 3, 5], [1, 4, 3, 8]]
    np.testing.assert_allclose(filled.features["baseMean"], [2.75, 4, gap, 0.1, 7])
    np.testing.assert_allclose(filled.features["log2FoldChange"], [2.5, 4.5, gap, 0, 0])


def test_fold_changes_of_counts_recover_the_truth_despite_an_uneven_batch():
    random = np.random.default_rng(0)
    sheet = sheet_of("AAAAABABBBBB", batch=list("xxxxxxyyyyyy"))
    truth = np.r_[np.ones(20), -np.ones(20), np.zeros(360)]
    batch = np.r_[np.full(40, 3), np.zeros(360)]
    logs = np.outer(truth, sheet.condition == "B") + np.outer(batch, sheet.batch == "y")
    counts = table_of(random.poisson(5000 * 2**logs * random.uniform(0.5, 2, 12)))
    blocked = load(counts, sheet, block="batch").features["log2FoldChange"]
    assert abs(blocked - truth).max() < 0.1
    assert abs(load(counts, sheet).features["log2FoldChange"] - truth).max() > 1


def test_continuous_effects_are_the_coefficients_of_a_linear_model():
    sheet = sheet_of("AABABBBAA", batch=list("xxxyyyyzz"))
    table = table_of(np.random.default_rng(0).normal(size=(30, 9)))
    model = np.column_stack([sheet.condition == "B", pd.get_dummies(sheet.batch)]).astype(float)
    study = load(table, sheet, block="batch", data_type="continuous")
    expected = np.linalg.lstsq(model, table.T, rcond=None)[0][0]
    np.testing.assert_allclose(study.features["log2FoldChange"], expected, atol=1e-12)
    assert any("one group only" in note and "'z'" in note for note in study.notes)


def test_intensities_that_are_not_logarithms_get_a_ratio():
    study = load(table_of([[900, 1100, 3900, 4100]]), sheet_of("AABB"), data_type="continuous")
    assert study.features.iloc[0].tolist() == pytest.approx([2500, 2], abs=1e-3)
    assert any("log2 ratio" in note for note in study.notes)


@pytest.mark.parametrize("data_type", ["counts", "continuous"])
@pytest.mark.parametrize("block", [None, "batch"])
def test_swapping_the_groups_negates_fold_changes_exactly(data_type, block):
    table = simulated(9) if data_type == "counts" else np.log(simulated(9) + 0.5)
    sheet = sheet_of("AABABBBAB", batch=list("xxxyyyyzz"))
    forward, backward = (
        load(table, sheet, reference=level, block=block, data_type=data_type).features
        for level in "AB"
    )
    np.testing.assert_array_equal(forward["log2FoldChange"], -backward["log2FoldChange"])
    np.testing.assert_array_equal(forward["baseMean"], backward["baseMean"])
