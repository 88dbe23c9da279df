"""One file per sample: HTSeq, STAR, featureCounts, salmon, kallisto, RSEM, or tags and counts."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.arrays import Floats
from dcut.errors import InputError
from dcut.inputs import kinds, limits
from dcut.inputs.checks import clean_rows
from dcut.inputs.delimited import first_batch, read_columns
from dcut.inputs.documents import Document, documents
from dcut.inputs.feature_ids import SUMMARY_ROW, refuse_repeats, with_unique_ids
from dcut.inputs.id_columns import is_position
from dcut.inputs.layout import Layout, is_comment, split, trimmed
from dcut.inputs.names import ALIGNMENT, ID_TITLE, columns_named, listing, match_samples
from dcut.inputs.numerals import MISSING, looks_numeric
from dcut.inputs.sheet import FILE_COLUMN, Selection, Sheet
from dcut.inputs.table import Table, Texts, texts
from dcut.inputs.transcripts import Abundance, as_tested
from dcut.options import Options

STRAND_TITLES = {
    "unstranded": "unstranded",
    "forward": "stranded_first",
    "reverse": "stranded_second",
}
COUNT_TITLES = ("count", "counts", "NumReads", "est_counts", "expected_count")
QUANTIFIER_TITLES = [
    ("NumReads", "TPM", "EffectiveLength"),  # salmon
    ("est_counts", "tpm", "eff_length"),  # kallisto
    ("expected_count", "TPM", "effective_length"),  # RSEM
]
SPACING = re.compile(r"[ ._]")
GENES_FILE = re.compile(r"\.genes\.(sf|results)", re.IGNORECASE)
FEATURECOUNTS_TITLES = ["geneid", "chr", "start", "end", "strand", "length"]
SEQUENCE = re.compile(r"[ACGTUN]+", re.IGNORECASE)
ROWS_SHOWN = 100


def read_sample_files(sheet: Sheet, selection: Selection, options: Options) -> Table:
    """Join the samples' files by feature id. Features are in the order of first appearance."""
    if not columns_named(FILE_COLUMN, sheet.titles):
        raise InputError(
            f"Set counts, or name each sample's file in a column '{FILE_COLUMN}' of the sample "
            "sheet."
        )
    files = sheet.column(FILE_COLUMN).items()
    samples = selection.among({sample for sample, name in files if (sheet.folder / name).is_file()})
    owners: dict[Path, str] = {}
    tables: list[Table] = []
    complete = of_genes = False
    for sample, name in zip(samples, sheet.filled(FILE_COLUMN, samples), strict=True):
        path = sheet.folder / name
        if (owner := owners.setdefault(path.resolve(), sample)) != sample:
            raise InputError(f"{sheet.name}: samples {owner!r} and {sample!r} both name {name!r}.")
        table, of_genes = _read_file(path, sample, options)
        complete = complete or _lists_every_feature(table)
        table = clean_rows(table, options, whole=False)
        refuse_repeats(table, options)
        limits.check_size(table.source, len(table.ids), len(samples))
        if tables and np.array_equal(table.ids, tables[0].ids):
            table = replace(table, ids=tables[0].ids, annotation=[])  # hold each id once
        tables.append(table)

    quantified = [table for table in tables if len(table.samples) > 1]
    if 0 < len(quantified) < len(tables):
        plain = next(table for table in tables if len(table.samples) == 1)
        raise InputError(
            f"{quantified[0].source} gives lengths and TPM, but {plain.source} does not; quantify "
            "all samples in the same way."
        )
    table, extra = _join(sheet.name, tables, complete or bool(quantified), options)
    if quantified:
        kinds.refuse_cells(table.source, table.values, table.samples, options)
        abundance = Abundance(tpm=extra[0], lengths=extra[1], of_genes=of_genes)
        return with_unique_ids(as_tested(table, abundance, options), options)
    table = with_unique_ids(table, options)
    kinds.refuse_wrong_kind(table.source, table.values, table.samples, options)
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
        if counts and len(rows) < len(ids) and complete:
            listed = set(table.ids)
            if not (absent := [name for name in np.delete(ids, rows) if name not in listed]):
                continue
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
        place=lambda _: source,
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
    if all(SEQUENCE.fullmatch(name) for name in table.ids[:ROWS_SHOWN]):
        return False
    return bool((table.values == 0).any()) or any(map(SUMMARY_ROW.fullmatch, table.ids))


def _read_file(path: Path, sample: str, options: Options) -> tuple[Table, bool]:
    """The sample's column, then any TPM and lengths; and whether those are a gene's."""
    if ".rcc" in map(str.lower, path.suffixes):
        raise InputError(
            f"{path} is a NanoString RCC file, which is not read; export the raw counts of all "
            "samples as one table, and give that as counts."
        )
    layout = next(filter(None, map(_layout, documents(path))), None)
    if layout is None:
        raise InputError(f"{path}, the file of sample {sample!r}, has no rows of ids and numbers.")
    batch = first_batch(layout)
    top = batch.top(ROWS_SHOWN).parse()
    used = [column for column in range(top.shape[1]) if any(texts(top[column]))]
    numeric = [column for column in used if _mostly_numbers(list(texts(top[column])))]
    # The ids come first, unless that column holds numbers and another is titled as ids.
    titled = [column for column in used if ID_TITLE.fullmatch(layout.titles[column])]
    id_column = titled[0] if titled and used[0] in numeric else used[0]
    rest = [column for column in used if column != id_column]
    id_title = layout.titles[id_column]
    numeric = [i for i in numeric if i in rest and not is_position(layout.titles[i], id_title)]
    counts = options.data_type == "counts"
    columns = counts and _quantifier_columns(layout.titles, sample)
    columns = columns or {sample: _value_column(layout, numeric, sample, options)}
    # Only a header can say what a further column of text is.
    others = [other for other in rest if other not in numeric and layout.titles[other]]
    table = read_columns(batch, id_column, columns, others, counts)[0]
    of_genes = id_title.casefold() == "gene_id" or GENES_FILE.search(path.name)
    return table.noting(*layout.document.notes), bool(of_genes)


def _quantifier_columns(titles: list[str], sample: str) -> dict[str, int]:
    titles = [SPACING.sub("", title) for title in titles]
    for wanted in QUANTIFIER_TITLES:
        if all(found := [columns_named(SPACING.sub("", title), titles) for title in wanted]):
            names = [sample, *(f"{sample} ({title})" for title in wanted[1:])]
            return {name: columns[0] for name, columns in zip(names, found, strict=True)}
    return {}


def _mostly_numbers(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    return 2 * sum(map(looks_numeric, present)) >= len(present)


def _layout(document: Document) -> Layout | None:
    """Such files need no header: the rows start at the first line that is like most others."""
    head = [(number, line) for number, line in document.head if not is_comment(line)]
    for separator in document.separators:
        rows = [(number, trimmed(split(line, separator))) for number, line in head]
        widths = Counter(len(cells) for _, cells in rows if _is_row(cells))
        if not widths or 2 * widths.total() < len(rows[-ROWS_SHOWN:]):
            continue
        width = widths.most_common(1)[0][0]
        start = [len(cells) == width and _is_row(cells) for _, cells in rows].index(True)
        # A first row that is short or holds a bad value must not pass for the header.
        while start and _is_feature(rows[start - 1][1], like=rows[start][1][0]):
            start -= 1
        above = rows[start - 1][1] if start else []
        titles = ["", *above][-width:] if len(above) in (width - 1, width) else [""] * width
        return Layout(document, separator, rows[start][0] - 1, titles)
    return None


def _is_feature(cells: list[str], like: str) -> bool:
    """Whether a line starts with the name of a summary row, or with an id formed like another."""
    name = cells[0] if cells else ""
    if SEQUENCE.fullmatch(name) and SEQUENCE.fullmatch(like):
        return name.upper() != "TAG" and len(name) == len(like)
    return bool(SUMMARY_ROW.fullmatch(name)) or (
        name != "" and re.sub(r"\d+", "0", name) == re.sub(r"\d+", "0", like)
    )


def _is_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or (ID_TITLE.fullmatch(filled[0]) and not SEQUENCE.fullmatch(filled[0])):
        return False
    return any(looks_numeric(cell) or cell in MISSING or cell[0].isdigit() for cell in filled[1:])


def _value_column(layout: Layout, numeric: list[int], sample: str, options: Options) -> int:
    name, titles = layout.document.name, layout.titles
    stranded = [
        column for title in STRAND_TITLES.values() for column in columns_named(title, titles)
    ]
    if not any(titles) and len(numeric) == len(STRAND_TITLES):
        stranded = numeric
    if len(stranded) == len(STRAND_TITLES):
        if options.strand is None:
            raise InputError(
                f"{name} has STAR's three columns of counts; set strand to unstranded, forward or "
                "reverse, as the library was made."
            )
        return stranded[list(STRAND_TITLES).index(options.strand)]
    if len(numeric) == 1:
        return numeric[0]
    if [title.casefold() for title in titles[: len(FEATURECOUNTS_TITLES)]] == FEATURECOUNTS_TITLES:
        # Any --extraAttributes come between these titles and the alignment files.
        aligned = [column for column, title in enumerate(titles) if ALIGNMENT.search(title)]
        rest = [column for column in numeric if column >= len(FEATURECOUNTS_TITLES)]
        own = match_samples([sample], titles).get(sample, [])
        if found := next((each for each in (aligned, rest, own) if len(each) == 1), None):
            return found[0]
    for title in (sample, *COUNT_TITLES):
        if len(found := columns_named(title, titles)) == 1:
            return found[0]
    raise InputError(
        f"{name} has {len(numeric)} columns of numbers; keep one, or give the right one the title "
        "'count'."
    )
