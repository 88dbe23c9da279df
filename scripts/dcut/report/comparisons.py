"""What each attribute alone, and what the usual tools, would have called."""

import numpy as np

from dcut.arrays import Floats
from dcut.attributes.native import deseq2
from dcut.attributes.plain import plain_test
from dcut.attributes.table import AttributeTable
from dcut.discovery import calibrated, load_method
from dcut.discovery.outcome import Discovery
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.report.numbers.lists import adjusted_t_test, lowest_targets


def called_from(discovery: Discovery, options: Options) -> Floats:
    """The lowest target FDR at which each feature is called, if the weights stay as they are."""
    if options.method == "bei2016":
        return lowest_targets(discovery.padj, discovery.score)
    return discovery.padj


def alone(
    experiment: Experiment,
    labellings: Labellings,
    tables: dict[str, AttributeTable],
    discovery: Discovery,
    options: Options,
) -> dict[str, Discovery]:
    """The same method and labellings with each of several attributes alone."""

    def rerun(name: str) -> Discovery:
        arguments = experiment, labellings, {name: tables[name]}, options
        if options.method == "calibrated":
            return calibrated.discover(*arguments, breadth=discovery.breadth)
        return load_method(options).discover(*arguments)

    return {name: rerun(name) for name in tables if len(tables) > 1}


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
        adjusted["DESeq2"] = adjusted_t_test(wald, np.inf)
    name, test = "voom" if experiment.data_type == "counts" else "limma", plain_test(experiment)
    if name == "limma" or len(test.t) > 1:  # voom's trend takes two features
        adjusted[name] = adjusted_t_test(
            tables[name].observed if name in tables else test.t, test.df
        )
    return {name: padj for name, padj in adjusted.items() if not np.isnan(padj).all()}
