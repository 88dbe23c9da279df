"""Every figure that the README quotes is one of the benchmark's."""

import re

import pandas as pd
from conftest import ROOT


def measured(name):
    table = pd.read_table(ROOT / "docs" / name)
    return table[(table["method"] == "calibrated") & (table["target"] == 0.05)]


def test_the_readme_quotes_the_measured_figures():
    text = (ROOT / "README.md").read_text("utf-8").split("## What to expect")[1].split("\n## ")[0]
    pooled = measured("contrasts.tsv").set_index(["design", "signal"])
    cohorts = measured("benchmark.tsv").set_index("setting")
    speeds = (ROOT / "docs/performance.md").read_text("utf-8")
    over_voom = [float(x) for x in re.findall(r"\(([\d.]+) ×\) \| \d", speeds)]
    assert re.findall(r"\d+\.\d+", text) == [
        f"{pooled.loc[('groups', 'real'), 'gain']:.2f}",
        f"{pooled.loc[('3v3x3', 'transplanted1'), 'gain']:.2f}",
        "0.05",
        f"{pooled.loc['groups', 'fdr'].max():.3f}",
        f"{pooled.loc['pairs', 'fdr'].max():.3f}",
        f"{cohorts['fdr'].max():.2f}",
        f"{min(over_voom):.1f}",
        f"{max(over_voom):.1f}",
    ]
