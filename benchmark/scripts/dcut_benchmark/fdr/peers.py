"""The standard tools, called through rpy2. On continuous data, `voom` is plain limma."""

from dcut.runtime.arrays import Floats

from dcut_benchmark.fdr.thinning import Trial
from dcut_benchmark.rivals.bridge import call_tool, require_packages
from dcut_benchmark.rivals.errors import RivalFailedError

PEERS = {
    "counts": ("voom", "edger", "deseq2", "voom_sva", "wilcoxon"),
    "continuous": ("voom", "voom_sva", "wilcoxon"),
}
PACKAGES = {
    "voom": ("limma", "edgeR"),
    "edger": ("edgeR", "statmod"),
    "deseq2": ("DESeq2",),
    "voom_sva": ("limma", "edgeR", "sva"),
    "wilcoxon": ("edgeR",),
}
SEED = 0  # sva permutes to choose its number of variables


def peer_padj(peer: str, trial: Trial) -> Floats | None:
    """Adjusted p-values, NaN for features that the tool filters; None if the tool fails."""
    require_packages(peer, PACKAGES[peer])
    counts = trial.data_type == "counts"
    try:
        return call_tool("peers", peer, SEED, trial.values, trial.labels, trial.blocks, counts)
    except RivalFailedError:
        return None
