"""Every kind of design, from options to statistic, against R given the summary's formula."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from dcut.attributes.plain import plain_test
from dcut.attributes.tool_fit import fit_tool
from dcut.attributes.tool_fit import testable as has_reads
from dcut.discovery.plain_tools import plain_tools
from dcut.discovery.pvalues import threshold_test
from dcut.preparation.study import load_study
from dcut.validation import parse_options
from engine_cases import SHORT_OF_DESEQ2, prepare, true_and_permuted
from scipy import stats

pytestmark = pytest.mark.usefixtures("needs_r")

FEATURES = 400
PIG = {"reference": "high_RFI"}
FLU = {"reference": "Day0", "treatment": "Day8"}
TIME = {"condition": "minute", "reference": "0", "treatment": "30"}
STRAIN = {"interaction": "strain", "interaction_reference": "wt"}
DESIGNS = {
    "covariates": ("pig_rfi_blood", PIG | {"covariates": ["rin_before", "neut", "diet"]}),
    "two blocks and a covariate": (
        "pig_rfi_blood",
        PIG | {"block": ["diet", "block"], "covariates": "lymp"},
    ),
    "interaction": ("fission_timecourse", TIME | STRAIN | {"other_groups": "ignore"}),
    "interaction, shared, in blocks": (
        "fission_timecourse",
        TIME | STRAIN | {"block": "replicate"},
    ),
    "subset": ("fission_timecourse", TIME | {"subset": "strain=wt"}),
    "shared": ("arabidopsis_hormones", {"reference": "control", "treatment": "ABA"}),
    "shared, in blocks": ("mouse_flu_cerebellum", FLU | {"block": "sex"}),
    "unbalanced interaction": (
        "mouse_flu_cerebellum",
        FLU | {"interaction": "sex", "interaction_reference": "Male"},
    ),
}
DIRECT = """
suppressMessages({ library(DESeq2); library(edgeR) })
for (folder in list.dirs(recursive = FALSE)) {
    counts <- as.matrix(read.csv(file.path(folder, "counts.csv")))
    samples <- read.csv(file.path(folder, "samples.csv"), stringsAsFactors = TRUE)
    lines <- readLines(file.path(folder, "model.txt"))
    formula <- as.formula(lines[1])
    design <- model.matrix(formula, samples)
    dds <- DESeqDataSetFromMatrix(counts, samples, formula)
    dds <- DESeq(dds, minReplicatesForReplace = Inf, quiet = TRUE)
    weighted <- lmFit(voom(calcNormFactors(DGEList(counts)), design, span = 0.5), design)
    plain <- lmFit(log2(counts(dds, normalized = TRUE) + 0.5), design)
    tested <- resultsNames(dds)[colnames(design) == lines[2]]
    moderated <- eBayes(weighted)
    write.csv(data.frame(
        deseq2 = results(dds, name = tested)$stat,
        voom = moderated$t[, lines[2]],
        limma = eBayes(plain)$t[, lines[2]],
        effect = plain$coefficients[, lines[2]],
        voom_effect = weighted$coefficients[, lines[2]],
        error = sqrt(moderated$s2.post) * moderated$stdev.unscaled[, lines[2]],
        wald_effect = results(dds, name = tested)$log2FoldChange,
        wald_error = results(dds, name = tested)$lfcSE,
        treat = treat(weighted, lfc = 0.3)$p.value[, lines[2]]
    ), file.path(folder, "expected.csv"))
}
"""


@pytest.fixture(scope="module")
def studies(dataset):
    def study(name, given):
        table, sheet = dataset(name)
        table = table[table.mean(axis=1) > 2]
        return load_study(table.iloc[:: len(table) // FEATURES], sheet, parse_options(given))

    return {design: study(*each) for design, each in DESIGNS.items()}


@pytest.fixture(scope="module")
def expected(needs_r, dataset, studies, tmp_path_factory):
    """R builds its own model matrix from the sheet, with the reference levels first."""
    root = tmp_path_factory.mktemp("designs")
    for design, study in studies.items():
        name, given = DESIGNS[design]
        sheet, condition = dataset(name)[1].loc[study.samples], given.get("condition", "condition")
        levels = sheet[condition].astype(str)
        renamed = ("c" + levels).mask(levels == study.contrast.reference, "a")
        sheet = sheet.assign(**{condition: renamed.mask(levels == study.contrast.treatment, "b")})
        coefficient = f"{condition}b"
        if column := given.get("interaction"):
            sheet[column] = np.where(sheet[column] == given["interaction_reference"], "a", "b")
            coefficient = f"{column}b:{coefficient}"
        (folder := root / design).mkdir()
        sheet.to_csv(folder / "samples.csv", index=False)
        pd.DataFrame(study.experiment.values.astype(int)).to_csv(folder / "counts.csv", index=False)
        (folder / "model.txt").write_text(f"{study.contrast.summary()['formula']}\n{coefficient}\n")
    (root / "direct.R").write_text(DIRECT)
    subprocess.run(["Rscript", "direct.R"], cwd=root, check=True)
    return {design: pd.read_csv(root / design / "expected.csv") for design in studies}


def assert_agree(name, found, wanted):
    differences = np.abs(found - wanted)
    print(
        f"\n{name}: {np.mean(differences <= 0.05):.2%} within 0.05, largest {differences.max():.1e}"
    )
    if name == "deseq2":
        assert np.mean(differences <= 0.05) >= 0.99
    else:
        assert differences.max() < 1e-6


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", ["voom", "limma", "deseq2"])
def test_native_equals_the_packages_given_the_formula(studies, expected, name, design, request):
    if (name, design) == ("deseq2", "shared, in blocks"):
        request.applymarker(SHORT_OF_DESEQ2)
    experiment = studies[design].experiment
    found = prepare("native", name, experiment)(experiment.design.tested)
    assert_agree(name, found, expected[design][name].to_numpy())


@pytest.mark.parametrize("design", [*list(DESIGNS)[1::2], "shared, in blocks"])
@pytest.mark.parametrize("name", ["voom", "limma", "ranksum", "deseq2"])
def test_the_engines_agree_on_a_permuted_labelling(studies, name, design):
    experiment = studies[design].experiment
    labelling = true_and_permuted(experiment)[1]
    assert_agree(name, *(prepare(each, name, experiment)(labelling) for each in ("native", "r")))


@pytest.mark.parametrize("design", ["covariates", "two blocks and a covariate", "interaction"])
@pytest.mark.parametrize("engine", ["native", "r"])
def test_effects_errors_and_the_threshold_are_limmas(studies, expected, engine, design):
    study, wanted = studies[design], expected[design]
    found = study.features["log2FoldChange"].iloc[study.tested]
    np.testing.assert_allclose(found, wanted["effect"], atol=1e-9)
    test = plain_test(study.experiment, fit_tool(study.experiment, engine))
    read = has_reads(study.experiment)  # the others have none in one level of the interaction
    assert read.mean() > 0.95
    np.testing.assert_allclose(test.effects, wanted["voom_effect"], atol=1e-6)
    np.testing.assert_allclose(test.errors[read], wanted["error"][read], rtol=1e-6)
    np.testing.assert_allclose(threshold_test(test, 0.3)[read], wanted["treat"][read], rtol=1e-6)


@pytest.mark.parametrize("design", ["covariates", "shared, in blocks"])
def test_the_plain_tools_test_the_threshold_too(studies, expected, design):
    wanted, experiment = expected[design], studies[design].experiment
    found = plain_tools(experiment, {}, fit_tool(experiment).pooled, 0.3)
    size, errors = wanted["wald_effect"].abs(), wanted["wald_error"]
    wald = stats.norm.sf((size - 0.3) / errors) + stats.norm.sf((size + 0.3) / errors)
    assert_agree("deseq2", found["DESeq2"], stats.false_discovery_control(wald))
    np.testing.assert_allclose(found["voom"], stats.false_discovery_control(wanted["treat"]), 1e-6)
