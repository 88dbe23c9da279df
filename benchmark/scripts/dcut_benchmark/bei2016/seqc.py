"""The SEQC experiment: lanes of one library, with the rows known to change taken from sample B.

Genes with 5 reads in fewer than 10 lanes are dropped. RUVg uses the negative spike-ins and the
1,000 genes that edgeR finds least changed; its first factor is dropped and six are kept. Both
groups come from one library of sample A, and the second gets the positive ERCC and TaqMan rows
from lanes of sample B. `dc_example` is normalised and spliced already.

On COH no draw of lanes meets the bound of `choose_lanes`: the closest were 0.06 to 0.16 from
uniform. On `dc_example` at 6 v 6, 83% do.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from dcut.errors import InputError
from dcut.runtime.arrays import Bools, Floats, Ints
from scipy.stats import kstest

from dcut_benchmark.bei2016.records import Arrays
from dcut_benchmark.bei2016.ruv import ruvg
from dcut_benchmark.bei2016.simulation import two_groups
from dcut_benchmark.fdr.cohorts import read_dataset
from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.rivals import poissonseq, run_rival

READS, REPLICATES = 5, 10
EMPIRICAL_CONTROLS = 1000
DROPPED_FACTORS, KEPT_FACTORS = 1, 6
TAQMAN_CHANGE = 0.5


@dataclass(frozen=True)
class Pool(Arrays):
    """Normalised `counts`, features × lanes, with each lane's library and whether it is a `donor`
    of the `positive` rows. If `spliced`, a donor's other rows come from sample A already."""

    counts: Floats
    positive: Bools
    spike_in: Bools
    library: Ints
    donor: Bools
    spliced: Bools

    def trial(self, lanes: Ints) -> Trial:
        """`lanes` is (first group, second group, donors to the second group) × replicates."""
        counts = self.counts[:, lanes[:2].ravel()]
        counts[self.positive, lanes.shape[1] :] = self.counts[self.positive][:, lanes[2]]
        return two_groups(counts, self.positive.astype(np.int64))


def read_pool(folder: Path) -> Pool:
    """Filter and normalise a site's lanes. A folder with `truth.tsv.gz` is prepared already."""
    table, sheet = read_dataset(folder.parent, folder.name)
    donor = sheet["condition"].isin(["B", "Y"]).to_numpy()
    spliced = (folder / "truth.tsv.gz").exists()
    if spliced:
        counts, library = table.to_numpy(float), donor.astype(np.int64)
        positive = pd.read_table(folder / "truth.tsv.gz")["true_de"].to_numpy(bool)
        ids = table.index.astype(str)
    else:
        table = table[(table >= READS).sum(axis=1) >= REPLICATES]
        ids, library = table.index.astype(str), pd.factorize(sheet["library"], sort=True)[0]
        ratios = pd.read_table(folder / "ercc_mix.tsv", index_col=0)["ratio_mix1_mix2"]
        taqman = changed_by_taqman(pd.read_table(folder / "taqman.tsv"))
        positive = ids.isin([*ratios.index[ratios != 1], *taqman])
        counts = normalise(table.to_numpy(float), donor, ids.isin(ratios.index[ratios == 1]))
    spike_in = np.asarray(ids.str.startswith("ERCC-"))
    return Pool(counts, positive, spike_in, library, donor, np.array(spliced))


def changed_by_taqman(assays: pd.DataFrame) -> list[str]:
    """The Entrez ids of the assays whose mean in A and in B differ by more than 0.5 in log2."""
    a, b = (assays.filter(regex=rf"^{sample}\d_value").mean(axis=1) for sample in "AB")
    changed = assays.loc[np.abs(np.log2(a / b)) > TAQMAN_CHANGE, "EntrezID"]
    return [str(int(gene)) for gene in changed.dropna()]


def normalise(counts: Floats, labels: Bools, negative: Bools) -> Floats:
    """RUVg, with the `negative` spike-ins and the 1,000 genes that edgeR finds least changed."""
    evidence = np.nan_to_num(run_rival("edger", counts, labels, 0), nan=0)
    controls = negative.copy()
    controls[np.argsort(-np.where(negative, 0, evidence), kind="stable")[:EMPIRICAL_CONTROLS]] = (
        True
    )
    return ruvg(counts, controls, k=DROPPED_FACTORS + KEPT_FACTORS, drop=DROPPED_FACTORS)


def choose_lanes(
    pool: Pool, size: int, seed: int, bound: float, attempts: int
) -> tuple[Ints, float, int]:
    """Draw lanes until PoissonSeq's p-values of the unchanged rows are within a Kolmogorov–Smirnov
    distance `bound` of uniform. Returns the closest draw, its distance and the number of draws."""
    random, draws = np.random.default_rng(seed), []
    for _ in range(attempts):
        lanes = _draw(pool, size, random)
        trial = pool.trial(lanes)
        pvalues = poissonseq.pvalues(trial.values[~pool.positive], trial.labels, seed)
        draws.append((lanes, float(kstest(pvalues[np.isfinite(pvalues)], "uniform").statistic)))
        if draws[-1][1] <= bound:
            break
    return *min(draws, key=lambda draw: draw[1]), len(draws)


def _draw(pool: Pool, size: int, random: np.random.Generator) -> Ints:
    library = np.flatnonzero(pool.library == random.choice(pool.library[~pool.donor]))
    needed = size if pool.spliced else 2 * size
    if len(library) < needed:
        raise InputError(f"{size} v {size} takes {needed} lanes of a library with {len(library)}.")
    own = random.choice(library, needed, replace=False)
    donors = random.choice(np.flatnonzero(pool.donor), size, replace=False)
    return np.array([own[:size], donors if pool.spliced else own[size:], donors])
