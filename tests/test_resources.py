"""How work is cut into jobs, and what the jobs ask for."""

import gzip
import re
from dataclasses import asdict
from pathlib import Path

import pytest
from conftest import require
from dcut.validation import parse_options
from dcut.workflow import resources
from dcut.workflow.chunks import chunk_names, r_jobs
from dcut.workflow.plan import plan_run
from dcut.workflow.shape import Shape, guess_shape
from dcut.workflow.store import save
from dcut_benchmark.speed import data as speed_data
from hypothesis import given, settings
from hypothesis import strategies as st
from running import small_study, snakemake, write_study

NAME = "treated_vs_control"


def planned(files, out, **options):
    paths = {key: str(path) for key, path in {**files, "out": out}.items()}
    return plan_run({**paths, "reference": "control", **options}, conda=False)


def save_shape(plan, shape):
    Path(plan.work(NAME)).mkdir(parents=True)
    save(plan.prepared(NAME), record={"shape": asdict(shape), "inputs": {}})


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 500), st.none() | st.integers(1, 200))
def test_jobs_share_the_labellings_evenly(drawn, cores):
    names = chunk_names("deseq2", drawn, r_jobs("deseq2", drawn, cores))
    shares = [range(*map(int, re.findall(r"\b\d+", name))) for name in names]
    assert [number for each in shares for number in each] == list(range(drawn))
    assert min(map(len, shares)) >= max(1, max(map(len, shares)) - 1)


def test_r_is_loaded_once_per_core_and_finished_jobs_serve_any_cores(tmp_path):
    files = write_study(tmp_path, *small_study(20))
    plan = planned(files, tmp_path, engine="r", attributes="deseq2")
    save_shape(plan, Shape(20, 20, 12, labellings=61))
    assert [len(plan.chunks(NAME, cores)) for cores in (1, 2, 8, 64, None)] == [1, 2, 8, 16, 4]
    for file in (done := plan.chunks(NAME, 8)):
        Path(file).touch()
    assert plan.chunks(NAME, 2) == plan.chunks(NAME, None) == done


def test_threads_on_a_cluster_follow_the_table_or_the_user(tmp_path):
    counts, samples = small_study(20)
    files = write_study(tmp_path, counts, samples)
    assert planned(files, tmp_path).threads(NAME, cluster=True) == 1
    assert planned(files, tmp_path, cores=24).threads(NAME, cluster=True) == 24
    header, row = files["counts"].read_text().splitlines(keepends=True)[:2]
    files["counts"] = tmp_path / "tiny when packed.tsv.gz"
    files["counts"].write_bytes(gzip.compress((header + row * 200_000).encode()))
    assert planned(files, tmp_path).threads(NAME, cluster=True) == 4


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv.gz", ",")])
@pytest.mark.parametrize(("features", "samples"), [(300, 8), (40_000, 20), (300, 2000)])
def test_the_shape_of_a_text_file_is_guessed(tmp_path, name, separator, features, samples):
    counts, _ = speed_data.simulated(speed_data.Shape(features, samples))
    packing = {"method": "gzip", "compresslevel": 1} if name.endswith(".gz") else None
    counts.to_csv(tmp_path / name, sep=separator, compression=packing)
    guess = guess_shape([str(tmp_path / name)])
    assert 0.75 < guess.features * guess.samples / counts.size < 1.33


def test_a_file_that_cannot_be_read_is_left_to_the_reader(tmp_path):
    (tmp_path / "empty.tsv").touch()
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"a\tb\n" * 99)[:-9])
    (tmp_path / "plain.gz").write_text("a\tb\n")
    for name in ("empty.tsv", "cut.gz", "plain.gz", "absent.xlsx"):
        assert guess_shape([str(tmp_path / name)]).features <= 1


def test_requests_grow_with_each_dimension_and_on_retry():
    def request(engine="r", attribute="deseq2", attempt=1, labellings=16, **changes):
        sizes = {"features": 60_000, "tested": 60_000, "samples": 100, "labellings": 61}
        options = parse_options({"reference": "a", "engine": engine})
        need = resources.computing(Shape(**sizes | changes), options, [attribute], labellings)
        return resources.megabytes(need, attempt), resources.minutes(need, attempt)

    memory, time = request()
    assert request(attempt=3) == (4 * memory, 4 * time)
    for larger in (request(tested=120_000), request(samples=200), request(labellings=1000)):
        assert larger[0] > memory and larger[1] > time
    for smaller in (request(engine="native"), request(attribute="voom")):
        assert smaller[0] < memory and smaller[1] < time
    assert request(blocks=50)[1] > 5 * time


@pytest.mark.parametrize("engine", ["native", "r"])
def test_each_job_stays_within_the_memory_it_asks_for(tmp_path, engine, request):
    require(Path("/proc/self/status").exists(), "Linux's record of peak memory")
    shape, config = speed_data.Shape(30_000, 200), ["attributes=voom,ranksum"]
    if engine == "r":
        request.getfixturevalue("needs_r")
        shape, config = speed_data.Shape(1000, 12), ["attributes=deseq2", "engine=r"]
    files = write_study(tmp_path, *speed_data.simulated(shape))
    config += [*(f"{key}={path}" for key, path in files.items()), "reference=control"]
    said = snakemake(tmp_path, "--cores=1", "--config", *config, "permutations=7").stderr

    jobs = re.findall(r"log: (\S+\.log)\n(?: .*\n)*? +resources:.*mem_mb=(\d+)", said)
    assert len(jobs) == (5 if engine == "r" else 4)
    for log, asked in jobs:
        peak = int(re.search(r"peak of (\d+) MB", (tmp_path / log).read_text())[1])
        assert peak + 300 < int(asked) < 2 * peak + 1000, log  # 300 for Snakemake beside it


def test_cells_that_are_summed_need_far_less_memory_than_their_file_suggests(tmp_path):
    files = {"counts": tmp_path / "cells.h5ad", "samples": tmp_path / "cells.h5ad"}
    with files["counts"].open("wb") as file:
        file.truncate(200_000_000)
    plain, summed = (
        resources.preparing(planned(files, tmp_path / "o", **options).shape(NAME)).memory
        for options in ({"name": NAME}, {"name": NAME, "sum_by": "donor"})
    )
    assert summed < 2e9 < plain
