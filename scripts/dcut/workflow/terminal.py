"""What `dcut run` prints: a progress bar while the stages write to a log, and then the answer."""

import json
import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dcut.saving.outputs import INDEX, JOINT_TABLES

MOST_NOTES = 12
"""With the lines of two contrasts, that makes under 20. The reports have them all."""

SECONDS_BETWEEN_LOOKS = 0.2
STEPS = re.compile(r"(\d+) of (\d+) steps")
DOING = re.compile(r"\[\S+\] .|Creating conda environment|Job \d+ has been submitted|Submitted job")
"""The lines of the log that say what is going on. A job's own begin with its contrast."""


class Screen:
    """A progress bar if the standard error is a terminal; with `verbose`, the log in its place."""

    def __init__(self, *, verbose: bool) -> None:
        self.verbose = verbose
        self.bar: Any = None

    def __enter__(self) -> "Screen":
        if sys.stderr.isatty() and not self.verbose:
            from tqdm import tqdm

            self.bar = tqdm(
                desc="Reading the input",
                total=1,
                file=os.fdopen(os.dup(2), "w", errors="replace"),  # 2 itself will lead to the log
                bar_format="{percentage:3.0f}% |{bar:20}| {elapsed} {desc}",
                dynamic_ncols=True,
                leave=False,
            )
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()

    @contextmanager
    def diverted(self, log: Path) -> Iterator[None]:
        """Send to the log all that this process and its children print, and follow it."""
        if self.bar is None:
            print(f"Log: {log}", file=sys.stderr)
        with log.open("wb") as writing, log.open("rb") as reading, _replaced(writing) as stderr:
            ended = threading.Event()
            follower = threading.Thread(target=self._follow, args=(reading, stderr, ended))
            follower.start()
            try:
                yield
            finally:
                _flush()
                ended.set()
                follower.join()

    def _follow(self, log: Any, stderr: int, ended: threading.Event) -> None:
        unfinished, last = b"", False
        while not last:
            last = ended.wait(SECONDS_BETWEEN_LOOKS)
            new = log.read()
            while self.verbose and new:
                new = new[os.write(stderr, new) :]
            if self.bar is not None:
                *lines, unfinished = (unfinished + new).split(b"\n")
                self._advance(line.decode(errors="replace") for line in lines)

    def _advance(self, lines: Iterable[str]) -> None:
        for line in lines:
            if steps := STEPS.match(line):
                self.bar.n, self.bar.total = map(int, steps.groups())
            elif line.startswith("Finished a step"):
                self.bar.n += 1
            elif DOING.match(line):
                self.bar.set_description_str(one_line(line), refresh=False)
        self.bar.refresh()


@contextmanager
def _replaced(file: Any) -> Iterator[int]:
    """Point the standard output and error at the file. Yields where the error went before."""
    _flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        for stream in saved:
            os.dup2(file.fileno(), stream)
        yield saved[2]
    finally:
        for stream, before in saved.items():
            os.dup2(before, stream)
            os.close(before)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()


def print_answer(out: Path, contrasts: list[str], *, indexed: bool) -> None:
    """The notes, one line per contrast, and where to look."""
    summaries = {
        name: json.loads((out / name / "summary.json").read_text("utf-8")) for name in contrasts
    }
    for line in note_lines({name: summary["notes"] for name, summary in summaries.items()}):
        print(one_line(line), file=sys.stderr)
    for name, summary in summaries.items():
        counts = summary["counts"]
        kinds = ("changed",) if summary["test"] == "any" else ("up", "down")
        print(
            f"{name}: {' and '.join(f'{counts[k]:,} {k}' for k in kinds)} of {counts['tested']:,} "
            f"tested, at FDR {summary['fdr']:g} (method {summary['method']}, "
            f"engine {summary['engine']})"
        )
    if len(contrasts) > 1 and indexed:
        print(f"Results: {out / JOINT_TABLES[0]}")
        print(f"Report:  {out / INDEX}")
        return
    if len(contrasts) == 1:
        print(f"Results: {out / contrasts[0] / 'results.tsv'}")
    for name in contrasts:
        print(f"Report:  {out / name / 'report.html'}")


def note_lines(notes: Mapping[str, list[str]]) -> list[str]:
    """Each note once, with its contrasts unless it is about all. The contrasts take turns."""
    about = defaultdict(list)
    places = [(place, name, note) for name in notes for place, note in enumerate(notes[name])]
    for _, name, note in sorted(places, key=lambda entry: entry[0]):
        about[note].append(name)
    lines = []
    for note, names in about.items():
        which = [name for name in notes if name in names]
        label = "Note" if len(which) == len(notes) else f"Note ({', '.join(which)})"
        lines.append(f"{label}: {note}")
    if len(lines) > MOST_NOTES:
        lines[MOST_NOTES - 1 :] = [f"{len(lines) - MOST_NOTES + 1} more notes are in the report."]
    return lines


def one_line(text: str) -> str:
    """A user's text can hold line breaks, and codes that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
