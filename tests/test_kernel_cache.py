"""The cache of compiled code, on a copy of the package, in fresh processes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import dcut
import pytest

JOB = """
import json, numpy as np
from dcut.attributes.native.design import least_squares
from dcut.attributes.native.simd import to_packs
from numba.core.event import install_recorder
contrast = np.array([-1, 1], "{dtype}")
with install_recorder("numba:compile") as compilations:
    effects, _ = least_squares(to_packs(np.array([[-3.0, 3.0]])), contrast)
print(json.dumps([effects[0, 0], int(not compilations.buffer)]))
"""
COMPILED, LOADED = [3, 0], [3, 1]


@pytest.fixture
def install(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(dcut.__file__).parent, tmp_path / "site/dcut", ignore=ignored)


def run_jobs(install, *dtypes):
    """Start one job per type at once; returns what each printed, and all that they logged."""
    home = install.parents[1] / "home"
    environment = os.environ | {
        "PYTHONPATH": str(install.parent),
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "NUMBA_CACHE_DIR": "",
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    jobs = [
        subprocess.Popen([sys.executable, "-c", JOB.format(dtype=dtype)], env=environment, **pipes)
        for dtype in dtypes
    ]
    printed, logged = zip(*(job.communicate() for job in jobs), strict=True)
    assert not any(job.returncode for job in jobs), logged
    return list(map(json.loads, printed)), "".join(logged)


def make_read_only(install):
    # Permissions do not stop root, but a file in the cache folder's place stops everyone.
    for package in install.rglob("__init__.py"):
        package.with_name("__pycache__").touch()


def test_many_jobs_at_once_from_a_read_only_install(install):
    make_read_only(install)
    first, _ = run_jobs(install, "f8", "f4", "f8", "f4", "f8", "f4")
    assert [effect for effect, _ in first] == [3] * 6
    assert run_jobs(install, "f8", "f4") == ([LOADED, LOADED], "")
    assert not list(install.rglob("*.nbc"))
    # Variants that share an index can overwrite each other's code.
    assert len(list(install.parents[1].rglob("*least_squares*.nbi"))) == 2


def test_with_nowhere_to_write_it_compiles_and_says_so(install):
    make_read_only(install)
    (install.parents[1] / "home").touch()
    printed, logged = run_jobs(install, "f8")
    assert printed == [COMPILED]
    assert logged.count("NUMBA_CACHE_DIR") == 1


def test_an_edit_to_another_file_that_the_kernel_uses_is_noticed(install):
    assert run_jobs(install, "f8")[0] == [COMPILED]
    assert run_jobs(install, "f8")[0] == [LOADED]
    simd = install / "attributes/native/simd.py"
    simd.write_text(simd.read_text().replace('"truediv": "fdiv"', '"truediv": "fmul"'))
    assert run_jobs(install, "f8")[0] == [[6 * 2, 0]]
