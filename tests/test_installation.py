"""Ways to get the workflow, each used outside the checkout, with neither R nor our own dcut."""

import functools
import http.server
import os
import re
import shutil
import sys
import sysconfig
import threading
import tomllib
import venv
from pathlib import Path

import dcut
import pytest
import yaml
from conftest import ROOT, require
from dcut.saving.outputs import RESULTS
from dcut.workflow.folders import file_digest
from dcut.workflow.sources import listing
from running import assert_same_table, execute, flags, read_results, small_study, write_study

WORKFLOW = ("Snakefile", "config", "envs", "profiles", "rules", "scripts")
NAME = "treated_vs_control"
# These compile no kernel, which each new copy of the package would do again.
OPTIONS = {"reference": "control", "method": "lai2010", "attributes": "student_t"}
PARENT = """
rule mine:
    input: "de/treated_vs_control/results.tsv"
    output: "calls.tsv"
    shell: "cp {{input}} {{output}}"

rule count:
    input: "counts.tsv"
    output: temp("counted/counts.tsv")
    shell: "cp {{input}} {{output}}"

module dcut:
    snakefile: {source}
    config: {config}

use rule * from dcut as dcut_*
"""


class Bare:
    """A new virtual environment, into which this one's libraries are linked to save time."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.bin = folder / "bin"
        (self.site,) = folder.glob("lib/*/site-packages")
        for library in Path(sysconfig.get_path("purelib")).iterdir():
            if not any(word in library.name for word in ("dcut", "rpy2", "__pycache__")):
                (self.site / library.name).symlink_to(library)
        for program in ("sh", "bash", "git", "cp", "uname"):
            (self.bin / program).symlink_to(shutil.which(program))
        kept = {
            key: text for key, text in os.environ.items() if key not in ("PYTHONPATH", "R_HOME")
        }
        self.env = {**kept, "PATH": str(self.bin)}

    def run(self, program, *arguments, cwd, status=0):
        return execute([self.bin / program, *arguments], status, cwd=cwd, env=self.env)

    def install(self, source):
        offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-compile")
        self.run("python", "-m", "pip", "install", *offline, source, cwd=self.bin)

    def snakemake(self, *arguments, cwd, status=0):
        return self.run("python", "-m", "snakemake", "-c1", *arguments, cwd=cwd, status=status)


@pytest.fixture
def bare(tmp_path):
    return Bare(tmp_path / "venv")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, with the tag v1."""
    require(shutil.which("git"), "git")
    folder = tmp_path_factory.mktemp("lab") / "dcut"
    folder.mkdir()
    for name in (*WORKFLOW, "pyproject.toml", "hatch_build.py", "LICENSE", "README.md"):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ("init", "add .", "commit --no-gpg-sign -m v1", "tag --no-sign v1"):
        execute([*git, *command.split()], cwd=folder)
    return folder


@pytest.fixture
def project(tmp_path):
    write_study(tmp_path / "my project", *small_study())
    return tmp_path / "my project"


def assert_analysed(folder, counts):
    expected = dcut.analyze(counts, small_study()[1], **OPTIONS).table
    assert_same_table(read_results(folder)[0], expected)
    assert all((folder / name).exists() for name in RESULTS)


def write_parent(project, source):
    config = {"counts": "counted/counts.tsv", "samples": "samples.tsv", "out": "de", **OPTIONS}
    (project / "Snakefile").write_text(PARENT.format(source=source, config=config))


@pytest.mark.parametrize("kind", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installation_carries_the_workflow_and_runs_it(kind, repository, bare, project):
    if kind == "wheel":
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", bare.bin]
        execute(build, cwd=repository)
    bare.install(next(bare.bin.glob("*.whl"), f"git+{repository.as_uri()}@v1"))

    package = bare.site / "dcut"
    for path in (path for name in WORKFLOW for path in repository.glob(f"{name}*/**/*")):
        relative = path.relative_to(repository)
        inside = relative.is_relative_to("scripts/dcut")
        copy = (
            bare.site.joinpath(*relative.parts[1:])
            if inside
            else package / "workflow/files" / relative
        )
        assert "__pycache__" in path.parts or copy.exists(), relative

    command = ("dcut", "run", *flags(counts="counts.tsv", samples="samples.tsv", **OPTIONS))
    bare.run(*command, cwd=project)
    assert_analysed(project / "results" / NAME, small_study()[0])

    if kind == "wheel":
        refusal = bare.run(
            *command,
            "--engine=r",
            "--method=calibrated",
            "--attributes=voom",
            cwd=project,
            status=2,
        )
        assert "needs R" in refusal.stderr
        refusal = bare.run(*command, "--", "--profile", "slurm", cwd=project, status=2)
        assert "pip install snakemake-executor-plugin-slurm" in refusal.stderr
    else:
        with (package / "attributes/native/student_t.py").open("a") as file:
            file.write("# edited\n")
        assert "rule compute_in_python:" in bare.run(*command, "--", "-n", cwd=project).stdout
        refusal = bare.snakemake("-n", "-s", repository / "Snakefile", cwd=project, status=2)
        assert "another version of dcut" in refusal.stderr


def test_a_module_by_path_follows_a_table_that_another_rule_makes(repository, bare, project):
    write_parent(project, repr(str(repository / "Snakefile")))
    counts, samples = small_study()
    bare.snakemake(cwd=project)
    assert_analysed(project / "de" / NAME, counts)
    assert (project / "calls.tsv").read_bytes() == (
        project / "de" / NAME / "results.tsv"
    ).read_bytes()
    assert "Nothing to be done" in bare.snakemake(cwd=project).stderr

    counts = counts.set_axis(counts.index[::-1])
    write_study(project, counts, samples)
    bare.snakemake(cwd=project)
    assert_analysed(project / "de" / NAME, counts)
    inputs = read_results(project / "de" / NAME)[1]["inputs"]
    assert inputs["counted/counts.tsv"] == file_digest(project / "counts.tsv")
    assert (project / "de/index.html").stat().st_mtime > (project / "counts.tsv").stat().st_mtime

    (project / "samples.tsv").write_text((project / "samples.tsv").read_text() + "\n")
    os.utime(project / "samples.tsv", (0, 0))
    assert "checkpoint dcut_prepare_contrast:" in bare.snakemake("-n", cwd=project).stdout


@pytest.fixture
def served(repository):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=repository)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("kind", ["github", pytest.param("http", marks=pytest.mark.slow)])
def test_a_module_by_url_brings_its_package(kind, repository, served, bare, project):
    source = repr(f"{served}/Snakefile")
    if kind == "github":  # git is told to find that host's repositories in a folder
        source = 'github("lab/dcut", path="Snakefile", tag="v1", host="localhost")'
        bare.env.pop("GITHUB_TOKEN", None)
        bare.env["GIT_CONFIG_COUNT"] = "1"
        bare.env["GIT_CONFIG_KEY_0"] = f"url.{repository.parent}/.insteadOf"
        bare.env["GIT_CONFIG_VALUE_0"] = "https://localhost/lab/"
    bare.env |= {"no_proxy": "127.0.0.1", "XDG_CACHE_HOME": str(project.parent / "cache")}
    write_parent(project, source)
    bare.snakemake(cwd=project)
    assert_analysed(project / "de" / NAME, small_study()[0])


def test_the_list_of_sources_is_current():
    assert (ROOT / "rules/sources.txt").read_text() == listing(), "run `make sources`"


def test_help_shows_an_example_without_loading_a_library():
    for arguments in (["--help"], ["run", "--help"]):
        done = execute([sys.executable, "-X", "importtime", "-m", "dcut", *arguments])
        assert "dcut run --counts counts.tsv --samples samples.tsv" in done.stdout
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "argparse" in loaded and not loaded & {"numpy", "pandas", "snakemake"}


def test_the_conda_environment_has_every_library_that_the_package_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    listed = yaml.safe_load((ROOT / "envs/python.yaml").read_text())["dependencies"]
    names = {line.split()[0].removesuffix("-base").replace("_", "-") for line in listed}
    needed.remove("llvmlite")  # Numba brings it; it is listed only to pin it on Intel Macs
    assert needed - names == {"snakemake", "pyyaml", "tqdm"}  # which no job imports
