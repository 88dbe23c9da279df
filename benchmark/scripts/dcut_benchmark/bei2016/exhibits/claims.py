"""Each claim of the paper beside our measurement of it."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import pandas as pd
from matplotlib.figure import Figure

from dcut_benchmark.bei2016.comparison import Mean, per_run, usable
from dcut_benchmark.bei2016.exhibits.distributions import LEVEL
from dcut_benchmark.bei2016.exhibits.results import Results, data_name, label
from dcut_benchmark.bei2016.exhibits.tables import draw_table
from dcut_benchmark.bei2016.exhibits.verdicts import (
    MISSING,
    Finding,
    above,
    at_most,
    beats,
    equals,
    share,
    verdict,
)
from dcut_benchmark.bei2016.models import Models
from dcut_benchmark.bei2016.settings import CONFIGURATIONS, DC, SINGLES
from dcut_benchmark.rivals import RIVALS
from dcut_benchmark.scoring import SLACK, summarize

Claims = Iterator[tuple[str, str, Finding]]
"""A claim, the paper's number, and our finding."""

# By target: the true calls of DC T+R+NB, and of the best rival that controls its FDR.
SIMULATION = "vst_limma", {0.05: (266.22, 204.59), 0.01: (99.44, 31.59)}
SEQC = "samseq", {0.05: (577.15, 569.63), 0.01: (565.10, 554.85)}


def table(figure: Figure, results: Results) -> tuple[pd.DataFrame, str]:
    """The table of docs/reproducing.md."""
    topics = {
        "Gene models": _models(results),
        "Attributes": _attributes(results),
        "Simulation": _rivals(results, "simulation", *SIMULATION),
        "Sample size": _sizes(results),
        "SEQC": _rivals(results, "seqc", *SEQC),
        "TaqMan genes": _components(results.site_models, (0.675, 0.218, 0.107)),
        "Methylation": _methylation(results.table("pairs")),
    }
    rows = pd.DataFrame(
        {"topic": topic, "claim": claim, "paper": paper, **asdict(finding)}
        for topic, claims in topics.items()
        for claim, paper, finding in claims
    )
    draw_table(figure, rows)
    real = (results.setting("seqc").data, results.plan["site"], results.plan["methylation"])
    return rows, (
        f"{results.source('simulation')[:-1]}; {'; '.join(map(data_name, real))}. Brackets hold "
        "95% intervals, of the paired difference where two numbers are compared; n counts runs, "
        "genes or seeds."
    )


def _models(results: Results) -> Claims:
    mixed = share(results.models.mixture_like)
    yield "Genes that a mixture fits better", "63.5%", equals(mixed, 0.635, ".1%")
    yield from _components(results.models, (0.44, 0.5, 0.06))
    tested = results.table("bootstrap")
    for column, kind, paper in (
        ("p_not_nb", "NB", "21.1%"),
        ("p_not_mixture", "mixtures", "21.0%"),
    ):
        found = above(share(tested[column] <= LEVEL), LEVEL, ".1%")
        yield f"More than 5% of genes are significantly not {kind}", paper, found


def _components(models: Models, papers: tuple[float, ...]) -> Claims:
    for count, paper in enumerate(papers, 1):
        found = equals(share(models.components == count), paper, ".1%")
        yield f"Mixtures with {count} component{'s' * (count > 1)}", f"{100 * paper:g}%", found


def _attributes(results: Results) -> Claims:
    main = results.plan["simulation"]
    for single in SINGLES:
        yield f"{DC} beats {single} at 0.05", "", beats(_runs(results, main), DC, single)
    grid = results.grid((DC, *SINGLES)).query("size >= 4")
    means = grid.pivot(index="setting", columns="method", values="true_calls")
    wins = means.reindex(columns=SINGLES).max(axis=1) < means.reindex(columns=[DC])[DC]
    lost = any(
        beats(_runs(results, setting), DC, single).reproduces == "no"
        for setting in wins.index[~wins]
        for single in SINGLES
    )
    count = f"{wins.sum()} of {len(wins)}"
    found = Finding(count, grid["runs"].min(), verdict(bool(wins.all()), lost))
    yield "Settings in which it beats all three", "20 of 20", found if len(wins) else MISSING
    yield "DC R finds nothing at 0.05", "0", equals(Mean.of(_runs(results, main)["DC R"]), 0)
    for target, paper in ((0.05, "+9.62%"), (0.01, "+16.35%")):
        runs = _runs(results, main, target)
        gain = Mean.of((runs["DC R+NB"] - runs["DC NB"]) / runs["DC NB"].mean())
        yield f"Adding R to NB finds more at {target}", paper, above(gain, 0, "+.1%")
    yield "DC T beats DC NB at 0.05", "", beats(_runs(results, main), "DC T", "DC NB")
    yield "It does so among NB genes", "", beats(_runs(results, main, 0.05, "NB"), "DC T", "DC NB")
    for first, second, changes, target, paper in (
        ("DC T", "DC NB", "500-500", 0.01, "370.79 v 359.01"),
        ("DC NB", "DC T", "500-500", 0.05, "547.70 v 527.27"),
        ("DC R", "DC T", "1000-0", 0.05, "555.63 v 542.29"),
    ):
        runs = _runs(results, f"{results.setting('simulation').data}-10v10-{changes}", target)
        claim = f"10 v 10, {changes}: {first} beats {second} at {target}"
        yield claim, paper, beats(runs, first, second)


def _rivals(
    results: Results, key: str, named: str, papers: dict[float, tuple[float, float]]
) -> Claims:
    setting = results.plan[key]
    for target, (own, other) in papers.items():
        runs, fdp = _runs(results, setting, target), _runs(results, setting, target, "fdp")
        held = at_most(Mean.of(fdp[DC]), SLACK * target, ".4f")
        yield f"{DC} controls its FDR at {target}", f"≤ {SLACK * target:.3f}", held
        yield f"Its true calls at {target}", f"{own:.2f}", equals(Mean.of(runs[DC]), own)
        yield f"It beats {label(named)} at {target}", f"{own:.2f} v {other}", beats(runs, DC, named)
        rows = results.rows(key, tuple(RIVALS))
        rows = rows[(rows["target"] == target) & rows["controlled"]].set_index("method")
        leads = (rows["true_calls"] - rows["dc_true_calls"]).dropna()
        found = MISSING
        if len(leads):
            found = beats(runs, DC, best := str(leads.idxmax()))
            found = replace(found, ours=f"{label(best)}: {found.ours}")
        yield f"It beats the best rival that controls its FDR at {target}", label(named), found


def _sizes(results: Results) -> Claims:
    data = results.setting("simulation").data
    for changes, fdr, odp in (("400-400", 0.053, 1.11), ("500-500", 0.058, 2.57)):
        setting, where = f"{data}-4v4-{changes}", f"at 4 v 4, {changes}, target 0.05"
        fdp = Mean.of(_runs(results, setting, 0.05, "fdp")[DC])
        yield f"FDR of {DC} {where}", str(fdr), equals(fdp, fdr, ".3f")
        true = Mean.of(_runs(results, setting)["odp"])
        yield f"True calls of ODP {where}", str(odp), equals(true, odp)
    for size in (2, 3):
        calls = results.calls[results.calls["method"].isin([DC, *RIVALS])]
        calls = calls[
            calls["setting"].str.startswith(f"{data}-{size}v") & (calls["target"] == 0.05)
        ]
        pooled = summarize(calls.assign(setting="")).query("runs > 0")
        works = pooled[usable(pooled.assign(controlled=pooled["fdr"] <= SLACK * 0.05))]
        names = ", ".join(map(label, works["method"])) or "none"
        surely = works["fdr"] + 2 * works["fdr_se"] <= SLACK * 0.05
        judged = verdict(works.empty, bool(surely.any()))
        found = Finding(f"{names}; {len(pooled)} were run", pooled["runs"].min(), judged)
        claim = f"Methods that control the FDR at 0.05 and find anything at {size} v {size}"
        yield claim, "none", found if len(pooled) else MISSING


def _methylation(pairs: pd.DataFrame) -> Claims:
    pairs = pairs[pairs["target"] == 0.01]
    seeds = pairs.assign(pair=pairs["first"] + "+" + pairs["second"])
    calls = seeds.pivot(index="seed", columns="pair", values="calls")
    for single, paper in (("limma", "63 v 35"), ("voom", "63 v 40")):
        found = beats(calls, "voom+limma", f"{single}+{single}")
        yield f"limma with voom calls more than {single} at 0.01", paper, found


def _runs(
    results: Results, setting: str, target: float = 0.05, column: str = "true"
) -> pd.DataFrame:
    runs = per_run(results.calls, setting, target, column)
    return runs.reindex(columns=[*CONFIGURATIONS, *RIVALS]).astype(float)
