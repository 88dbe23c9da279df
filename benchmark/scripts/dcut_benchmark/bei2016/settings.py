"""What a run is made of: a setting, a number and a seed."""

import hashlib
from dataclasses import dataclass

TARGETS = tuple(step / 100 for step in range(1, 11))
MAIN_TARGETS = (0.01, 0.05)
NORMALISED = "_normalised"
"""After a cohort's name: the gene models are fitted to its normalised counts."""

LETTERS = {"T": "voom", "R": "ranksum", "NB": "deseq2"}
CONFIGURATIONS = {
    f"DC {name}": tuple(LETTERS[letter] for letter in name.split("+"))
    for name in ("T", "R", "NB", "T+R", "R+NB", "T+NB", "T+R+NB")
}
DC = "DC T+R+NB"
SINGLES = ("DC T", "DC R", "DC NB")
OWN_METHODS = ("bei2016", "calibrated")
KINDS = ("NB", "1 Gaussian", "2 Gaussians", "3 Gaussians")
METHYLATION_ATTRIBUTES = ("sam_t", "sam_log_t", "ranksum", "voom", "limma")

EXHIBITS = {
    "figure1": ("Joint distributions of two attributes", "expression", "probes"),
    "figure2": ("Distributions of real read counts", "models", "bootstrap"),
    "figure3": ("Single attributes against all three", "calls"),
    "figure4": ("All methods in the simulation", "calls"),
    "figure5": ("True calls against the target FDR in the simulation", "calls"),
    "figure6": ("True FDR against the length of the list in the simulation", "calls", "ranks"),
    "figure7": ("Sample size and changed genes", "calls"),
    "figure8": ("All methods on SEQC", "calls", "lanes"),
    "figure9": ("True calls against the target FDR on SEQC", "calls"),
    "figure10": ("True FDR against the length of the list on SEQC", "calls", "ranks"),
    "figure11": ("Distributions of TaqMan genes in technical replicates", "site"),
    "figure12": ("Calls of voom, limma and both in methylation", "probes"),
    "table2": ("The seven configurations", "calls"),
    "table3": ("The seven configurations by sample size", "calls"),
    "table4": ("True calls by the gene's distribution", "calls"),
    "table5": ("Calls of pairs of attributes in methylation", "pairs"),
    "seqc_sizes": ("SEQC by group size", "calls"),
    "true_fdr": ("True FDR in every setting", "calls"),
    "claims": ("The paper's claims", "calls", "models", "bootstrap", "site", "pairs"),
}
"""The title of each figure and table, then the results that it reads."""


@dataclass(frozen=True)
class Setting:
    """`montgomery-6v6-500-500` is simulated, with 500 genes up and 500 down; `seqc_coh-4v4` draws
    real lanes."""

    name: str
    data: str
    size: int
    changes: tuple[int, ...]

    @classmethod
    def parse(cls, name: str) -> "Setting":
        data, design, *changes = name.split("-")
        return cls(name, data, int(design.partition("v")[0]), tuple(map(int, changes)))

    def seed(self, base: int, run: int) -> int:
        """The seed of one run, small enough for R. It depends on no other run, batch or method."""
        return int(digest(base, self.name, run), 16) % 2**31

    def __str__(self) -> str:
        changes = ", {} up and {} down".format(*self.changes) if self.changes else ""
        return f"{self.size} v {self.size}{changes}"


def digest(*parts: object) -> str:
    """Twelve hexadecimal digits that stand for plain values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def title(exhibit: str) -> str:
    """As in `Figure 3. Single attributes against all three`."""
    word = exhibit.rstrip("0123456789")
    number = f"{word.capitalize()} {exhibit.removeprefix(word)}. " if word != exhibit else ""
    return number + EXHIBITS[exhibit][0]
