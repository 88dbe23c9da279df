"""Every built-in attribute, with its needs."""

from typing import Any, NamedTuple


class Attribute(NamedTuple):
    """What an attribute needs, and where it is written.

    Attributes
    ----------
    module
        Its module in `dcut.attributes`.
    r_module
        The module that engine `r` uses in place of that, in R's environment.
    data_types
        The values of the option `data_type` that it takes.
    values
        The function of `attributes.scales` that makes its input, if that can refuse a table.
    threaded
        Whether several labellings may be computed at once, in threads.
    batched
        Whether it shares work between labellings, and spreads that over the cores itself. Its
        module then has `rows(name, experiment, labellings, options)` in place of `prepare`.
    any_design
        Whether it takes every `Design`. If not, it gets the two compared groups alone, and is
        refused with covariates, several blocks or an interaction.
    """

    module: str
    r_module: str | None = None
    data_types: tuple[str, ...] = ("counts", "continuous")
    values: str | None = None
    threaded: bool = True
    batched: bool = False
    any_design: bool = True


_LAI = Attribute("lai", threaded=False, batched=True, any_design=False)
ATTRIBUTES = {
    "voom": Attribute("native.voom", "r.voom", values="voom_counts"),
    "deseq2": Attribute("native.deseq2", "r.deseq2", ("counts",), values="deseq2_counts"),
    "limma": Attribute("native.limma", "r.limma"),
    "ranksum": Attribute("native.ranksum", "r.ranksum"),
    "sam_t": Attribute("native.sam_t", "r.sam_t", any_design=False),
    "sam_log_t": Attribute(
        "native.sam_log_t", "r.sam_log_t", values="sam_log_values", any_design=False
    ),
    "sphered": Attribute("sphered"),
    "student_t": Attribute("native.student_t"),
    "lai_student_t": _LAI,
    "lai_sam_t": _LAI,
    "lai_limma": _LAI,
}
CUSTOM = Attribute("custom", threaded=False, any_design=False)
R_ATTRIBUTES = tuple(name for name, attribute in ATTRIBUTES.items() if attribute.r_module)


def attribute_of(spec: Any) -> Attribute:
    """The needs of an entry of the option `attributes`: a name, or a user's function."""
    return ATTRIBUTES.get(spec, CUSTOM) if isinstance(spec, str) else CUSTOM
