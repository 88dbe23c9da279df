"""Every method, with its defaults and limits."""

from typing import Literal, NamedTuple


class Method(NamedTuple):
    """What is known of a method before it runs. Its code is `dcut.discovery.<name>`.

    Attributes
    ----------
    attributes, permutations
        The defaults of those options, the first by data type; None if it permutes nothing.
    filter, normalization
        The defaults of those options for counts.
    combines
        Whether it takes more than one attribute.
    resolution
        Its weights are multiples of 1 over this; None where the option of that name decides.
    any_design
        Whether it takes more than two groups in blocks.
    uses_fit
        Whether its calls rest on voom's or limma's own fit, which engine `r` then takes from R.
    defers
        Attributes whose permuted labellings it may not need. They are computed when first read.
    """

    attributes: dict[str, tuple[str, ...]]
    permutations: int | None
    filter: Literal["expressed", "range"] = "expressed"
    normalization: Literal["standard", "total"] = "standard"
    combines: bool = True
    resolution: int | None = None
    any_design: bool = False
    uses_fit: bool = False
    defers: tuple[str, ...] = ()


METHODS = {
    "calibrated": Method(
        {
            "counts": ("voom", "ranksum", "deseq2", "sphered"),
            "continuous": ("limma", "ranksum", "sphered"),
        },
        permutations=24,
        resolution=4,
        any_design=True,
        uses_fit=True,
        defers=("voom", "limma", "ranksum", "deseq2"),
    ),
    "voom": Method(
        {"counts": ("voom",), "continuous": ("limma",)},
        permutations=None,
        resolution=1,
        any_design=True,
        uses_fit=True,
    ),
    "bei2016": Method(
        {"counts": ("voom", "ranksum", "deseq2"), "continuous": ("limma", "ranksum", "sam_t")},
        permutations=100,
    ),
    "lai2010": Method(
        {"counts": ("limma",), "continuous": ("limma",)},
        permutations=100,
        filter="range",
        normalization="total",
        combines=False,
    ),
}
