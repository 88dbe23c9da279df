"""Options, configs and plans: what is accepted, what is refused, and what stays text."""

import os
import re
from dataclasses import asdict, fields
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml
from conftest import ROOT
from dcut import InputError
from dcut.options import Options
from dcut.validation import parse_options
from dcut.workflow.config import Settings, read_contrasts
from dcut.workflow.config_text import as_typed, read_config_file
from dcut.workflow.naming import NAME
from dcut.workflow.plan import plan_run
from dcut.workflow.schema import config_schema
from dcut.workflow.shape import Shape
from dcut.workflow.store import save
from hypothesis import given, settings
from hypothesis import strategies as st
from running import small_study, write_study
from snakemake.cli import parse_config

LEVELS = ["001", "1e3", "1.0", "0", "NA", "None", "no", "True", "2-a", "1_0", "2024-01-02", "é"]
BAD_VALUES = [
    ("fdr", 0),
    ("fdr", 1),
    ("fdr", "5%"),
    ("permutations", 0),
    ("permutations", 2.5),
    ("permutations", True),
    ("seed", -1),
    ("cores", 0),
    ("method", "deseq2"),
    ("lai_span", 1.5),
    ("lai_span", "best"),
    ("lai_exact", "maybe"),
    ("block", [["a"], "b"]),
    ("attributes", []),
]


@pytest.fixture
def config(tmp_path):
    paths = write_study(tmp_path, *small_study(20))
    levels = {"reference": "control", "treatment": "treated"}
    return {**{key: str(path) for key, path in paths.items()}, **levels, "out": str(tmp_path / "o")}


def plan(config, **changes):
    return plan_run({**config, **changes}, conda=False)


def test_text_and_numpy_numbers_are_converted():
    options = parse_options(
        {"reference": 0, "fdr": "1e-2", "seed": np.int64(3), "attributes": "voom, ranksum"}
    )
    assert (options.reference, options.fdr, options.seed) == ("0", 0.01, 3)
    assert options.attributes == ("voom", "ranksum")
    assert parse_options({"reference": "a", "lai_exact": "False"}).lai_exact is False


@pytest.mark.parametrize(("key", "value"), BAD_VALUES)
def test_parser_and_schema_refuse_the_same_values(key, value):
    with pytest.raises(InputError, match=f"`{key}` must"):
        parse_options({"reference": "a", key: value})
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({key: value}, config_schema())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"permutation": 5}, "'permutation'; did you mean `permutations`"),
        ({"reference": None}, "`reference` is required"),
        ({"samples": None}, "`samples` is required"),
        ({"fdr": float("nan")}, "`fdr` must"),
        ({"attributes": ["DESeq2"]}, "did you mean `deseq2`"),
        ({"attributes": ["deseq2"], "data_type": "continuous"}, "needs counts"),
        ({"attributes": ["limma", "sam_t"], "method": "lai2010"}, "uses one attribute"),
        ({"attributes": ["absent.py:f"]}, "absent.py does not exist"),
        ({"counts": "absent.tsv"}, "absent.tsv does not exist"),
        ({"r_env": "absent.yaml"}, "absent.yaml, which does not exist"),
        ({"reference": 1}, "read as 1; write it in quotes"),
        ({"treatment": ["a", "b"]}, "its own entry of `contrasts`"),
        ({"out": "a{b}"}, "braces.*a path without them"),
        ({"contrasts": {"a": "b"}}, "must be a list"),
        ({"contrasts": [{"treatmnet": "b"}]}, "did you mean `treatment`"),
        (
            {"contrasts": [{"name": "a"}, {"name": "A"}]},
            "Two contrasts are named.*of a config file",
        ),
        ({"name": "previous"}, "that of a file or folder"),
        *(({"name": name}, "cannot be a folder") for name in ("../x", "/x", "..", "a;b", "a\n")),
    ],
)
def test_bad_config(config, changes, message):
    with pytest.raises(InputError, match=message):
        plan(config, **changes)


@pytest.mark.parametrize("level", LEVELS)
def test_levels_are_kept_as_typed(tmp_path, level):
    file = tmp_path / "config.yaml"
    file.write_text(f"reference: {level}\nblock:\ncontrasts:\n- treatment: {level}\n", "utf-8")
    exact = {"reference": level, "block": None, "contrasts": [{"treatment": level}]}
    assert read_config_file(file) == exact
    assert as_typed(yaml.safe_load(file.read_text("utf-8")), [file], []) == exact
    arguments = [f"reference={level}"]
    assert as_typed(parse_config(arguments), [], arguments) == {"reference": level}


@settings(derandomize=True, deadline=None)
@given(st.text(min_size=1, max_size=200), st.text(min_size=1))
def test_any_levels_give_one_plain_folder(reference, treatment):
    levels = {"reference": reference, "treatment": treatment}
    ((name, options),) = read_contrasts(levels, Settings(), "native").items()
    assert re.fullmatch(NAME, name)
    assert Path(name).name == name and len(name.encode()) < 256
    assert options.reference == reference


def test_engine_follows_conda_unless_given(config):
    def engine(conda, **changes):
        return plan_run({**config, **changes}, conda=conda).contrasts["treated_vs_control"].engine

    assert (engine(False), engine(True), engine(True, engine="native")) == ("native", "r", "native")


def test_the_example_does_not_leak_into_a_users_config(config):
    del config["reference"]
    with pytest.raises(InputError, match="`reference` is required"):
        plan(config)


@pytest.mark.parametrize("size", [None, 1, 7, 1000])
def test_chunks_cover_every_labelling_once(config, size):
    planned, name = plan(config, engine="r", chunk_size=size), "treated_vs_control"
    Path(planned.work(name)).mkdir(parents=True)
    save(planned.prepared(name), record={"shape": asdict(Shape(20, 20, 12, labellings=61))})
    files = planned.chunks(name)
    covered = {}
    for file in files:
        name, start, stop = re.fullmatch(r"(\w+)\.(\d+)-(\d+)\.pickle", Path(file).name).groups()
        assert 0 < int(stop) - int(start) <= (size or 61)
        covered.setdefault(name, []).extend(range(int(start), int(stop)))
    assert covered == {name: list(range(61)) for name in ("voom", "ranksum", "deseq2", "python")}


@pytest.mark.parametrize("changed", ["counts.tsv", "samples.tsv", "mine.py", "a.txt"])
def test_keys_follow_contents_not_times(config, tmp_path, changed):
    (tmp_path / "mine.py").write_text("def mine(values, labels): ...\n")
    config["attributes"] = [f"{tmp_path}/mine.py:mine"]
    if changed == "a.txt":
        del config["counts"]
        for name in "ab":
            (tmp_path / f"{name}.txt").write_text("g1\t5\n")
        sheet = "sample\tcondition\tfile\na\tcontrol\ta.txt\nb\ttreated\tb.txt\n"
        (tmp_path / "samples.tsv").write_text(sheet)
    before, file = plan(config).work("treated_vs_control"), tmp_path / changed
    os.utime(file, (0, 0))
    assert plan(config).work("treated_vs_control") == before
    file.write_text(file.read_text() + "\n")
    os.utime(file, (0, 0))
    assert plan(config).work("treated_vs_control") != before


@pytest.mark.parametrize("place", ["results.tsv", "previous/results.tsv", "../.dcut/counts.tsv"])
@pytest.mark.parametrize("linked", [False, True])
def test_an_input_among_the_outputs_is_refused(config, tmp_path, place, linked):
    path = (tmp_path / "o/treated_vs_control" / place).resolve()
    path.parent.mkdir(parents=True)
    Path(config["counts"]).rename(path)
    Path(config["counts"]).symlink_to(path)
    with pytest.raises(InputError, match="would overwrite its input"):
        plan(config, counts=config["counts"] if linked else str(path))


def test_schema_file_is_current_and_accepts_the_example():
    stored = yaml.safe_load((ROOT / "config/config.schema.yaml").read_text())
    assert stored == config_schema(), "run `make schema`"
    jsonschema.validate(yaml.safe_load((ROOT / "config/config.yaml").read_text()), stored)


def test_every_option_is_documented():
    page = (ROOT / "docs/configuration.md").read_text()
    assert [
        f.name for f in (*fields(Settings), *fields(Options)) if f"`{f.name}`" not in page
    ] == []
