"""The co-expression adjustment against R's lowess, and method lai2010 against its formulas."""

from itertools import combinations

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.attributes import lai
from dcut.attributes.lai.adjustment import adjust
from dcut.attributes.lai.profiles import distinct_profiles
from dcut.design import Design
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import draw_labellings
from dcut_benchmark.lai2010.simulation import simulate_libraries
from scipy import stats

LABELS = np.arange(8) >= 4
NO_BLOCKS = np.zeros(8, int)


def experiment(values, labels=LABELS, blocks=None, data_type="continuous"):
    totals = values.sum(axis=0) if data_type == "counts" else np.ones(len(labels))
    return Experiment(
        values=np.ascontiguousarray(values, float),
        size_factors=totals / totals.mean(),
        design=Design.of(labels, blocks),
        keys=np.arange(len(values)),
        data_type=data_type,
        normalization="none",
    )


def adjusted(study, rows=None, base="student_t", **options):
    rows = study.design.labels[None] if rows is None else rows
    return np.array(list(lai.adjusted_rows(base, study, rows, Options(**options))))


def modules(seed, features):
    random = np.random.default_rng(seed)
    return random.normal(size=(features, 8)) + random.normal(size=(5, 8))[np.arange(features) % 5]


@pytest.fixture(scope="module")
def singh(data, dataset):
    values, samples = dataset("singh2002")
    labels = (samples.condition[values.columns] == "cancer").to_numpy()
    expected = pd.read_csv(data / "singh2002" / "expected.tsv.gz", sep="\t", index_col=0)
    return experiment(values.to_numpy(), labels), expected


@pytest.mark.parametrize(("correlation", "span"), [("total", 0.2), ("within_group", 0.5)])
def test_singh2002(singh, correlation, span):
    study, expected = singh
    expected = expected[f"lai_{correlation}_span_{span}"].to_numpy()
    options = {"lai_correlation": correlation, "lai_span": span, "cores": 2}
    np.testing.assert_allclose(adjusted(study, lai_exact=True, **options)[0], expected, 0, 1e-6)
    fast, tails = adjusted(study, **options)[0], np.argsort(-np.abs(expected))[:100]
    assert np.corrcoef(fast, expected)[0, 1] > 0.999
    assert np.corrcoef(fast[tails], expected[tails])[0, 1] > 0.999


@pytest.fixture(scope="module")
def by_r(needs_r):
    """The definition, with R's lowess: every feature on its own, nothing merged or sampled."""
    from rpy2 import robjects

    def compute(residuals, t, span):
        correlations = np.round(np.corrcoef(residuals), 11)
        for feature, row in enumerate(correlations):
            r, others = np.delete(row, feature), np.delete(t, feature)
            vectors = map(robjects.FloatVector, (np.abs(r), np.sign(r) * others))
            x, y = map(np.array, robjects.r["lowess"](*vectors, f=span))
            below = np.flatnonzero(x < x[-1])[-1]
            yield y[-1] + (y[-1] - y[below]) / (x[-1] - x[below]) * (1 - x[-1])

    return lambda *arguments: list(compute(*arguments))


@pytest.mark.parametrize("span", [0.1, 0.2, 0.67, 1.0])
def test_ties_and_identical_profiles_follow_r(by_r, span):
    values = modules(0, 120)
    # Copies and shifted, scaled or negated copies: ties at the top, at r = 1, and all the way down.
    values = np.vstack([values, values[:20], values[:3].repeat(9, 0), 1 - 2 * values[10:40]])
    t = stats.ttest_ind(values[:, 4:], values[:, :4], axis=1).statistic
    found = adjusted(experiment(values), lai_span=span)[0]
    np.testing.assert_allclose(found, by_r(values, t, span), atol=1e-6)
    assert np.array_equal(found[:20], found[120:140])


def test_sparse_tags_follow_r(by_r):
    study = experiment(simulate_libraries(0, size=0.0006).counts, data_type="counts")
    values = study.transformed()
    t = lai.base_statistic("limma", study)(LABELS)
    assert len(np.unique(values, axis=0)) < len(values) / 3
    found = adjusted(study, base="limma", lai_span=0.5)[0]
    np.testing.assert_allclose(found, by_r(values, t, 0.5), atol=1e-6)


@pytest.mark.parametrize("correlation", ["total", "within_group"])
def test_blocks_are_fitted_out(by_r, correlation):
    blocks = np.arange(8) % 2
    values = modules(1, 100) + 5 * np.outer(np.random.default_rng(2).normal(size=100), blocks)
    design = np.c_[np.eye(2)[blocks], LABELS]
    fitted = design[:, :2] if correlation == "total" else design
    residuals = values - (fitted @ np.linalg.lstsq(fitted, values.T)[0]).T
    effects, squares = np.linalg.lstsq(design, values.T)[:2]
    t = effects[2] / np.sqrt(squares / 5 * np.linalg.inv(design.T @ design)[2, 2])
    found = adjusted(experiment(values, blocks=blocks), lai_correlation=correlation)[0]
    np.testing.assert_allclose(found, by_r(residuals, t, 0.2), atol=1e-6)


def test_constant_features_are_undefined_and_change_nothing():
    values = modules(0, 100)
    found = adjusted(experiment(np.vstack([values, np.full((30, 8), 0.1), np.zeros((2, 8))])))[0]
    assert np.isnan(found[100:]).all()
    np.testing.assert_allclose(found[:100], adjusted(experiment(values))[0], atol=1e-9)


@pytest.mark.parametrize("correlation", ["total", "within_group"])
@pytest.mark.parametrize("span", [0.2, "auto"])
def test_degenerate_tables(correlation, span):
    def run(values):
        return adjusted(experiment(values), lai_correlation=correlation, lai_span=span)[0]

    row = modules(0, 1)
    t = stats.ttest_ind(row[0, 4:], row[0, :4]).statistic
    assert np.isnan(run(row)).all()
    assert np.isnan(run(np.ones((3, 8)))).all()
    np.testing.assert_allclose(run(row.repeat(5, 0)), t)
    np.testing.assert_allclose(run(np.vstack([row, -row])), [t, -t])
    separated = run(np.vstack([LABELS, modules(0, 50)]))
    assert np.isnan(separated[0]) and np.isfinite(separated[1:]).all()


@pytest.mark.parametrize("correlation", ["total", "within_group"])
def test_rows_ignore_cores_chunks_order_and_which_group_is_which(correlation):
    values, rows = modules(3, 400), draw_labellings(Design.of(LABELS), 3, 0).rows
    options = {"lai_correlation": correlation}
    whole = adjusted(experiment(values), rows, **options)
    assert np.array_equal(whole[2:3], adjusted(experiment(values), rows[2:3], cores=2, **options))
    assert np.array_equal(-whole, adjusted(experiment(values, ~LABELS), ~rows, **options))
    reverse = adjusted(experiment(values[::-1]), rows, **options)
    np.testing.assert_allclose(reverse[:, ::-1], whole, atol=1e-5)


def test_sampled_neighbours_stay_close_to_exact():
    counts = simulate_libraries(1, size=0.4).counts
    values = experiment(counts[counts.mean(axis=1) > 4], data_type="counts").transformed()
    profiles = distinct_profiles(values, Design.of(LABELS))
    distinct = values[profiles.features]
    rows = stats.ttest_ind(distinct[:, 4:], distinct[:, :4], axis=1).statistic[None]
    targets = np.random.default_rng(0).choice(len(distinct), 500, replace=False)
    fast, exact = (adjust(profiles, rows, targets, 0.2, flag)[0] for flag in (False, True))
    tails = np.argsort(-np.abs(exact))[:50]
    assert len(distinct) > 30_000 and not np.array_equal(fast, exact)
    assert np.corrcoef(fast, exact)[0, 1] > 0.999
    assert np.corrcoef(fast[tails], exact[tails])[0, 1] > 0.999


def test_auto_span_maximises_the_rank_correlation(caplog):
    study = experiment(modules(4, 150))
    t = stats.ttest_ind(study.values[:, 4:], study.values[:, :4], axis=1).statistic
    options = {"lai_correlation": "within_group"}
    fixed = {span: adjusted(study, lai_span=span, **options)[0] for span in lai.SPANS}
    best = max(fixed, key=lambda span: stats.spearmanr(fixed[span], t).statistic)
    assert np.array_equal(adjusted(study, lai_span="auto", **options)[0], fixed[best])
    assert f"span {best:g} " in caplog.text


@pytest.fixture(scope="module")
def tags():
    names = list("abcdefgh")
    counts = pd.DataFrame(simulate_libraries(2, size=0.05).counts, columns=names)
    return counts.rename("t{}".format), pd.DataFrame({"condition": list("xxxxyyyy")}, names)


def analyze(tags, **options):
    return dcut.analyze(*tags, reference="x", method="lai2010", **options)


def test_method_follows_the_paper_step_by_step(tags):
    counts = tags[0]
    scaled = counts * counts.sum().mean() / counts.sum()
    high, low = scaled.max(axis=1), scaled.min(axis=1)
    kept = (high - low) ** 2 / (high + low) > 2 * 3**2
    logs = np.log(scaled[kept] + 0.5).to_numpy()
    groups = [np.isin(range(8), chosen) for chosen in combinations(range(1, 8), 4)]
    pool = np.array([stats.ttest_ind(logs[:, g], logs[:, ~g], axis=1).statistic for g in groups])
    pvalues = [np.mean(np.abs(pool) >= abs(t)) for t in pool[-1]]
    padj = stats.false_discovery_control(pvalues)

    result = analyze(tags, attributes=["student_t"], fdr=0.1)
    table = result.table[kept]
    assert len(pool) == 35 and (result.table.call[~kept] == "filtered").all()
    np.testing.assert_allclose(table.score, pool[-1], atol=1e-9)
    np.testing.assert_allclose(table.pvalue, pvalues, atol=1.01 / pool.size)
    np.testing.assert_allclose(table.padj, padj, rtol=1e-3)
    assert (padj <= 0.1).any()
    calls = np.where(padj <= 0.1, np.where(pool[-1] > 0, "up", "down"), "none")
    assert table.call.tolist() == calls.tolist()


def test_papers_sam_t_is_sam_log_t(tags):
    """d / ((s + c)·√(1/n₁ + 1/n₂)) with one c for all tags."""
    table = analyze(tags, attributes=["sam_log_t"]).table.dropna(subset="score")
    logs = np.log(tags[0] * tags[0].sum().mean() / tags[0].sum() + 0.5).loc[table.index]
    x, y = logs.iloc[:, :4], logs.iloc[:, 4:]
    deviation = np.sqrt((x.var(axis=1) + y.var(axis=1)) / 2)
    c = (y.mean(axis=1) - x.mean(axis=1)) / table.score / np.sqrt(0.5) - deviation
    assert c.min() > 0 and np.ptp(c) < 1e-8


def test_notes_say_when_the_fdr_cannot_be_trusted(tags, caplog):
    def notes(**options):
        return " ".join(analyze(tags, **options).summary["notes"])

    assert "lai2010" not in notes()
    assert "did not hold" in notes(attributes=["lai_sam_t"])
    assert "did not hold" in caplog.text
    assert "not been measured" in notes(attributes=["ranksum"])
    assert "1/35" in notes(fdr=0.01)
    with pytest.raises(dcut.InputError, match="one attribute"):
        analyze(tags, attributes=["student_t", "limma"])


def test_discriminant_cut_combines_adjusted_statistics(tags):
    names = ["lai_student_t", "lai_limma"]
    result = dcut.analyze(*tags, reference="x", method="bei2016", attributes=names, filter="range")
    weights = result.summary["discovery"]["up"]["weights"]
    up = result.table[result.table.call == "up"]
    assert len(up)
    np.testing.assert_allclose(up.score, sum(weights[n] * up[n] for n in names), rtol=1e-5)
