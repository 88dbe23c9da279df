"""The first run after installing compiles the kernels, which one process can do on one core only.

So two processes rehearse a contrast on a few features, and leave the kernels in the cache:
DESeq2's take about as long to compile as all the others.
"""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dcut.attributes import compute_attributes
from dcut.attributes.tool_fit import fit_tool
from dcut.discovery import load_method
from dcut.errors import InputError
from dcut.options import Options
from dcut.processes import side_by_side
from dcut.workflow.store import load

FEATURES = 1000
SLOWEST = "deseq2"


def rehearse(prepared: str, options: Options) -> None:
    """Compile what a prepared contrast needs, unless that has been done."""
    others = tuple(name for name in options.attributes or () if name != SLOWEST)
    if others and others != options.attributes:
        print("Compiling, which only the first run does.", flush=True)
        parts = (replace(options, attributes=names, cores=1) for names in ((SLOWEST,), others))
        side_by_side(partial(_play, prepared, part) for part in parts)


def _play(prepared: str, options: Options) -> None:
    logging.disable()  # what holds for these few features need not hold for all
    whole, labellings = load(prepared, "experiment", "labellings")
    rows = slice(None, None, max(1, len(whole.values) // FEATURES))
    experiment = replace(whole, values=whole.values[rows].copy(), keys=whole.keys[rows].copy())
    with suppress(InputError):
        tables, _ = compute_attributes(experiment, labellings.rows, options)
        if SLOWEST not in tables:
            load_method(options).discover(
                experiment, labellings, tables, options, fit_tool(experiment)
            )
