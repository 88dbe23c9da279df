"""The plan, the scoring and the verdicts of the paper's benchmark, and all its rules at once."""

import json
import zipfile
from pathlib import Path

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut_benchmark.bei2016 import runs
from dcut_benchmark.bei2016.comparison import Mean, discovery_curves, join_runs, summary
from dcut_benchmark.bei2016.exhibits.verdicts import at_most, beats, equals, share
from dcut_benchmark.bei2016.settings import DC, EXHIBITS
from dcut_benchmark.bei2016.simulation import two_groups
from dcut_benchmark.plan import BenchmarkPlan
from dcut_benchmark.rivals import RIVALS, RivalFailedError
from running import snakemake
from scipy import stats


def plan(preset, **paper):
    return BenchmarkPlan({"preset": preset, "benchmark": {"bei2016": paper}}, Path("out")).paper


def source(task):
    random, truth = np.random.default_rng(task[2]), np.repeat([1, -1, 0], [30, 30, 340])
    means = random.uniform(50, 500, (400, 1)) * 2.0 ** np.outer(truth, np.arange(12) >= 6)
    counts = random.negative_binomial(8, 8 / (8 + means))
    return two_groups(counts.astype(float), truth), np.arange(400) % 4


def scores(method, true, false):
    rows = {"method": method, "run": range(len(true)), "true": true, "false": false}
    return pd.DataFrame({**rows, "setting": "x-6v6", "target": 0.05, "seconds": 1, "problem": None})


def test_paper_preset_is_the_whole_grid_and_every_run_has_its_own_seed():
    grid, *_ = experiments = plan("paper").experiments.values()
    assert len(grid.settings) == 20
    assert grid.runs == dict.fromkeys(["bei2016", "calibrated", *RIVALS], 100)
    stretches = [name.partition(".")[2].split("-") for name in grid.batches() if "voom" in name]
    tasks = [task for stretch in stretches for task in grid.tasks(*stretch)]
    assert sorted(task[:2] for task in tasks) == sorted(
        (setting.name, run) for setting in grid.settings for run in range(100)
    )
    seeds = [task[2] for one in experiments for task in one.tasks(0, 100 * len(one.settings))]
    assert len(set(seeds)) == len(seeds)


def test_more_runs_only_add_jobs_and_other_settings_share_none():
    def jobs(count, **other):
        more = {"typical": {"runs": {"bei2016": count}}}
        return {job for job in plan("smoke", experiments=more, **other).batches() if "bei" in job}

    assert jobs(20) < jobs("40")
    assert not jobs(20) & (jobs(20, seed=2) | jobs(20, genes=900) | jobs(20, permutations=9))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"preset": "smok"}, "did you mean `smoke`"),
        ({"preset": "absent.yaml"}, "absent.yaml cannot be read"),
        ({"mirror": "absent"}, "`mirror` names absent, which is not a folder"),
        ({"benchmark": "smoke"}, "must hold keys and values"),
        ({"benchmark": {"tag": {}}}, "did you mean `tags`"),
        ({"benchmark": {"bei2016": {"genes": "many"}}}, "`genes` must be a positive whole number"),
        ({"benchmark": {"bei2016": {"genes": 900}}}, "at most 900 in all"),
        ({"benchmark": {"bei2016": {"seqc": "seqc_coh-9v9"}}}, "which no experiment has"),
        (
            {"benchmark": {"bei2016": {"experiments": {"seqc": {"runs": {"vom": 1}}}}}},
            "did you mean `voom`",
        ),
        (
            {"benchmark": {"bei2016": {"experiments": {"seqc": {"runs": {"bei2016": 0}}}}}},
            "needs runs of bei2016",
        ),
    ],
)
def test_bad_settings_are_refused(config, message):
    with pytest.raises(dcut.InputError, match=message):
        BenchmarkPlan(config, Path("out"))


def test_own_data_sets_come_first_and_a_mirror_replaces_every_download(tmp_path, monkeypatch):
    (tmp_path / "pickrell").mkdir()
    monkeypatch.setenv("DCUT_DATA", str(tmp_path))
    out, mirror = Path("out"), {"mirror": str(tmp_path)}
    for config in ({}, {**mirror, "benchmark": {"data": str(tmp_path)}}):
        assert BenchmarkPlan(config, out).dataset("pickrell") == str(tmp_path / "pickrell")
        assert BenchmarkPlan(config, out).dataset("yeast48") == "out/benchmark/data/yeast48"
    assert BenchmarkPlan(mirror, out).dataset("pickrell") == "out/benchmark/data/pickrell"
    assert BenchmarkPlan(mirror, out).address("a.rda") == (tmp_path / "a.rda").as_uri()


def test_shared_attributes_give_the_calls_of_separate_analyses():
    task = ("x-6v6-30-30", 0, 11)
    calls = runs.score_batch(source, [task], "bei2016", 20)[0].set_index(["method", "target"])
    trial, kinds = source(task)
    options = {"method": "bei2016", "filter": "none", "permutations": 20, "seed": 11, "cores": 1}
    for name, attributes, target in (
        ("DC R+NB", ["ranksum", "deseq2"], 0.05),
        (DC, ["voom", "ranksum", "deseq2"], 0.08),
    ):
        found = dcut.analyze(
            *trial.frames(), reference="a", attributes=attributes, fdr=target, **options
        )
        called, changed = found.table["call"].to_numpy() != "none", trial.truth != 0
        expected = [called & changed, called & ~changed, called & changed & (kinds == 0)]
        assert (
            calls.loc[(name, target), ["true", "false", "NB"]].tolist()
            == np.sum(expected, 1).tolist()
        )
        assert called.sum() > 20


def test_a_method_without_a_result_is_not_one_without_calls(monkeypatch):
    tasks = [("x-6v6-30-30", run, run) for run in range(2)]
    missing, ranks = runs.score_batch(source, tasks, "shrinkseq", 20)
    assert missing["true"].isna().all() and ranks.empty
    assert missing["problem"].str.match("not run: .*INLA").all()

    def once(name, counts, labels, seed):
        if seed:
            raise RivalFailedError("It did\nnot converge.")
        return np.repeat([0.01, 0.05, np.nan], [70, 30, 300])

    monkeypatch.setattr(runs, "run_rival", once)
    row = summary(runs.score_batch(source, tasks, "voom", 20)[0]).set_index("target").loc[0.05]
    assert row[["runs", "failed", "true_calls", "fdr"]].tolist() == [1, 1, 60, 10 / 70]
    assert row["problem"] == "failed: It did not converge."


def test_false_calls_at_the_top_of_a_list_with_ties():
    levels = np.r_[np.full(20, 0.5), np.arange(10) / 100, np.full(10, np.nan)]
    truth = np.r_[np.repeat([1, 0], [12, 8]), np.repeat([0, 1], [1, 9]), np.zeros(10)]
    assert runs.false_in_top(levels, truth)[:4].tolist() == [1, 5, 9, 19]


def test_methods_are_compared_on_the_runs_they_share():
    own, other = scores(DC, [14, 20, 90], [1, 0, 0]), scores("voom", [10, np.nan], [0, np.nan])
    calls = join_runs([own, other, own[:1]])
    table = summary(calls).set_index("method")
    assert table["runs"].tolist() == [3, 1]
    assert table.loc["voom", "dc_true_calls"] == 14
    ranks = pd.DataFrame([{"setting": "x-6v6", "run": 0, "method": "voom", "10": 2, "20": 4}])
    curves = discovery_curves(calls, ranks, "x-6v6").set_index("method")
    assert curves.loc["voom", ["runs", "calls", "fdr"]].tolist() == [1, 15, 3 / 15]


def test_verdicts_follow_the_intervals():
    table = pd.DataFrame({"a": [10, 21, 32, 99], "b": [8, 18, 30, np.nan], "c": [11, 20, 31, 99]})
    assert beats(table, "a", "b").reproduces == "undecided"  # three runs
    table = pd.concat([table, table])
    low, high = stats.ttest_rel(table.a, table.b, nan_policy="omit").confidence_interval()
    assert beats(table, "a", "b").ours == f"21.0 v 18.7, +2.3 ({low:+.1f} to {high:+.1f})"
    verdicts = [beats(table, *pair).reproduces for pair in ("ab", "ba", "ac", "az")]
    assert verdicts == ["yes", "no", "undecided", "not run"]
    assert [equals(share(np.arange(100) < 60), x).reproduces for x in (0.69, 0.7)] == ["yes", "no"]
    fdr = Mean(0.05, 0.04, 0.06, 9)
    assert [at_most(fdr, x, "").reproduces for x in (0.03, 0.055, 0.07)] == [
        "no",
        "undecided",
        "yes",
    ]


def test_paper_preset_plans_the_papers_own_data(tmp_path):
    few = {name: {"runs": {"rivals": 0}} for name in ("grid", "small", "normalised", "seqc")}
    settings = json.dumps({"bei2016": {"experiments": few, "bootstrap_genes": 1}})
    config = ["preset=paper", f"mirror={tmp_path}", f"benchmark={settings}"]
    jobs = snakemake(tmp_path, "benchmark", "--dry-run", "--config", *config).stdout
    for needed in ("ILM_refseq_gene_AGR.rda", "GSE34099_series", "GSE49114_RAW", "GSE10782"):
        assert needed in jobs
    assert "COH" not in jobs


@pytest.mark.slow
@pytest.mark.usefixtures("needs_r")
def test_smoke_preset_makes_everything_from_the_published_files(data, tmp_path):
    config = ["--config", "preset=smoke", f"mirror={data / 'mirror'}"]
    snakemake(tmp_path, "benchmark", "--cores=2", *config)
    folder = tmp_path / "results/benchmark"
    for name in EXHIBITS:
        stem = folder / "bei2016/smoke" / name
        assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        sources = pd.read_table(stem.with_suffix(".tsv"), usecols=["source"])["source"]
        assert sources.str.contains("montgomery|COH|GSE38873").all()

    table = pd.read_table(folder / "bei2016/smoke/summary.tsv").query("target == 0.05")
    table = table.set_index(["setting", "method"])
    assert table.loc[("seqc_coh-4v4", DC), "true_calls"] > 400  # of 741
    assert table.loc[("montgomery-6v6-100-100", "voom"), "fdr"] < 0.2
    assert table.loc[("montgomery-2v2-200-0", "calibrated"), "runs"] == 2
    claims = pd.read_table(folder / "bei2016/smoke/claims.tsv").set_index("claim")
    assert claims.loc["Genes that a mixture fits better", "n"] == 5247
    assert claims.loc["It beats SAMseq at 0.05", "reproduces"] == "not run"

    thinning = pd.read_table(folder / "thinning/thinning.tsv").query("target == 0.05")
    assert len(thinning) == 9
    # 600 genes are changed, and in this deep cohort every method finds most of them.
    assert thinning["true_calls"].between(300, 600).all()
    real = (
        pd.read_table(folder / "contrasts/pooled.tsv").query("target == 0.05").set_index("method")
    )
    assert {"plain", "adjusted", "unlearned", "voom_storey", "deseq2"} < set(real.index)
    assert (real.loc["calibrated", "gain"] > 1).all()

    sets = pd.read_table(folder / "gene_sets/splits.tsv").query("signal == 'planted'")
    assert {"dcut", "camera", "hypergeometric"} < set(sets["method"]) and sets["planted"].min() > 5

    snakemake(tmp_path, "benchmark", "--report=report.zip", *config)
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        shown = [Path(name).name for name in report.namelist()]
    assert {f"{name}.{end}" for name in EXHIBITS for end in ("png", "pdf", "tsv")} <= set(shown)
    assert shown.count("figure5.png") == 2  # one of each paper
