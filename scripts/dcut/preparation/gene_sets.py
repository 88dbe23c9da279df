"""`gene_sets`: the genes of GMT files become tested features."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dcut.errors import InputError
from dcut.inputs.matching import are_few, looked_up
from dcut.inputs.names import ID_TITLE, holds_names, listing
from dcut.inputs.parsing.gmt import FORMAT, Gmt, read_gmt
from dcut.runtime.arrays import Ints

OTHER_IDS = re.compile(r"entrez|ensembl", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class GeneSets:
    """Set i has the rows `members[starts[i]:starts[i + 1]]` of the results, all of them tested.

    `names` are unique, and `sources` are the names of the sets' files.
    """

    names: list[str]
    descriptions: list[str]
    sources: list[str]
    starts: Ints
    members: Ints

    def rows(self, position: int | np.integer) -> Ints:
        """Those of one set."""
        return self.members[self.starts[position] : self.starts[position + 1]]


def load_gene_sets(
    paths: list[str], features: pd.DataFrame, tested: Ints
) -> tuple[GeneSets, list[str]]:
    """The sets of all files, and notes. `features` has the ids, annotation and `baseMean`.

    Of a gene's features only the one with the highest mean counts: several transcripts or probes
    that move together are one piece of evidence.
    """
    highest_first = tested[np.argsort(-features["baseMean"].to_numpy()[tested], kind="stable")]
    names: list[str] = []
    descriptions, sources, keys, notes = [], [], [], []
    for path in dict.fromkeys(paths):
        gmt = read_gmt(path)
        genes, note = _genes_of_features(path, gmt, features)
        present, first = np.unique(genes[highest_first], return_index=True)
        row_of = np.full(len(gmt.genes), -1)
        row_of[present[present >= 0]] = highest_first[first[present >= 0]]
        rows = row_of[gmt.members]
        keys.append(((gmt.sets + len(names)) * len(features) + rows)[rows >= 0])
        names += gmt.names
        descriptions += gmt.descriptions
        sources += [Path(path).name] * len(gmt.names)
        notes += [*gmt.notes, note]
    entries = np.sort(np.concatenate(keys))
    sets, members = np.divmod(entries[np.diff(entries, prepend=-1) > 0], len(features))
    found = GeneSets(
        names=_unique(names),
        descriptions=descriptions,
        sources=sources,
        starts=np.searchsorted(sets, np.arange(len(names) + 1)),
        members=members,
    )
    return found, notes


def _genes_of_features(path: str, gmt: Gmt, features: pd.DataFrame) -> tuple[Ints, str]:
    """Each feature's place in `gmt.genes`, or −1, by the column that has most of them."""
    known = pd.Index(gmt.genes, dtype=object)
    columns = {
        f"column {title!r}": cells.tolist()
        for title, cells in features.items()
        if holds_names(str(title)) or ID_TITLE.fullmatch(str(title)) or OTHER_IDS.search(str(title))
    }
    ids = features.index.tolist()
    spellings = {"the ids": looked_up(ids, {gene: gene for gene in gmt.genes}), **columns}
    places = {by: known.get_indexer(pd.Index(x, dtype=object)) for by, x in spellings.items()}
    counts = {by: len(np.unique(each[each >= 0])) for by, each in places.items()}
    by = max(counts, key=counts.__getitem__)
    ours = {"the ids": ids, **columns}

    seconds = {d for name, d in zip(gmt.names, gmt.descriptions, strict=True) if d != name}
    if 2 * len(genes := (seconds - {"", "na"}).intersection(ours[by])) > len(gmt.names):
        raise InputError(
            f"{path} has genes where the descriptions belong ({listing(sorted(genes)[:3])}): "
            f"{FORMAT}. The description may be empty."
        )
    if are_few(counts[by], len(ids), len(known)):
        examples = "; ".join(f"{x}: {listing([*filter(None, ours[x])][:3])}" for x in ours)
        advice = "" if columns else ", or give `annotation` if the sets list symbols"
        raise InputError(
            f"Only {counts[by]:,} of the {len(known):,} genes of {path} are in the table. The file "
            f"has {listing(gmt.genes[:3])}, and the table has ({examples}). Use sets of the same "
            f"species and with the same kind of name{advice}."
        )
    note = f"{counts[by]:,} of the {len(known):,} genes of {path} are in the table, by {by}."
    return places[by], note


def _unique(names: list[str]) -> list[str]:
    """A name that is taken gets a number: 'Apoptosis (2)'."""
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        unique.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return unique
