"""The paper's two GEO series. These readers have met only mock files in GEO's layout."""

import csv
import gzip
import re
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from dcut.errors import InputError
from dcut.preparation.study import load_study
from dcut.validation import parse_options

CONTROL = "control"
DESCRIPTIONS = ("!Sample_title", "!Sample_source_name_ch1", "!Sample_characteristics_ch1")

Study = tuple[pd.DataFrame, pd.DataFrame]


def gse34099(matrix: Path) -> Study:
    """Beta values of the control and Rett syndrome samples; those with autism are left out."""
    groups = {CONTROL: r"disease state: *control", "rett": r"disease state: *rett"}
    return _read(matrix, _sheet(matrix, groups), "continuous")


def gse49114(matrix: Path, archive: Path) -> Study:
    """Counts of the control and infected mice, from each sample's file in the series' archive."""
    sheet = _sheet(matrix, {CONTROL: r"control|unexposed", "schisto": r"schisto|ip/iv"})
    with tarfile.open(archive) as members, TemporaryDirectory() as folder:
        files = {}
        for sample in sheet.index:
            names = [name for name in members.getnames() if re.match(rf"{sample}\D[^/]*$", name)]
            if len(names) != 1 or not (member := members.extractfile(names[0])):
                raise InputError(f"{archive} has {len(names)} files for {sample}, not one.")
            files[sample] = str(Path(folder, names[0]))
            Path(files[sample]).write_bytes(member.read())
        return _read(None, sheet.assign(file=pd.Series(files)), "counts")[0], sheet


def _sheet(matrix: Path, groups: dict[str, str]) -> pd.DataFrame:
    """Each sample joins the first group whose pattern occurs in its description."""
    with gzip.open(matrix, "rt", encoding="utf-8") as lines:
        rows = list(csv.reader((x for x in lines if x.startswith("!Sample_")), delimiter="\t"))
    samples = next((row[1:] for row in rows if row[0] == "!Sample_geo_accession"), [])
    described = zip(*(row[1:] for row in rows if row[0] in DESCRIPTIONS), strict=True)
    texts = pd.Series(list(map("; ".join, described)), samples, dtype=str)
    matches = [texts.str.contains(pattern, case=False) for pattern in groups.values()]
    sheet = pd.DataFrame({"condition": np.select(matches, list(groups), ""), "description": texts})
    for group, pattern in groups.items():
        if (sheet["condition"] == group).sum() < 2:
            raise InputError(
                f"{matrix}: fewer than two samples match {pattern!r}, in: {' | '.join(texts)}. "
                "Prepare this data set yourself, in the folder that `benchmark: {data: ...}` names."
            )
    return sheet[sheet["condition"] != ""]


def _read(table: Path | None, sheet: pd.DataFrame, data_type: str) -> Study:
    plain = {"reference": CONTROL, "filter": "none", "normalization": "none"}
    study = load_study(table, sheet, parse_options({**plain, "data_type": data_type}))
    features = study.features.index[study.tested]
    return pd.DataFrame(study.experiment.values, features, study.samples), sheet
