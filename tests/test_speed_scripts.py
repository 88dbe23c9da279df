"""The commands of docs/performance.md work, on tiny inputs. Nothing here judges a time."""

import json
import sys

import pytest
from running import execute, small_study


def test_speed_prints_its_tables(data):
    command = [sys.executable, "-m", "dcut_benchmark.speed", "cores", "--data", data]
    lines = execute([*command, "--shrink", "40"]).stdout.splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
    assert [row[0] for row in rows] == ["part", "---", "attributes", "analyze"]
    for _, one, two, ratio in rows[2:]:
        seconds = [float(t.split()[0]) / (1000 if t.endswith("ms") else 1) for t in (one, two)]
        assert float(ratio) == pytest.approx(seconds[0] / seconds[1], rel=0.02, abs=0.01)


@pytest.mark.usefixtures("needs_r")
def test_r_overhead_counts_the_fits_of_its_run(tmp_path):
    counts, samples = small_study(200)
    counts.to_csv(tmp_path / "counts.tsv.gz", sep="\t")
    samples.to_csv(tmp_path / "samples.tsv", sep="\t")
    command = [
        sys.executable,
        "-m",
        "dcut_benchmark.speed.r_overhead",
        tmp_path,
        "--reference=control",
    ]
    found = json.loads(execute([*command, "--permutations=1", "--timed=1"]).stdout)
    assert found["labellings"] == 3
    assert list(found["seconds_per_fit"]) == ["voom", "ranksum", "deseq2"]
    ideal = 3 * sum(found["seconds_per_fit"].values()) / 2
    assert found["perfectly_parallel_seconds"] == pytest.approx(ideal, abs=0.06)
