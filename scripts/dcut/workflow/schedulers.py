"""What SGE, PBS Pro, Torque and LSF are told, and how their answers read.

Snakemake's own executors do not serve PBS or Torque. By their source, that for LSF (0.3.3) passes
the working directory to a shell unquoted and needs `badmin showconf`, and that for SGE (0.6.31)
judges a job by its files where there is no accounting. The rules state `threads`, `mem_mb` and
`runtime`, so a user's profile can still use either.
"""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any

LOG = "scheduler.log"
"""Relative, since each scheduler gives some characters of a path a meaning of its own."""

UNUSED_ADDRESSES_MB = 2000
"""SGE's h_vmem limits address space, of which libraries and threads take more than they use."""


@dataclass(frozen=True)
class Request:
    """A job's name, threads and Snakemake resources."""

    name: str
    threads: int
    resources: Mapping[str, Any]

    @property
    def megabytes(self) -> int:
        return int(self.resources["mem_mb"])

    @property
    def minutes(self) -> int:
        return int(self.resources["runtime"])

    @property
    def walltime(self) -> str:
        return f"{self.minutes // 60}:{self.minutes % 60:02}:00"

    @property
    def site(self) -> list[str]:
        """The user's queue and further arguments; all four schedulers name a queue with -q."""
        queue = ["-q", str(self.resources["queue"])] if self.resources.get("queue") else []
        return [*queue, *shlex.split(str(self.resources.get("submit_args") or ""))]


@dataclass(frozen=True)
class Scheduler:
    """Commands, and patterns for their output.

    Attributes
    ----------
    submit
        The command that reads a script from its standard input, and passes on the environment.
    submitted
        Finds the job's id in what that prints.
    query
        The command that describes a job, given its id.
    ended
        Finds in that description, or its error message, that the job has left the queue.
    stuck
        Finds that the job could not be started, and will wait until it is deleted. Its group
        is the reason.
    """

    submit: Callable[[Request], list[str]]
    submitted: str
    query: tuple[str, ...]
    ended: str
    stuck: str | None = None


def _sge(job: Request) -> list[str]:
    limit = str(job.resources.get("sge_memory", "h_vmem"))
    total = job.megabytes + (UNUSED_ADDRESSES_MB if limit.endswith("vmem") else 0)
    slots = ["-pe", str(job.resources.get("sge_pe", "smp")), str(job.threads)]
    return [
        *("qsub", "-terse", "-V", "-cwd", "-S", "/bin/sh", "-j", "y", "-o", LOG, "-N", job.name),
        *("-l", f"h_rt={job.walltime},{limit}={ceil(total / job.threads)}M"),  # memory per slot
        *(slots if job.threads > 1 else ()),
    ]


def _pbs(job: Request, size: str) -> list[str]:
    name = job.name[:15]  # the most that older versions take
    return [
        *("qsub", "-V", "-S", "/bin/sh", "-j", "oe", "-o", LOG, "-N", name),
        *("-l", f"walltime={job.walltime}", "-l", size),
    ]


def _lsf(job: Request) -> list[str]:
    memory = f"{job.megabytes}MB"  # a bare number would be in the site's unit
    return [
        *("bsub", "-o", LOG, "-J", job.name, "-n", str(job.threads), "-W", str(job.minutes)),
        *("-M", memory, "-R", f"rusage[mem={memory}] span[hosts=1]"),
    ]


PBS_ID = r"^(\d\S*)$"
PBS_ENDED = r"Unknown Job Id|Job has finished|job_state = [CF]$"
PBS_HELD = r"job_state = H$[\s\S]*comment = (job held, too many failed attempts to run)"
"""Only an administrator can lift this hold. One that a person has set is waited for."""

SCHEDULERS = {
    "sge": Scheduler(_sge, r"^(\d+)$", ("qstat", "-j"), "jobs do not exist", "^(error reason.*)"),
    "pbs": Scheduler(
        lambda job: _pbs(job, f"select=1:ncpus={job.threads}:mem={job.megabytes}mb"),
        PBS_ID,
        ("qstat", "-f"),
        PBS_ENDED,
        PBS_HELD,
    ),
    "torque": Scheduler(
        lambda job: _pbs(job, f"nodes=1:ppn={job.threads},mem={job.megabytes}mb"),
        PBS_ID,
        ("qstat", "-f"),
        PBS_ENDED,
    ),
    "lsf": Scheduler(
        _lsf,
        r"Job <(\d+)> is submitted",
        ("bjobs", "-noheader", "-o", "stat"),
        r"^(DONE|EXIT|ZOMBI)\b|is not found",
    ),
}


def find(pattern: str | None, output: str) -> re.Match[str] | None:
    """One of a scheduler's patterns, in any line of its output."""
    return re.search(pattern, output, re.MULTILINE) if pattern else None
