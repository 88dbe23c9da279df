"""Where a GTF, a GFF3 or a table has its genes' symbols."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from dcut.inputs.numerals import looks_numeric
from dcut.inputs.table import Texts

SYMBOL = "gene_name"
SYMBOL_TITLES = [
    re.compile(title, re.IGNORECASE)
    for title in (
        r"(\w+[ ._]?)?symbol",
        r"(ext(ernal)?[ ._])?gene[ ._]?name",
        r"(ext(ernal)?[ ._])?gene|name",
    )
]
"""The likeliest first: beside SYMBOL, Bioconductor's GENENAME is a description."""

ACCESSION = re.compile(r"ENS[A-Z]*[GT]\d{11}|[NX][MR]_\d+|FBgn\d{7}|WBGene\d{8}")
GAPS = ("", "NA", "N/A", "#N/A", "nan", "NaN", "-", "---")
SYMBOL_KEYS = ["gene_name", "gene", "Name", "ID", "Parent"]
CELLS_SEEN = 100


def record_symbols(records: pd.DataFrame) -> pd.Series:
    """The symbol of each record's gene, from its `SYMBOL_KEYS`.

    In a GFF3 that may be the `Name` of a record without a parent; a transcript's is its own.
    """
    own = records["gene_name"].where(records["gene_name"] != "", records["gene"])
    return inherited(records, own, "Name")


def inherited(records: pd.DataFrame, own: pd.Series, key: str) -> pd.Series:
    """Each record's `own` value; else the `key` of a record without a parent; else its parent's."""
    top = records["Parent"] == ""
    own = own.where((own != "") | ~top, records[key])
    parents = dict(zip(records["ID"], own, strict=True))
    return own.where((own != "") | top, records["Parent"].map(lambda name: parents.get(name, "")))


def symbol_column(titles: Mapping[int, Sequence[str]], cells: Mapping[int, Texts]) -> int | None:
    """The column that is titled as symbols and can hold them."""
    titled = (i for wanted in SYMBOL_TITLES for i in cells if any(map(wanted.fullmatch, titles[i])))
    return next((i for i in titled if can_be_symbols(cells[i])), None)


def can_be_symbols(cells: Texts) -> bool:
    """Whether most cells differ, and are single words other than numbers and accessions."""
    some = [cell for cell in cells[:: 1 + len(cells) // CELLS_SEEN] if cell not in GAPS]
    words = {x for x in some if not (" " in x or looks_numeric(x) or ACCESSION.match(x))}
    return 2 * len(words) > len(some)
