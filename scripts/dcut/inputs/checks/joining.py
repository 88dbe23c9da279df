"""The tables of single samples must agree, and become one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.checks.features import named_features, refuse_repeats, with_unique_ids
from dcut.inputs.checks.transcripts import Abundance, as_tested
from dcut.inputs.checks.values import refuse_cells, refuse_invalid, refuse_wrong_kind
from dcut.inputs.decoding.delimited import TOP_ROWS
from dcut.inputs.names import SUMMARY_ROW, listing
from dcut.inputs.parsing.sample_files import SEQUENCE
from dcut.inputs.table import Table, Texts
from dcut.options import Options
from dcut.runtime.arrays import Floats


def joined_table(source: str, files: Iterable[Table], options: Options) -> Table:
    """The checked table of all samples. Features are in the order of first appearance."""
    tables: list[Table] = []
    complete = False
    for table in files:
        complete = complete or _lists_every_feature(table)
        table = named_features(table, options, whole=False)
        refuse_invalid(table, options)
        refuse_repeats(table, options)
        if tables and np.array_equal(table.ids, tables[0].ids):
            table = replace(table, ids=tables[0].ids, annotation=[])  # hold each id once
        tables.append(table)

    quantified = [table for table in tables if len(table.samples) > 1]
    if quantified and (plain := [table for table in tables if len(table.samples) == 1]):
        raise InputError(
            f"{quantified[0].source} gives lengths and TPM, but {plain[0].source} does not; "
            "quantify all samples in the same way."
        )
    table, extra = _join(source, tables, complete or bool(quantified), options)
    if quantified:
        refuse_cells(source, table.values, table.samples, options)
        of_genes = tables[-1].id_title.casefold() == "gene_id"
        abundance = Abundance(tpm=extra[0], lengths=extra[1], of_genes=of_genes)
        return with_unique_ids(as_tested(table, abundance, options), options)
    table = with_unique_ids(table, options)
    refuse_wrong_kind(table, options)
    return as_tested(table, None, options)


def _join(
    source: str, tables: list[Table], complete: bool, options: Options
) -> tuple[Table, list[Floats]]:
    """The files' first columns as a table, and each further column as a matrix like it."""
    keys = [_keys(table.ids) if options.duplicates == "sum" else table.ids for table in tables]
    positions, _ = pd.factorize(np.concatenate(keys))
    ids = np.concatenate([table.ids for table in tables])[~pd.Index(positions).duplicated()]
    limits.check_size(source, len(ids), len(tables))
    counts = options.data_type == "counts"
    shape = len(tables[0].samples), len(ids), len(tables)
    values = np.full(shape, 0 if counts else np.nan, dtype=np.float64)
    ends = np.cumsum([len(table.ids) for table in tables])
    for column, (table, rows) in enumerate(
        zip(tables, np.split(positions, ends[:-1]), strict=True)
    ):
        values[:, rows, column] = table.values.T
        strict = counts and complete and len(rows) < len(ids)
        if strict and (absent := list(pd.Index(ids).difference(list(table.ids), sort=False))):
            other = next(other for other in tables if absent[0] in other.ids)
            raise InputError(
                f"{table.source} lacks features that other files have ({listing(absent, 3)}; see "
                f"{other.source}); count all samples with the same annotation."
            )

    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    same = all(len(table.ids) == len(ids) for table in tables)
    if not same:
        notes.append(
            f"The sample files list different features; they are joined on all {len(ids):,}, and "
            f"a feature that a file lacks is {'zero' if counts else 'missing'} in that sample."
        )
    joined = Table(
        source=source,
        ids=ids,
        samples=[table.samples[0] for table in tables],
        values=values[0],
        rows=np.arange(len(ids), dtype=np.int64),
        unit="",
        annotation=tables[0].annotation if same else [],
        notes=notes,
    )
    return joined, list(values[1:])


def _keys(ids: Texts) -> Texts:
    """Repeats of an id stay apart until all samples show whether they are copies."""
    numbers = pd.Series(ids).groupby(ids).cumcount()
    return np.array([f"{n} {name}" for n, name in zip(numbers, ids, strict=True)], dtype=object)


def _lists_every_feature(table: Table) -> bool:
    """Counters of genes write zeros and summary rows, so a gene that they omit is not a zero."""
    if all(SEQUENCE.fullmatch(name) for name in table.ids[:TOP_ROWS]):
        return False
    return bool((table.values == 0).any()) or any(map(SUMMARY_ROW.fullmatch, table.ids))
