"""Why a run failed: in the words of a job, or else in Snakemake's."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from dcut.errors import InputError
from dcut.saving.outputs import WORK
from dcut.workflow.job import FAILED, REFUSED

MOST_LINES = 12
JOB_ERROR = re.compile(r"^Error in rule (\w+):\n((?:[ \t].*\n)*)", re.MULTILINE)
OTHER_ERROR = re.compile(r"^\w*(Error|Exception)\b", re.MULTILINE)
KILLED = re.compile(r"SIG[A-Z]+|exit status 137|Job \S+ was killed.*")
STUCK = re.compile(r"Job \S+ could not start.*")
TRACEBACKS_END = re.compile(r"^\w+Error: .+", re.MULTILINE)
INTERRUPTED = re.compile(r"^(Terminating processes on user request|Will exit after)", re.MULTILINE)


class RunError(RuntimeError):
    """A run that failed through no fault of its input; the message has the cause and the log."""


def last_words(out: Path, contrasts: Iterable[str]) -> list[Path]:
    """The files in which jobs have left the reason why they stopped, refusals first."""
    logs = [out / name / "logs" for name in (*contrasts, WORK)]
    return [path for end in (REFUSED, FAILED) for log in logs for path in log.glob(f"*{end}")]


def failure(out: Path, contrasts: Collection[str], log: Path | None) -> BaseException:
    """The error to end with. `log` has Snakemake's output, unless that went to the screen."""
    for path in last_words(out, contrasts):
        cause = path.read_text("utf-8")
        if path.suffix == REFUSED:
            return InputError(
                f"Contrast {path.parts[-3]}: {cause}" if len(contrasts) > 1 else cause
            )
        return RunError(f"{cause}\nThe job's log: {path.with_suffix('.log')}")
    if log is None:
        return RunError("Snakemake failed; its reason is above.")
    said = log.read_text("utf-8", errors="replace")
    if INTERRUPTED.search(said):
        return KeyboardInterrupt()
    return RunError(f"{snakemakes_cause(said, out)}\nSnakemake's log: {log}")


def snakemakes_cause(said: str, out: Path) -> str:
    """The job that failed last, or the error that kept jobs from starting."""
    said = said.partition("Look below for error messages")[0]  # where older versions repeat them
    if jobs := list(JOB_ERROR.finditer(said)):
        rule, details = jobs[-1].groups()
        before = said[jobs[-2].end() if len(jobs) > 1 else 0 : jobs[-1].start()]
        fields = dict(re.findall(r"^ +(message|log): (.*)", details, re.MULTILINE))
        lines = [f"A job of the rule {rule} failed.", *TRACEBACKS_END.findall(before)[-1:]]
        if stuck := STUCK.search(before):
            lines.append(stuck[0])
        elif killed := KILLED.search(before):
            lines.append(f"It was stopped ({killed[0]}). Was memory or time short?")
        elif fields.get("message", "None") != "None":
            lines.append(fields["message"])
        if "log" in fields:
            lines.append(f"The job's log: {out / re.split(r', | [(]check', fields['log'])[0]}")
        return "\n".join(lines)
    error = OTHER_ERROR.search(said)
    lines = list(filter(str.strip, said[error.start() if error else 0 :].splitlines()))
    if len(lines) > MOST_LINES:  # the kind of error comes first, and a program's reason last
        lines[2 : 3 - MOST_LINES] = ["..."]
    return "\n".join(lines)
