"""A covariate is read as it was meant: categories, or measurements in any unit."""

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from studies import noted, study_of

NAMES = [f"s{number:02}" for number in range(12)]
SHEET = pd.DataFrame({"condition": ["control"] * 6 + ["treated"] * 6}, NAMES)
LOGS = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (40, 12)), columns=NAMES)
AGES = [31, 45, 52, 28, 60, 39, 41, 33, 57, 48, 26, 1]
WEIGHTS = [980, 1250, 760, 1100, 2040, 870, 1330, 990, 1500, 640, 1010, 1720]
BATCHES = [1, 2, 2, 2, 2, 3, 1, 1, 1, 2, 3, 3]
SEXES = list("MFMMFFMFFFFM")


def adjusted(cells, folder=None, separator=","):
    sheet = SHEET.assign(x=cells)
    if folder:
        sheet.to_csv(folder / "samples.txt", sep=separator)
        sheet = folder / "samples.txt"
    return study_of(LOGS, sheet, covariates="x", data_type="continuous")


def assert_fit(study, columns):
    model = np.column_stack([SHEET["condition"] == "treated", np.ones(12), columns]).astype(float)
    expected = np.linalg.lstsq(model, LOGS.T, rcond=None)[0][0]
    np.testing.assert_allclose(study.features["log2FoldChange"], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (BATCHES, BATCHES),
        ([f"{batch}.0" if at % 2 else f"0{batch}" for at, batch in enumerate(BATCHES)], BATCHES),
        ([20240100 + batch**2 for batch in BATCHES], BATCHES),
        ([*BATCHES[:11], 7], [*BATCHES[:11], 7]),
        ([1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 7],) * 2,
        ([f"{24 * batch} h" for batch in BATCHES], BATCHES),
        ([["6 h", "1 d", "6 d"][batch - 1] for batch in BATCHES], BATCHES),
        ([["1", "1b", "2"][batch - 1] for batch in BATCHES], BATCHES),
        ([["6h", "12h", "none"][batch - 1] for batch in BATCHES], BATCHES),
        (["M", "F", "m", "male", "f", "Female", *SEXES[6:]], SEXES),
    ],
)
def test_categories_are_a_factor(cells, levels):
    assert_fit(adjusted(cells), pd.get_dummies(levels, drop_first=True))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (AGES, AGES),
        ([f"{age} year{'s' * (age > 1)}" for age in AGES], AGES),
        ([f"{age}%" for age in AGES], AGES),
        ([f"{age / 10} kg/m2".replace(".", ",") for age in AGES], AGES),
        ([f"{weight:,}" for weight in WEIGHTS], WEIGHTS),
        ([f"{weight:,} mg" for weight in WEIGHTS], WEIGHTS),
        ([f"{1 + weight / 1000:.3f}" for weight in WEIGHTS], WEIGHTS),
    ],
)
def test_measurements_are_a_slope(tmp_path, cells, numbers):
    assert_fit(adjusted(cells, tmp_path), numbers)


def test_whole_numbers_become_a_slope_as_advised():
    weeks = np.array([8, 8, 8, 10, 10, 10, 12, 12, 12, 14, 14, 14])
    assert noted(adjusted(BATCHES), "'x' are taken as categories", "add 0.5")
    with pytest.raises(InputError, match=r"confounded.*add 0\.5 to each"):
        adjusted(weeks)
    assert_fit(adjusted(weeks + 0.5), weeks)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([f"{weight:,}" for weight in WEIGHTS], "'1,250' in the covariate 'x' could mean 1250"),
        ([f"{weight:,}".replace(",", ".") for weight in WEIGHTS], "'1.250' .* could mean 1250"),
        (["6 months", *(f"{age} years" for age in AGES[1:])], "'6 months' for sample 's00'"),
        (["unknown", *(f"{age} years" for age in AGES[1:])], "'unknown' for sample 's00'"),
        (["#DIV/0!", *BATCHES[1:]], "'#DIV/0!' for sample 's00'"),
        (["AA", "Aa", "aa"] * 4, "both 'AA' and 'Aa'"),
        (["Liver", "liver", "lung"] * 4, "both 'Liver' and 'liver'"),
    ],
)
def test_what_has_two_readings_is_refused(tmp_path, cells, words):
    with pytest.raises(InputError, match=words):
        adjusted(cells, tmp_path, "\t")


def test_an_interaction_with_a_respelled_level_is_not_told_to_drop_samples():
    with pytest.raises(InputError, match="both 'M' and 'm'"):
        study_of(LOGS, SHEET.assign(sex=["m", *SEXES[1:]]), interaction="sex")


@pytest.mark.parametrize("patients", [[f"P{n}" for n in range(15)], list(range(101, 116))])
def test_patients_are_blocks_under_either_option(patients):
    sheet = pd.DataFrame({"condition": np.repeat(["control", "treated"], 15)}).rename("s{}".format)
    sheet["patient"] = patients * 2
    counts = pd.DataFrame(np.random.default_rng(0).poisson(99, (40, 30)), columns=sheet.index)
    study = study_of(counts, sheet, covariates="patient")
    design = study.experiment.design
    assert not design.adjusts
    assert (
        pd.Series(design.blocks).groupby(list(sheet["patient"][study.samples])).nunique().max() == 1
    )
    pd.testing.assert_frame_equal(study.features, study_of(counts, sheet, block="patient").features)


def test_a_measurement_of_each_pair_stays_a_slope():
    sheet = pd.DataFrame({"condition": np.repeat(["control", "treated"], 12), "age": AGES * 2})
    counts = pd.DataFrame(np.random.default_rng(0).poisson(99, (40, 24))).rename(
        columns="s{}".format
    )
    study = study_of(counts, sheet.rename("s{}".format), covariates="age")
    assert study.contrast.summary()["residual_df"] == 24 - 3
