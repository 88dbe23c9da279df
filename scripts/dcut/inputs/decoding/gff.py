"""GTF and GFF3 files, of which only the attributes in the ninth column are read."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import pandas as pd

from dcut.inputs import limits
from dcut.inputs.decoding.files import Document

RECORD = re.compile(r"[^#\t]+\t[^\t]*\t[^\t]+\t *\d+ *\t *\d+ *\t[^\t]*\t[^\t]+\t[^\t]*\t.*\w[\s=]")
PART = re.compile(r"exon|intron|.*(utr|codon)", re.IGNORECASE)
FIELDS = 9


def is_gff(document: Document) -> bool:
    """Whether the document is a GTF or a GFF3, whatever its name."""
    return any(RECORD.match(line) for _, line in document.head)


def read_attributes(document: Document, keys: Sequence[str]) -> pd.DataFrame:
    """A column for each key, and a row for each distinct record; '' where a record lacks a key.

    GFF3's exons and the like are left out, since their `Parent` says all that they do.
    """
    names = "|".join(map(re.escape, keys))
    attribute = re.compile(rf';[\s"]*({names})(?:=|\s+"*)([^";\t\n]*)')
    records: dict[tuple[str, ...], None] = {}
    with document.open() as lines:
        for line in lines:
            fields = line.split("\t", FIELDS - 1)
            if len(fields) < FIELDS or line.startswith("#"):
                continue
            if "Parent=" in fields[-1] and PART.fullmatch(fields[2]):
                continue
            found = dict(attribute.findall(f";{fields[-1]}"))
            records[tuple([found.get(key, "") for key in keys])] = None
            limits.check_size(document.name, len(records), 0)
    rows = [[unquote(value.strip()) for value in record] for record in records]
    return pd.DataFrame(rows, columns=list(keys), dtype=object)
