"""The paper's figures and tables. Each is written as PNG and PDF, and its numbers as TSV."""

import textwrap
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from dcut_benchmark.bei2016.exhibits import claims, distributions, methods, sizes, tables
from dcut_benchmark.bei2016.exhibits.results import Exhibit, Results
from dcut_benchmark.bei2016.settings import title

LETTERS_PER_INCH = 16
LINE_HEIGHT = 0.15  # inches

DRAW: dict[str, Exhibit] = {
    "figure1": distributions.joint_attributes,
    "figure2": distributions.gene_models,
    "figure3": sizes.single_attributes,
    "figure4": partial(methods.bars, key="simulation"),
    "figure5": partial(methods.by_target, key="simulation"),
    "figure6": partial(methods.by_length, key="simulation"),
    "figure7": sizes.simulated,
    "figure8": partial(methods.bars, key="seqc"),
    "figure9": partial(methods.by_target, key="seqc"),
    "figure10": partial(methods.by_length, key="seqc"),
    "figure11": distributions.taqman_models,
    "figure12": distributions.methylation_calls,
    "table2": tables.configurations,
    "table3": tables.by_size,
    "table4": tables.by_kind,
    "table5": tables.pairs,
    "seqc_sizes": sizes.seqc,
    "true_fdr": tables.true_fdr,
    "claims": claims.table,
}


def write_exhibit(results: Results, stem: Path) -> None:
    """Draw the exhibit that `stem` is named after. Its note's first sentence names the data."""
    figure = Figure(layout="constrained")
    numbers, note = DRAW[stem.name](figure, results)
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(note, int(LETTERS_PER_INCH * width))
    figure.set_size_inches(width, height + LINE_HEIGHT * len(lines))
    figure.suptitle(title(stem.name), x=0.01, ha="left", fontweight="bold")
    figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=8, parse_math=False)
    for suffix in (".png", ".pdf"):
        figure.savefig(stem.with_suffix(suffix), dpi=110)
    numbers = numbers.assign(source=note.partition(". ")[0].removeprefix("Data: "))
    numbers.to_csv(stem.with_suffix(".tsv"), sep="\t", index=False, float_format="%.6g")
