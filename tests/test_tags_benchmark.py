"""Lai's benchmark rules, on a local copy of GEO's layout and on small simulated libraries."""

import gzip
import subprocess
import sys

import dcut
import numpy as np
import pandas as pd
import pytest
import yaml
from conftest import ROOT
from dcut.preparation.filters import wide_range
from dcut.preparation.normalization import equal_totals
from dcut_benchmark.lai2010.fdr import METHODS
from dcut_benchmark.lai2010.files import GSE10782, download_gse10782, write_libraries
from dcut_benchmark.lai2010.simulation import simulate_libraries


def snakemake(folder, settings, *targets):
    config = folder / "config.yaml"
    config.write_text(yaml.safe_dump({"out": str(folder / "out"), "benchmark": {"tags": settings}}))
    command = [sys.executable, "-m", "snakemake", *targets, "--cores", "1", "--configfile", config]
    subprocess.run([*command, "-s", ROOT / "Snakefile", "-d", folder], check=True)
    return folder / "out" / "benchmark" / "tags"


def soft_file(folder, libraries, samples):
    """A family SOFT file: the series, a platform with a table of its own, then the samples."""
    write_libraries(libraries, folder / "source")
    parts = [
        "^SERIES = GSE10782\n^PLATFORM = GPL1\n!platform_table_begin\nID\n1\n!platform_table_end\n"
    ]
    for number, sample in enumerate(samples, 1):
        table = (folder / "source" / f"simulated{number}.txt").read_text()
        parts.append(
            f"^SAMPLE = {sample}\n!Sample_title = library {number}\n#SEQUENCE = \n#COUNT = \n"
            f"!sample_table_begin\n{table}!sample_table_end\n"
        )
    path = folder / "family.soft.gz"
    path.write_bytes(gzip.compress("".join(parts).encode()))
    return path


def test_download_rule_gives_files_that_join_to_the_counts(tmp_path):
    libraries = simulate_libraries(0, size=0.005)
    url = soft_file(tmp_path, libraries, GSE10782).as_uri()
    sheet = (
        snakemake(tmp_path, {"url": url}, "download_gse10782") / "GSE10782/libraries/samples.tsv"
    )
    assert pd.read_csv(sheet, sep="\t").title.tolist() == [f"library {n}" for n in range(1, 9)]

    table = dcut.analyze(None, sheet, reference="wild_type", method="lai2010").table
    tags = pd.read_csv(tmp_path / "source" / "truth.tsv", sep="\t").SEQUENCE
    scaled = libraries.counts * libraries.counts.sum(axis=0).mean() / libraries.counts.sum(axis=0)
    assert len(table) == len(tags)
    np.testing.assert_allclose(table.baseMean[tags], scaled.mean(axis=1))


def test_incomplete_download_is_refused(tmp_path):
    libraries = simulate_libraries(0, size=0.001)
    path = soft_file(tmp_path, libraries, list(GSE10782)[:-1])
    with pytest.raises(dcut.InputError, match="no table for GSM272323"):
        download_gse10782(path.as_uri(), tmp_path / "out")
    path.write_bytes(soft_file(tmp_path, libraries, GSE10782).read_bytes()[:-100])
    with pytest.raises(EOFError):
        download_gse10782(path.as_uri(), tmp_path / "out")
    assert not (tmp_path / "out" / "samples.tsv").exists()


def test_simulation_has_the_shape_of_gse10782_and_a_true_truth():
    libraries = simulate_libraries(0)
    scaled = libraries.counts / equal_totals(libraries.counts)
    assert len(scaled) == pytest.approx(844_316, rel=0.02)
    assert (scaled > 0).sum(axis=0).mean() == pytest.approx(200_000, rel=0.1)
    for k, paper in {1.65: 64_787, 2: 48_939, 3: 20_694, 4: 12_098}.items():
        assert wide_range(scaled, k).sum() == pytest.approx(paper, rel=0.3)
    logs = np.log(scaled + 0.5)
    change = logs[:, libraries.labels].mean(axis=1) - logs[:, ~libraries.labels].mean(axis=1)
    assert (change * libraries.truth)[libraries.truth != 0].mean() > 0.5
    assert not simulate_libraries(0, signal=False, size=0.01).truth.any()


def test_figures_and_fdr_table(tmp_path):
    settings = {"size": 0.01, "settings": ["simulated-4v4-both"], "runs": 2, "slow_runs": 1}
    folder = snakemake(tmp_path, settings, "benchmark_tags")
    figures = {}
    for number in range(1, 6):
        stem = folder / "simulated" / f"figure{number}"
        assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        figures[number] = pd.read_csv(stem.with_suffix(".tsv"), sep="\t", low_memory=False)
        assert set(figures[number].source) == {"simulated"}

    sheet = folder / "simulated" / "libraries" / "samples.tsv"
    options = {"reference": "wild_type", "method": "lai2010", "attributes": ["lai_limma"]}
    padj = dcut.analyze(None, sheet, range_k=2, **options).table.padj.dropna()
    curve = figures[3].query("k == 2 and statistic == 'lai_limma'")
    np.testing.assert_allclose(curve.fdr, np.sort(padj), rtol=1e-5)

    fdr = pd.read_csv(folder / "fdr.tsv", sep="\t").query("target == 0.05")
    assert dict(zip(fdr.method, fdr.runs, strict=True)) == dict(
        zip(METHODS, [2, 2, 2, 1, 1, 1, 1], strict=True)
    )
