"""Small studies on disk, and the commands that run them."""

import json
import subprocess
import sys

import pandas as pd
from conftest import ROOT
from dcut.example import simulate
from dcut.inputs.decoding.delimited import EXACT_FLOATS

QUICK = {"attributes": "ranksum,student_t", "permutations": 20}
"""Options that keep a run short where the statistics are not what is tested."""


BY_SNAKEMAKE = "--keep-going"
"""Any argument of Snakemake's makes `dcut run` start it."""


def small_study(genes=400):
    tables = simulate()
    return tables["counts"].iloc[:genes], tables["samples"]


def write_study(folder, counts, samples):
    folder.mkdir(parents=True, exist_ok=True)
    counts.to_csv(folder / "counts.tsv", sep="\t")
    samples.to_csv(folder / "samples.tsv", sep="\t")
    return {"counts": folder / "counts.tsv", "samples": folder / "samples.tsv"}


def flags(**options):
    return [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]


def dcut_command(*extra, **options):
    return [sys.executable, "-m", "dcut", "run", *flags(**options), "--", *extra]


def execute(command, status=0, **arguments):
    done = subprocess.run(command, capture_output=True, text=True, **arguments)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def dcut_run(*extra, status=0, cwd=None, env=None, **options):
    return execute(dcut_command(*extra, **options), status, cwd=cwd, env=env)


def snakemake(cwd, *arguments, status=0):
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *arguments]
    return execute(command, status, cwd=cwd)


def read_results(folder):
    table = pd.read_csv(
        folder / "results.tsv",
        sep="\t",
        converters={"feature": str},
        keep_default_na=False,
        na_values=[""],
        **EXACT_FLOATS,
    )
    return table.set_index("feature"), json.loads((folder / "summary.json").read_text("utf-8"))


def snakemake_log(out):
    """What Snakemake has said so far under `dcut run`."""
    log = out / ".dcut/snakemake.log"
    return log.read_text("utf-8") if log.exists() else ""


def chunk_times(out):
    """When each file of attributes was written."""
    return {path: path.stat().st_mtime_ns for path in out.glob(".dcut/*/*/[!.]*-*.pickle")}


def assert_same_table(table, expected):
    """Equal to the last bit. Whether pandas holds the ids as objects or as `str` is its affair."""
    pd.testing.assert_frame_equal(table, expected, check_exact=True, check_index_type=False)
