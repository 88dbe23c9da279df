"""Every option, once: the config schema, the flags and the keywords follow from `Options`."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from dcut.registry.attributes import R_ATTRIBUTES
from dcut.registry.methods import METHODS

FILE_OPTIONS = ("tx2gene", "controls", "annotation", "gene_sets")
"""Options that name a file of the user's, which the workflow then tracks and protects."""

COLUMNS_OPTIONS = ("block", "covariates")
"""Options that name one column of the sheet, or a list of them."""

LIST_OPTIONS = (*COLUMNS_OPTIONS, "gene_sets", "label")
"""Options that take one text or several."""

MOST_LABELS = 200

JOINT_ATTRIBUTES = ("sphered",)
"""Those that can test several columns at once."""

Normalization = Literal["auto", "standard", "total", "none"]


def option(default: Any, text: str, **bounds: float) -> Any:
    """A field of `Options` with its help text and its bounds, named as in JSON Schema."""
    return field(default=default, metadata={"help": text, "bounds": bounds})


@dataclass(frozen=True, kw_only=True)
class Options:
    """The settings of one contrast. `None` means a default that depends on other settings."""

    condition: str = option("condition", "Column of the sample sheet that holds the groups.")
    reference: str | None = option(
        None,
        "Level of `condition` to compare against; required for a difference without `weights`.",
    )
    treatment: str | None = option(None, "Level to compare; by default the only other one.")
    weights: dict[str, float] | None = option(  # noqa: RUF009 (the default is None)
        None, "A number for each level, summing to 0, in place of `reference` and `treatment`."
    )
    test: Literal["difference", "any", "slope"] = option(
        "difference",
        "`any`: do the levels of `condition` differ at all? `slope`: it is a number, as a dose is.",
    )
    block: str | list[str] | None = option(  # noqa: RUF009 (the default is None)
        None, "Columns of pairs or batches; labels are permuted within the one with most levels."
    )
    covariates: str | list[str] | None = option(  # noqa: RUF009
        None, "Columns to adjust for: text and a few shared whole numbers are factors."
    )
    subject: str | None = option(
        None, "Column of the individuals or cages that gave several samples, or `independent`."
    )
    interaction: str | None = option(
        None, "Column with two levels; tests whether the treatment's effect differs between them."
    )
    interaction_reference: str | None = option(
        None, "Level of `interaction`; positive means a larger effect in the other level."
    )
    other_groups: Literal["share", "ignore"] | None = option(
        None,
        "Whether samples of the other levels help to estimate variances; by default they do, "
        "except under bei2016 and lai2010.",
    )
    subset: dict[str, list[str]] | None = option(  # noqa: RUF009 (the default is None)
        None, "Only rows of the sheet with one of these levels in each of these columns take part."
    )
    sum_by: str | None = option(
        None, "Column whose equal values are summed into one sample: lanes, or a donor's cells."
    )
    min_cells: int | None = option(
        None, "Sums of fewer rows are left out; by default 10 for cells, 1 for lanes.", minimum=1
    )
    layer: str | None = option(
        None, "AnnData: the layer to read, or X or raw.X; by default the one with the counts."
    )
    data_type: Literal["counts", "continuous"] = option("counts", "What the table holds.")
    transform: Literal["auto", "log2", "none"] = option(
        "auto",
        "Continuous data: `log2` tests logarithms and takes 0 as missing; `auto` does so for "
        "intensities.",
    )
    tx2gene: str | None = option(
        None, "Table, GTF or GFF3 of transcripts and their genes; genes are then tested."
    )
    annotation: str | None = option(
        None, "GTF, GFF3 or table that gives the features' symbols and other columns."
    )
    gene_sets: str | list[str] | None = option(  # noqa: RUF009 (the default is None)
        None, "GMT files of gene sets, by symbol or id, to test for an excess of calls."
    )
    length_scaling: bool = option(
        True, "Scale a quantifier's counts for transcripts' lengths; false for 3'-tagged libraries."
    )
    strand: Literal["unstranded", "forward", "reverse"] | None = option(
        None, "Column to read from STAR's ReadsPerGene files."
    )
    duplicates: Literal["refuse", "sum"] = option(
        "refuse", "What to do with repeated feature ids; `sum` averages logarithms and proportions."
    )
    missing: Literal["filter", "mean"] = option(
        "filter",
        "Continuous features with missing values: filter them, or fill in the feature's mean.",
    )
    filter: Literal["expressed", "range", "none"] | None = option(
        None, "Which features are tested; `range` under lai2010, else `expressed`."
    )
    range_k: float = option(
        3.0, "k of the range filter: keep (max - min)^2 / (max + min) > 2k^2.", minimum=0
    )
    normalization: Normalization | None = option(  # noqa: RUF009
        None,
        "`standard` is median of ratios, and TMM for voom; `total` scales to equal totals. "
        "`auto`, the default, is `standard` for counts (`total` under lai2010), and for continuous "
        "samples that are shifted against each other.",
    )
    controls: str | None = option(
        None, "File of features known not to change, such as spike-ins; only they normalise."
    )
    method: Literal["calibrated", "voom", "bei2016", "lai2010"] = option(
        "calibrated", "How statistics become calls."
    )
    attributes: tuple[str | Callable[..., Any], ...] | None = option(
        None, "Statistics to combine; by default chosen by method and data type."
    )
    engine: Literal["native", "r"] | None = option(
        None, "What computes the attributes; `r` under --use-conda, else `native`."
    )
    fdr: float = option(
        0.05, "Target false discovery rate.", exclusiveMinimum=0, exclusiveMaximum=1
    )
    lfc_threshold: float = option(
        0.0, "Tests whether the absolute log2 fold change exceeds this.", minimum=0
    )
    permutations: int | None = option(
        None, "Permuted labellings; by default chosen by method.", minimum=1, maximum=100_000
    )
    resolution: int = option(
        10, "bei2016: weights are multiples of 1 / resolution.", minimum=1, maximum=1000
    )
    false_positives: Literal["median", "mean", "ceil_mean", "max_mean", "max_ceil_mean"] = option(
        "median", "bei2016: estimate of false positives; max_* is the larger of it and the median."
    )
    lai_correlation: Literal["total", "within_group"] = option(
        "total", "lai_*: correlate the values as they are, or centred within groups."
    )
    lai_span: float | Literal["auto"] = option(
        0.2,
        "lai_*: LOWESS span; `auto` maximises the rank correlation with the plain statistic.",
        exclusiveMinimum=0,
        maximum=1,
    )
    lai_exact: bool = option(
        False, "lai_*: fit every curve to all features instead of a sample; several times slower."
    )
    label: str | list[str] | None = option(  # noqa: RUF009
        None, "Ids or symbols for the volcano plot and the heat map; by default the strongest."
    )
    seed: int = option(0, "Seed of the permutations.", minimum=0)
    cores: int | None = option(None, "Threads to use; by default all.", minimum=1)

    def uses_r(self) -> bool:
        """Whether any attribute, or the fit of the true labelling, is computed by R."""
        return self.has_r_attribute() or self.fits_in_r()

    def has_r_attribute(self) -> bool:
        """Whether any attribute is computed by R."""
        return self.engine == "r" and any(name in R_ATTRIBUTES for name in self.attributes or ())

    def fits_in_r(self) -> bool:
        """Whether the calls rest on a fit that R makes."""
        return self.engine == "r" and METHODS[self.method].uses_fit

    def weightings(self) -> int:
        """The number of combinations of the attributes that the method searches."""
        count = len(self.attributes or ())
        return math.comb(
            (METHODS[self.method].resolution or self.resolution) + count - 1, count - 1
        )

    def resolved(self) -> "Options":
        """The same options with every dependent default filled in."""
        method, counts = METHODS[self.method], self.data_type == "counts"
        scaling: Any = "standard" if self.controls else method.normalization if counts else "auto"
        return replace(
            self,
            filter=self.filter or (method.filter if counts else "expressed"),
            normalization=scaling if self.normalization in (None, "auto") else self.normalization,
            other_groups=self.other_groups or ("share" if method.any_design else "ignore"),
            attributes=self.attributes
            or (JOINT_ATTRIBUTES if self.test == "any" else method.attributes[self.data_type]),
            engine=self.engine or "native",
            permutations=self.permutations or method.permutations,
            cores=self.cores or available_cores(),
        )


def sides(options: Options) -> tuple[str, str] | None:
    """What stands for the treatment and the reference under `weights`, `any` or a slope."""
    if options.test == "any":
        return f"any other {options.condition}", options.reference or ""
    if options.test == "slope":
        return f"high {options.condition}", f"low {options.condition}"
    if not (weights := options.weights):
        return None
    up, down = ("+".join(name for name, w in weights.items() if w * sign > 0) for sign in (1, -1))
    return up, down


def paths_in(*values: str | list[str] | None) -> list[str]:
    """The files that these values of `FILE_OPTIONS` name."""
    return [path for x in values for path in ([x] if isinstance(x, str) else x or [])]


def with_paths(value: str | list[str], change: Callable[[str], str]) -> str | list[str]:
    """A value of `FILE_OPTIONS`, with each of its paths changed."""
    return change(value) if isinstance(value, str) else list(map(change, value))


def available_cores() -> int:
    """The cores this process may use, which a cluster or container can limit."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
