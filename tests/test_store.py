"""The files between jobs: values come back as they were, and damage is found."""

import dataclasses
import sys

import numpy as np
import pandas as pd
import pytest
from dcut.workflow.resources import Need
from dcut.workflow.shape import Shape
from dcut.workflow.store import is_whole, load, save
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting import findings_of
from running import QUICK, execute, small_study

FRAME = pd.DataFrame(
    {
        "text": ["001", np.nan, "é\0"],
        "mixed": np.array([1, "1", None], object),
        "number": [0.1 + 0.2, np.nan, -np.inf],
        "single": np.float32([1, 2, 3]),
        "whole": [2**60 + 1, 0, 3],
    },
    pd.Index(["NA", "x", "x"], name="feature"),
)


def assert_identical(got, wanted):
    assert type(got) is type(wanted)
    if dataclasses.is_dataclass(wanted):
        for field in dataclasses.fields(wanted):
            assert_identical(getattr(got, field.name), getattr(wanted, field.name))
    elif isinstance(wanted, pd.DataFrame):
        pd.testing.assert_frame_equal(got, wanted, check_exact=True)
    elif isinstance(wanted, np.ndarray):
        np.testing.assert_array_equal(got, wanted, strict=True)
    elif isinstance(wanted, dict):
        assert_identical(list(got.items()), list(wanted.items()))
    elif isinstance(wanted, list | tuple):
        for pair in zip(got, wanted, strict=True):
            assert_identical(*pair)
    else:
        assert got == wanted or (got != got and wanted != wanted)


def round_trip(value, folder):
    save(folder / "file", value=value)
    assert is_whole(folder / "file")
    assert_identical(load(folder / "file", "value")[0], value)


@pytest.mark.h5ad
@pytest.mark.parametrize(
    "value",
    [
        FRAME,
        FRAME.iloc[:0],
        FRAME[[]],
        FRAME[["text", "text"]].reset_index(),
        np.array([["a", None], [(1, 2), 0.5]], object),
        np.array(["a", "bc"]),
        np.array(["a", "bc"], "T"),
        np.arange(6).reshape(2, 3).T[::2],
        np.array(True),
        [np.float32(0.1), np.float64("nan"), np.int8(3), np.bool_(True), np.str_("a")],
        {"@": "array", 1: {2}, (1, "a"): frozenset()},
        [Need(1.0, 2.0), Shape(5, 4, 3, 2)],
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_as_it_was(value, tmp_path):
    round_trip(value, tmp_path)


def test_findings_come_back_as_they_were(tmp_path):
    round_trip(findings_of(*small_study(), **QUICK), tmp_path)


@settings(derandomize=True, deadline=None)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
        lambda inner: (
            st.lists(inner)
            | st.tuples(inner, inner)
            | st.dictionaries(st.sampled_from(["@", "a", "items", 1]), inner)
        ),
        max_leaves=10,
    )
)
def test_any_nesting_comes_back(tmp_path_factory, value):
    round_trip(value, tmp_path_factory.mktemp("nested"))


def test_a_shared_array_is_written_once_and_earlier_values_need_no_later_library(tmp_path):
    path, values = tmp_path / "file", np.zeros(100_000)
    save(path, record={"a": [1, "b"]}, part=values, whole={"values": values}, table=FRAME)
    assert path.stat().st_size < 1.01 * values.nbytes
    program = f"""
import sys
from dcut.workflow.store import load
assert load({str(path)!r}, "record") == [{{"a": [1, "b"]}}] and "numpy" not in sys.modules
assert load({str(path)!r}, "whole")[0]["values"].size and "pandas" not in sys.modules
"""
    execute([sys.executable, "-c", program])


@pytest.mark.parametrize(
    "value",
    [
        dataclasses.make_dataclass("Mine", ["a"])(1),
        FRAME["text"],
        FRAME.astype({"text": "category"}),
        FRAME.assign(whole=pd.array([2**60 + 1, None, 3], "Int64")),
        FRAME.set_index(["text", "single"]),
    ],
)
def test_what_would_not_come_back_as_it_was_is_not_stored(value, tmp_path):
    with pytest.raises(TypeError, match="cannot be stored"):
        save(tmp_path / "file", value=value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["pstats:FunctionProfile", "dcut.__main__:main", "dcut.workflow.store:Path"]
)
def test_a_foreign_class_is_not_rebuilt(name, tmp_path):
    (tmp_path / "file").write_text("c{}\n{}\n.".format(*name.split(":")))
    with pytest.raises(TypeError, match="not one of dcut's records"):
        load(tmp_path / "file", "value")


def test_damage_is_found_wherever_a_file_was_cut_or_changed(tmp_path):
    path, values = tmp_path / "file", [np.arange(3), {"a": "b"}]
    save(path, first=values[0], second=values[1])
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place])
        assert not is_whole(path)
        for flip in (1, 8, 0xFF):
            path.write_bytes(whole[:place] + bytes([whole[place] ^ flip]) + whole[place + 1 :])
            assert not is_whole(path)
