"""No file is lost that dcut did not write, or that someone has changed."""

import subprocess
import sys
import tarfile

import dcut
import pytest
from conftest import ROOT
from dcut.saving.outputs import CONTRAST_FILES, INDEX, JOINT_TABLES, RESULTS, STUDY_FILES
from dcut.saving.ownership import CHECKSUMS, is_own, replacing
from dcut.workflow import folders
from running import QUICK, dcut_run, execute, read_results, small_study, snakemake, write_study
from slurm import wait_for

either_command = pytest.mark.parametrize("command", ["dcut", "snakemake"])
MODULE = """
module dcut:
    snakefile: {snakefile!r}
    config: {config}

use rule * from dcut as dcut_*
"""
ATTRIBUTE = """
import time
from pathlib import Path

def mine(values, labels):
    Path(__file__).with_name("started").touch()
    while not Path(__file__).with_name("go on").exists():
        time.sleep(0.1)
    return values[:, labels].mean(axis=1) / values.mean(axis=1) - 1
"""


@pytest.fixture
def study(tmp_path):
    counts, samples = small_study()
    samples = samples.assign(condition=["a"] * 4 + ["b"] * 4 + ["c"] * 4)
    files = write_study(tmp_path, counts, samples)
    return {**files, **QUICK, "reference": "a", "out": tmp_path / "o"}


def config(options):
    return ["--config", *(f"{key}={value}" for key, value in options.items())]


def run(command, folder, **options):
    if command == "dcut":
        return dcut_run(cwd=folder, **options).stderr
    files = ["--configfile", options.pop("configfile")] if "configfile" in options else []
    return snakemake(folder, *files, *(config(options) if options else ())).stderr


def edit(*paths):
    """Add to these files, or make them. Gives what each should be kept as."""
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            file.write(f"my {path.name}")
    return as_kept(paths)


def as_kept(paths):
    return {path.with_stem(f"{path.stem}.kept-1"): path.read_bytes() for path in paths}


def kept(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.kept-*")}


def assert_kept(expected, folder, said):
    assert kept(folder) == expected
    assert all(path.name in said for path in expected)


@either_command
def test_the_users_own_files_are_kept_and_named(command, study, tmp_path):
    out, folder = study["out"], study["out"] / "b_vs_a"
    own = edit(*(folder / name for name in CONTRAST_FILES), *(out / name for name in JOINT_TABLES))
    untouched = [folder / "previous/results.tsv", out / "previous" / INDEX, folder / ".a.1.partial"]
    edit(*untouched)
    assert_kept(own, out, run(command, tmp_path, **study, treatment="b"))
    assert all(path.read_text() == f"my {path.name}" for path in untouched)
    assert read_results(folder)[1]["treatment"] == "b"


@either_command
def test_edited_files_are_kept_and_only_those(command, study, tmp_path):
    out, folder = study["out"], study["out"] / "b_vs_a"
    (tmp_path / "my.yaml").write_text("contrasts: [{treatment: b}, {treatment: c}]")
    study["configfile"] = tmp_path / "my.yaml"
    run(command, tmp_path, **study)

    edited = edit(folder / "results.xlsx", out / JOINT_TABLES[1], out / INDEX)
    assert ".kept-" not in run(command, tmp_path, **study) and not kept(out)

    (out / JOINT_TABLES[0]).unlink()  # so that only the index's job runs
    said = run(command, tmp_path, **study)
    assert_kept({path: edited[path] for path in edited if path.parent == out}, out, said)

    edited |= edit(folder / "summary.json")  # programs read this one, so it is made again
    said += run(command, tmp_path, **study)
    assert_kept(edited, out, said)
    assert all(is_own(folder, name) for name in RESULTS) and not list(out.rglob("previous"))


def test_a_running_snakemake_keeps_dcut_out_and_spares_a_file_saved_during_the_run(study, tmp_path):
    (tmp_path / "mine.py").write_text(ATTRIBUTE)
    options = {**study, "treatment": "b", "attributes": "mine.py:mine"}
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", *config(options)]
    log = tmp_path / "log"
    with log.open("w") as file, subprocess.Popen(command, cwd=tmp_path, stderr=file) as process:
        try:
            wait_for((tmp_path / "started").exists, log.read_text)
            wait_for((study["out"] / ".dcut/b_vs_a" / folders.CLEARED).exists, log.read_text)
            assert "Another run is writing" in dcut_run(**study, treatment="c", status=2).stderr
            saved = edit(study["out"] / "b_vs_a/results.xlsx", study["out"] / INDEX)
        finally:
            (tmp_path / "go on").touch()
    assert process.returncode == 0, log.read_text()
    assert_kept(saved, study["out"], log.read_text())


@pytest.mark.parametrize("module", [False, True])
def test_snakemake_respects_the_lock_but_still_answers_questions(study, tmp_path, module):
    options = {key: str(value) for key, value in study.items()} | {"treatment": "b"}
    command = [sys.executable, "-m", "snakemake", "-c1"]
    if module:
        text = MODULE.format(snakefile=str(ROOT / "Snakefile"), config=options)
        (tmp_path / "Snakefile").write_text(text)
    else:
        command += ["-s", ROOT / "Snakefile", *config(options)]
    with folders.lock_folder(study["out"]):
        said = execute(command, status=2, cwd=tmp_path).stderr
        assert f"dcut: error: Another run is writing to {study['out']}." in said
        for question in ("--dry-run", "--summary"):
            assert "b_vs_a/results.tsv" in execute([*command, question], cwd=tmp_path).stdout
    assert [path.name for path in study["out"].rglob("*")] == [".dcut", ".lock"]


def test_the_lock_is_exclusive_until_closed_whatever_its_file_held(tmp_path):
    (tmp_path / ".dcut").mkdir()
    (tmp_path / ".dcut/.lock").write_text("damaged" * 100)
    for _ in range(2):
        with folders.lock_folder(tmp_path), pytest.raises(dcut.InputError, match="Another run"):
            folders.lock_folder(tmp_path)


def test_write_keeps_what_is_not_its_own(tmp_path, caplog):
    result = dcut.analyze(*small_study(), reference="control", **QUICK)
    own = edit(tmp_path / "results.tsv", tmp_path / "report_figures/pca_without_blocks.pdf")
    result.write(tmp_path)
    own |= edit(tmp_path / "results.xlsx")
    result.write(tmp_path)
    assert_kept(own, tmp_path, caplog.text)
    assert all(is_own(tmp_path, name) for name in RESULTS)


def write(folder, names):
    folder.mkdir(exist_ok=True)
    with replacing(folder, names) as target:
        for name in names:
            target(name).write_text("result")


def test_links_folders_and_earlier_kept_files_survive(tmp_path):
    write(tmp_path, ["a.tsv", "b.tsv"])
    (tmp_path / "a.tsv").rename(tmp_path / "moved")
    (tmp_path / "a.tsv").symlink_to("moved")
    (tmp_path / "c.tsv").symlink_to("nowhere")
    edit(tmp_path / "b.tsv", tmp_path / "b.kept-1.tsv", tmp_path / "d.tsv/inner")
    write(tmp_path, [f"{letter}.tsv" for letter in "abcd"])
    assert [(tmp_path / f"{x}.kept-1.tsv").readlink().name for x in "ac"] == ["moved", "nowhere"]
    assert (tmp_path / "b.kept-1.tsv").read_text() == "my b.kept-1.tsv"
    assert (tmp_path / "b.kept-2.tsv").read_text() == "resultmy b.tsv"
    assert (tmp_path / "d.kept-1.tsv/inner").exists()


def test_a_file_edited_after_it_was_set_aside_is_neither_replaced_nor_removed(tmp_path):
    first, second = (tmp_path / "previous" / name for name in JOINT_TABLES)
    (tmp_path / ".dcut").mkdir()
    write(tmp_path, JOINT_TABLES)
    folders.set_aside_index(tmp_path)
    edited = edit(first)
    write(tmp_path, JOINT_TABLES)
    folders.set_aside_index(tmp_path)
    edit(second)
    folders.remove_superseded_index(tmp_path, tmp_path / "receipt")
    assert kept(tmp_path) == edited and set(first.parent.iterdir()) == {*edited, second}


@either_command
def test_a_folder_of_format_1_loses_no_file(command, tmp_path):
    with tarfile.open(ROOT / "tests/study_of_0.2.0.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    names = [name for name in RESULTS if name != "normalized.tsv"]  # which format 1 lacks
    old = as_kept([tmp_path / "results/first" / name for name in names])
    assert_kept(old, tmp_path, run(command, tmp_path, configfile="my.yaml"))


def test_a_folder_with_an_index_but_no_checksums_loses_no_file(study, tmp_path):
    """That is what format 2 left."""
    out = study["out"]
    (tmp_path / "my.yaml").write_text("contrasts: [{treatment: b}, {treatment: c}]")
    dcut_run(**study, configfile=tmp_path / "my.yaml")
    for path in list(out.rglob(CHECKSUMS)):
        path.unlink()
    old = as_kept([*(out / "b_vs_a" / name for name in RESULTS), *(out / x for x in STUDY_FILES)])
    assert_kept(old, out, dcut_run(**study, treatment="b").stderr)
    assert ".kept-" not in dcut_run(**study, treatment="b", fdr=0.2).stderr and kept(out) == old
