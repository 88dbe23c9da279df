"""What the Snakefile and its scripts are made of. Holds no statistics.

`config`, `plan`, `folders` and `store` run inside Snakemake and need only its own dependencies,
unless the sample sheet must be read to plan the run. `job`, `store` and `compute` also run in the R
environment, which has NumPy but neither pandas nor Numba.
"""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

ROOT = PACKAGE / "workflow/files" if (PACKAGE / "workflow/files").is_dir() else PACKAGE.parents[1]
"""The folder of the Snakefile: inside the package in a wheel, around it in a clone."""
