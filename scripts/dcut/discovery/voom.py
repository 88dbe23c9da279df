"""Method `voom`: limma's own test, with Benjamini and Hochberg's adjustment."""

from dcut.attributes.plain import tool_test
from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.discovery import caveats
from dcut.discovery.outcome import Discovery, calls_at
from dcut.discovery.pvalues import benjamini_hochberg, beyond_threshold, threshold_test
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings, draw_labellings


def plan(experiment: Experiment, options: Options) -> Labellings:
    """The true labelling alone."""
    experiment.design.residual_df()
    return draw_labellings(experiment.design, 0, options.seed)


def discover(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    options: Options,
    fits: ToolFits,
) -> Discovery:
    """What `topTable` gives for the model of all groups, or `topTreat` with a threshold."""
    test = tool_test(fits.pooled)
    score, pvalue = (f(test, options.lfc_threshold) for f in (beyond_threshold, threshold_test))
    padj = benjamini_hochberg(pvalue)
    return Discovery(
        score=score,
        pvalue=pvalue,
        padj=padj,
        calls=calls_at(options.fdr, padj, score),
        called_from=padj,
        rule=None,
        details={"df": fits.pooled.total_df},
        notes=caveats.few_replicates(experiment.design.residual_df(), options.fdr),
        test=test,
    )
