"""Engine r against the packages called as their manuals show, in a separate R."""

import logging
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.attributes.r import versions
from dcut.attributes.r.session import r_function
from dcut.runtime.progress import collected_warnings
from engine_cases import case, experiment_of, prepare, redesigned, true_and_permuted

pytestmark = pytest.mark.usefixtures("needs_r")

ATTRIBUTES = ("deseq2", "voom", "limma", "ranksum", "sam_t", "sam_log_t")

DIRECT = """
suppressMessages({ library(DESeq2); library(edgeR); library(samr) })
counts <- as.matrix(read.csv("counts.csv"))
sheet <- read.csv("sheet.csv")
for (blocked in c(FALSE, TRUE)) for (labelling in c("true", "permuted")) {
    samples <- data.frame(group = factor(sheet[[labelling]]), block = factor(sheet$block))
    formula <- if (blocked) ~ block + group else ~ group
    design <- model.matrix(formula, samples)
    dds <- DESeq(DESeqDataSetFromMatrix(counts, samples, formula), minReplicatesForReplace = Inf)
    normalised <- counts(dds, normalized = TRUE)
    moderated <- function(values) eBayes(lmFit(values, design))$t[, "group1"]
    sam <- function(x, ...) {
        if (blocked) x <- t(apply(x, 1, function(row) row - ave(row, samples$block)))
        run <- function(y, ...) samr(
            list(x = x, y = y + 1, logged2 = TRUE), "Two class unpaired", nperms = 2, ...
        )
        run(sheet[[labelling]], s0 = run(sheet$true, ...)$s0, ...)$tt
    }
    write.csv(data.frame(
        deseq2 = results(dds)$stat,
        voom = moderated(voom(calcNormFactors(DGEList(counts)), design, span = 0.5)),
        limma = moderated(log(normalised + 0.5)),
        ranksum = sam(normalised, testStatistic = "wilcoxon"),
        sam_t = sam(normalised),
        sam_log_t = sam(log(normalised + 0.5))
    ), paste0(blocked, labelling, ".csv"))
}
"""


@pytest.fixture(scope="module")
def pasilla(dataset):
    whole = case(dataset, "pasilla", 4, 1200, "type")
    return experiment_of(
        whole.values[whole.values.all(axis=1)], whole.design.labels, whole.design.blocks
    )


@pytest.fixture(scope="module")
def direct(needs_r, pasilla, tmp_path_factory):
    folder = tmp_path_factory.mktemp("direct")
    true, permuted = true_and_permuted(pasilla).astype(int)
    pd.DataFrame(pasilla.values.astype(int)).to_csv(folder / "counts.csv", index=False)
    sheet = pd.DataFrame({"true": true, "permuted": permuted, "block": pasilla.design.blocks})
    sheet.to_csv(folder / "sheet.csv", index=False)
    (folder / "direct.R").write_text(DIRECT)
    subprocess.run(["Rscript", "direct.R"], cwd=folder, check=True)
    return lambda blocked, labelling: pd.read_csv(folder / f"{blocked}{labelling}.csv")


@pytest.mark.parametrize("blocked", ["FALSE", "TRUE"])
@pytest.mark.parametrize("name", ATTRIBUTES)
def test_equals_a_direct_call(pasilla, direct, name, blocked):
    assert len(pasilla.values) >= 500  # so that samr searches for s0
    experiment = pasilla if blocked == "TRUE" else redesigned(pasilla, blocks=None)
    statistic = prepare("r", name, experiment)
    # DESeq2's optimiser turns the last bit of a size factor into differences of about 1e-7.
    tolerance = 1e-5 if name == "deseq2" else 1e-9
    for labelling, labels in zip(["true", "permuted"], true_and_permuted(pasilla), strict=True):
        expected = direct(blocked, labelling)[name]
        np.testing.assert_allclose(statistic(labels), expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_swapping_the_groups_flips_every_sign(pasilla, name):
    swapped = redesigned(pasilla, groups=~pasilla.design.labels)
    forward = prepare("r", name, pasilla)(pasilla.design.labels)
    backward = prepare("r", name, swapped)(swapped.design.labels)
    np.testing.assert_allclose(backward, -forward, atol=1e-3 if name == "deseq2" else 1e-9)
    assert np.abs(forward).max() > 1


def test_an_error_in_r_is_an_input_error_and_a_warning_is_logged(caplog):
    with pytest.raises(InputError, match="could not compute mine: no good"):
        r_function("mine", 'function() { warning("careful"); stop("no good") }')()
    assert "mine: careful" in caplog.text


def test_advice_to_programmers_is_logged_once_and_is_no_note(caplog):
    notices = [
        "voomLmFit is now recommended over voom, in this test",
        "calcNormFactors has been renamed to normLibSizes, in this test",
    ]
    chatty = r_function("mine", "function(...) for (text in c(...)) message(text)")
    with caplog.at_level("INFO"), collected_warnings(logging.getLogger("dcut")) as notes:
        chatty(*notices)
        chatty(*notices, "3 rows did not converge")
    assert notes == ["mine: 3 rows did not converge"]
    assert [caplog.text.count(notice) for notice in notices] == [1, 1]


def test_a_missing_package_is_named():
    with pytest.raises(InputError, match="needs the R package absentPackage"):
        r_function("mine", "function() 1", "absentPackage")


def test_counts_beyond_r_integers_are_refused():
    experiment = experiment_of([[3e9, 1, 2, 3], [4, 5, 6, 7]], [0, 0, 1, 1])
    with pytest.raises(InputError, match="3,000,000,000"):
        prepare("r", "deseq2", experiment)


def test_versions_are_those_that_r_reports():
    code = 'cat(as.character(packageVersion("DESeq2")))'
    reported = subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=True)
    assert versions()["DESeq2"] == reported.stdout
    assert set(versions()) == {"R", "rpy2", "DESeq2", "limma", "edgeR", "samr"}


def test_needs_only_numpy_and_rpy2():
    code = f"""
import importlib, sys
sys.modules.update(dict.fromkeys(["numba", "scipy", "pandas", "threadpoolctl"]))
for name in {ATTRIBUTES}:
    importlib.import_module("dcut.attributes.r." + name)
print(importlib.import_module("dcut.attributes.r").versions())
"""
    subprocess.run([sys.executable, "-c", code], check=True)
