"""Tag libraries on disk: one tag-and-count file per sample, and a sheet that names them."""

import gzip
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
from dcut.errors import InputError

from dcut_benchmark.lai2010.simulation import Libraries

SHEET = "samples.tsv"
REFERENCE, TREATMENT = "wild_type", "transgenic"
GSE10782 = {
    "GSM272105": TREATMENT,
    "GSM272106": REFERENCE,
    "GSM272318": TREATMENT,
    "GSM272319": REFERENCE,
    "GSM272320": TREATMENT,
    "GSM272321": REFERENCE,
    "GSM272322": TREATMENT,
    "GSM272323": REFERENCE,
}
TAG_LENGTH = 17


def download_gse10782(url: str, folder: Path) -> None:
    """Split GEO's gzipped SOFT file of the series into its libraries, with GEO's own titles."""
    folder.mkdir(parents=True, exist_ok=True)
    titles = {}
    with urlopen(url, timeout=60) as response, gzip.open(response, "rt", encoding="utf-8") as lines:
        for sample, title, table in _soft_samples(lines):
            if sample in GSE10782 and table:
                (folder / f"{sample}.txt").write_text("".join(table), "utf-8")
                titles[sample] = title
    if missing := sorted(GSE10782.keys() - titles.keys()):
        raise InputError(f"{url} has no table for {', '.join(missing)}.")
    _write_sheet(pd.DataFrame({"condition": GSE10782, "title": titles}), folder)


def write_libraries(libraries: Libraries, folder: Path) -> None:
    """Write simulated libraries in the layout of GSE10782, and their truth."""
    folder.mkdir(parents=True, exist_ok=True)
    digits = np.arange(len(libraries.counts))[:, None] >> 2 * np.arange(TAG_LENGTH) & 3
    tags = pd.Index(np.array(list("ACGT"))[digits].view(f"U{TAG_LENGTH}")[:, 0], name="SEQUENCE")
    samples = [f"simulated{number + 1}" for number in range(len(libraries.labels))]
    for sample, counts in zip(samples, libraries.counts.T.astype(int), strict=True):
        table = pd.DataFrame({"COUNT": counts, "TPM": (1e6 * counts / counts.sum()).round(2)}, tags)
        table[counts > 0].to_csv(folder / f"{sample}.txt", sep="\t")
    pd.Series(libraries.truth, tags, name="truth").to_csv(folder / "truth.tsv", sep="\t")
    conditions = np.where(libraries.labels, TREATMENT, REFERENCE)
    _write_sheet(pd.DataFrame({"condition": conditions}, samples), folder)


def _soft_samples(text: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    lines, sample, title = iter(text), "", ""
    for line in lines:
        key, _, value = line.strip().partition(" = ")
        if key == "^SAMPLE":
            sample, title = value, ""
        elif key == "!Sample_title":
            title = value
        elif key == "!sample_table_begin":
            yield sample, title, list(takewhile(lambda row: not row.startswith("!"), lines))


def _write_sheet(sheet: pd.DataFrame, folder: Path) -> None:
    sheet.assign(file=sheet.index + ".txt").to_csv(folder / SHEET, sep="\t", index_label="sample")
