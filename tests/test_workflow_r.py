"""The workflow with engine r: on the system's R, and inside conda environments."""

import dcut
import pytest
import yaml
from conftest import ROOT
from running import (
    assert_same_table,
    chunk_times,
    dcut_run,
    read_results,
    small_study,
    snakemake,
    write_study,
)

PASILLA = "FBgn0261552"

pytestmark = pytest.mark.usefixtures("needs_r")


def test_pasilla_is_down_in_its_knockdown(dataset, tmp_path):
    counts, samples = dataset("pasilla")
    counts = counts.loc[counts.index[::8].union([PASILLA])]
    files = write_study(tmp_path, counts, samples)
    dcut_run(**files, reference="untreated", engine="r", permutations=12, out=tmp_path)
    table, summary = read_results(tmp_path / "treated_vs_untreated")
    assert table.loc[PASILLA, "call"] == "down"
    assert (table.loc[PASILLA, ["log2FoldChange", "voom", "ranksum", "deseq2"]] < 0).all()
    assert summary["engine"] == "r"
    assert {"R", "DESeq2", "limma", "edgeR", "samr", "snakemake"} <= summary["versions"].keys()


def test_r_chunks_join_to_the_table_of_one_process(tmp_path):
    counts, samples = small_study()
    samples = samples.iloc[3:9]  # 3 v 3 has fewer labellings than asked for
    options = {"reference": "control", "engine": "r", "attributes": "voom", "permutations": 17}
    dcut_run(**write_study(tmp_path, counts, samples), **options, chunk_size=6, out=tmp_path)
    assert len(chunk_times(tmp_path)) == 3
    expected = dcut.analyze(counts, samples, **options).table
    table = read_results(tmp_path / "treated_vs_control")[0]
    assert_same_table(table, expected)


@pytest.mark.usefixtures("needs_conda")
def test_use_conda_runs_the_example_with_r_in_its_own_environment(tmp_path):
    # envs/r.yaml with R and its packages taken from the system, so conda-forge alone is needed.
    packages = yaml.safe_load((ROOT / "envs/r.yaml").read_text())["dependencies"]
    kept = [name for name in packages if not name.startswith(("r-", "bioconductor-", "rpy2"))]
    derived = {
        "channels": ["conda-forge"],
        "dependencies": [*kept, "pip", {"pip": ["rpy2==3.5.17"]}],
    }
    (tmp_path / "r.yaml").write_text(yaml.safe_dump(derived))
    environments = ROOT / ".tools/envs"
    config = (f"r_env={tmp_path}/r.yaml", "permutations=7")
    snakemake(tmp_path, "--use-conda", "--conda-prefix", environments, "--config", *config)

    folder = tmp_path / "results/treated_vs_control"
    table, summary = read_results(folder)
    assert summary["engine"] == "r" and "DESeq2" in summary["versions"]
    native = dcut.analyze(*small_study(None), reference="control", permutations=7).table
    called = table["call"].isin(["up", "down"]) | native["call"].isin(["up", "down"])
    assert (table["call"] == native["call"])[called].mean() > 0.9

    places = {}
    for log in folder.glob("logs/*.log"):
        rule, _, prefix = log.read_text().splitlines()[0].partition("Rule ")[2].partition(" in ")
        places.setdefault(prefix, set()).add(rule)
    assert len(places) == 2 and {"compute_in_r"} in places.values()
    assert all(prefix.startswith(str(environments)) for prefix in places)
