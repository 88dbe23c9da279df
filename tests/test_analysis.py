"""`dcut.analyze` on the bundled example."""

import json
import logging
import sys
from concurrent.futures import ThreadPoolExecutor

import dcut
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from dcut.example import simulate, write_example
from dcut.runtime.progress import collected_warnings
from dcut.runtime.threads import thread_map
from running import QUICK, execute, small_study
from scipy import stats


def analyze(counts, samples, **options):
    return dcut.analyze(counts, samples, **{"reference": "control", **options})


def difference(values, labels):
    return np.log1p(values[:, labels]).mean(axis=1) - np.log1p(values[:, ~labels]).mean(axis=1)


def test_the_bundled_files_are_the_generators(tmp_path):
    write_example(tmp_path)
    for file in tmp_path.iterdir():
        assert file.read_bytes() == (ROOT / "config/example" / file.name).read_bytes()


def test_the_defaults_find_the_examples_truth():
    tables = simulate()
    result = analyze(tables["counts"], tables["samples"])
    table, summary = result.table, result.summary
    assert list(table.index) == list(tables["counts"].index)
    assert list(table.columns) == [
        *("baseMean", "log2FoldChange", "lfcSE", "log2FoldChangeShrunk", *summary["attributes"]),
        *("score", "pvalue", "padj", "call", "view", "padj_plain", "padj_adjusted"),
        *("padj_deseq2", "padj_voom"),
    ]
    truth = np.sign(tables["truth"]["log2FoldChange"]).reindex(table.index, fill_value=0)
    calls = table["call"].map({"up": 1, "down": -1}).dropna()
    correct = (calls == truth[calls.index]).sum()
    logs = np.log1p(tables["counts"] / pd.Series(summary["size_factors"]))[table["padj"].notna()]
    plain = stats.ttest_ind(logs.filter(like="treated"), logs.filter(like="control"), axis=1)
    as_many = logs.index[np.argsort(plain.pvalue)[: len(calls)]]
    assert correct > np.count_nonzero(truth[as_many])
    assert correct > 0.9 * len(calls)
    assert set(calls.index) == set(table.index[table["padj"] <= 0.05])
    assert table.loc[table["call"] == "filtered", "score"].isna().all()
    for call in ("up", "down", "filtered"):
        assert summary["counts"][call] == (table["call"] == call).sum()
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    assert (summary["method"], summary["engine"]) == ("calibrated", "native")


@pytest.mark.parametrize("method", ["calibrated", "voom", "bei2016", "lai2010"])
def test_order_and_cores_have_no_effect(method):
    counts, samples = small_study()
    first = analyze(counts, samples, method=method, permutations=20, cores=1)
    counts = counts.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    second = analyze(counts, samples[::-1], method=method, permutations=20, cores=2)
    pd.testing.assert_frame_equal(first.table, second.table.sort_index(), check_exact=True)
    assert first.summary == second.summary


def test_a_users_function_gets_its_own_column():
    counts, samples = small_study()
    options = {"attributes": ["ranksum", difference], "normalization": "none", "filter": "none"}
    table = analyze(counts, samples, **options).table
    treated = (samples["condition"] == "treated").to_numpy()
    np.testing.assert_allclose(
        table["difference"], difference(counts.to_numpy(), treated), atol=1e-12
    )


def test_annotation_named_like_a_result_is_kept():
    counts, samples = small_study()
    table = analyze(counts.assign(call="mine"), samples, **QUICK).table
    assert set(table["input_call"]) == {"mine"} and "mine" not in set(table["call"])


def score(values, labels):
    return difference(values, labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fdrr": 0.1}, "did you mean `fdr`"),
        ({"attributes": ["voom", "voom"]}, "'voom' twice"),
        ({"attributes": [score]}, "'score' is taken"),
        ({"attributes": ["ranksum", lambda values, labels: 1]}, "one number for each"),
        ({"attributes": ["ranksum", "voom"], "data_type": "continuous"}, "voom takes counts"),
    ],
)
def test_refused_before_any_attribute_is_computed(caplog, options, message):
    with caplog.at_level(logging.INFO), pytest.raises(dcut.InputError, match=message):
        analyze(*small_study(), **options)
    assert "labellings 1 to" not in caplog.text


def test_warnings_reach_their_own_analysis_from_any_thread():
    logger = logging.getLogger("dcut.attributes.test")

    def warn(name):
        with collected_warnings(logger) as notes:
            list(thread_map(logger.warning, [name] * 50, 2))
        return notes

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(warn, "ab")) == [["a"] * 50, ["b"] * 50]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import dcut.analysis", "snakemake jinja2 matplotlib xlsxwriter python_calamine rpy2"),
        ("import dcut.cli", "snakemake numpy pandas"),
        ("import dcut.workflow.plan as p; p.plan_run({}, conda=True)", "numpy pandas"),
        ("import dcut.workflow.job, dcut.workflow.compute", "pandas scipy numba yaml"),
    ],
)
def test_imports_stay_light(code, unwanted):
    loaded = execute([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]).stdout
    assert not set(unwanted.split()) & set(loaded.split())


def test_features_without_a_score_are_counted_in_a_note():
    def gappy(values, labels):
        return np.where(np.arange(len(values)) < 7, np.nan, difference(values, labels))

    notes = analyze(*small_study(), method="bei2016", attributes=["ranksum", gappy]).summary[
        "notes"
    ]
    assert any(note.startswith("7 of ") and "(gappy)" in note for note in notes)


def test_a_level_from_a_column_of_floats():
    counts, samples = small_study()
    samples = samples.assign(condition=(samples["condition"] == "treated").astype(float))
    assert analyze(counts, samples, reference=0.0, **QUICK).summary["reference"] == "0"


def _small_counts():
    values = np.random.default_rng(0).poisson(200, (600, 8))
    values[:120, 4:] *= 6
    return pd.DataFrame(values), pd.DataFrame({"condition": list("aaaabbbb")})


def test_an_attribute_without_a_direction_is_refused():
    def ratio(values, labels):
        return values[:, labels].mean(axis=1) / values[:, ~labels].mean(axis=1)

    with pytest.raises(dcut.InputError, match="'ratio' keeps its sign"):
        dcut.analyze(*_small_counts(), reference="a", attributes=[ratio])


@pytest.mark.parametrize(("normalization", "warned"), [("total", True), ("none", False)])
def test_lai2010_says_when_equal_totals_tilt_the_features(normalization, warned):
    options = {"method": "lai2010", "filter": "none", "normalization": normalization}
    notes = dcut.analyze(*_small_counts(), reference="a", **options).summary["notes"]
    assert any("lean the same way" in note for note in notes) == warned
