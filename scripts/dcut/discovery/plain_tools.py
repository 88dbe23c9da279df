"""What the usual tools would have called."""

import numpy as np

from dcut.attributes.native import deseq2
from dcut.attributes.plain import PlainTest, tool_test
from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFit
from dcut.discovery.pvalues import benjamini_hochberg, t_test, threshold_test
from dcut.experiment import Experiment
from dcut.runtime.arrays import Floats

TOOLS = ("DESeq2", "voom", "limma")


def plain_tools(
    experiment: Experiment, tables: dict[str, AttributeTable], fit: ToolFit, threshold: float
) -> dict[str, Floats]:
    """The adjusted p-values of the tools' own tests: DESeq2 and voom for counts, else limma.

    DESeq2's statistic is the attribute of its name, unless that was not chosen or does not suffice.
    """
    pvalues = {}
    if experiment.data_type != "counts":
        pvalues["limma"] = threshold_test(tool_test(fit), threshold)
    else:
        if experiment.design.joint:
            pass  # that would be DESeq2's likelihood-ratio test
        elif "deseq2" in tables and not threshold:
            pvalues["DESeq2"] = t_test(tables["deseq2"].observed, np.inf)
        else:
            wald, effects = deseq2.model(experiment)(experiment.design.tested)
            errors = effects / np.where(wald == 0, np.nan, wald)
            pvalues["DESeq2"] = threshold_test(PlainTest(wald, np.inf, effects, errors), threshold)
        pvalues["voom"] = threshold_test(tool_test(fit), threshold)
        if len(experiment.values) < 2:  # voom's trend takes two features
            pvalues["voom"][:] = np.nan
    return {name: benjamini_hochberg(each) for name, each in pvalues.items()}
