"""The commands `submit` and `status` of profiles/cluster-generic.

A job leaves its exit status in a file, so no accounting is needed. One that has left the queue
without doing so was killed.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dcut.workflow.schedulers import SCHEDULERS, Request, Scheduler, find

JOBS = Path(".snakemake/cluster")
"""A folder for each job, and a link to it named after the scheduler's id."""

LATENCY = 60
"""Seconds that a network file system may take to show a job's exit status."""

PROPERTIES = "# properties = "
SCRIPT = """\
#!/bin/sh
cd {folder} || exit 1
/bin/sh {jobscript} > job.log 2>&1
status=$?
echo $status > exit.partial && mv exit.partial exit
exit $status
"""


def submit(scheduler: Scheduler, jobscript: Path) -> str:
    """Submit one of Snakemake's job scripts, and return the scheduler's id."""
    lines = jobscript.read_text("utf-8").split("\n")
    header = next(line for line in lines if line.startswith(PROPERTIES))
    job = json.loads(header.removeprefix(PROPERTIES))
    request = Request(job.get("rule", "group"), job["threads"], job["resources"])
    JOBS.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{request.name}.", dir=JOBS)).absolute()
    script = SCRIPT.format(
        folder=shlex.quote(str(folder)), jobscript=shlex.quote(str(jobscript.absolute()))
    )
    command = [*scheduler.submit(request), *request.site]
    done = subprocess.run(command, input=script, cwd=folder, stdout=subprocess.PIPE, text=True)
    found = find(scheduler.submitted, done.stdout)
    if done.returncode or not found:
        sys.exit(f"dcut: error: `{shlex.join(command)}` submitted no job. {done.stdout.strip()}")
    link = JOBS / found[1]
    link.unlink(missing_ok=True)  # schedulers reuse their ids
    link.symlink_to(folder.name)
    return found[1]


def status(scheduler: Scheduler, job: str) -> str:
    """`running`, `success` or `failed`. A scheduler that does not answer has ended no job."""
    exit_status, left = JOBS / job / "exit", JOBS / job / "left"
    if exit_status.exists():
        code = exit_status.read_text().strip()
        return "success" if code == "0" else _failed(job, f"ended with status {code}")
    if left.exists():
        waiting = time.time() - float(left.read_text()) < LATENCY
        return "running" if waiting else _failed(job, "was killed, or could not start")

    answer = subprocess.run(
        [*scheduler.query, job], capture_output=True, text=True, errors="replace"
    )
    if reason := find(scheduler.stuck, answer.stdout):
        subprocess.run(["qdel", job], stdout=sys.stderr)
        return _failed(job, f"could not start ({' '.join(reason[1].split())})")
    if find(scheduler.ended, f"{answer.stdout}\n{answer.stderr}"):
        left.write_text(str(time.time()))
    elif answer.returncode:
        print(f"No status for job {job}: {answer.stderr.strip()}", file=sys.stderr)
    return "running"


def _failed(job: str, how: str) -> str:
    print(f"Job {job} {how}; its logs are in {(JOBS / job).absolute()}", file=sys.stderr)
    return "failed"


def main() -> None:
    """Print the answer that Snakemake's executor reads."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("submit", "status"))
    parser.add_argument("scheduler", choices=SCHEDULERS)
    parser.add_argument("job", help="the job script to submit, or the id of a job")
    given = parser.parse_args()
    scheduler = SCHEDULERS[given.scheduler]
    try:
        submitting = given.command == "submit"
        print(submit(scheduler, Path(given.job)) if submitting else status(scheduler, given.job))
    except OSError as error:
        sys.exit(f"dcut: error: scheduler {given.scheduler} (set by DCUT_SCHEDULER): {error}")
