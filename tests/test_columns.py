"""The columns that name the features, the samples and the controls are the right ones."""

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.preparation.study import treatment_of
from dcut.validation import parse_options
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, noted, study_of

COUNTS = counts_of(120)
ROWS = np.arange(120)
PLACES = {"chr": [f"chr{row % 4}" for row in ROWS], "start": ROWS * 1000, "end": ROWS * 1000 + 500}
PEAKS = pd.concat([pd.DataFrame(PLACES), COUNTS.reset_index(drop=True)], axis=1)
REGIONS = COUNTS.set_axis([f"chr{row % 4}:{row * 1000}-{row * 1000 + 500}" for row in ROWS])


def saved(frame, path, **how):
    frame.to_csv(path, sep="\t", **{"index": False} | how)
    return path


@pytest.mark.parametrize("duplicates", ["refuse", "sum"])
@pytest.mark.parametrize(
    "header",
    [
        ["chr", "start", "end", *IDS],
        ["#Chrom", "chromStart", "chromEnd", *IDS],
        ["# seqnames", "START", "stop", *IDS],
        ["#'chr'", "'start'", "'end'", *(f"'{sample}.bam'" for sample in IDS)],
        ['#"chr"', '"start"', '"end"', *(f'"{sample}"' for sample in IDS)],
    ],
)
def test_regions_are_named_by_their_place(tmp_path, header, duplicates):
    rows = PEAKS.to_csv(sep="\t", index=False, header=False)
    (tmp_path / "peaks.tsv").write_text("\t".join(header) + "\n" + rows)
    assert_values(study_of(tmp_path / "peaks.tsv", duplicates=duplicates, **AS_READ), REGIONS)


def test_regions_in_frames_and_in_a_file_for_each_sample(tmp_path):
    for frame in (PEAKS, PEAKS.set_index("chr")):
        assert_values(study_of(frame, **AS_READ), REGIONS)
    files = [saved(PEAKS[[*PLACES, sample]], tmp_path / sample) for sample in IDS]
    assert_values(study_of(None, SHEET.assign(file=files), **AS_READ), REGIONS)
    sites = study_of(PEAKS.drop(columns="end").rename(columns={"start": "pos"}))
    assert sites.features.index[1] == "chr1:1000"


@pytest.mark.parametrize("spelling", ["{:.3e}", "{:.1f}", "{:,}"])
def test_positions_however_they_are_spelled(spelling):
    starts = PEAKS["start"].map(spelling.format)
    assert_values(study_of(PEAKS.assign(start=starts), **AS_READ), REGIONS)
    with pytest.raises(InputError, match="row 3: 'n/a' is not a position"):
        study_of(PEAKS.assign(start=starts.mask(ROWS == 2, "n/a")))


CLASSES = np.where(ROWS < 110, "Endogenous", "Positive")


@pytest.mark.parametrize("names", [list(COUNTS.index), list(ROWS + 7000)])
def test_a_column_that_repeats_gives_way_to_one_that_does_not(tmp_path, names):
    probes = pd.DataFrame({"CodeClass": CLASSES, "Accession": [f"NM_{row}" for row in ROWS]})
    probes = probes.assign(Name=names).join(COUNTS.reset_index(drop=True))
    for table in (saved(probes, tmp_path / "probes.tsv"), probes):
        study = study_of(table, **AS_READ)
        assert_values(study, COUNTS.set_axis(list(map(str, names))))
        assert list(study.features["CodeClass"]) == list(CLASSES)
        assert noted(study, "named by column 'Name'")


@pytest.mark.parametrize("duplicates", ["refuse", "sum"])
def test_classes_are_never_summed(duplicates):
    with pytest.raises(InputError, match=r"only 2 different ids.*own id first") as caught:
        study_of(COUNTS.set_axis(CLASSES), duplicates=duplicates)
    assert "sum" not in str(caught.value)


def test_a_feature_listed_for_each_precursor_stays_one_feature():
    twice = COUNTS.iloc[[*ROWS, 5, 6]].assign(precursor=[f"p{row}" for row in range(122)])
    with pytest.raises(InputError, match="set duplicates to sum"):
        study_of(twice)
    assert_values(study_of(twice, duplicates="sum", **AS_READ), COUNTS)


def test_the_files_of_nanostring_are_named_as_such(tmp_path):
    files = [saved(COUNTS[[sample]], tmp_path / f"{sample}.RCC", index=True) for sample in IDS]
    with pytest.raises(InputError, match=r"C1.RCC is a NanoString RCC file.*one table"):
        study_of(None, SHEET.assign(file=files))


RUNS = pd.DataFrame(
    {
        "Assay Type": "RNA-Seq",
        "Run": [f"SRR{number}" for number in range(12)],
        "BioSample": [f"SAMN{number // 2}" for number in range(12)],
        "GEO": np.repeat(IDS, 2),
        "condition": np.repeat(SHEET["condition"].to_numpy(), 2),
        "age": np.repeat([31, 45, 52, 28, 60, 39], 2),
    }
)


@pytest.mark.parametrize("first", ["Assay Type", "Run", "BioSample", "GEO"])
@pytest.mark.parametrize("step", [1, 2])
def test_samples_are_named_by_the_column_that_matches_and_count_once(tmp_path, first, step):
    runs = RUNS.loc[::step, first:].iloc[::-1]
    table, sheet = saved(COUNTS, tmp_path / "c.tsv", index=True), saved(runs, tmp_path / "s.tsv")
    for sources in ((table, sheet), (COUNTS, runs)):
        study = study_of(*sources, covariates="age", **AS_READ)
        assert_values(study, COUNTS)
        assert study.experiment.design.labels.tolist() == [False] * 3 + [True] * 3
        assert study.experiment.design.covariates[:, 0].tolist() == [31, 45, 52, 28, 60, 39]
        assert noted(study, "count once") == (step == 1)
    options = parse_options({"reference": "control", "covariates": "age"})
    assert treatment_of(sheet, options, table) == "treated"


def test_runs_of_one_sample_are_no_replicates():
    halves = [
        part
        for sample in IDS
        for part in (COUNTS[sample] // 3, COUNTS[sample] - COUNTS[sample] // 3)
    ]
    table = pd.concat(halves, axis=1).set_axis(RUNS["Run"], axis=1)
    sdrf = pd.concat([RUNS, RUNS], ignore_index=True).drop(columns=["BioSample", "Assay Type"])
    sdrf = sdrf.rename(columns={"GEO": "Source Name"}).assign(fastq=range(24))
    with pytest.raises(InputError, match="set sum_by to 'Source Name'"):
        study_of(table, sdrf)
    assert_values(study_of(table, sdrf, sum_by="Source Name", **AS_READ), COUNTS)


@pytest.mark.parametrize(("column", "cell"), [("condition", "treated"), ("age", 32)])
def test_rows_of_one_sample_must_agree_in_the_design(column, cell):
    runs = RUNS.copy()
    runs.loc[1, column] = cell
    with pytest.raises(InputError, match=f"row 2: duplicate sample id 'C1'.*'{cell}'.*'{column}'"):
        study_of(COUNTS, runs, covariates="age")


def test_a_doubtful_column_of_samples_is_not_taken():
    sheet = SHEET.reset_index().assign(partner=IDS[::-1])
    with pytest.raises(InputError, match="no column for the sample 'C 1'"):
        study_of(COUNTS, sheet.replace({"sample": {"C1": "C 1"}}))
    with pytest.raises(InputError, match=r"'own', 'partner' all name columns.*title 'sample'"):
        study_of(COUNTS, sheet.rename(columns={"sample": "own"}).set_axis(list("abcdef")))


@pytest.mark.parametrize(
    ("title", "yes", "no"),
    [
        ("is_control", "TRUE", "FALSE"),
        ("Control", 1, 0),
        ("spike-in", "x", ""),
        ("control?", "y", "n"),
    ],
)
def test_only_the_marked_rows_are_controls(tmp_path, title, yes, no):
    marks = pd.DataFrame({"id": COUNTS.index, title: np.where(ROWS % 8 == 3, yes, no)})
    study = study_of(COUNTS, controls=saved(marks, tmp_path / "controls.tsv"))
    logs = np.log(COUNTS.iloc[3::8])
    expected = np.exp(logs.sub(logs.mean(axis=1), axis=0).median())
    np.testing.assert_allclose(study.experiment.size_factors, expected)


@pytest.mark.parametrize(
    ("rows", "title", "kinds", "words"),
    [
        (60, "changed", ("TRUE", "FALSE"), "set some rows apart"),
        (60, "class", ("Housekeeping", "Endogenous"), "set some rows apart"),
        (120, "class", ("stable", "other"), "lists every feature"),
    ],
)
def test_other_rows_among_the_controls_are_refused(tmp_path, rows, title, kinds, words):
    marks = pd.DataFrame({"id": COUNTS.index, title: np.where(ROWS % 8, *kinds)})[:rows]
    with pytest.raises(InputError, match=f"{words}.*keep only the rows of the controls"):
        study_of(COUNTS, controls=saved(marks, tmp_path / "controls.tsv"))
