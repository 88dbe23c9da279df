"""The command of docs/performance.md works, on tiny inputs. Nothing here judges a time."""

import sys

import pytest
from running import execute


def test_speed_prints_its_tables(data):
    command = [sys.executable, "-m", "dcut_benchmark.speed", "cores", "--data", data]
    lines = execute([*command, "--shrink", "40"]).stdout.splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
    assert [row[0] for row in rows] == ["part", "---", "attributes", "analyze"]
    for _, one, two, ratio in rows[2:]:
        seconds = [float(t.split()[0]) / (1000 if t.endswith("ms") else 1) for t in (one, two)]
        assert float(ratio) == pytest.approx(seconds[0] / seconds[1], rel=0.02, abs=0.01)
