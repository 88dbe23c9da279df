"""What the usual tools would have called."""

import numpy as np

from dcut.arrays import Floats
from dcut.attributes.native import deseq2
from dcut.attributes.plain import plain_test
from dcut.attributes.table import AttributeTable
from dcut.discovery.pvalues import benjamini_hochberg, t_test
from dcut.experiment import Experiment


def plain_tools(experiment: Experiment, tables: dict[str, AttributeTable]) -> dict[str, Floats]:
    """The adjusted p-values of the tools' own tests: DESeq2 and voom for counts, else limma.

    A tool's statistic is the attribute of its name, or is computed here if that was not chosen.
    """
    adjusted = {}
    if experiment.data_type == "counts":
        wald = (
            tables["deseq2"].observed
            if "deseq2" in tables
            else deseq2.prepare(experiment)(experiment.design.tested)
        )
        adjusted["DESeq2"] = benjamini_hochberg(t_test(wald, np.inf))
    name, test = "voom" if experiment.data_type == "counts" else "limma", plain_test(experiment)
    if name == "limma" or len(test.t) > 1:  # voom's trend takes two features
        t = tables[name].observed if name in tables else test.t
        adjusted[name] = benjamini_hochberg(t_test(t, test.df))
    return {name: padj for name, padj in adjusted.items() if not np.isnan(padj).all()}
