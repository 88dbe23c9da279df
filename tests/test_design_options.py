"""Covariates, blocks, other groups, interactions and controls, as users give them."""

import json

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.attributes import plain
from dcut.attributes.shrinkage import shrunk_effects
from dcut.attributes.tool_fit import fit_tool
from dcut.discovery.pvalues import threshold_test
from dcut.preparation.study import load_study
from dcut.validation import parse_options

SHEET = pd.DataFrame(
    {
        "condition": list("aaaaaabbbbbb"),
        "rin": [6.1, 7.0, 6.5, 8.2, 7.4, 6.9, 7.7, 8.9, 9.3, 8.0, 7.2, 9.6],
        "age": [31, 45, 52, 28, 60, 39, 41, 33, 57, 48, 26, 64],
        "sex": list("fmfmfmfmfmfm"),
        "batch": list("112233112233"),
        "patient": list("pqrstupqrstu"),
    },
    [f"s{number:02d}" for number in range(12)],
)
TREATED = (SHEET["condition"] == "b").to_numpy()
CHANGED = np.arange(1200) < 100


def counts_with(changes, sheet=SHEET, noise=0.15, seed=0):
    """1,200 features with these log2 changes; each has its own variance, times the samples'."""
    random = np.random.default_rng(seed)
    own = np.sqrt(8 / random.chisquare(8, (1200, 1)))
    logs = random.uniform(7, 12, (1200, 1)) + changes
    logs = logs + noise * own * random.normal(size=(1200, len(sheet)))
    return pd.DataFrame(random.poisson(2**logs), columns=sheet.index).rename("g{:04d}".format)


def planted(column, size=1.5):
    return np.outer(CHANGED * np.resize([size, -size], 1200), column)


def study_of(counts, sheet=SHEET, **options):
    return load_study(counts, sheet, parse_options({"reference": "a"} | options))


def called(result):
    return result.table["call"].isin(["up", "down"]).to_numpy()


NULL = counts_with(0)


def test_a_covariate_that_follows_the_groups_is_taken_out_of_calls_and_fold_changes():
    slopes = np.random.default_rng(1).normal(0, 0.4, 1200)
    counts = counts_with(planted(TREATED) + np.outer(slopes, SHEET["rin"] - 8))
    result = dcut.analyze(counts, SHEET, reference="a", covariates=["rin", "sex"])
    assert called(result)[CHANGED].mean() > 0.9
    assert (~CHANGED[called(result)]).mean() < 0.15
    errors = result.table["log2FoldChange"] - planted([1])[:, 0]
    assert abs(np.corrcoef(errors, slopes)[0, 1]) < 0.1
    notes = " ".join(result.summary["notes"])
    assert "'rin' (continuous, from 6.1 to 9.6), 'sex' (a factor with 2 levels)" in notes
    model = json.loads(json.dumps(result.summary["model"]))
    assert model["formula"] == "~ rin + sex + condition"
    assert model["terms"][0]["values"] == SHEET["rin"].to_dict()


def test_an_interaction_ignores_main_effects_and_is_positive_in_the_other_level():
    male, random = (SHEET["sex"] == "m").to_numpy(), np.random.default_rng(1)
    main = random.normal(0, 0.7, (1200, 2)) @ [TREATED, male]
    counts = counts_with(planted(TREATED & male, 2) + main)
    female, flipped = (
        dcut.analyze(counts, SHEET, reference="a", interaction="sex", interaction_reference=level)
        for level in "fm"
    )
    assert (female.table["call"][:100] == np.resize(["up", "down"], 100)).mean() > 0.9
    assert (~CHANGED[called(female)]).mean() < 0.15
    assert female.table["log2FoldChange"][:100:2].mean() == pytest.approx(2, abs=0.1)
    for column in ("log2FoldChange", "voom"):
        np.testing.assert_allclose(flipped.table[column], -female.table[column], atol=1e-8)
    assert "larger in 'm' than in 'f'" in female.summary["model"]["description"]


def test_patients_within_the_levels_of_an_interaction():
    options = {"block": "patient", "interaction": "sex", "interaction_reference": "f"}
    assert study_of(NULL, **options).contrast.summary()["residual_df"] == 4


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET.astype({"rin": str}).replace({"rin": {r"\.": ","}}, regex=True),
        SHEET.assign(rin=SHEET["rin"] * 1e7 + 5e9),
        SHEET.iloc[::-1],
    ],
)
def test_a_covariates_spelling_unit_and_order_do_not_matter(sheet):
    plain, other = (study_of(NULL, each, covariates="rin").features for each in (SHEET, sheet))
    pd.testing.assert_frame_equal(plain, other, atol=1e-9)


def test_commas_divide_columns_unless_a_title_has_them():
    sheet = SHEET.rename(columns={"age": "age, years"})
    for given, formula in {"rin, sex": "rin + sex", "age, years": "`age, years`"}.items():
        assert (
            study_of(NULL, sheet, covariates=given).contrast.summary()["formula"]
            == f"~ {formula} + condition"
        )


def test_a_column_that_the_blocks_imply_changes_nothing():
    paired, both = study_of(NULL, block="patient"), study_of(NULL, block=["batch", "patient"])
    pd.testing.assert_frame_equal(paired.features, both.features)
    assert any("add nothing: 'batch'" in note for note in both.notes)


def with_cell(column, value):
    return SHEET.astype({column: object}).assign(
        **{column: lambda sheet: sheet[column].mask(sheet.index == "s03", value)}
    )


def own_attribute(values, labels):
    return values[:, labels].mean(axis=1) - values[:, ~labels].mean(axis=1)


SUM = SHEET.assign(x=SHEET["age"] + 3 * TREATED)
SEX = {"interaction": "sex", "interaction_reference": "f"}


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        (SHEET, {"block": "age"}, "'age' has 12 different numbers.*`covariates`"),
        (SHEET.assign(x=[7.5, 8, 8, 7.5, 9, 6] + [8, 7.5] * 3), {"block": "x"}, "`covariates`"),
        (with_cell("rin", np.nan), {"covariates": "rin"}, "'rin' is missing for sample 's03'"),
        (with_cell("sex", "NA"), {"covariates": "sex"}, "'sex' is missing for sample 's03'"),
        (with_cell("age", ">89"), {"covariates": "age"}, "'>89' for sample 's03'"),
        (with_cell("age", "inf"), {"covariates": "age"}, "'inf' for sample 's03'"),
        (SHEET, {"covariates": "RNA"}, "no column 'RNA'"),
        (SUM, {"covariates": ["x", "rin", "age"]}, "'x', 'age' together are confounded with 'cond"),
        (SHEET.assign(x=TREATED), {"covariates": ["rin", "x"]}, "covariate 'x' is confounded"),
        (SHEET, {"block": "patient", "covariates": "condition"}, "'condition' is confounded"),
        (SHEET.iloc[4:8], {"covariates": ["rin", "age"]}, "'rin'.*'age'.*no replicates among 4"),
        (SHEET, {"interaction": "batch"}, "needs two levels.*`subset`"),
        (SHEET, {"interaction": "sex"}, "set interaction_reference.*'f', 'm'"),
        (SHEET, {"interaction_reference": "f"}, "needs `interaction`"),
        (SHEET.drop(["s07", "s09", "s11"]), SEX, "no sample is both 'm' and 'b'"),
        (SHEET, {"covariates": "rin", "method": "bei2016"}, "bei2016.*`covariates`"),
        (SHEET, {"block": "sex,batch", "method": "lai2010"}, "lai2010.*several columns"),
        (SHEET, {"other_groups": "share", "method": "bei2016"}, "bei2016.*`other_groups: share`"),
        (SHEET, {"lfc_threshold": 1, "method": "lai2010"}, "lai2010.*`lfc_threshold`"),
        (SHEET, SEX | {"attributes": ["voom", "sam_t"]}, "'sam_t'.*`interaction`"),
        (SHEET, {"covariates": "rin", "attributes": [own_attribute]}, "'own_attribute'.*`cova"),
    ],
)
def test_a_design_is_refused_before_the_table_is_read(sheet, options, message):
    with pytest.raises(InputError, match=message):
        dcut.analyze("absent.tsv", sheet, reference="a", **options)


def test_a_group_of_one_sample_runs_with_a_note_but_needs_a_replicate_somewhere():
    counts = counts_with(planted(TREATED, 2))
    result = dcut.analyze(counts, SHEET.iloc[2:7], reference="a")
    assert called(result)[CHANGED].mean() > 0.9
    assert any("'b' has only one sample" in note for note in result.summary["notes"])
    with pytest.raises(InputError, match="no replicates among 2"):
        dcut.analyze(counts, SHEET.iloc[5:7], reference="a")
    with pytest.raises(InputError, match="only the sample 's06'"):
        dcut.analyze(counts, SHEET.iloc[2:7], reference="a", method="bei2016")


def test_a_threshold_is_tested_and_not_applied_to_the_estimate():
    sizes = np.resize([0, 1, -1, 0, 2.5, -2.5], 1200)
    table = dcut.analyze(
        counts_with(np.outer(sizes, TREATED)), SHEET, reference="a", lfc_threshold=1
    ).table
    borderline = table[np.abs(sizes) == 1]
    assert (borderline["log2FoldChange"].abs() > 1).mean() > 0.3
    assert (borderline["pvalue"] < 0.05).mean() == pytest.approx(0.05, abs=0.04)
    assert (table["call"][np.abs(sizes) > 1] != "none").all()
    assert (table["call"][sizes == 0] == "none").all()


@pytest.mark.parametrize("data_type", ["counts", "logs", "linear"])
def test_intervals_cover_and_shrinking_comes_closer(data_type):
    counts, truth = counts_with(planted(TREATED), noise=0.4), planted([1])[:, 0]
    options = {} if data_type == "counts" else {"data_type": "continuous", "transform": "none"}
    values = np.log2(counts) if data_type == "logs" else counts
    table = dcut.analyze(values, SHEET, reference="a", **options).table
    raw, shrunk = table["log2FoldChange"], table["log2FoldChangeShrunk"]
    assert ((raw - truth).abs() < 1.96 * table["lfcSE"]).mean() == pytest.approx(0.93, abs=0.03)
    assert ((shrunk - truth) ** 2).mean() < 0.4 * ((raw - truth) ** 2).mean()
    assert ((shrunk / raw).between(0, 1) | (raw == 0)).all()
    tools = ["padj_deseq2", "padj_voom"] if data_type == "counts" else ["padj_limma"]
    assert list(table.filter(like="padj_")) == ["padj_plain", "padj_adjusted", *tools]


def test_shrinking_finds_a_normal_priors_posterior_and_spares_a_lone_large_effect():
    effects = np.random.default_rng(0).normal(0, np.sqrt(1 + 0.5**2), 20_000)
    effects[7] = 30
    shrunk = shrunk_effects(effects, np.full(20_000, 0.5))
    # The true posterior has the mean 0.8·effect and the variance 0.2.
    assert np.mean(np.delete(shrunk - 0.8 * effects, 7) ** 2) < 0.01 * 0.2
    assert shrunk[7] > 29


FOUR = SHEET.assign(condition=list("aaabbbcccddd"))
OTHERS = np.arange(12) >= 6


def test_contrasts_of_one_study_share_their_filter_and_size_factors():
    counts = counts_with(np.random.default_rng(1).normal(-7, 2, (1200, 4)).repeat(3, axis=1), FOUR)
    first, second = (study_of(counts, FOUR, treatment=level) for level in "bc")
    assert 300 < len(first.tested) < 1200
    np.testing.assert_array_equal(first.tested, second.tested)
    np.testing.assert_array_equal(first.experiment.size_factors, second.experiment.size_factors)
    assert first.contrast.summary()["residual_df"] == 8


def test_other_samples_without_values_a_replicate_or_a_block_are_left_out():
    sheet = FOUR.assign(condition=list("aaabbbccccde"), batch=[*"123123123", "", *"11"])
    study = study_of(NULL.drop(columns="s08"), sheet, treatment="b", block="batch")
    assert study.samples == list(SHEET.index[:8])
    assert any("'s08', 's09', 's10', 's11'" in note for note in study.notes)


def test_the_papers_methods_and_a_users_function_get_the_two_groups_alone():
    options = {"reference": "a", "treatment": "b", "attributes": ["voom", own_attribute]}
    published = dcut.analyze(NULL, FOUR, method="bei2016", **options)
    assert list(published.summary["size_factors"]) == list(SHEET.index[:6])
    shared = dcut.analyze(NULL, FOUR, **options)
    assert shared.summary["samples"]["reference"] == ["s00", "s01", "s02"]
    values = (NULL / pd.Series(shared.summary["size_factors"])).to_numpy()
    expected = values[:, 3:6].mean(axis=1) - values[:, :3].mean(axis=1)
    np.testing.assert_allclose(shared.table["own_attribute"], expected)


def plain_test(experiment):
    return plain.plain_test(experiment, fit_tool(experiment))


def pooled_test(experiment):
    return plain.tool_test(fit_tool(experiment).pooled)


@pytest.mark.parametrize("block", [None, "batch"])
@pytest.mark.parametrize("ratio", [0.5, 1, 2])
def test_p_values_are_uniform_however_variable_the_other_groups_are(ratio, block):
    sheet, noise = FOUR.assign(batch=list("123") * 4), np.where(OTHERS, 0.3 * ratio, 0.3)
    tables = (counts_with(0, sheet, noise, seed) for seed in range(5))
    experiments = [study_of(each, sheet, treatment="b", block=block).experiment for each in tables]
    shares = [
        np.mean([threshold_test(test(each), 0) < 0.05 for each in experiments])
        for test in (plain_test, pooled_test)
    ]
    assert shares[0] == pytest.approx(0.05, abs=0.01)  # 3.5 standard errors
    assert (shares[1] == pytest.approx(0.05, abs=0.01)) == (ratio == 1)
    if block is None:  # on 2 df, the two groups' own prior is too noisy to compare with
        assert plain_test(experiments[0]).df > plain_test(experiments[0].compared()).df + 1


def test_features_of_other_groups_alone_are_not_called_for_the_library_sizes():
    silent = np.outer(np.arange(1200) < 400, ~OTHERS)
    counts = counts_with(np.where(silent, -30, 0) + 3 * (FOUR["condition"] == "b").to_numpy(), FOUR)
    result = dcut.analyze(counts, FOUR, reference="a", treatment="b")
    assert not called(result)[:400].any()


def test_groups_in_different_batches_are_compared_through_a_third():
    sheet = SHEET.assign(condition=list("aaabbbcccccc"), batch=list("111222111222"))
    batches = np.outer(np.random.default_rng(1).normal(size=1200), sheet["batch"] == "2")
    counts = counts_with(planted(sheet["condition"] == "b", 2) + batches, sheet)
    result = dcut.analyze(counts, sheet, reference="a", treatment="b", block="batch")
    assert called(result)[CHANGED].mean() > 0.9
    assert (~CHANGED[called(result)]).mean() < 0.15
    assert result.table["log2FoldChange"][100:].std() < 0.3


@pytest.fixture
def controls(tmp_path):
    path = tmp_path / "controls.txt"
    path.write_text("gene\n" + "".join(f"g{number:04d}\n" for number in range(60)) + "ERCC-1\n")
    return path


FALLING = counts_with(np.outer(np.arange(1200) >= 300, -1.0 * TREATED))


@pytest.mark.parametrize("values", [FALLING, np.log2(FALLING), FALLING * 1000.5])
def test_controls_show_that_most_features_fall(controls, values):
    data_type = "counts" if values is FALLING else "continuous"
    study = study_of(values, controls=controls, data_type=data_type)
    assert study.features["log2FoldChange"][300:].median() == pytest.approx(-1, abs=0.05)
    assert np.median(plain_test(study.experiment).effects[300:]) == pytest.approx(-1, abs=0.05)
    assert "These controls are not in the table: 'ERCC-1'." in study.notes


@pytest.mark.parametrize(
    "text",
    ["g0001\ng0002\n", "g0001, g0002", "n,id\n1,g0001\n2,g0002\n", '"x"\n"1" "g0001"\n"2" "g0002"'],
)
def test_a_list_of_controls_in_any_common_form(controls, text):
    controls.write_text(text)
    found = study_of(NULL.rename("{}.7".format), controls=controls).experiment.size_factors
    ratios = NULL.iloc[1:3] / np.exp(np.log(NULL.iloc[1:3]).mean(axis=1)).to_numpy()[:, None]
    np.testing.assert_allclose(found, np.sqrt(ratios.prod()))


def test_with_controls_the_unchanged_minority_is_not_called_against_the_majority(controls):
    table = dcut.analyze(FALLING, SHEET, reference="a", controls=controls).table
    assert (table["call"][300:] == "down").mean() > 0.95
    assert (table["call"][:300] != "none").mean() < 0.1


def test_controls_match_however_their_accents_are_stored(controls):
    controls.write_text("e\u0301g0001\n", "utf-8")
    assert "only the 1 controls" in " ".join(
        study_of(NULL.rename("é{}".format), controls=controls).notes
    )


def test_controls_that_cannot_normalise_are_refused(controls):
    with pytest.raises(InputError, match="`normalization` is none"):
        study_of(NULL, controls=controls, normalization="none")
    with pytest.raises(InputError, match="lists no feature"):
        study_of(NULL.iloc[60:], controls=controls)
    with pytest.raises(InputError, match="sample 's04' has the fewest"):
        study_of(NULL.assign(s04=NULL["s04"] * (np.arange(1200) >= 60)), controls=controls)
