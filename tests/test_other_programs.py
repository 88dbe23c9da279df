"""The pages in Firefox, and the workbooks in LibreOffice."""

import csv
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from browsing import opened
from conftest import require
from dcut.saving.outputs import INDEX, JOINT_TABLES
from firefox import CONTROL, ESCAPE, firefox, waited
from openpyxl.utils.escape import unescape
from running import execute, flags, read_results, small_study, write_study

ODD = ["=1+1", "2-Mar", "001", "1e3", "_x0041_ <é>&"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    counts, samples = small_study()
    counts = counts.set_axis([*ODD, *counts.index[len(ODD) :]]).rename_axis("feature")
    files = write_study(folder, counts, samples.assign(condition=list("aaaaaabbbccc")))
    options = flags(**files, reference="a", method="voom", fdr=0.3, out=folder / "o", cores=1)
    execute([sys.executable, "-m", "dcut", "run", *options, "--treatment", "b", "c"])
    return folder / "o"


def test_firefox_shows_searches_copies_and_downloads(out, tmp_path):
    tables = [read_results(out / name)[0] for name in ("b_vs_a", "c_vs_a")]
    shared = set.intersection(*(set(t.index[t["call"].isin(["up", "down"])]) for t in tables))
    with firefox(tmp_path) as tab:
        tab.open(out / INDEX)
        tab.click("#shared td:nth-child(3) button")
        tab.click("#copy-ids")
        tab.press(ESCAPE)
        tab.click("#search")
        tab.press(CONTROL, "v")
        assert 2 < len(tab.texts("#across tbody th")) == min(len(shared), 20)

        tab.open(out / "b_vs_a/report.html")
        assert tab.value("[...document.images].every(image => image.naturalWidth > 0)")
        tab.click("#search")
        tab.press(CONTROL, "v")
        assert tab.texts("#position")[0].endswith(f" of {len(shared)}")
        assert set(ids := tab.texts("#rows td button")) <= shared
        tab.click("nav a[href='#samples']")
        tab.click("#rows td button", times=2)
        tab.until("document.querySelectorAll('#strip circle').length === 12")
        scrolled = tab.value("scrollY")
        assert tab.texts("#feature[open] h3") == ids[:1]
        tab.press(ESCAPE)
        tab.until("!history.state")
        assert tab.value("scrollY") == pytest.approx(scrolled, abs=1)
        assert tab.value("document.activeElement.textContent") == ids[0]
        tab.click("#download")
        waited(lambda: zipfile.is_zipfile(tmp_path / "b_vs_a.xlsx"))
        rows = pd.read_excel(tmp_path / "b_vs_a.xlsx", engine="openpyxl", dtype=str)
        assert set(rows["feature"].map(unescape)) == shared


def test_libreoffice_takes_ids_as_text_and_numbers_as_numbers(browser, out, tmp_path):
    require(shutil.which("localc"), "LibreOffice Calc")
    with opened(browser, out / "b_vs_a/report.html") as tab, tab.expect_download() as download:
        tab.click("#download")
        download.value.save_as(tmp_path / "download.xlsx")
    books = [out / "b_vs_a/results.xlsx", tmp_path / "download.xlsx", out / JOINT_TABLES[1]]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_text = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,false"  # text in quotes
    command = ["localc", profile, "--headless", "--convert-to", as_text, "--outdir", tmp_path]
    subprocess.run([*command, *books], check=True, capture_output=True)
    expected = read_results(out / "b_vs_a")[0]["padj"]
    for book, title in zip(books, ("padj", "padj", "b_vs_a.padj"), strict=True):
        with (tmp_path / f"{book.stem}.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, quoting=csv.QUOTE_NONNUMERIC))
        found = {row["feature"]: row[title] for row in rows}
        assert found.keys() == set(expected.index) > set(ODD)
        values = [np.nan if found[feature] == "" else found[feature] for feature in expected.index]
        np.testing.assert_allclose(values, expected, rtol=1e-9)
