"""A table's features among the genes of another file."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

VERSION = re.compile(r"\.\d+$")
LEAST_MATCHED = 0.1
"""Of the shorter of two lists of genes. Another species, or another kind of id, has far less."""


def looked_up(ids: Collection[str], known: Mapping[str, str]) -> list[str]:
    """The value for each id, or ''.

    An id is looked up whole; else up to a bar, as in GENCODE; else without its version, unless that
    suffix is all that tells two ids apart, as in the worm's Y74C9A.2 and Y74C9A.3.
    """
    names = [name.partition("|")[0] for name in ids]
    stems = [VERSION.sub("", name) for name in names]
    by_stem: dict[str, str] = {}
    for key, value in known.items():
        stem = VERSION.sub("", key)
        by_stem[stem] = value if by_stem.get(stem, value) == value else ""
    sharing = Counter(stems)
    return [
        known.get(whole) or known.get(name) or (by_stem.get(stem, "") if sharing[stem] == 1 else "")
        for whole, name, stem in zip(ids, names, stems, strict=True)
    ]


def are_few(matched: int, ours: int, theirs: int) -> bool:
    """Whether two lists of these lengths share too few genes to be about the same ones."""
    return not matched or matched < LEAST_MATCHED * min(ours, theirs)
