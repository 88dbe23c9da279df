"""The stage that writes a contrast's files: all of them or none."""

from pathlib import Path

import pytest
from dcut.errors import InputError
from dcut.preparation.study import load_study
from dcut.saving.outputs import CONTRAST_FILES, FIGURE_FOLDER, FIGURES, RESULTS
from dcut.saving.ownership import CHECKSUMS, replacing
from dcut.validation import parse_options
from dcut.workflow import folders, stages, store
from reporting import findings_of
from running import QUICK, small_study


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def write(tmp_path):
    folder, work = tmp_path / "c", tmp_path / ".dcut/c/key"
    for path in (folder / FIGURE_FOLDER, work):
        path.mkdir(parents=True, exist_ok=True)
    stages.save_findings(work / "calls", findings_of(*small_study(), **QUICK))
    options = parse_options({"reference": "control", **QUICK})
    store.save(work / "prepared", study=load_study(*small_study(), options))
    output = {"table": folder / "results.tsv", "receipt": work.parent / "run.done"}
    provenance = {"contrast": "c", "inputs": {}, "versions": {}}
    stages.write_results(work / "calls", work / "prepared", output, provenance)


def full_disk(*arguments):
    Path(arguments[1]).write_text("half")
    raise OSError("No space left on device")


@pytest.mark.parametrize("failing", ["workbook", "page"])
def test_a_failure_in_either_thread_leaves_no_file(tmp_path, monkeypatch, failing):
    def page(findings, path, pdf):
        for written in (path, *map(pdf, FIGURES)):
            written.write_text("whole")

    monkeypatch.setattr("dcut.report.page.write_report", full_disk if failing == "page" else page)
    if failing == "workbook":
        monkeypatch.setattr("dcut.saving.workbook.write_workbook", full_disk)
    with pytest.raises(OSError, match="No space"):
        write(tmp_path)
    assert files_in(tmp_path) == {".dcut/c/key/calls", ".dcut/c/key/prepared"}


def test_figures_are_set_aside_and_replaced_but_the_users_own_files_stay(tmp_path):
    folder, own = tmp_path / "c", f"{FIGURE_FOLDER}/mine.pdf"
    (folder / FIGURE_FOLDER).mkdir(parents=True)
    killed = f"{FIGURE_FOLDER}/.ma.pdf.1.partial"
    with replacing(folder, CONTRAST_FILES) as target:
        for path in (*map(target, CONTRAST_FILES), folder / own, folder / killed):
            path.write_text("old")
    folders.set_aside(tmp_path, "c")
    assert files_in(folder) == {
        own,
        killed,
        CHECKSUMS,
        *(f"previous/{name}" for name in (*CONTRAST_FILES, CHECKSUMS)),
    }
    write(tmp_path)
    assert files_in(folder) == {own, CHECKSUMS, *RESULTS} and not (folder / "previous").exists()
    assert (folder / FIGURE_FOLDER / "ma.pdf").read_bytes().startswith(b"%PDF")


def test_a_file_in_the_place_of_the_figures_is_refused(tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "c" / FIGURE_FOLDER).touch()
    with pytest.raises(InputError, match=f"{FIGURE_FOLDER} is a file"):
        folders.protect_inputs([], tmp_path, ["c"])
