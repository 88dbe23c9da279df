"""One file per sample: HTSeq, STAR, featureCounts, salmon, kallisto, RSEM, or tags and counts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import TOP_ROWS, Layout, is_comment, preview, split, trimmed
from dcut.inputs.decoding.files import Document, documents
from dcut.inputs.grid import Grid
from dcut.inputs.names import (
    ALIGNMENT,
    ID_TITLE,
    SUMMARY_ROW,
    columns_named,
    is_position,
    match_samples,
)
from dcut.inputs.numerals import MISSING, looks_numeric
from dcut.inputs.parsing.tables import id_column, read_columns
from dcut.inputs.sheet import FILE_COLUMN, Selection, Sheet
from dcut.inputs.table import Table, Texts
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


def sample_tables(sheet: Sheet, selection: Selection, options: Options) -> Iterator[Table]:
    """A table for each selected row: its column of values, then any TPM and lengths."""
    if not columns_named(FILE_COLUMN, sheet.titles):
        raise InputError(
            f"Set counts, or name each sample's file in a column '{FILE_COLUMN}' of the sample "
            "sheet."
        )
    files = sheet.column(FILE_COLUMN).items()
    samples = selection.among({sample for sample, name in files if (sheet.folder / name).is_file()})
    owners: dict[Path, str] = {}
    for sample, name in zip(samples, sheet.filled(FILE_COLUMN, samples), strict=True):
        path = sheet.folder / name
        if (owner := owners.setdefault(path.resolve(), sample)) != sample:
            raise InputError(f"{sheet.name}: samples {owner!r} and {sample!r} both name {name!r}.")
        table = _read_file(path, sample, options)
        limits.check_size(table.source, len(table.ids), len(samples))
        yield replace(table, id_title="gene_id") if GENES_FILE.search(path.name) else table


def _read_file(path: Path, sample: str, options: Options) -> Table:
    if ".rcc" in map(str.lower, path.suffixes):
        raise InputError(
            f"{path} is a NanoString RCC file, which is not read; export the raw counts of all "
            "samples as one table, and give that as counts."
        )
    layout = next(filter(None, map(_layout, documents(path))), None)
    if layout is None or (seen := preview(layout)).cells.empty:
        raise InputError(f"{path}, the file of sample {sample!r}, has no rows of ids and numbers.")
    titles, counts = layout.titles, options.data_type == "counts"
    top = {column: seen.texts(column, TOP_ROWS) for column in range(len(titles))}
    ids, rest = id_column(seen, [column for column in top if any(top[column])])
    numeric = [
        i for i in rest if _mostly_numbers(top[i]) and not is_position(titles[i], titles[ids])
    ]
    columns = counts and _quantifier_columns(titles, sample)
    columns = columns or {sample: _value_column(seen, numeric, sample, options)}
    # Only a header can say what a further column of text is.
    others = [column for column in rest if column not in numeric and titles[column]]
    return read_columns(layout, seen, columns, ids, others, counts)


def _quantifier_columns(titles: list[str], sample: str) -> dict[str, int]:
    titles = [SPACING.sub("", title) for title in titles]
    for wanted in QUANTIFIER_TITLES:
        if all(found := [columns_named(SPACING.sub("", title), titles) for title in wanted]):
            names = [sample, *(f"{sample} ({title})" for title in wanted[1:])]
            return {name: columns[0] for name, columns in zip(names, found, strict=True)}
    return {}


def _mostly_numbers(cells: Texts) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    return 2 * sum(map(looks_numeric, present)) >= len(present)


def _layout(document: Document) -> Layout | None:
    """Such files need no header: the rows start at the first line that is like most others."""
    head = [(number, line) for number, line in document.head if not is_comment(line)]
    for separator in document.separators:
        rows = [(number, trimmed(split(line, separator))) for number, line in head]
        widths = Counter(len(cells) for _, cells in rows if _is_row(cells))
        if not widths or 2 * widths.total() < len(rows[-TOP_ROWS:]):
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


def _value_column(grid: Grid, numeric: list[int], sample: str, options: Options) -> int:
    name, titles = grid.name, grid.titles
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
