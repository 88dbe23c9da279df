"""One contrast, in this process."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from dcut.attributes import (
    check_attributes,
    compute_attributes,
    named_attributes,
    tool_versions,
)
from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits, fit_tool
from dcut.diagnostics.chosen import label_notes
from dcut.diagnostics.gathering import diagnose
from dcut.discovery import load_method
from dcut.inputs.paths import expanded
from dcut.inputs.reading import Source
from dcut.options import FILE_OPTIONS, Options, paths_in
from dcut.preparation.gene_sets import load_gene_sets
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study, load_study
from dcut.results import Result
from dcut.tabulation.set_table import set_table
from dcut.tabulation.tables import tabulate
from dcut.validation import parse_options

logger = logging.getLogger(__name__)


def run_analysis(
    counts: Source | None, samples: Source | None, options: Mapping[str, Any]
) -> Result:
    """What `dcut.analyze` does."""
    settings = parse_options(options)
    # The matrices are small, and a threaded BLAS would make sums depend on the number of cores.
    with threadpool_limits(1, "blas"):
        result = analyze_prepared(*prepare(counts, samples, settings), settings)
    sources = (counts, samples, *paths_in(*(getattr(settings, name) for name in FILE_OPTIONS)))
    paths = [expanded(path).absolute() for path in sources if isinstance(path, str | Path)]
    return replace(result, _inputs=tuple(map(str, paths)))


def analyze_prepared(study: Study, labellings: Labellings, options: Options) -> Result:
    """All that follows `prepare`. The rules share it out among jobs."""
    versions = tool_versions(options)
    tables, notes = compute_attributes(study.experiment, labellings.rows, options)
    fits = fit_tool(study.experiment, "r") if options.fits_in_r() else None
    return conclude(study, labellings, tables, notes, versions, options, fits)


def prepare(
    counts: Source | None, samples: Source | None, options: Options
) -> tuple[Study, Labellings]:
    """Everything before the attributes, with every check that can refuse the input."""
    named_attributes(options)
    study = load_study(counts, samples, options)
    if paths := paths_in(options.gene_sets):
        sets, notes = load_gene_sets(paths, study.features, study.tested)
        study = replace(study, gene_sets=sets, notes=[*study.notes, *notes])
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
    fits: ToolFits | None = None,
) -> Result:
    """Everything after the attributes, and after any `fits` from R. The order of the attributes
    and of their warnings has no effect."""
    fits = fits or fit_tool(study.experiment)
    tables = {name: tables[name] for name in named_attributes(options)}
    # Names only, since the result keeps these, and a user's function may not be picklable.
    options = replace(options, attributes=tuple(tables), normalization=study.normalization)
    discovery = load_method(options).discover(study.experiment, labellings, tables, options, fits)
    for note in (*study.notes, *discovery.notes):
        logger.warning("%s", note)
    notes = [*study.notes, *sorted(set(warnings)), *discovery.notes]
    table, summary = tabulate(study, labellings, tables, fits, discovery, options, notes, versions)
    for note in label_notes(table, options.label):
        logger.warning("%s", note)
        summary["notes"].append(note)
    kept = table.copy(deep=False)  # the user may sort theirs in place
    later = partial(diagnose, kept, summary, study, tables, fits, discovery, options)
    sets = (set_table(given, table, options.fdr), given) if (given := study.gene_sets) else None
    return Result(table, summary, later, study, _sets=sets)
