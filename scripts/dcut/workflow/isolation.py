"""A job in a conda environment gets that environment's libraries, and no others."""

import json
import os
import subprocess
import sys
from pathlib import Path

SNAKEMAKES_PYTHON = "DCUT_PYTHON"
"""The variable in which rules/common.smk names the interpreter that runs Snakemake."""


def keep_to_own_libraries() -> None:
    """Call before any library is imported. Does nothing in Snakemake's own environment.

    Snakemake appends its whole search path to a script's. A library beside it then fills in for a
    missing one, and even wins over a namespace package, as rpy2 3.5 does over 3.6. The user's own
    folders of Python and R packages come first in any case, and were built for another Python or R.
    """
    if (
        Path(os.environ.get(SNAKEMAKES_PYTHON, sys.executable)).parent
        == Path(sys.executable).parent
    ):
        return
    ask = [sys.executable, "-I", "-c", "import json, sys; print(json.dumps(sys.path))"]
    answer = subprocess.run(ask, stdout=subprocess.PIPE, check=True).stdout
    sys.path[:] = json.loads(answer.splitlines()[-1])  # dcut is imported, and finds its own modules
    if (r_home := Path(sys.prefix, "lib/R")).is_dir():
        os.environ.pop("R_LIBS", None)
        os.environ.update(
            R_HOME=str(r_home),
            R_LIBS_USER=str(r_home / "library"),
            R_LIBS_SITE=str(r_home / "library"),
            R_ENVIRON_USER=os.devnull,
            R_PROFILE_USER=os.devnull,
        )
