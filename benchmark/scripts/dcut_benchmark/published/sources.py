"""Which files make each data set, where they are published, and how they are fetched."""

import hashlib
import shutil
from functools import cache
from pathlib import Path
from urllib.request import urlopen

import yaml
from dcut.errors import InputError

from dcut_benchmark import HOME

GITHUB = "https://raw.githubusercontent.com"
GEO = "https://ftp.ncbi.nlm.nih.gov/geo/series"
SEQC_TRUTH = ("taqman.rda", "ERCC_Controls_Analysis.txt")
DATASETS = {
    "montgomery": ("montgomery.rda",),
    "pickrell": ("pickrell1.rda",),
    "yeast48": ("Snf2_countdata.tar.gz", "WT_countdata.tar.gz", "exclude.lst"),
    "tcga_kirc_1000": ("kidney.rda",),
    "singh2002": ("singh2002.rda",),
    "meth_gse38873": ("methylData.rds",),
    "dc_example": ("example.txt.mat",),
    "seqc_coh": ("ILM_refseq_gene_COH.rda", *SEQC_TRUTH),
    "seqc_agr": ("ILM_refseq_gene_AGR.rda", *SEQC_TRUTH),
    "tb_india_blood": ("TB_indian.rds",),
    "hs_skin_paired": ("rnaseq_count_matrix.rda",),
    "macaque_lps_paired": ("Truculture_data.RData",),
    "dc_mtb_paired": ("tb_suscept_counts.txt", "tb_suscept_samples.txt"),
    "neuroblastoma_mycn": ("zhang.data.sub.rda",),
    "pig_rfi_blood": ("pig_counts.rda", "pig_covset.rda"),
    "GSE34099": ("GSE34099_series_matrix.txt.gz",),
    "GSE49114": ("GSE49114_series_matrix.txt.gz", "GSE49114_RAW.tar"),
}


@cache
def sources() -> dict[str, dict[str, str]]:
    """Each file's entry in benchmark/config/sources.yaml."""
    return dict(yaml.safe_load((HOME / "config/sources.yaml").read_bytes()))


def address(file: str, github: str) -> str:
    """The URL of a published file."""
    source = sources()[file]
    if "repository" not in source:
        return f"{GEO}/{source['path']}"
    return f"{github}/{source['repository']}/{source['commit']}/{source['path']}"


def fetch(url: str, target: Path) -> str:
    """Copy a published file, which appears only if it has its known SHA-256. Returns the digest."""
    partial = target.with_name(f".{target.name}")
    try:
        with urlopen(url, timeout=60) as response, partial.open("wb") as file:
            shutil.copyfileobj(response, file)
        with partial.open("rb") as copy:
            found = hashlib.file_digest(copy, "sha256").hexdigest()
        if found != (known := sources()[target.name].get("sha256", found)):
            raise InputError(
                f"{url} is not the published file: its SHA-256 is {found}, not {known}."
            )
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot fetch {url}: {error}. Put {target.name} in a folder and name that as `mirror`."
        ) from error
    finally:
        partial.unlink(missing_ok=True)
    return found
