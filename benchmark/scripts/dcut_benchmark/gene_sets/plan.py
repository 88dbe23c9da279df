"""The settings of the benchmark of gene sets. Snakemake imports this, so it does without NumPy."""

from typing import Any

from dcut.errors import InputError

from dcut_benchmark import HOME

DEFAULTS: dict[str, Any] = {
    "gmt": None,
    "annotation": None,
    "cohorts": ["pickrell", "tb_india_blood", "hs_skin_paired", "dc_mtb_paired"],
    "sizes": [3, 6],
    "runs": {"none": 25, "random": 50, "planted": 20},
    "camera_runs": 4,
    "whole": {"tb_india_blood": "latent", "pbmc_cells": "ctrl"},
    "many": 15_000,
    "seed": 1,
}
"""`whole` names real contrasts with their reference, and `many` is the number of sets to time."""


def files_of(settings: dict[str, Any]) -> dict[str, str]:
    """The GMT file and any annotation. A relative path starts at the repository."""
    if not settings["gmt"]:
        raise InputError("Name a GMT file, as in `benchmark: {gene_sets: {gmt: reactome.gmt}}`.")
    return {key: str(HOME.parent / settings[key]) for key in ("gmt", "annotation") if settings[key]}
