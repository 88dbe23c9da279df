"""The shipped environments, for machines that reach conda-forge but not bioconda."""

import shlex
import subprocess

import yaml
from conftest import ROOT

ENVIRONMENTS = (ROOT / ".tools/envs").resolve()
FROM_BIOCONDA = ("bioconductor-", "r-samr", "r-nbpseq")


def from_conda_forge(shipped, folder):
    """A copy of the file that names no other channel, not even `nodefaults`, and keeps its pins."""
    content = yaml.safe_load(shipped.read_text())
    kept = [name for name in content["dependencies"] if not str(name).startswith(FROM_BIOCONDA)]
    copy = folder / shipped.name
    copy.write_text(yaml.safe_dump({**content, "channels": ["conda-forge"], "dependencies": kept}))
    return copy


def without_bioconda(shipped, folder):
    """The same, with an R that takes bioconda's packages from the system."""
    copy = from_conda_forge(shipped, folder)
    ask = ["Rscript", "--vanilla", "-e", "dput(.libPaths(), control = NULL)"]
    libraries = subprocess.run(ask, capture_output=True, text=True, check=True).stdout
    line = f".libPaths(c(.Library, {' '.join(libraries.split())}))"
    copy.with_suffix(".post-deploy.sh").write_text(
        f'#!/bin/sh\necho {shlex.quote(line)} >> "$CONDA_PREFIX/lib/R/etc/Rprofile.site"\n'
    )
    return copy


def pins(shipped):
    """The version, or its start, of each package that the file pins with `=`."""
    packages = yaml.safe_load(shipped.read_text())["dependencies"]
    return dict(name.split(" =") for name in packages if " =" in name)
