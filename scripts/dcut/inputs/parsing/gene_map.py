"""`tx2gene`: the gene of each transcript, from a table, a GTF or a GFF3."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs import limits
from dcut.inputs.decoding.delimited import Layout, headless_layout, read_grid
from dcut.inputs.decoding.files import documents
from dcut.inputs.decoding.gff import is_gff, read_attributes
from dcut.inputs.matching import VERSION, looked_up
from dcut.inputs.names import listing
from dcut.inputs.numerals import looks_numeric
from dcut.inputs.parsing.symbols import (
    GAPS,
    SYMBOL_KEYS,
    can_be_symbols,
    record_symbols,
    symbol_column,
)
from dcut.inputs.table import Table, Texts

TRANSCRIPT_ID = re.compile(r"ENS[A-Z]*T\d{11}|[NX][MR]_\d+")
TRANSCRIPT_NAME = re.compile(r".+-[02]\d\d$")  # Ensembl's TP53-201
GENE_ID = re.compile(r"ENS[A-Z]*G\d{11}|FBgn\d{7}|WBGene\d{8}")

GENE_TITLES = [
    re.compile(title, re.IGNORECASE)
    for title in (
        r"(ens(embl)?[ ._]?)?gene([ ._]?(stable[ ._])?id)?([ ._]version(?<=id.version))?",
        r"(ext(ernal)?[ ._])?gene([ ._]?(name|symbol))?|(\w+[ ._])?symbol",
    )
]
OTHER_TITLE = re.compile(
    r"(?<![a-z0-9])(transcripts?|tx(name|id)?|version|(bio)?type|chr(om(osome)?)?|seqnames?|start"
    r"|end|strand|length|protein)(?![a-z0-9])",
    re.IGNORECASE,
)
NO_GENE = ("", "NA")
ROWS_SEEN = 100
MOST_TRANSCRIPTS = 20  # to a gene, on average; versions, biotypes and chromosomes have far more
REPEATED = 0.1  # a column groups the transcripts if this share of its cells repeat another

Entries = Iterable[tuple[str, str, str]]
"""A transcript, its gene, and the gene's symbol."""


def genes_of(table: Table, path: str) -> tuple[Texts, Texts, str, list[str]]:
    """Each transcript's gene and that gene's symbol, or ''; where the genes are; and notes."""
    names = [name.partition("|")[0] for name in table.ids]
    stems = [VERSION.sub("", name) for name in names]
    for document in documents(path):
        if is_gff(document):
            records = read_attributes(document, ["transcript_id", "gene_id", *SYMBOL_KEYS])
            entries: Entries = _annotated_entries(records)
            origin = f"the records of {path}"
            break
        if layout := headless_layout(document):
            entries, origin = _tabled_entries(layout, {*table.ids, *names, *stems}, table)
            break
    else:
        raise InputError(f"{path} needs two columns, with a transcript and its gene in each row.")

    genes: dict[str, str] = {}
    symbols: dict[str, str] = {}
    for transcript, gene, symbol in entries:
        if symbol not in GAPS:
            symbols.setdefault(gene, symbol)
        if transcript and gene not in NO_GENE and genes.setdefault(transcript, gene) != gene:
            raise InputError(
                f"{path} gives the transcript {transcript!r} two genes, {genes[transcript]!r} and "
                f"{gene!r}; keep one, or leave out tx2gene if the features are genes already."
            )
    found = looked_up(table.ids, genes)
    if not any(found):
        raise _no_match(path, table)
    named = np.array([symbols.get(gene, "") for gene in found], dtype=object)
    return np.array(found, dtype=object), named, origin, document.notes


def _annotated_entries(records: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    """A GTF names each record's gene. In a GFF3, a record belongs to the gene of its parent."""
    rows = records[["transcript_id", "gene_id", "gene", "ID", "Parent"]].to_numpy().tolist()
    named = {own: gene_id or gene for _, gene_id, gene, own, _ in rows}
    for row, symbol in zip(rows, record_symbols(records), strict=True):
        transcript, gene_id, gene, own, parent = row
        found = gene_id or gene or (parent and (named.get(parent) or parent))
        yield transcript, found, symbol
        if parent:
            yield own, found, symbol


def _tabled_entries(layout: Layout, spellings: set[str], table: Table) -> tuple[Entries, str]:
    """The file needs no header: its transcripts are where the table's are."""
    name, width = layout.document.name, len(layout.titles)
    grid = read_grid(layout, min(limits.MAX_FEATURES, limits.MAX_VALUES // width))
    limits.check_size(name, len(grid.cells), width)
    columns = [grid.texts(column) for column in range(width)]

    def known(cell: str) -> bool:
        return cell in spellings or VERSION.sub("", cell) in spellings

    matches = [sum(map(known, set(cells))) for cells in columns]
    first = int(np.argmax(matches))
    if not matches[first]:
        raise _no_match(name, table)
    top = len(list(takewhile(lambda cell: not known(cell), columns[first][:ROWS_SEEN])))
    order = [*range(first + 1, len(columns)), *reversed(range(first))]
    filled = [i for i in order if any(columns[i][top:])]
    others = [i for i in filled if matches[i] < matches[first]] or filled
    once = ~pd.Index(columns[first][top:]).duplicated()
    titles = {i: list(filter(None, columns[i][:top])) for i in others}
    chosen = _gene_column(titles, {i: columns[i][top:][once] for i in others})
    if chosen is None:
        starts = listing(next(filter(None, columns[i])) for i in sorted(others))
        raise InputError(
            f"{name} has no column that clearly holds genes: beside that of the transcripts, its "
            f"columns start with {starts}. Give the genes' column the title 'gene_id', or use a "
            "GTF; or leave out tx2gene if the features are genes already."
        )
    title = next((x for x in titles[chosen] if any(t.fullmatch(x) for t in GENE_TITLES)), None)
    shown = repr(title) if title else f"{chosen + 1} ({listing(columns[chosen][top:][:1])}, …)"
    each_gene = ~pd.Index(columns[chosen][top:]).duplicated()
    named = _symbols(titles, {i: columns[i][top:][each_gene] for i in others if i != chosen})
    symbols = [""] * len(grid.cells) if named is None else columns[named]
    return zip(columns[first], columns[chosen], symbols, strict=True), f"column {shown} of {name}"


def _symbols(titles: dict[int, list[str]], cells: dict[int, Texts]) -> int | None:
    """The column titled as symbols, or the third of three without titles."""
    if len(cells) == 1 and not titles[last := min(cells)]:
        names = any(map(TRANSCRIPT_NAME.match, cells[last][:ROWS_SEEN]))
        return last if can_be_symbols(cells[last]) and not names else None
    return symbol_column(titles, cells)


def _gene_column(titles: dict[int, list[str]], cells: dict[int, Texts]) -> int | None:
    """The column that is titled as genes or holds their accessions; else the one that can be genes.

    `titles` are the cells above the first known transcript, and `cells` has one a transcript.
    """
    filled = {i: [cell for cell in each if cell not in NO_GENE] for i, each in cells.items()}
    ids, names = (
        [i for i in sorted(cells) if any(map(t.fullmatch, titles[i]))] for t in GENE_TITLES
    )
    accessions = [i for i in cells if _mostly(GENE_ID.match(x) for x in filled[i][:ROWS_SEEN])]
    if certain := ids or accessions or names:
        return certain[0]

    possible = [
        i
        for i in cells
        if _can_be_genes(filled[i]) and not OTHER_TITLE.search("".join(titles[i][:1]))
    ]
    worded = [i for i in possible if not _mostly(map(looks_numeric, filled[i][:ROWS_SEEN]))]
    grouping = [i for i in worded if len(set(filled[i])) <= (1 - REPEATED) * len(filled[i])]
    if grouping:  # ids, where their symbols have gaps or are shared
        return max(grouping, key=lambda i: (len(filled[i]), len(set(filled[i]))))
    # Numbers could be a length as well as an Entrez id, so they are taken only if nothing else is.
    return possible[0] if len(possible) == 1 or (possible and worded == possible) else None


def _can_be_genes(cells: list[str]) -> bool:
    some = cells[:ROWS_SEEN]
    other = (" " in x or TRANSCRIPT_ID.match(x) or TRANSCRIPT_NAME.match(x) for x in some)
    return 0 < len(cells) <= MOST_TRANSCRIPTS * len(set(cells)) and not _mostly(other)


def _mostly(outcomes: Iterable[object]) -> bool:
    found = list(map(bool, outcomes))
    return 2 * sum(found) > len(found)


def _no_match(path: str, table: Table) -> InputError:
    return InputError(
        f"{path} gives no gene for any feature of {table.source} ({listing(table.ids, 3)}); use "
        "the annotation that they were quantified with, or leave out tx2gene if they are genes."
    )
