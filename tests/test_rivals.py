"""Each rival finds planted changes, and agrees with its package called directly."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import ROOT, require
from dcut import InputError
from dcut.attributes.r.session import r_function
from dcut_benchmark.plan import BenchmarkPlan
from dcut_benchmark.rivals import RIVALS, RivalFailedError, RivalUnavailableError, run_rival

NOT_IN_DEBIAN = {"bayseq", "nbpseq", "odp"}
RUNNABLE = [name for name, rival in RIVALS.items() if not rival.obstacle]

FEATURES, EMPTY = 300, 17
LABELS = np.array([1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 0, 1], bool)


@pytest.fixture(scope="module")
def planted():
    """Counts of unequal depth, in which 20 features go up and 20 down, and their truth."""
    random = np.random.default_rng(0)
    truth = np.zeros(FEATURES)
    truth[random.choice(np.arange(EMPTY + 1, FEATURES), 40, replace=False)] = [1, -1] * 20
    # The depth follows the groups, so a method that is not normalised calls everything.
    depths = random.uniform(0.8, 1.25, len(LABELS)) * np.where(LABELS, 1.6, 1)
    means = np.outer(random.lognormal(4.5, 0.8, FEATURES) + 20, depths)
    means *= 3.0 ** np.outer(truth, LABELS - 0.5)
    shapes = random.uniform(15, 40, (FEATURES, 1))
    counts = random.poisson(random.gamma(shapes, means / shapes)).astype(float)
    counts[EMPTY] = 0
    return counts, truth


def installed(name):
    check = r_function(name, "function(name) nzchar(system.file(package = name))")
    return all(check(package)[0] for package in RIVALS[name].packages)


def need(name, request):
    if RIVALS[name].packages:
        request.getfixturevalue("needs_r")
        if name in NOT_IN_DEBIAN and not installed(name):
            pytest.skip(f"{RIVALS[name].label} is not installed")
        require(installed(name), RIVALS[name].label)


@pytest.mark.parametrize("name", RUNNABLE)
def test_planted_changes_are_found_in_both_directions(name, planted, request, capfd):
    need(name, request)
    counts, truth = planted
    levels = run_rival(name, counts, LABELS, 1)
    called = levels < 0.05
    assert called[truth == 1].sum() >= 18 and called[truth == -1].sum() >= 18
    assert called[truth == 0].sum() <= 8
    assert not levels[EMPTY] < 0.5
    assert np.isnan(levels).sum() < 10 and np.nanmin(levels) >= 0 and np.nanmax(levels) <= 1
    assert np.nanmedian(levels[truth == 0]) > 0.5
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("name", ["samseq", "poissonseq", "nbpseq"])
def test_the_seed_alone_decides_the_random_draws(name, planted, request):
    need(name, request)
    first, other, again = (run_rival(name, planted[0], LABELS, s) for s in (2**63, 5, 2**63))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other, equal_nan=True)


# The lists that a user of the package would get for one target, as rows of the table.
CALLED_DIRECTLY = {
    "ebseq": """function(x, group, fdr) {
        rownames(x) <- seq_len(nrow(x))
        sizes <- EBSeq::MedianNorm(x)
        rounds <- if (packageVersion("EBSeq") < "2.0") 5 else 50
        fit <- EBSeq::EBTest(x, Conditions = factor(group), sizeFactors = sizes, maxround = rounds)
        as.numeric(EBSeq::GetDEResults(fit, FDR = fdr)$DEfound)
    }""",
    "samseq": """function(x, group, fdr) {
        set.seed(1)
        fit <- samr::SAMseq(x, group + 1, resp.type = "Two class unpaired", fdr.output = 0.5)
        genes <- rbind(fit$siggenes.table$genes.up, fit$siggenes.table$genes.lo)
        as.numeric(genes[as.numeric(genes[, "q-value(%)"]) < 100 * fdr, "Gene Name"])
    }""",
    "edger": """function(x, group, fdr) {
        y <- edgeR::DGEList(x, group = group)
        y <- edgeR::calcNormFactors(y[edgeR::filterByExpr(y), , keep.lib.sizes = FALSE])
        test <- edgeR::exactTest(edgeR::estimateDisp(y, model.matrix(~group)))
        as.numeric(rownames(edgeR::topTags(test, n = Inf, p.value = fdr)))
    }""",
}


@pytest.mark.parametrize("name", CALLED_DIRECTLY)
def test_levels_give_the_list_of_the_package_itself(name, planted, request):
    need(name, request)
    # With part of the change undone, the list ends among borderline features.
    counts = np.rint(planted[0] / 1.9 ** np.outer(planted[1], LABELS))
    rows = np.array(r_function(name, CALLED_DIRECTLY[name])(counts, LABELS, 0.1), int) - 1
    assert len(rows) > 10
    assert np.flatnonzero(run_rival(name, counts, LABELS, 1) < 0.1).tolist() == sorted(rows)


@pytest.mark.usefixtures("needs_r")
@pytest.mark.parametrize("name", sorted(NOT_IN_DEBIAN))
def test_a_missing_package_is_named(name, planted):
    if installed(name):
        pytest.skip(f"{RIVALS[name].label} is installed")
    with pytest.raises(RivalUnavailableError, match=f"R package {RIVALS[name].packages[0]} "):
        run_rival(name, planted[0], LABELS, 1)


def test_shrinkseq_says_why_it_is_not_run(planted):
    with pytest.raises(RivalUnavailableError, match="INLA"):
        run_rival("shrinkseq", planted[0], LABELS, 1)


def test_without_r_and_numba_the_rivals_are_listed_and_unavailable():
    code = """if True:
        import sys
        sys.modules.update(rpy2=None, numba=None)
        from dcut_benchmark.rivals import RIVALS, RivalUnavailableError
        assert len(RIVALS) == 13 and "numpy" not in sys.modules
        from dcut_benchmark.rivals import run_rival
        try:
            run_rival("voom", [[1, 2, 3, 4]], [0, 0, 1, 1], 0)
        except RivalUnavailableError as error:
            print(error)
    """
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "voom needs R with rpy2" in said.stdout and "native" not in said.stdout


@pytest.mark.parametrize("name", ["deseq2", "poissonseq"])
def test_a_method_that_stops_is_a_failure_and_not_an_empty_list(name, request):
    need(name, request)
    with pytest.raises(RivalFailedError):
        run_rival(name, np.full((50, len(LABELS)), 20.0), LABELS, 1)


@pytest.mark.parametrize(
    ("name", "counts", "labels", "message"),
    [
        ("limma", [[1, 2, 3, 4]], [0, 0, 1, 1], "Unknown rival"),
        ("tspm", [[1, 2, 3, 4]], [0, 0, 1], "one label for each column"),
        ("tspm", [[1, 2, 3, 4]], [0, 0, 0, 1], "two samples in each group"),
        ("tspm", [[1, 2, 3, 4.5]], [0, 0, 1, 1], "whole numbers"),
        ("tspm", [[1, 2, 3, np.nan]], [0, 0, 1, 1], "whole numbers"),
        ("tspm", [[1, 2, 3, 0]], [0, 0, 1, 1], "every sample"),
    ],
)
def test_bad_input_is_refused(name, counts, labels, message):
    with pytest.raises(InputError, match=message):
        run_rival(name, counts, labels, 0)


@pytest.mark.parametrize("name", RIVALS)
def test_the_environment_lists_the_packages(name):
    rival = RIVALS[name]
    file = BenchmarkPlan({}, Path("out")).environment(name, str(ROOT / "envs/python.yaml"))
    listed = yaml.safe_load(Path(file).read_text())["dependencies"]
    names = {entry.split()[0] for entry in listed if isinstance(entry, str)}
    for package in map(str.lower, rival.packages):
        assert {f"r-{package}", f"bioconductor-{package}"} & names
