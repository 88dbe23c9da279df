"""The rivals, and what each needs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rival:
    """A method: a function of adapters.R, or, if reimplemented, a module of this package."""

    label: str
    environment: str
    """Its conda environment, a file in envs/."""
    packages: tuple[str, ...] = ()
    """The R packages that it calls."""
    reimplemented: bool = False
    obstacle: str | None = None
    """Why it is never run."""


RIVALS = {
    "bayseq": Rival("baySeq", "rivals.yaml", ("baySeq",)),
    "deseq": Rival("DESeq", "deseq.yaml", ("DESeq", "locfit")),
    "deseq2": Rival("DESeq2", "rivals.yaml", ("DESeq2",)),
    "ebseq": Rival("EBSeq", "rivals.yaml", ("EBSeq",)),
    "edger": Rival("edgeR", "rivals.yaml", ("edgeR",)),
    "nbpseq": Rival("NBPSeq", "nbpseq.yaml", ("NBPSeq",)),
    "odp": Rival("ODP", "rivals.yaml", ("edge", "edgeR")),
    "poissonseq": Rival("PoissonSeq", "python.yaml", reimplemented=True),
    "samseq": Rival("SAMseq", "rivals.yaml", ("samr",)),
    "shrinkseq": Rival(
        "ShrinkSeq", "python.yaml", obstacle="it needs INLA, which is not in conda-forge or Debian"
    ),
    "tspm": Rival("TSPM", "python.yaml", reimplemented=True),
    "voom": Rival("voom", "rivals.yaml", ("limma", "edgeR")),
    "vst_limma": Rival("vst/limma", "rivals.yaml", ("limma", "DESeq2")),
}
