"""Shared data sets. A missing data set or tool skips a test, except in CI, where it fails."""

import functools
import importlib.util
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[1]
SLOWEST = {"test_conda", "test_workflow", "test_installation", "test_ownership"}
"""These files start first, so that no worker is left alone with one at the end."""

# `make test` installs conda and Git here.
os.environ["PATH"] = f"{ROOT / '.tools/conda/condabin'}{os.pathsep}{os.environ['PATH']}"
os.environ["CONDARC"] = str(ROOT / "tests/condarc.yaml")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker("data")
    items.sort(key=lambda item: item.path.stem not in SLOWEST)


LIBRARIES = {key: text for key, text in os.environ.items() if key == "LD_LIBRARY_PATH"}


@pytest.fixture(autouse=True)
def own_libraries():
    """Starting R puts the system's libraries first, and with them perhaps another Python's."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    os.environ.update(LIBRARIES)


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


def required(path):
    """For the few parts of the data folder that `make data` cannot make."""
    require(path.exists(), f"{path} (see docs/testing.md)")
    return path


def data_folder(root):
    """DCUT_DATA, or else what `make data` made, or else a shared folder beside the clone."""
    made = root / "tests/data"
    default = made if made.is_dir() else root.parent / "shared/data"
    return Path(os.environ.get("DCUT_DATA") or default).resolve()


DATA = data_folder(ROOT)


@pytest.fixture(scope="session")
def data():
    require(DATA.is_dir(), f"the data folder {DATA} (run `make data`, or set DCUT_DATA)")
    return DATA


@pytest.fixture(scope="session")
def dataset(data):
    """dataset(name) gives (features × samples, sample sheet). They are shared: copy to change."""

    @functools.cache
    def read(name):
        table = "values.tsv.gz" if name == "singh2002" else "counts.tsv.gz"
        return tuple(
            pd.read_csv(required(data / name) / file, sep="\t", index_col=0, low_memory=False)
            for file in (table, "samples.tsv")
        )

    return read


@pytest.fixture(scope="session")
def needs_r():
    require(shutil.which("R") and importlib.util.find_spec("rpy2"), "R with rpy2")


@pytest.fixture(scope="session")
def needs_conda():
    require(shutil.which("conda"), "conda")


def with_executor(name):
    """The environment, with one of the cluster executors that `make test` keeps in .tools."""
    folder = ROOT / ".tools/executors" / name
    require(folder.is_dir(), f"Snakemake's executor {name}")
    paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    require(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
