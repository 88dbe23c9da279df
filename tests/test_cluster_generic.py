"""profiles/cluster-generic, against the mock commands of mock_scheduler.py."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import dcut
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, with_executor
from dcut.workflow.cluster_jobs import JOBS, status, submit
from dcut.workflow.failures import snakemakes_cause
from dcut.workflow.schedulers import SCHEDULERS
from running import (
    QUICK,
    assert_same_table,
    dcut_command,
    dcut_run,
    read_results,
    small_study,
    snakemake_log,
    write_study,
)
from slurm import wait_for
from snakemake.profiles import ProfileConfigFileParser

PROFILE = ROOT / "profiles/cluster-generic"
COMMANDS = {
    "sge": ("qsub", "qstat", "qdel", "qconf"),
    "pbs": ("qsub", "qstat", "qdel", "pbs_rstat"),
    "torque": ("qsub", "qstat", "qdel"),
    "lsf": ("bsub", "bjobs", "bkill"),
}
every_scheduler = pytest.mark.parametrize("queue", COMMANDS, indirect=True)


class Queue:
    def __init__(self, folder, kind):
        self.folder, self.kind, self.scheduler = folder, kind, SCHEDULERS[kind]
        folder.mkdir()
        for name in COMMANDS[kind]:
            mock = [sys.executable, "-IS", ROOT / "tests/mock_scheduler.py", folder, kind, name]
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, mock))} "$@"\n')
            (folder / name).chmod(0o700)

    def jobs(self):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("*.json"))]

    def delete(self, *ids):
        subprocess.run([self.folder / COMMANDS[self.kind][2], *ids], check=True)

    def ended(self, job):
        return (self.folder / f"{job}.sh.ended").exists()

    def submit(self, command, threads=1, **resources):
        resources = {"mem_mb": 3000, "runtime": 125, **resources}
        properties = {"rule": "discover_features", "threads": threads, "resources": resources}
        script = self.folder.parent / "job's $(script)"
        script.write_text(f"#!/bin/sh\n# properties = {json.dumps(properties)}\n{command}\n")
        return submit(self.scheduler, script)


@pytest.fixture
def queue(request, tmp_path, monkeypatch):
    """Mock commands, ahead of any real ones, and a working directory with a space in its name."""
    queue = Queue(tmp_path / "queue", request.param)
    (tmp_path / "my project").mkdir()
    monkeypatch.chdir(tmp_path / "my project")
    monkeypatch.setenv("PATH", f"{queue.folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DCUT_SCHEDULER", queue.kind)
    yield queue
    queue.delete(*(job["id"] for job in queue.jobs()))


def outlast_latency(job):
    wait_for((JOBS / job / "left").exists)
    (JOBS / job / "partial").write_text("0")
    (JOBS / job / "partial").replace(JOBS / job / "left")


@contextmanager
def running(command, log, env):
    # If the tests were started in the background, the command would inherit an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with log.open("w") as file:
        process = subprocess.Popen(command, env=env, stdout=file, stderr=file)
    signal.signal(signal.SIGINT, inherited)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@every_scheduler
def test_the_profile_finds_the_scheduler(queue, monkeypatch):
    with monkeypatch.context() as patch, (PROFILE / "config.yaml").open() as file:
        patch.delenv("DCUT_SCHEDULER")
        patch.setenv("PATH", str(queue.folder))
        profile = ProfileConfigFileParser().parse(file)
    assert profile["cluster-generic-submit-cmd"].endswith(f" submit {queue.kind}")
    assert profile["cluster-generic-status-cmd"].endswith(f" status {queue.kind}")
    assert profile["cluster-generic-cancel-cmd"] == COMMANDS[queue.kind][2]


@every_scheduler
def test_a_job_gets_what_it_asks_for_and_its_exit_status_counts(queue, monkeypatch):
    monkeypatch.setenv("WANTED", "3")
    site = {"queue": "long", "submit_args": "-P 'our lab'", "sge_memory": "mem_free"}
    job = queue.submit("true", threads=4, **site)
    asked = {key: queue.jobs()[0][key] for key in ("threads", "mb", "minutes", "q", "P")}
    assert asked == {"threads": 4, "mb": 3000, "minutes": 125, "q": "long", "P": "our lab"}
    wait_for(lambda: queue.ended(job))
    assert status(queue.scheduler, job) == "success"

    job = queue.submit('echo why; exit "${WANTED:-0}"')
    wait_for(lambda: queue.ended(job))
    assert status(queue.scheduler, job) == "failed"
    assert (JOBS / job / "job.log").read_text() == "why\n"


@every_scheduler
@pytest.mark.parametrize("started", [True, False])
def test_a_killed_job_fails_but_a_silent_server_fails_none(queue, started):
    if not started:
        (queue.folder / "hold").touch()
    job = queue.submit("sleep 600")
    assert status(queue.scheduler, job) == "running"
    (queue.folder / "down").touch()
    assert status(queue.scheduler, job) == "running"
    with pytest.raises(SystemExit, match="submitted no job"):
        queue.submit("true")
    (queue.folder / "down").unlink()
    assert not (JOBS / job / "left").exists()

    queue.delete(job)
    assert [status(queue.scheduler, job) for _ in range(2)] == ["running", "running"]
    outlast_latency(job)
    assert status(queue.scheduler, job) == "failed"


@pytest.mark.parametrize(
    ("queue", "reason"), [("sge", "can't chdir"), ("pbs", "failed attempts")], indirect=["queue"]
)
def test_a_job_that_cannot_start_is_deleted_with_its_reason(queue, reason, capfd, tmp_path):
    (queue.folder / "broken").touch()
    job = queue.submit("true")
    assert status(queue.scheduler, job) == "failed" and queue.ended(job)
    cause = snakemakes_cause(
        f"{capfd.readouterr().err}Error in rule discover_features:\n", tmp_path
    )
    assert reason in cause and "memory" not in cause


@pytest.mark.parametrize("queue", ["sge"], indirect=True)
def test_snakemake_with_a_copy_of_the_profile_retries_a_killed_job(queue, tmp_path):
    counts, samples = small_study()
    files = write_study(tmp_path / "my $(touch made) 'data'", counts, samples)
    config = {**{key: str(path) for key, path in files.items()}, "reference": "control", **QUICK}
    (tmp_path / "my config.json").write_text(json.dumps({**config, "cores": 2}))
    copy = Path(shutil.copytree(PROFILE, "our cluster"), "config.yaml")
    settings = re.sub(r"# (?=queue|sge_pe)", "", copy.read_text())
    copy.write_text(settings.replace("my_queue", "all.q").replace("smp", "threads"))
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--configfile", tmp_path / "my config.json", "--profile", "our cluster"]
    command += ["--cores=8", "--seconds-between-status-checks=1"]
    log = tmp_path / "log"
    with running(command, log, with_executor("cluster-generic")) as run:
        victim = wait_for(queue.jobs, log.read_text)[0]["id"]
        queue.delete(victim)
        outlast_latency(victim)
        assert run.wait(600) == 0, log.read_text()

    expected = dcut.analyze(counts, samples, reference="control", **QUICK).table
    table = read_results(tmp_path / "my project/results/treated_vs_control")[0]
    assert_same_table(table, expected)
    first, retry, *_ = jobs = queue.jobs()
    assert [(job["N"], job["threads"]) for job in jobs[:3]] == [
        *[("compute_in_python", 2)] * 2,
        ("discover_features", 2),
    ]
    assert len(jobs) == 4 and retry["minutes"] == 2 * first["minutes"] and retry["mb"] > first["mb"]
    assert not list(tmp_path.rglob("made"))
    assert (first["q"], first["pe"]) == ("all.q", ["threads", "2"])


@pytest.mark.parametrize("queue", ["lsf"], indirect=True)
def test_a_large_table_is_left_to_a_job_which_an_interrupt_cancels(queue, tmp_path):
    counts, samples = small_study(1)
    large = pd.DataFrame(np.ones((200_000, 12), int), columns=counts.columns)
    run = {**write_study(tmp_path, large, samples), "reference": "control", "out": tmp_path / "o"}
    env = with_executor("cluster-generic")
    profile = "--profile=cluster-generic"
    for wrong, word in (({"reference": "contrl"}, "contrl"), ({"out": "a$b"}, "'$'")):
        (line,) = dcut_run(profile, **{**run, **wrong}, env=env, status=2).stderr.splitlines()
        assert word in line

    (queue.folder / "hold").touch()
    log = tmp_path / "log"
    with running(dcut_command(profile, **run), log, env) as process:
        wait_for(lambda: "external jobid" in snakemake_log(run["out"]), log.read_text)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
    (job,) = queue.jobs()
    assert job["J"] == "prepare_contrast" and queue.ended(job["id"])
    assert not list(run["out"].rglob("prepared.pickle"))
