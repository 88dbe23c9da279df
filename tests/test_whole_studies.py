"""The default method beside voom on whole studies. With -s this prints the numbers of calls."""

import dcut
import numpy as np
import pytest

CONTRASTS = [
    ("pasilla", "untreated", "treated", None),
    ("pasilla", "untreated", "treated", "type"),
    ("hoxa1_knockdown", "control_sirna", "hoxa1_kd", None),
    *(("mouse_flu_cerebellum", "Day0", day, "sex") for day in ("Day4", "Day8")),
    *(("arabidopsis_hormones", "control", hormone, None) for hormone in ("ABA", "IAA", "MeJA")),
    *(("fission_timecourse", "wt_0", f"wt_{minute}", None) for minute in (15, 60, 180)),
]


def analyze(dataset, name, reference, treatment, block, **options):
    given = {"reference": reference, "treatment": treatment, "block": block}
    return dcut.analyze(*dataset(name), **given, other_groups="ignore", **options)


@pytest.fixture(scope="module")
def calls(dataset):
    """By contrast: whether it is as small as 3 v 3, and (at 0.01, at 0.05) × (ours, voom's)."""
    found = {}
    for contrast in CONTRASTS:
        result = analyze(dataset, *contrast)
        columns = result.table["padj"], result.table["padj_voom"]
        counts = np.array([[np.sum(padj <= fdr) for padj in columns] for fdr in (0.01, 0.05)])
        print(*contrast, *counts.ravel(), sep="\t")
        found[contrast] = result.summary["model"]["residual_df"] <= 4, counts
    return found


@pytest.mark.parametrize("contrast", CONTRASTS, ids=str)
def test_a_whole_study_has_about_vooms_calls_or_more(calls, contrast):
    small, (ours, voom) = calls[contrast][0], calls[contrast][1].T
    assert ours[1] >= 0.95 * voom[1]
    # At 0.01, the charge for short lists leaves 3 v 3 no list of under about 70 features.
    assert ours[0] >= (0.7 if small else 0.95) * voom[0] or (small and voom[0] < 70)


def test_the_smallest_studies_have_more_calls_than_voom_on_average(calls):
    ratios = [counts[:, 0] / counts[:, 1] for small, counts in calls.values() if small]
    assert (np.mean(ratios, axis=0) > 1).all()


def test_the_number_of_calls_hardly_depends_on_the_seed(dataset):
    tables = (analyze(dataset, *CONTRASTS[3], seed=seed).table for seed in range(10))
    calls = [np.sum(table["padj"] <= 0.05) for table in tables]
    assert np.ptp(calls) < max(10, 0.05 * np.mean(calls))
