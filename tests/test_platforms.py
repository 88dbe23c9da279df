"""What can be checked from here of other people's machines."""

import sys

import yaml
from conda_forge import from_conda_forge
from conftest import ROOT
from running import execute, flags, small_study, write_study


def test_without_snakemake_only_the_runs_that_need_it_ask_for_it(tmp_path):
    hidden = "import sys; sys.modules['snakemake'] = None; from dcut.cli import main; exit(main())"
    options = {"reference": "control", "method": "voom"}
    command = [sys.executable, "-c", hidden, "run"]
    command += flags(**write_study(tmp_path, *small_study()), **options)
    assert "pip install 'snakemake" in execute([*command, "--", "-n"], 2, cwd=tmp_path).stderr
    assert "Report:" in execute(command, cwd=tmp_path).stdout


def test_users_get_no_default_channel_and_tests_only_conda_forge(tmp_path):
    for shipped in (*ROOT.glob("envs/*.yaml"), *ROOT.glob("benchmark/envs/*.yaml")):
        assert yaml.safe_load(shipped.read_text())["channels"][-1] == "nodefaults", shipped
        copy = from_conda_forge(shipped, tmp_path)
        assert yaml.safe_load(copy.read_text())["channels"] == ["conda-forge"]
