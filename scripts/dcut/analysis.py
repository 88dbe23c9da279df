"""One contrast, in this process."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from dcut.attributes import (
    check_attributes,
    compute_attributes,
    named_attributes,
    tool_versions,
)
from dcut.attributes.table import AttributeTable
from dcut.diagnostics.gathering import diagnose
from dcut.discovery import load_method
from dcut.inputs.reading import Source
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study, load_study
from dcut.results import Result
from dcut.tabulation import tabulate
from dcut.validation import parse_options

__all__ = ["Result", "analyze", "conclude", "prepare"]

logger = logging.getLogger(__name__)


def analyze(counts: Source | None, samples: Source | None = None, **options: Any) -> Result:
    """Find the features that differ between two groups of samples.

    Parameters
    ----------
    counts
        Features × samples, an AnnData, or the path of either; None if the sheet names a file per
        sample.
    samples
        The sample sheet, indexed by sample id, or its path; by default the `obs` of an AnnData.
    **options
        The fields of `dcut.options.Options`. `reference` is required.

    Returns
    -------
    Result
        `table` has one row per input feature; `summary` says how they were called.

    Raises
    ------
    InputError
        If a file, an option or the design cannot be analysed.
    """
    settings = parse_options(options)
    # The matrices are small, and a threaded BLAS would make sums depend on the number of cores.
    with threadpool_limits(1, "blas"):
        study, labellings = prepare(counts, samples, settings)
        versions = tool_versions(settings)
        tables, notes = compute_attributes(study.experiment, labellings.rows, settings)
        return conclude(study, labellings, tables, notes, versions, settings)


def prepare(
    counts: Source | None, samples: Source | None, options: Options
) -> tuple[Study, Labellings]:
    """Everything before the attributes, with every check that can refuse the input."""
    named_attributes(options)
    study = load_study(counts, samples, options)
    labellings = load_method(options).plan(study.experiment, options)
    check_attributes(study.experiment, options)
    return study, labellings


def conclude(
    study: Study,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    warnings: list[str],
    versions: dict[str, str],
    options: Options,
) -> Result:
    """Everything after the attributes. Their order and that of their warnings has no effect."""
    tables = {name: tables[name] for name in named_attributes(options)}
    discovery = load_method(options).discover(study.experiment, labellings, tables, options)
    for note in (*study.notes, *discovery.notes):
        logger.warning("%s", note)
    notes = [*study.notes, *sorted(set(warnings)), *discovery.notes]
    table, summary = tabulate(study, labellings, tables, discovery, options, notes, versions)
    named = replace(options, attributes=tuple(tables))  # a user's function may not be picklable
    later = partial(diagnose, table, summary, study, labellings, tables, discovery, named)
    return Result(table, summary, later)
