"""Ids, levels and column names: always text, and matched by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

ID_TITLE = re.compile(
    r"#? ?(.*[ ._-]id|.*(gene|probe|probeset|transcript|feature|sample|target)_?id|id|id_ref"
    r"|genes?|features?|tags?|probes?|transcripts?|tx|name|sample|sequence)",
    re.IGNORECASE,
)
SAMPLE_TITLES = [
    re.compile(rf"#? ?{title}", re.IGNORECASE)
    for title in ("sample", "sample[ ._-]?id", "sample[ ._-]?name")
]
CHROMOSOME, START, END = (
    re.compile(rf"\W*({title})\W*", re.IGNORECASE)
    for title in (
        r"chr|chrom|chromosome([ ._]name)?|seq(names?|id)|contig|scaffold",
        r"(chrom|peak)?[ ._]?start([ ._]position)?|pos|position",
        r"(chrom|peak)?[ ._]?(end|stop)([ ._]position)?",
    )
)
SUMMARY_ROW = re.compile(
    # HTSeq and DEXSeq; R puts an X before an underscore
    r"(X?__?)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|X?_(empty|lowaqual|notaligned|ambiguous_readpair_position)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"  # STAR
    r"|Unassigned_[A-Za-z_]+"  # featureCounts
    r"|UNMAPPED|UNINTEGRATED|UNGROUPED"  # HUMAnN
    r"|\*"  # samtools idxstats
)
ALIGNMENT = re.compile(
    r"([._]?Aligned(\.sortedByCoord)?\.out|(\.markdup)?[._]sorted)?\.(bam|sam|cram)$", re.IGNORECASE
)
NAME_COLUMNS = ("gene_name", "symbol", "gene_symbol", "hgnc_symbol", "external_gene_name", "name")


def holds_names(title: str) -> bool:
    """Whether a column of this title holds the genes' names."""
    return title.casefold().replace(" ", "_").replace(".", "_") in NAME_COLUMNS


def named_ids(titles: list[str]) -> int | None:
    """The column whose title says that it holds the ids."""
    found = (i for wanted in SAMPLE_TITLES for i, t in enumerate(titles) if wanted.fullmatch(t))
    return next(found, None)


def is_position(title: str, id_title: str) -> bool:
    """Whether a column holds the starts or ends of regions whose chromosomes are the ids."""
    return bool(CHROMOSOME.fullmatch(id_title) and (START.fullmatch(title) or END.fullmatch(title)))


def folded(name: str) -> str:
    """The name without differences of letter case, or of how its accents are stored."""
    return unicodedata.normalize("NFKC", name).casefold()


def loosely(level: str) -> str:
    """What is left of a level without the differences that typing it twice can make."""
    return folded(level).rstrip(".")


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, quoted, for a message."""
    quoted = [repr(shortened(str(name))) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def shortened(text: str, most: int = 80) -> str:
    """The text, cut to a length that suits a message."""
    return text if len(text) <= most else text[: most - 1] + "…"


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A remark that names the choices with the name as a word, or else the closest, if any."""
    choices, word = list(choices), re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])")
    if longer := sorted(filter(word.search, choices), key=_unlike_values):
        return f" (name it as in the table, which has {listing(longer, 4)})"
    close = get_close_matches(name, choices, n=1, cutoff=0.5)
    return f" (the closest to {name!r} is {close[0]!r})" if close else ""


def _unlike_values(title: str) -> tuple[bool, int]:
    """Orders the many columns that a proteomics table has for each sample."""
    return re.search("intensity|quantity|abundance|count", title.lower()) is None, len(title)


def columns_named(name: str, titles: Sequence[str]) -> list[int]:
    """Positions of the titles that equal `name`, or else of those that do in another case."""
    exact = [i for i, title in enumerate(titles) if title == name]
    key = folded(name.strip())
    return exact or [i for i, title in enumerate(titles) if folded(title.lstrip("# ")) == key]


def match_samples(samples: Sequence[str], titles: Sequence[str]) -> dict[str, list[int]]:
    """The positions of the titles that stand for each sample; samples without any are left out.

    Exact matches come first. Titles that remain may match in another letter case, or as the path
    of an alignment file, which is how featureCounts names its columns.
    """
    found: dict[str, list[int]] = {}
    passes: list[tuple[Callable[[str], str], Callable[[str], Iterable[str]]]] = [
        (str, lambda title: [title]),
        (folded, lambda title: [folded(title)]),
        (str, _file_names),
        (folded, lambda title: _file_names(folded(title))),
    ]
    for key, spellings in passes:
        if len(found) == len(samples):
            break
        taken = {position for positions in found.values() for position in positions}
        free = defaultdict(list)
        for position, title in enumerate(titles):
            for spelling in () if position in taken else spellings(title):
                free[spelling].append(position)
        for sample in samples:
            if sample not in found and key(sample) in free:
                found[sample] = free.pop(key(sample))
    return found


def _file_names(title: str) -> set[str]:
    """'bam/A.sorted.bam' may be called 'A.sorted.bam', 'A.sorted' or 'A'."""
    if not ALIGNMENT.search(title):
        return set()
    *folders, file = re.split(r"[/\\]", title)
    # STAR is often run with one folder per sample and no prefix.
    sample = ALIGNMENT.sub("", file) or "".join(folders[-1:])
    return {file, file.rpartition(".")[0], sample}


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1, as in the first column that pandas and R write."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))
