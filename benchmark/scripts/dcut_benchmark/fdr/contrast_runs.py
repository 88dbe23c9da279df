"""Runs on real contrasts, and each method's gain over voom."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from dcut.preparation.normalization import standard_factors
from dcut.runtime.arrays import Floats, Ints

from dcut_benchmark.fdr.contrasts import draw_from_contrast, load_contrast
from dcut_benchmark.fdr.own_methods import BASELINE, own_calls
from dcut_benchmark.fdr.peers import PEERS, peer_padj
from dcut_benchmark.fdr.plan import POOLS
from dcut_benchmark.fdr.thinning import Setting, Trial
from dcut_benchmark.scoring import TARGETS

OFFSET = 10  # calls added to both sides of a gain, so that nearly empty lists count little
MANY_CALLS = 20


def score_contrast(
    data: Path, family: str, signals: Mapping[str, int], seed: int, *, peers: bool
) -> pd.DataFrame:
    """So many runs of each signal in a study and design, by our methods or by the R `peers`."""
    rows = []
    for signal, runs in signals.items():
        setting = Setting.parse(f"{family}-{signal}")
        contrast = load_contrast(data, setting.cohort)
        names = {"study": setting.cohort, "design": family.partition("-")[2], "signal": signal}
        for run in range(runs):
            random = setting.generator(seed, run)
            trial = setting.panel(draw_from_contrast(contrast, setting, random), random)
            found = _peer_calls(trial) if peers else own_calls(trial, parts=True)
            rows += [
                {**names, "run": run, "method": method, "target": target}
                | judge(signs[padj <= target], trial.truth[padj <= target], signal == "real")
                for method, (padj, signs) in found.items()
                for target in TARGETS
            ]
    return pd.DataFrame(rows)


def judge(signs: Floats, truth: Ints, real: bool) -> dict[str, float]:
    """The true calls and the false share of a list. A call with the wrong sign is false.

    In a `real` draw only the wrong signs are seen, and as many false calls agree by chance.
    """
    false = int(np.count_nonzero(signs != truth)) * (2 if real else 1)
    return {"true": len(signs) - false, "fdp": min(false / max(len(signs), 1), 1)}


def by_study(runs: pd.DataFrame) -> pd.DataFrame:
    """Mean true calls and FDR, and the gain over voom on the same runs."""
    keys = ["study", "design", "signal", "target"]
    voom = runs.loc[runs["method"] == BASELINE, [*keys, "run", "true"]]
    runs = runs.merge(voom.rename(columns={"true": "voom"}))
    under = (runs["true"] < runs["voom"] / 2).where(runs["voom"] >= MANY_CALLS).astype(float)
    groups = runs.assign(under=under).groupby([*keys, "method"], sort=False, as_index=False)
    table = groups.agg(
        runs=("true", "count"),
        true_calls=("true", "mean"),
        voom_calls=("voom", "mean"),
        fdr=("fdp", "mean"),
        fdr_se=("fdp", "sem"),
        under_half=("under", "sum"),
        rich_runs=("under", "count"),
    )
    ours, theirs = (table[name].clip(lower=0) + OFFSET for name in ("true_calls", "voom_calls"))
    return table.assign(gain=ours / theirs)


def pooled(table: pd.DataFrame) -> pd.DataFrame:
    """`by_study` over all studies, for each design and for the sizes of each of the `POOLS`.

    The gain is the geometric mean. `under_half` is the share of the runs, of those in which voom
    has 20 true calls, in which a method has fewer than half as many.
    """
    pools = (table[table["design"].isin(sizes)].assign(design=n) for n, sizes in POOLS.items())
    both = pd.concat([table, *pools])
    both = both.assign(logs=np.log(both["gain"]), variance=both["fdr_se"] ** 2)
    sums = both.groupby(["design", "signal", "target", "method"], as_index=False).agg(
        count=("runs", "size"),
        runs=("runs", "sum"),
        fdr=("fdr", "mean"),
        fdr_se=("variance", "sum"),
        gain=("logs", "mean"),
        lowest_gain=("gain", "min"),
        under_half=("under_half", "sum"),
        rich_runs=("rich_runs", "sum"),
    )
    return sums.assign(
        fdr_se=np.sqrt(sums["fdr_se"]) / sums["count"],
        gain=np.exp(sums["gain"]),
        under_half=sums["under_half"] / sums["rich_runs"],
    )


def _peer_calls(trial: Trial) -> dict[str, tuple[Floats, Floats]]:
    """A peer's direction is taken to be that of the mean logs; one that fails is left out."""
    logs = np.log(trial.values / standard_factors(trial.values)[0] + 0.5)
    signs = np.sign(logs[:, trial.labels].mean(axis=1) - logs[:, ~trial.labels].mean(axis=1))
    found = {peer: peer_padj(peer, trial) for peer in PEERS["counts"]}
    return {peer: (padj, signs) for peer, padj in found.items() if padj is not None}
