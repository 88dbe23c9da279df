"""The default method beside voom on whole studies. With -s this prints the numbers of calls."""

import dcut
import numpy as np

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


def test_whole_studies_have_about_vooms_calls_or_more(dataset):
    ratios, short = [], []
    for contrast in CONTRASTS:
        result = analyze(dataset, *contrast)
        columns = result.table["padj"], result.findings.diagnostics.plain["voom"]
        calls = np.array([[np.sum(padj <= fdr) for padj in columns] for fdr in (0.01, 0.05)])
        print(*contrast, *calls.ravel(), sep="\t")
        small = result.summary["model"]["residual_df"] <= 4
        # A difference of under 10 calls says nothing about a ratio.
        enough = (calls[:, 0] >= (0.7 if small else 0.95) * calls[:, 1]) | (np.ptp(calls, 1) < 10)
        assert (2 * calls[:, 0] >= calls[:, 1]).all(), contrast
        if not enough.all():
            short.append(contrast[2])
        ratios += [(calls[:, 0] + 1) / (calls[:, 1] + 1)] * small
    # Holding the FDR at 3 v 3 costs these two more than that; docs/benchmark.md reports it.
    assert set(short) <= {"IAA", "wt_180"}
    assert (np.mean(ratios, axis=0) > 1).all()


def test_the_number_of_calls_hardly_depends_on_the_seed(dataset):
    tables = (analyze(dataset, *CONTRASTS[3], seed=seed).table for seed in range(10))
    calls = [np.sum(table["padj"] <= 0.05) for table in tables]
    assert np.ptp(calls) < max(10, 0.05 * np.mean(calls))
