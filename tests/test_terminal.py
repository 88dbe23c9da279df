"""What `dcut run` prints."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress
from pathlib import Path

import pytest
from dcut.workflow.failures import snakemakes_cause
from dcut.workflow.terminal import MOST_NOTES, note_lines, one_line
from running import (
    BY_SNAKEMAKE,
    QUICK,
    dcut_command,
    dcut_run,
    execute,
    read_results,
    small_study,
    snakemake_log,
    write_study,
)

# Works when it is checked, and fails in its job.
FAILING = """
import os, sys

def mine(values, labels):
    if "compute_attributes" in sys.argv[0]:
        {}
    return values[:, labels].mean(axis=1) - values[:, ~labels].mean(axis=1)
"""


@pytest.fixture
def study(tmp_path):
    return {**write_study(tmp_path, *small_study()), "reference": "control", "out": tmp_path / "o"}


def on_a_terminal(command):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other side is closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


# Without Snakemake the contrasts run side by side, so the bar moves in fewer and larger steps.
@pytest.mark.parametrize(
    ("extra", "moves", "doing"), [([BY_SNAKEMAKE], 3, "[b_vs_a] "), ([], 1, "_vs_a] ")]
)
def test_two_contrasts_take_under_20_lines_with_a_bar_only_on_a_terminal(
    tmp_path, extra, moves, doing
):
    counts, samples = small_study()
    samples = samples.assign(condition=["a"] * 4 + ["b"] * 4 + ["c"] * 4)
    (tmp_path / "my.yaml").write_text("contrasts: [{treatment: b}, {treatment: c}]")
    run = {**write_study(tmp_path, counts, samples), **QUICK, "reference": "a"}
    run |= {"configfile": tmp_path / "my.yaml", "out": tmp_path / "o"}

    shown = on_a_terminal(dcut_command(*extra, **run))
    first, *others = shown.split("\r\n")
    *frames, first = first.split("\r")
    shares = [int(found[1]) for frame in frames if (found := re.match(r" *(\d+)% \|", frame))]
    assert shares[0] == 0 and len(set(shares)) > moves and max(map(len, frames)) <= 80
    assert any(doing in frame for frame in frames) and not frames[-1].strip()
    lines = [first, *others[:-1]]
    assert len(lines) <= 20 and "steps" not in shown and "steps" in snakemake_log(run["out"])

    for name, line in zip(("b_vs_a", "c_vs_a"), lines[-4:-2], strict=True):
        table, summary = read_results(run["out"] / name)
        up, down = ((table["call"] == call).sum() for call in ("up", "down"))
        assert line.startswith(f"{name}: {up} up and {down} down of ")
        assert summary["notes"] and all(shown.count(note) == 1 for note in summary["notes"])
    assert Path(lines[-1].removeprefix("Report:  ")).is_file()
    assert lines[-1].endswith("index.html") and Path(lines[-2].removeprefix("Results: ")).is_file()

    again = dcut_run(*extra, **run)
    log, *rest = (again.stderr + again.stdout).split("\n")[:-1]
    assert rest == lines and log == f"Log: {run['out']}/.dcut/snakemake.log"

    *command, separator = dcut_command(**run)
    verbose = execute([*command, "--verbose", separator, *extra])
    assert "Nothing to be done" in snakemake_log(run["out"])
    assert snakemake_log(run["out"]) in verbose.stderr and verbose.stdout == again.stdout


def test_a_dry_run_shows_the_jobs_and_a_graph_comes_alone(study):
    assert "rule compute_in_python:" in dcut_run("--dry-run", **study).stdout
    graph = dcut_run("--rulegraph", **study).stdout.strip()
    assert graph.startswith("digraph") and graph.endswith("}")
    assert not list(study["out"].rglob("results.tsv"))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("os.kill(os.getpid(), 9)", "SIGKILL"),
        ("sys.modules['dcut.workflow.store'].hashlib = None", "AttributeError: 'NoneType'"),
    ],
)
def test_a_failed_job_shows_its_cause_and_its_log(study, tmp_path, statement, cause):
    (tmp_path / "mine.py").write_text(FAILING.format(statement))
    done = dcut_run(**study, attributes=f"{tmp_path}/mine.py:mine", permutations=7, status=1)
    assert cause in done.stderr and "compute_in_python" in done.stderr and not done.stdout
    assert len(done.stderr.splitlines()) <= 5
    log = Path(re.search("The job's log: (.*)", done.stderr)[1])
    assert "mine: labellings 1 to" in log.read_text()


def test_a_failure_before_any_job_shows_snakemakes_reason(study):
    said = dcut_run("no_such_target", **study, status=1).stderr
    assert "No rule to produce no_such_target" in said and len(said.splitlines()) <= 5
    assert said.endswith(f"Snakemake's log: {study['out']}/.dcut/snakemake.log\n")


def test_a_long_reason_keeps_its_beginning_and_its_end(tmp_path):
    said = "Building DAG\nCreateCondaEnvironmentException:\nCould not create it\n"
    cause = snakemakes_cause(said + "noise\n" * 99 + "nothing provides r-base\n", tmp_path)
    lines = cause.splitlines()
    assert lines[:2] == said.splitlines()[1:] and lines[-1] == "nothing provides r-base"
    assert len(lines) <= 12


def test_notes_name_their_contrasts_and_are_capped():
    notes = {"a": ["all", "one"], "b": ["two", "all"], "c": ["all", "two"]}
    assert note_lines(notes) == ["Note: all", "Note (b, c): two", "Note (a): one"]
    lines = note_lines({name: [f"{name}{number}" for number in range(30)] for name in "ab"})
    assert len(lines) == MOST_NOTES and lines[:2] == ["Note (a): a0", "Note (b): b0"]
    assert lines[-1].startswith(f"{60 - (MOST_NOTES - 1)} more notes")


def test_a_users_text_cannot_steer_the_terminal():
    assert one_line("é\x1b[2J\nx") == "é [2J x"
