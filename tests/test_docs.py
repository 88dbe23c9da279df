"""The manual's commands run, print what it says they print, and its links lead somewhere.

A page's `sh` and `python` blocks run in order in one folder. A `text` block is the output of the
block before it. A comment on the line above a block changes that: `<!-- file: NAME -->` saves it,
and `<!-- run by PATH -->` leaves it to that test or script.
"""

import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT
from running import execute, read_results, small_study, write_study

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- (file:|run by) (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
# Stands in for the network: serves the published files under their repository and commit.
CURL = """#!/bin/sh
for url; do :; done
file=$(awk -v url="$url" -F '\t' \\
    '"https://raw.githubusercontent.com/" $2 "/" $4 "/" $3 == url { print $1 }' \\
    "$DCUT_DATA/mirror/sources.tsv")
cp "$DCUT_DATA/mirror/$file" .
"""


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def runs_here(page):
    return any(not mark and language in ("sh", "python") for mark, _, language, _ in blocks(page))


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", list(filter(runs_here, PAGES)), ids=name)
def test_commands(page, data, tmp_path):
    write_study(tmp_path, *small_study())
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/curl").write_text(CURL)
    (tmp_path / "bin/curl").chmod(0o755)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    path = [str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(path), "DCUT_DATA": str(data)}
    programs, printed = {"sh": ["sh", "-euc"], "python": [sys.executable, "-c"]}, None
    for mark, target, language, code in blocks(page):
        if mark == "file:":
            (tmp_path / target).write_text(code, "utf-8")
        elif not mark and language in programs:
            printed = execute([*programs[language], code], cwd=tmp_path, env=environment).stdout
        elif not mark and language == "text":
            assert printed == code


def test_make_example_finds_the_planted_genes(tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "config").symlink_to(ROOT / "config")
    make = ["make", "-f", ROOT / "Makefile", "--assume-old=.venv/.installed", "example"]
    report = tmp_path / execute(make, cwd=tmp_path).stdout.split("Report:")[1].split()[0]
    table, _ = read_results(report.parent)
    called = table.index[table["padj"] <= 0.05]
    planted = pd.read_csv(ROOT / "config/example/truth.tsv", sep="\t", index_col=0).index
    assert report.is_file() and len(called) > 100 and called.isin(planted).mean() > 0.9


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_no_block_escapes_the_tests(page):
    found = blocks(page)
    assert 2 * len(found) == page.read_text("utf-8").count("```")
    for mark, target, language, code in found:
        assert language in ("sh", "python", "text", "yaml", "csv", "tsv", "snakemake"), code
        assert mark != "run by" or (ROOT / target).is_file()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_every_page_can_be_reached_from_the_readme():
    text = (ROOT / "README.md").read_text("utf-8") + (ROOT / "docs/methods.md").read_text("utf-8")
    text += (ROOT / "docs/reproducing.md").read_text("utf-8")
    assert not [page for page in ROOT.glob("docs/*.md") if page.name not in text]
