"""Attributes: (experiment, labellings) → labellings × features.

Each attribute's module is imported when it is asked for, so the R environment needs no Numba and
the native engine no R.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from dcut.attributes import scales
from dcut.attributes.table import AttributeTable, Statistic, collect, joined
from dcut.design import Labelling
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.registry.attributes import ATTRIBUTES, Attribute, attribute_of
from dcut.registry.methods import METHODS
from dcut.runtime.arrays import Bools, Floats, Singles
from dcut.runtime.progress import collected_warnings, with_progress
from dcut.runtime.threads import thread_map
from dcut.validation import is_custom

Spec = str | Callable[..., Any]
"""An entry of the option `attributes`: a name, a function, or "file.py:function"."""

RESERVED = (
    *("feature", "baseMean", "log2FoldChange", "lfcSE", "log2FoldChangeShrunk"),
    *("score", "pvalue", "padj", "call", "view", "padj_deseq2", "padj_voom", "padj_limma"),
    *("padj_plain", "padj_adjusted"),
)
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
    spec: Spec, experiment: Experiment, labellings: Labelling, options: Options
) -> Iterator[Floats]:
    """Yield the attribute's statistics for each labelling; a row depends on no other row."""
    return (row for (row,) in _rows([spec], experiment, labellings, options)[0])


def attribute_table(
    spec: Spec, experiment: Experiment, labellings: Labelling, options: Options
) -> AttributeTable:
    """The attribute's statistics for all the labellings."""
    return collect(_rows([spec], experiment, labellings, options)[0], len(labellings))[0]


def compute_attributes(
    experiment: Experiment, labellings: Labelling, options: Options, part: slice = slice(None)
) -> tuple[dict[str, AttributeTable], list[str]]:
    """Every chosen attribute for a part of the labellings, and the warnings on the way.

    Of those that the method defers, only the true labelling is computed now, and only it can give
    a warning that is returned.
    """
    specs, numbers = named_attributes(options), range(len(labellings))[part]
    later = {name: spec for name, spec in specs.items() if name in METHODS[options.method].defers}
    now = {name: spec for name, spec in specs.items() if name not in later}
    at_once = _small(experiment) and all(_threaded(spec, options) for spec in specs.values())
    for spec in specs.values() if at_once else ():
        _load(spec, options)  # two threads cannot import Numba at once
    (tables, notes), (first, said) = thread_map(
        lambda work: _compute(work[0], experiment, labellings, options, work[1]),
        [(now, numbers), (later, numbers[:1])],
        (options.cores or 1) if at_once and later else 1,
    )
    rest = _Deferred(first, experiment, labellings, replace(options, attributes=()), numbers[1:])
    tables |= {n: replace(table, source=partial(rest.rows, n)) for n, table in first.items()}
    return {name: tables[name] for name in specs}, notes + said * (0 in numbers)


@dataclass
class _Deferred:
    """The labellings that follow those of `tables`, computed for all of them at once."""

    tables: dict[str, AttributeTable]
    experiment: Experiment
    labellings: Labelling
    options: Options
    numbers: range

    def rows(self, name: str) -> Singles:
        if self.numbers:
            specs = {name: name for name in self.tables}
            more, _ = _compute(specs, self.experiment, self.labellings, self.options, self.numbers)
            self.tables = {n: joined([first, more.pop(n)]) for n, first in self.tables.items()}
            self.numbers = range(0)
        return self.tables[name].rows


def _compute(
    specs: Mapping[str, Spec],
    experiment: Experiment,
    labellings: Labelling,
    options: Options,
    numbers: range,
) -> tuple[dict[str, AttributeTable], list[str]]:
    """On a small table some attributes mostly hold the interpreter lock, so they take turns with
    those that release it. On a large one each runs alone, which needs less memory."""
    together = [n for n, spec in specs.items() if _small(experiment) and _threaded(spec, options)]
    tables: dict[str, AttributeTable] = {}
    with collected_warnings(logging.getLogger(__name__)) as notes:
        for names in filter(None, [together, *([n] for n in specs if n not in together)]):
            chosen = [specs[name] for name in names]
            rows, statistics = _rows(chosen, experiment, labellings[numbers], options)
            rows = with_progress(rows, ", ".join(names), numbers, len(labellings))
            tables.update(zip(names, collect(rows, len(numbers)), strict=True))
            for name, statistic in zip(names, statistics, strict=False):
                if hasattr(statistic, "fit") and 0 in numbers:
                    tables[name] = replace(tables[name], fit=statistic.fit())
    return tables, notes


def _rows(
    specs: list[Spec], experiment: Experiment, labellings: Labelling, options: Options
) -> tuple[Iterator[Sequence[Floats]], list[Statistic]]:
    """For each labelling, one row per attribute; and the functions that give them, unless they are
    batched. Several attributes must all be `_threaded`."""
    first = attribute_of(specs[0])
    if first.batched:
        own, samples = _seen_by(first, experiment)
        return zip(_module(first.module).rows(specs[0], own, labellings[:, samples], options)), []
    cores = (options.cores or 1) if _threaded(specs[0], options) else 1
    # Loaded before the threads start: Numba cannot be imported by two at once.
    preparations = [_load(spec, options) for spec in specs]
    statistics = list(thread_map(lambda prepare: prepare(experiment), preparations, cores))
    rows = thread_map(lambda labels: [each(labels) for each in statistics], labellings, cores)
    return rows, statistics


def _small(experiment: Experiment) -> bool:
    return experiment.values.size <= SMALL_TABLE


def _threaded(spec: Spec, options: Options) -> bool:
    """R is not thread-safe."""
    return attribute_of(spec).threaded and not _r_module(spec, options)


def _r_module(spec: Spec, options: Options) -> str | None:
    return attribute_of(spec).r_module if options.engine == "r" else None


def _module(name: str) -> Any:
    return import_module(f"{__name__}.{name}")


def _seen_by(attribute: Attribute, experiment: Experiment) -> tuple[Experiment, Bools | slice]:
    """The experiment as the attribute takes it, and which samples that has."""
    if attribute.any_design:
        return experiment, slice(None)
    return experiment.compared(), experiment.design.compared


def _load(spec: Spec, options: Options) -> Callable[[Experiment], Statistic]:
    attribute = attribute_of(spec)
    module = _module(_r_module(spec, options) or attribute.module)

    def prepare(experiment: Experiment) -> Statistic:
        own, samples = _seen_by(attribute, experiment)
        statistic: Statistic = module.prepare(spec, own) if is_custom(spec) else module.prepare(own)
        return statistic if own is experiment else lambda labels: statistic(labels[samples])

    return prepare


def check_attributes(experiment: Experiment, options: Options) -> None:
    """Refuse, before any long computation, an attribute that cannot take these values."""
    for spec in options.attributes or ():
        attribute = attribute_of(spec)
        own, _ = _seen_by(attribute, experiment)
        if is_custom(spec):
            _module(attribute.module).check(spec, own)
        elif attribute.values:
            getattr(scales, attribute.values)(own)


def tool_versions(options: Options) -> dict[str, str]:
    """The versions of R and its packages, if a chosen attribute needs them."""
    if not options.uses_r():
        return {}
    from dcut.attributes.r import versions

    return versions()
