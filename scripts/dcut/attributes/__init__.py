"""Attributes: (experiment, labellings) → labellings × features.

Each attribute's module is imported when it is asked for, so the R environment needs no Numba and
the native engine no R.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from dcut.arrays import Bools, Floats
from dcut.attributes import scales
from dcut.attributes.table import AttributeTable, Statistic, collect
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import ATTRIBUTES, R_ATTRIBUTES, Options
from dcut.progress import collected_warnings, with_progress
from dcut.threads import thread_map
from dcut.validation import is_custom

Spec = str | Callable[..., Any]
"""An entry of the option `attributes`: a name, a function, or "file.py:function"."""

RESERVED = ("feature", "baseMean", "log2FoldChange", "score", "pvalue", "padj", "call")
SMALL_TABLE = 2**21  # values


def named_attributes(options: Options) -> dict[str, Spec]:
    """The chosen attributes under the names of their columns in the results."""
    named: dict[str, Spec] = {}
    for spec in options.attributes or ():
        name = str(spec)
        if is_custom(spec):
            from dcut.attributes import custom

            name = custom.name_of(spec)
            if name in (*RESERVED, *ATTRIBUTES):
                raise InputError(f"The attribute name {name!r} is taken; rename the function.")
        if name in named:
            raise InputError(f"Option `attributes` names {name!r} twice.")
        named[name] = spec
    return named


def statistic_rows(
    spec: Spec, experiment: Experiment, labellings: Bools, options: Options
) -> Iterator[Floats]:
    """Yield the attribute's statistics for each labelling; a row depends on no other row."""
    return (row for (row,) in _rows([spec], experiment, labellings, options))


def attribute_table(
    spec: Spec, experiment: Experiment, labellings: Bools, options: Options
) -> AttributeTable:
    """The attribute's statistics for all the labellings."""
    return collect(_rows([spec], experiment, labellings, options), len(labellings))[0]


def compute_attributes(
    experiment: Experiment, labellings: Bools, options: Options, part: slice = slice(None)
) -> tuple[dict[str, AttributeTable], list[str]]:
    """Every chosen attribute for a part of the labellings, and the warnings on the way.

    On a small table some attributes mostly hold the interpreter lock, so they take turns with
    those that release it. On a large one each runs alone, which needs less memory.
    """
    numbers, specs = range(len(labellings))[part], named_attributes(options)
    small = experiment.values.size <= SMALL_TABLE
    together = [name for name, spec in specs.items() if small and _threaded(spec, options)]
    tables: dict[str, AttributeTable] = {}
    with collected_warnings(logging.getLogger(__name__)) as notes:
        for names in filter(None, [together, *([n] for n in specs if n not in together)]):
            rows = _rows([specs[name] for name in names], experiment, labellings[part], options)
            rows = with_progress(rows, ", ".join(names), numbers, len(labellings))
            tables.update(zip(names, collect(rows, len(numbers)), strict=True))
    return {name: tables[name] for name in specs}, notes


def _rows(
    specs: list[Spec], experiment: Experiment, labellings: Bools, options: Options
) -> Iterator[Sequence[Floats]]:
    """For each labelling, one row per attribute. Several attributes must all be `_threaded`."""
    name = str(specs[0])
    if name.startswith("lai_") and not is_custom(specs[0]):
        from dcut.attributes.lai import adjusted_rows

        return zip(adjusted_rows(name.removeprefix("lai_"), experiment, labellings, options))
    cores = (options.cores or 1) if _threaded(specs[0], options) else 1
    # Loaded before the threads start: Numba cannot be imported by two at once.
    preparations = [_load(spec, options) for spec in specs]
    statistics = list(thread_map(lambda prepare: prepare(experiment), preparations, cores))
    return thread_map(lambda labels: [each(labels) for each in statistics], labellings, cores)


def _threaded(spec: Spec, options: Options) -> bool:
    """R and a user's function are not thread-safe, and `lai_*` shares work between labellings."""
    return not (is_custom(spec) or _in_r(spec, options) or str(spec).startswith("lai_"))


def _in_r(spec: Spec, options: Options) -> bool:
    return options.engine == "r" and spec in R_ATTRIBUTES


def _load(spec: Spec, options: Options) -> Callable[[Experiment], Statistic]:
    if is_custom(spec):
        from dcut.attributes import custom

        return partial(custom.prepare, spec)
    engine = "r" if _in_r(spec, options) else "native"
    module = "sphered" if spec == "sphered" else f"{engine}.{spec}"
    prepare: Callable[[Experiment], Statistic] = import_module(f"{__name__}.{module}").prepare
    return prepare


def check_attributes(experiment: Experiment, options: Options) -> None:
    """Refuse, before any long computation, an attribute that cannot take these values."""
    for spec in options.attributes or ():
        if is_custom(spec):
            from dcut.attributes import custom

            custom.check(spec, experiment)
        elif spec == "deseq2":
            scales.deseq2_counts(experiment)
        elif spec == "voom":
            scales.voom_counts(experiment)
        elif spec == "sam_log_t":
            scales.sam_values(experiment, log=True)


def tool_versions(options: Options) -> dict[str, str]:
    """The versions of R and its packages, if a chosen attribute needs them."""
    if not options.uses_r():
        return {}
    from dcut.attributes.r import versions

    return versions()
