"""Method `lai2010`: one statistic, p-values from all labellings pooled, Benjamini–Hochberg."""

import numpy as np

from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.discovery.outcome import Discovery, calls_at, two_sided
from dcut.discovery.pvalues import benjamini_hochberg
from dcut.errors import InputError
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings, draw_labellings
from dcut.runtime.arrays import Floats, Singles

# What the rule `tag_fdr` measured; the figures are in docs/lai2010.md.
FDR_HOLDS = {
    "counts": ("student_t", "sam_log_t", "limma"),
    "continuous": ("student_t", "sam_t", "limma"),
}
FDR_FAILS = ("lai_student_t", "lai_sam_t", "lai_limma")


def plan(experiment: Experiment, options: Options) -> Labellings:
    """The true labelling and `permutations` others, or all of them if there are fewer."""
    assert options.permutations
    labellings = draw_labellings(experiment.design, options.permutations, options.seed)
    if not labellings.available:
        raise InputError("The groups cannot be permuted in this design: there is one labelling.")
    return labellings


def discover(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    fits: ToolFits | None = None,
) -> Discovery:
    """Call the features whose adjusted p-value is at most `fdr`."""
    ((name, table),) = tables.items()
    pvalue = pooled_pvalues(table.rows)
    padj = benjamini_hochberg(pvalue)
    calls = calls_at(options.fdr, padj, table.observed)

    notes = []
    if name not in FDR_HOLDS[experiment.data_type]:
        verdict = "did not hold when measured" if name in FDR_FAILS else "has not been measured"
        notes.append(
            f"The FDR of {name} under method lai2010 {verdict}: the share of false calls may be "
            "well above the target. See docs/lai2010.md."
        )
    defined = table.observed[np.isfinite(table.observed)]
    if experiment.normalization == "total" and abs(np.sign(defined).sum()) > 0.25 * len(defined):
        notes.append(
            "Most features lean the same way. Scaling to equal totals, as the paper does, causes "
            "that when abundant features change, and then makes false calls: compare with "
            "`normalization: standard`."
        )
    count = len(labellings.rows)
    if count * options.fdr < 1:
        notes.append(
            f"With {count} labellings, the true one among them, lai2010 cannot give an adjusted "
            f"p-value much below 1/{count}, which is above the target of {options.fdr:g}."
        )
    details = {"statistic": name, "all_labellings": count > labellings.available}
    return Discovery(
        score=table.observed,
        pvalue=pvalue,
        padj=padj,
        calls=calls,
        called_from=padj,
        rule=two_sided(np.ones(1), table.observed[calls != 0]),
        details=details,
        notes=notes,
    )


def pooled_pvalues(rows: Singles) -> Floats:
    """#{|S*| ≥ |S|} / #{S*} for each S of the first row, S* being every defined entry of `rows`."""
    pool = np.abs(rows[np.isfinite(rows)])
    pool.sort()
    defined = np.isfinite(rows[0])
    pvalues = np.full(rows.shape[1], np.nan)
    pvalues[defined] = (len(pool) - np.searchsorted(pool, np.abs(rows[0, defined]))) / len(pool)
    return pvalues
