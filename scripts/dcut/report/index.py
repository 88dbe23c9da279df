"""index.html: the contrasts of a study, its samples, and what the lists share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from dcut.diagnostics.overlap import overlap
from dcut.diagnostics.whole_study import WholeStudy
from dcut.report.gene_sets import sets_by_contrast
from dcut.report.joint_listing import list_joint
from dcut.report.page import Picture, page_parts
from dcut.report.plots import draw, sample_plots
from dcut.report.plots.canvas import styled
from dcut.report.wording import other_notes, templates, without_paths
from dcut.saving.outputs import JOINT_TABLES

SETS_SHOWN = 20
SCRIPTS = ("unpack", "pointer", "index")
JOINT_SCRIPTS = (*SCRIPTS, "search", "export", "controls", "contrasts")


def write_index(
    page: Path,
    summaries: Mapping[str, dict[str, Any]],
    study: WholeStudy,
    joint: pd.DataFrame | None = None,
    drawn: Mapping[str, Picture] | None = None,
    skipped: Sequence[str] = (),
    sets: Mapping[str, pd.DataFrame | None] | None = None,
) -> None:
    """`joint` is the table of several contrasts. `drawn` are the pictures of a report with the same
    samples, which need not be drawn again."""
    makers = sample_plots(study.samples)
    if drawn:
        pictures = {name: drawn[name] for name in makers}
    else:
        with styled():
            pictures = {name: Picture.of(plot) for name, plot in draw(makers).items()}
    about = defaultdict(list)
    for name, summary in summaries.items():
        for note in dict.fromkeys(other_notes(without_paths(summary))):
            about[note].append(name)
    template = templates().get_template("index.html")
    text = template.render(
        **page_parts(pictures, SCRIPTS if joint is None else JOINT_SCRIPTS),
        summaries=summaries,
        notes=sorted(about.items(), key=lambda note: -len(note[1])),
        samples=study.samples,
        skipped=skipped,
        apart=study.apart,
        sets=sets_by_contrast(sets or {}),
        overlap=None if joint is None else overlap(joint, list(summaries)),
        listing=None if joint is None else list_joint(joint, list(summaries)),
        sets_shown=SETS_SHOWN,
        tables=JOINT_TABLES,
    )
    page.write_text(text, "utf-8", newline="\n")
