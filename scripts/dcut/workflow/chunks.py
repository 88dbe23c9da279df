"""How the labellings of an attribute are shared out among jobs."""

from collections.abc import Collection
from itertools import pairwise
from math import ceil

FEWEST, MOST = 4, 64
"""Labellings in an R job on one machine. Loading DESeq2 takes as long as two of its fits, so there
is one job per core, unless that makes jobs too short to pay, or too long to lose."""

ON_A_CLUSTER = {"deseq2": 16}
OTHERS_ON_A_CLUSTER = 32
"""Labellings in an R job on a cluster, where the free cores are not known."""


def r_jobs(attribute: str, labellings: int, cores: int | None) -> int:
    """The number of jobs for an attribute in R; `cores` is None on a cluster."""
    if cores is None:
        return ceil(labellings / ON_A_CLUSTER.get(attribute, OTHERS_ON_A_CLUSTER))
    rounds = ceil(labellings / (cores * MOST))
    return min(cores * rounds, ceil(labellings / FEWEST))


def chunk_names(attribute: str, labellings: int, jobs: int) -> list[str]:
    """The files of that many jobs of nearly equal size, in the order of their labellings."""
    edges = (labellings * job // jobs for job in range(jobs + 1))
    return [f"{attribute}.{start}-{stop}.pickle" for start, stop in pairwise(edges)]


def finished_jobs(attribute: str, labellings: int, present: Collection[str]) -> int | None:
    """The number of jobs in which an earlier run, perhaps on other cores, did the attribute."""
    for jobs in range(1, min(labellings, len(present)) + 1):
        if all(name in present for name in chunk_names(attribute, labellings, jobs)):
            return jobs
    return None
