"""Copies, failed libraries and intensities are caught, and real studies are not."""

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from running import QUICK
from studies import IDS, SHEET, assert_values, counts_of, frame_of, noted, study_of

COUNTS = counts_of(1000)
LOGS = np.log2(COUNTS + 1)


@pytest.mark.parametrize(("table", "data_type"), [(COUNTS, "counts"), (LOGS, "continuous")])
def test_copies_are_refused_and_near_copies_named(table, data_type):
    assert not noted(study_of(table, data_type=data_type), "These samples")
    copied = table.assign(C3=table["C1"], T2=table["T1"])
    with pytest.raises(InputError, match=r"identical.*'C1', 'C3'; 'T1', 'T2'\."):
        study_of(copied, data_type=data_type)
    copied.iloc[0] += np.arange(6)
    assert noted(study_of(copied, data_type=data_type), "'C1', 'C3'; 'T1', 'T2'.")


def test_a_failed_library_is_refused_and_a_shallow_one_noted():
    def thinned(reads):
        share = reads / COUNTS["T2"].sum()
        return COUNTS.assign(T2=np.random.default_rng(0).binomial(COUNTS["T2"], share))

    with pytest.raises(InputError, match=r"'T2' is too shallow.*Take it out of the sample sheet"):
        study_of(thinned(300))
    result = dcut.analyze(thinned(20_000), SHEET, reference="control", **QUICK)
    assert any("(shallow)" in note and "'T2'" in note for note in result.summary["notes"])


def test_a_swap_reaches_the_notes_of_analyze():
    counts = COUNTS.copy()
    counts.iloc[:300, 3:] *= 5
    swapped = counts.rename(columns={"C1": "T1", "T1": "C1"})
    notes = dcut.analyze(swapped, SHEET, reference="control", **QUICK).summary["notes"]
    assert [note.rpartition(": ")[2] for note in notes if "(swapped)" in note] == ["'C1', 'T1'."]


def intensities():
    """As MaxQuant writes them, and their logarithms with NaN where nothing was detected."""
    random = np.random.default_rng(0)
    linear = (COUNTS * 1000 + 10_000).mask(random.random(COUNTS.shape) < 0.05, 0)
    return linear, np.log2(linear.replace(0, np.nan))


@pytest.mark.parametrize("missing", ["filter", "mean"])
def test_intensities_give_the_result_of_their_logarithms(missing):
    linear, logs = intensities()
    options = {"data_type": "continuous", "missing": missing}
    expected = study_of(logs, **options)
    for table in (linear, logs.fillna(0)):
        study = study_of(table, **options)
        assert_values(study, frame_of(expected))
        pd.testing.assert_frame_equal(study.features, expected.features)
        assert noted(study, "zeros", "not detected", "transform")
        assert noted(study, "log2 is tested") == (table is linear)
    assert_values(study_of(linear, transform="none", **options), linear)


@pytest.mark.parametrize("normalization", ["standard", "total"])
def test_intensities_are_normalised_before_their_logarithms_are_taken(normalization):
    linear, options = intensities()[0], {"data_type": "continuous", "normalization": normalization}
    studies = study_of(linear, **options), study_of(linear * [1, 2, 1, 8, 8, 4], **options)
    np.testing.assert_allclose(*(x.features["log2FoldChange"] for x in studies), atol=1e-9)


def test_intensities_are_no_counts_and_expression_values_no_intensities():
    with pytest.raises(InputError, match=r"intensities, not counts.*data_type to continuous"):
        study_of(intensities()[0])
    assert len(study_of(intensities()[0], transform="none").tested) > 900
    tpm = COUNTS // 100 / 3
    assert_values(study_of(tpm, data_type="continuous", filter="none"), tpm)
    forced = frame_of(study_of(tpm, data_type="continuous", filter="none", transform="log2"))
    np.testing.assert_array_equal(forced, np.log2(tpm[(tpm > 0).all(axis=1)]))
    with pytest.raises(InputError, match="negative values"):
        study_of(
            pd.DataFrame(np.eye(6) - 0.5, columns=IDS), data_type="continuous", transform="log2"
        )


STUDIES = """arabidopsis_hormones dc_example dc_mtb_paired fission_timecourse hoxa1_knockdown
hs_skin_paired macaque_lps_paired meth_gse38873 montgomery mouse_flu_cerebellum neuroblastoma_mycn
pasilla pickrell pig_rfi_blood seqc_coh singh2002 tb_india_blood tcga_kirc_1000 yeast48""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", STUDIES)
def test_no_real_study_is_refused_and_only_lanes_are_called_lanes(dataset, name):
    table, sheet = dataset(name)
    halves = np.where(np.arange(len(sheet)) % 2, "control", "treated")  # so that all take part
    continuous = name in ("meth_gse38873", "singh2002")
    data_type = "continuous" if continuous else "counts"
    # Without the other columns: these made-up groups hold whole patients, which is rightly refused.
    study = study_of(table, sheet[[]].assign(condition=halves), data_type=data_type)
    print(*(note for note in study.notes if "Check these" not in note), sep="\n")
    assert noted(study, "as replicates") == (name in ("dc_example", "seqc_coh"))
    assert not noted(study, "transform")


@pytest.mark.parametrize(("name", "level"), [("dc_example", "X"), ("dc_mtb_paired", "noninf")])
def test_zeros_among_normalised_counts_stay_measurements(dataset, name, level):
    table, sheet = dataset(name)
    for values in (table, np.log2(table + 1)):
        study = study_of(values, sheet, reference=level, data_type="continuous")
        assert len(study.tested) == len(table) and not noted(study, "transform")
