"""Different questions get different folders."""

import re

import pytest
from dcut.cli import main
from dcut.workflow.config import Settings, read_contrasts
from dcut.workflow.naming import checked_name
from running import QUICK, dcut_run, flags, read_results, small_study, write_study

SEX = {"interaction": "sex", "interaction_reference": "f"}


def name_of(**options):
    (name,) = read_contrasts({"reference": "A", "treatment": "B", **options}, Settings(), "r")
    return name


def test_the_name_says_the_question_however_it_was_written():
    assert name_of() == name_of(fdr=0.1, block="batch") == "B_vs_A"
    assert name_of(**SEX) == "B_vs_A.sex-vs-f"
    for subset in ({"tissue": "liver", "day": [2, 1]}, ["day=1,2", "tissue=liver"]):
        assert name_of(subset=subset) == "B_vs_A.day-1+2.tissue-liver"
    assert re.fullmatch(r"B_vs_A\.type-B_cell\.[0-9a-f]{8}", name_of(subset="type=B cell"))


def test_questions_that_look_alike_get_folders_of_their_own():
    levels = ["a", "a+b", ["a", "b"], "a b", "a_b", "a/b", "a.y-b", "vs-a", "x" * 99, "x" * 100]
    questions = [{"subset": {"x": level}} for level in levels]
    questions += [{}, {"subset": {"y": "a"}}, {"subset": {"x": "a", "y": "b"}}]
    questions += [SEX, SEX | {"interaction_reference": "m"}, SEX | {"subset": {"x": "a"}}]
    questions += [{"interaction": "x", "interaction_reference": "a"}]
    assert len({checked_name(name_of(**question)) for question in questions}) == len(questions)


@pytest.fixture
def study(tmp_path):
    counts, samples = small_study()
    samples = samples.assign(sex=[*"fm"] * 6, other=["control", "treated"] * 6)
    samples = samples.assign(strain=["wt"] * 4 + ["B6/J"] * 4 + ["B6 J"] * 4)
    files = write_study(tmp_path, counts, samples)
    return {**files, **QUICK, "reference": "control", "out": tmp_path / "o"}


def test_a_second_subset_leaves_the_first_alone(study):
    for sex in "fm":
        dcut_run(**study, subset=f"sex={sex}")
    for sex in "fm":
        summary = read_results(study["out"] / f"treated_vs_control.sex-{sex}")[1]
        assert summary["subset"] == {"sex": [sex]}


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ({}, {"condition": "other"}, "treated_vs_control"),
        (
            {"condition": "strain", "reference": "wt", "treatment": "B6/J"},
            {"treatment": "B6 J"},
            "B6_J_vs_wt",
        ),
    ],
)
def test_another_question_of_the_same_name_is_refused(study, capsys, first, second, name):
    dcut_run(**study | first)
    table = study["out"] / name / "results.tsv"
    before, run = table.read_bytes(), study | first | second
    assert main(["run", *flags(**run)]) == 2
    assert f"give this contrast a `name` ({name} replaces" in capsys.readouterr().err
    assert table.read_bytes() == before
    dcut_run(**run, name=name)
    assert second.items() <= read_results(table.parent)[1].items()
