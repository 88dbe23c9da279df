"""profiles/slurm, on a real Slurm, which has no accounting."""

import subprocess

import pytest
from conftest import ROOT, with_executor
from running import dcut_command, dcut_run
from slurm import one_node_slurm, wait_for
from snakemake.profiles import ProfileConfigFileParser

RESULTS = "treated_vs_control/results.tsv"
PROFILE = ("--profile", "profiles/slurm")
SOON = "--slurm-init-seconds-before-status-checks=2"


@pytest.mark.parametrize("storage", ["accounting_storage/none", "(null)"])  # by Slurm's version
def test_the_profile_asks_for_the_status_where_it_will_get_one(storage, tmp_path, monkeypatch):
    def status_command(storage, age):
        config = f"AccountingStorageType   = {storage}\nMinJobAge               = {age} sec"
        (tmp_path / "scontrol").write_text(f"#!/bin/sh\necho '{config}'\n")
        (tmp_path / "scontrol").chmod(0o700)
        with (ROOT / "profiles/slurm/config.yaml").open() as file:
            return ProfileConfigFileParser().parse(file).get("slurm-status-command")

    monkeypatch.setenv("PATH", str(tmp_path))
    assert status_command("accounting_storage/slurmdbd", 10) is None
    assert status_command(storage, 300) == "squeue"
    with pytest.raises(Exception, match="no accounting and a MinJobAge of 60 s"):
        status_command(storage, 60)


def test_the_example_survives_a_cancelled_job_and_gives_the_local_table(tmp_path):
    files = {name: ROOT / f"config/example/{name}.tsv" for name in ("counts", "samples")}
    example = {**files, "reference": "control"}
    dcut_run(**example, out=tmp_path / "local")

    out, log = tmp_path / "on the cluster", tmp_path / "log"
    command = dcut_command(*PROFILE, SOON, **example, chunk_size=13, out=out)
    with one_node_slurm(with_executor("slurm")) as slurm, log.open("w") as file:
        run = subprocess.Popen(command, cwd=tmp_path, env=slurm.env, stdout=file, stderr=file)
        try:
            (victim,) = wait_for(lambda: slurm.jobs("%i", "RUNNING"), log.read_text)[0]
            slurm("scancel", victim)
            assert run.wait(900) == 0, log.read_text()
        finally:
            run.kill()
            run.wait()
        jobs = slurm.jobs("%i %T %k %C %m %l")

    assert (out / RESULTS).read_bytes() == (tmp_path / "local" / RESULTS).read_bytes()
    assert [job[:2] for job in jobs if job[1] != "COMPLETED"] == [[victim, "CANCELLED"]]
    rules = [job[2].removeprefix("rule_").partition("_wildcards")[0] for job in jobs]
    assert rules == [*["compute_in_python"] * 3, "discover_features", "write_results"]
    assert {job[3] for job in jobs} == {"1"}  # a small table, whatever cores the login node has

    (name,) = (job[2] for job in jobs if job[0] == victim)
    first, retry = (job[4:] for job in jobs if job[2] == name)
    assert int(retry[0].removesuffix("M")) == 2 * int(first[0].removesuffix("M"))
    assert int(retry[1].removesuffix(":00")) == 2 * int(first[1].removesuffix(":00"))
