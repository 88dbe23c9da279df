"""Users' own attributes: the documented example, and checks of what a function returns."""

import functools
import re
import sys
from pathlib import Path

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.attributes import custom
from dcut.design import Design
from dcut.experiment import Experiment
from scipy import stats

LABELS = np.array([False, True, False, True])
EXPERIMENT = Experiment(
    values=np.array([[2.0, 8, 4, 12], [6, 4, 2, 4], [0, 0, 0, 0]]),
    size_factors=np.array([1.0, 2, 1, 2]),
    design=Design.of(LABELS, np.array([0, 0, 1, 1])),
    keys=np.arange(3),
    data_type="counts",
    normalization="standard",
)


def test_the_example_in_the_docs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "inputs.md").read_text(encoding="utf-8")
    module, script = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    means = np.full((300, 10), 200.0)
    means[:20, 5:] *= 4
    counts = pd.DataFrame(np.random.default_rng(0).poisson(means)).add_prefix("s")
    counts.to_csv(tmp_path / "counts.tsv", sep="\t")
    sheet = pd.DataFrame({"condition": ["control"] * 5 + ["treated"] * 5}, counts.columns)
    sheet.to_csv(tmp_path / "samples.tsv", sep="\t")
    (tmp_path / "my_attributes.py").write_text(module)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    scope = {}
    exec(script, scope)
    del sys.modules["my_attributes"]

    table = scope["result"].table
    ratios = counts.div(stats.gmean(counts, axis=1), axis=0)
    logs = np.log(counts / np.exp(np.log(ratios).median()) + 0.5).to_numpy()
    expected = stats.ttest_ind(logs[:, 5:], logs[:, :5], axis=1, equal_var=False).statistic
    np.testing.assert_allclose(table["welch"], expected, rtol=1e-4)
    assert (table["call"].iloc[:20] == "up").all()
    by_file = dcut.analyze(
        counts, sheet, reference="control", attributes=["voom", "my_attributes.py:welch"]
    )
    pd.testing.assert_frame_equal(by_file.table, table)


def test_a_function_gets_normalised_values_and_on_request_blocks():
    def first_block(values, labels, blocks):
        return list(values[:, blocks == 0] @ np.where(labels[blocks == 0], 1, -1))

    assert custom.prepare(first_block, EXPERIMENT)(LABELS).tolist() == [2, -4, 0]


def test_undefined_values_become_nan():
    returned = np.ma.array([1, np.inf, 3], mask=[False, False, True])
    result = custom.prepare(lambda values, labels: returned, EXPERIMENT)(LABELS)
    np.testing.assert_array_equal(result, [1, np.nan, np.nan])
    assert type(result) is np.ndarray


def test_a_function_cannot_change_the_labelling():
    labels = LABELS.copy()
    custom.prepare(lambda values, labels: labels.fill(True) or values[:, 0], EXPERIMENT)(labels)
    assert labels.tolist() == LABELS.tolist()


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda values, labels: None, "3 features, not None"),
        (lambda values, labels: 1.5, r"shape \(\)"),
        (lambda values, labels: values.mean(axis=0), r"shape \(4,\)"),
        (lambda values, labels: (values[:, 0], values[:, 1]), r"shape \(2, 3\)"),
        (lambda values, labels: [[1], 2, 3], "ragged"),
        (lambda values, labels: ["1", "2", "3"], "values of type"),
        (lambda values, labels: values[:, 0] > 1, "bool"),
        (lambda values, labels: np.full(3, np.nan), "none of its values is finite"),
        (lambda values, labels: 1 / 0, r"ZeroDivisionError.*test_custom_attribute.py, line \d+"),
        (lambda values, labels: values.sort(), "read-only"),
        (lambda values: values, "TypeError"),
    ],
)
def test_faulty_functions(function, words):
    with pytest.raises(dcut.InputError, match=words):
        custom.prepare(function, EXPERIMENT)(LABELS)


@pytest.mark.parametrize(
    ("code", "words"),
    [(None, "does not exist"), ("def f(:", "SyntaxError"), ("f = 3", "has no function 'f'")],
)
def test_faulty_files(tmp_path, code, words):
    if code:
        (tmp_path / "mine.py").write_text(code)
    with pytest.raises(dcut.InputError, match=words):
        custom.prepare(f"{tmp_path}/mine.py:f", EXPERIMENT)


def test_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "my file: one.py"
    for column, expected in enumerate([[2, 6, 0], [4, 2, 0]]):
        path.write_text(f"def f(values, labels):\n    return values[:, {column}]\n")
        assert custom.prepare(f"{path}:f", EXPERIMENT)(LABELS).tolist() == expected


def test_names():
    assert custom.name_of("a b/c.py:welch") == "welch"
    assert custom.name_of(functools.partial(stats.ttest_ind, axis=1)) == "ttest_ind"
    assert custom.name_of(lambda values, labels: 0) == "custom"
    with pytest.raises(dcut.InputError, match="of the form"):
        custom.name_of("c.py:../x")
