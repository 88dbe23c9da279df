"""Written by `make schema` from options.py, so that editors know the options; do not edit."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from dcut.analysis import run_analysis
from dcut.inputs.reading import Source
from dcut.results import Result

Attribute = str | Callable[..., Any]


# fmt: off
def analyze(
    counts: Source | None,
    samples: Source | None = None,
    *,
    condition: str = "condition",
    reference: str | float | None = None,
    treatment: str | float | None = None,
    block: str | Sequence[str] | None = None,
    covariates: str | Sequence[str] | None = None,
    interaction: str | None = None,
    interaction_reference: str | float | None = None,
    other_groups: Literal["share", "ignore"] | None = None,
    subset: Mapping[str, Any] | str | None = None,
    sum_by: str | None = None,
    layer: str | None = None,
    data_type: Literal["counts", "continuous"] = "counts",
    transform: Literal["auto", "log2", "none"] = "auto",
    tx2gene: str | PathLike[str] | None = None,
    length_scaling: bool = True,
    strand: Literal["unstranded", "forward", "reverse"] | None = None,
    duplicates: Literal["refuse", "sum"] = "refuse",
    missing: Literal["filter", "mean"] = "filter",
    filter: Literal["expressed", "range", "none"] | None = None,
    range_k: float = 3.0,
    normalization: Literal["auto", "standard", "total", "none"] | None = None,
    controls: str | PathLike[str] | None = None,
    method: Literal["calibrated", "voom", "bei2016", "lai2010"] = "calibrated",
    attributes: Attribute | Sequence[Attribute] | None = None,
    engine: Literal["native", "r"] | None = None,
    fdr: float = 0.05,
    lfc_threshold: float = 0.0,
    permutations: int | None = None,
    resolution: int = 10,
    false_positives: Literal["median", "mean", "ceil_mean", "max_mean", "max_ceil_mean"] = "median",
    lai_correlation: Literal["total", "within_group"] = "total",
    lai_span: float | Literal["auto"] = 0.2,
    lai_exact: bool = False,
    seed: int = 0,
    cores: int | None = None,
    **unknown: Any,
) -> Result:
    """Find the features that differ between two groups of samples.

    Parameters
    ----------
    counts
        Features × samples, an AnnData, or the path of either; None if the sheet names a file per
        sample.
    samples
        The sample sheet, indexed by sample id, or its path; by default the `obs` of an AnnData.
    condition
        Column of the sample sheet that holds the groups.
    reference
        Level of `condition` to compare against. Required.
    treatment
        Level to compare; by default the only other one.
    block
        Columns of pairs or batches; labels are permuted within the one with most levels.
    covariates
        Columns to adjust for: text and a few shared whole numbers are factors.
    interaction
        Column with two levels; tests whether the treatment's effect differs between them.
    interaction_reference
        Level of `interaction`; positive means a larger effect in the other level.
    other_groups
        Whether samples of the other levels help to estimate variances; by default they do, except
        under bei2016 and lai2010.
    subset
        Only rows of the sheet with one of these levels in each of these columns take part.
    sum_by
        Column whose equal values are summed into one sample: lanes, or a donor's cells.
    layer
        AnnData: the layer to read, or X or raw.X; by default the one with the counts.
    data_type
        What the table holds.
    transform
        Continuous data: `log2` tests logarithms and takes 0 as missing; `auto` does so for
        intensities.
    tx2gene
        Table, GTF or GFF3 of transcripts and their genes; genes are then tested.
    length_scaling
        Scale a quantifier's counts for transcripts' lengths; false for 3'-tagged libraries.
    strand
        Column to read from STAR's ReadsPerGene files.
    duplicates
        What to do with repeated feature ids; `sum` averages logarithms and proportions.
    missing
        Continuous features with missing values: filter them, or fill in the feature's mean.
    filter
        Which features are tested; `range` under lai2010, else `expressed`.
    range_k
        k of the range filter: keep (max - min)^2 / (max + min) > 2k^2.
    normalization
        `standard` is median of ratios, and TMM for voom; `total` scales to equal totals. `auto`,
        the default, is `standard` for counts (`total` under lai2010), and for continuous samples
        that are shifted against each other.
    controls
        File of features known not to change, such as spike-ins; only they normalise.
    method
        How statistics become calls.
    attributes
        Statistics to combine; by default chosen by method and data type.
    engine
        What computes the attributes; `r` under --use-conda, else `native`.
    fdr
        Target false discovery rate.
    lfc_threshold
        Tests whether the absolute log2 fold change exceeds this.
    permutations
        Permuted labellings; by default chosen by method.
    resolution
        bei2016: weights are multiples of 1 / resolution.
    false_positives
        bei2016: estimate of false positives; max_* is the larger of it and the median.
    lai_correlation
        lai_*: correlate the values as they are, or centred within groups.
    lai_span
        lai_*: LOWESS span; `auto` maximises the rank correlation with the plain statistic.
    lai_exact
        lai_*: fit every curve to all features instead of a sample; several times slower.
    seed
        Seed of the permutations.
    cores
        Threads to use; by default all.
    **unknown
        Refused, with the name of the nearest option.

    Returns
    -------
    Result
        `table` has one row per input feature, and `summary` says how they were called.
        `write(folder)` writes the report and the tables, and `plot(name)` gives a figure.

    Raises
    ------
    InputError
        If a file, an option or the design cannot be analysed.
    """
    given = dict(locals())
    del given["counts"], given["samples"], given["unknown"]
    return run_analysis(counts, samples, given | unknown)
