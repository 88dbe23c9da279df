"""The designs through the command and the report."""

import json
import re
import sys

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut.report.page import write_report
from reporting import findings_of
from running import execute
from test_design_options import FOUR, NULL, SEX, SHEET, TREATED, counts_with, planted

COUNTS = counts_with(planted(TREATED))
BRIDGED = SHEET.assign(condition=list("aaabbbcccccc"), batch=list("111222111222"))


@pytest.mark.parametrize(
    ("sheet", "options", "said"),
    [
        (
            SHEET,
            {"block": ["sex", "batch"], "covariates": "rin"},
            "of them within “batch” .* “batch” as a blocking factor, and “rin” as a continuous",
        ),
        (
            SHEET,
            SEX | {"lfc_threshold": 0.5},
            "levels of “sex”.* true group labels and.* above 0.5",
        ),
        (FOUR, {"treatment": "b"}, "The 6 samples of other groups.* predicted from the other"),
        (BRIDGED, {"treatment": "b", "block": "batch"}, "on the true group labels\\."),
        (SHEET.iloc[2:7], {}, "We compared 1 sample"),
    ],
)
def test_the_report_says_what_was_done(tmp_path, sheet, options, said):
    write_report(findings_of(COUNTS, sheet, reference="a", **options), tmp_path / "page.html")
    assert re.search(said, " ".join((tmp_path / "page.html").read_text("utf-8").split()))


def test_the_command_gives_the_table_of_the_function(tmp_path):
    COUNTS.to_csv(tmp_path / "counts.csv")
    FOUR.rename_axis("sample").to_csv(tmp_path / "samples.csv")
    (tmp_path / "controls.txt").write_text("\n".join(NULL.index[200:300]))
    flags = "--reference a --treatment c --covariates rin age --block sex --lfc-threshold 0.2"
    files = "--counts counts.csv --samples samples.csv --controls controls.txt --name x"
    execute([sys.executable, "-m", "dcut", "run", *flags.split(), *files.split()], cwd=tmp_path)
    options = {"covariates": ["rin", "age"], "block": "sex", "controls": tmp_path / "controls.txt"}
    result = dcut.analyze(COUNTS, FOUR, reference="a", treatment="c", lfc_threshold=0.2, **options)
    table = pd.read_csv(tmp_path / "results/x/results.tsv", sep="\t", index_col=0)
    numbers = result.table.select_dtypes("number")
    np.testing.assert_allclose(table[numbers.columns], numbers, atol=1e-9)
    summary = json.loads((tmp_path / "results/x/summary.json").read_text("utf-8"))
    assert summary["model"] == result.summary["model"]
    assert any(path.endswith("controls.txt") for path in summary["inputs"])
