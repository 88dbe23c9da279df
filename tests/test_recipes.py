"""The commands of docs/designs.md, each on the public study that its text describes."""

import re
import shlex
import sys

import pytest
from conftest import ROOT, required
from running import execute, read_results

RECIPE = re.compile(r"^## ([^\n]*)[^#]*?test_recipes.py -->\n```sh\n(.*?)```", re.M | re.S)
RECIPES = dict(RECIPE.findall((ROOT / "docs/designs.md").read_text("utf-8")))
S100A7, RD29A, ATF21, CTT1 = "ENSG00000143556", "AT5G52310", "SPBC2F12.09c", "SPCC757.07c"
# The study; and for each folder of results its model, and the calls of genes known to change.
EXPECTED = {
    "Paired samples": ("hs_skin_paired", {"lesional_vs_perilesional": ("patient", {S100A7: "up"})}),
    "Several groups, and covariates": (
        "mouse_flu_cerebellum",
        {"Day4_vs_Day0": ("sex", {}), "Day8_vs_Day0": ("sex", {"Fkbp5": "up"})},
    ),
    "One group against several": ("arabidopsis_hormones", {"ABA_vs_*": ("", {RD29A: "up"})}),
    "Two factors": ("fission_timecourse", {"30_vs_0.strain-vs-wt": ("strain:minute", {})}),
    "A time course": (
        "fission_timecourse",
        {
            "any_change_in_minute": ("strain", {CTT1: "changed"}),
            "any_change_in_minute.strain-vs-wt": ("strain:minute", {ATF21: "changed"}),
        },
    ),
    "A dose, an age or a score": ("dose_mouse_kidney", {"slope_of_dose": ("dose", {})}),
    "Repeated measures": (
        "repeated_switchgrass",
        {"drought_vs_control": ("condition", {}), "dusk_vs_midday": ("time", {})},
    ),
    "Files from salmon or kallisto": ("salmon_macrophage", {"IFNg_vs_naive": ("line", {})}),
    "Microarrays, methylation and proteins": ("singh2002", {"cancer_vs_healthy": ("", {})}),
}


def test_every_recipe_is_run():
    assert list(RECIPES) == list(EXPECTED)


@pytest.mark.parametrize("title", EXPECTED)
def test_recipe(title, data, tmp_path):
    study, folders = EXPECTED[title]
    for file in required(data / study).iterdir():
        (tmp_path / file.name).symlink_to(file)
    for line in RECIPES[title].replace("\\\n", "").splitlines():
        execute([sys.executable, "-m", *shlex.split(line), "--cores=1"], cwd=tmp_path)
    for pattern, (term, known) in folders.items():
        (folder,) = tmp_path.glob(f"results/{pattern}")
        table, summary = read_results(folder)
        assert term in summary["model"]["formula"] and (folder / "report.html").is_file()
        assert table.loc[list(known), "call"].to_dict() == known
