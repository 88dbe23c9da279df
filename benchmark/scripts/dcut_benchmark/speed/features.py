"""Each kind of design, input and output, as an action on a simulated experiment."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import dcut
import numpy as np
import pandas as pd
from dcut.saving.workbook import write_workbook

Action = Callable[[], Any]
CELLS_PER_SAMPLE = 100
READS_PER_CELL = 2000


class Given(NamedTuple):
    """The experiment, and a folder for its files."""

    counts: pd.DataFrame
    sheet: pd.DataFrame
    folder: Path

    def analysis(self, counts: Any, sheet: pd.DataFrame | None, **options: Any) -> Action:
        """`dcut.analyze` on 2 cores."""
        options.setdefault("reference", "control")
        return partial(dcut.analyze, counts, sheet, cores=2, **options)

    def design(self, columns: dict[str, Any], **options: Any) -> Action:
        """With further columns in the sheet, whose values repeat down it."""
        filled = {name: np.resize(values, len(self.sheet)) for name, values in columns.items()}
        return self.analysis(self.counts, self.sheet.assign(**filled), **options)


def _covariates(given: Given) -> Action:
    age = np.random.default_rng(0).normal(size=len(given.sheet))
    return given.design({"age": age, "sex": [*"ffmm"]}, covariates=["age", "sex"])


def _further_groups(given: Given) -> Action:
    return given.design({"condition": ["control", "treated", "x", "y"]}, treatment="treated")


def _interaction(given: Given) -> Action:
    return given.design({"line": [*"aabb"]}, interaction="line", interaction_reference="a")


def _any_difference(given: Given) -> Action:
    return given.design({"condition": ["control", "treated", "x", "y"]}, test="any")


def _slope(given: Given) -> Action:
    return given.design({"condition": [0, 9, 1, 10]}, test="slope", reference=None)


def _weights(given: Given) -> Action:
    levels, weights = ["a", "b", "c", "d"], {"b": 2, "a": -1, "c": -1}
    return given.design({"condition": levels}, weights=weights, reference=None)


def _controls(given: Given) -> Action:
    (given.folder / "controls.txt").write_text("\n".join(given.counts.index[::20]))
    return given.design({}, controls=given.folder / "controls.txt")


def _twice(option: str, given: Given) -> Action:
    source = [f"s{number // 4}_{number % 2}" for number in range(len(given.sheet))]
    return given.design({"source": source}, **{option: "source"})


def _text(given: Given) -> Action:
    given.counts.to_csv(given.folder / "counts.tsv", sep="\t")
    return given.analysis(given.folder / "counts.tsv", given.sheet)


def _workbook(given: Given) -> Action:
    write_workbook(given.counts, given.folder / "counts.xlsx")
    return given.analysis(given.folder / "counts.xlsx", given.sheet)


def _salmon(given: Given) -> Action:
    files = [given.folder / f"{sample}.sf" for sample in given.sheet.index]
    for file, (_, reads) in zip(files, given.counts.items(), strict=True):
        columns = {"Length": 1200, "EffectiveLength": 1000, "TPM": 1e6 * reads / reads.sum()}
        table = pd.DataFrame({**columns, "NumReads": reads}).rename_axis("Name")
        table.to_csv(file, sep="\t", float_format="%.3f")
    genes = pd.Series([f"g{row // 2}" for row in range(len(given.counts))], given.counts.index)
    genes.to_csv(tx2gene := given.folder / "tx2gene.csv", header=False)
    return given.analysis(None, given.sheet.assign(file=list(map(str, files))), tx2gene=tx2gene)


def _intensities(given: Given) -> Action:
    return given.analysis(1000.0 * given.counts, given.sheet, data_type="continuous")


def _cells(given: Given) -> Action:
    import anndata
    from scipy import sparse

    random, shares = np.random.default_rng(0), (given.counts / given.counts.sum()).T.to_numpy()
    draws = (random.multinomial(READS_PER_CELL, each, CELLS_PER_SAMPLE) for each in shares)
    cells = given.sheet.reset_index().iloc[np.repeat(range(len(shares)), CELLS_PER_SAMPLE)]
    cells = cells.rename(columns={"sample": "donor"}).set_axis(list(map(str, range(len(cells)))))
    matrix = sparse.vstack([sparse.csr_matrix(each) for each in draws], "csr")
    data = anndata.AnnData(matrix, cells, pd.DataFrame(index=given.counts.index))
    return given.analysis(data, None, sum_by="donor")


def _report(given: Given) -> Action:
    result = given.design({})()
    return partial(result.write, given.folder)


FEATURES: dict[str, Callable[[Given], Action]] = {
    "Two groups": lambda given: given.design({}),
    "Pairs": lambda given: given.design({}, block="pair"),
    "Two covariates": _covariates,
    "Two further groups": _further_groups,
    "An interaction": _interaction,
    "`lfc_threshold`": lambda given: given.design({}, lfc_threshold=0.5),
    "`controls`": _controls,
    "Two lanes a library": partial(_twice, "sum_by"),
    "Two samples a subject": partial(_twice, "subject"),
    "Any difference among four groups": _any_difference,
    "A slope": _slope,
    "Weights": _weights,
    "From a text file": _text,
    "From a workbook": _workbook,
    "From salmon's files": _salmon,
    "Intensities": _intensities,
    "Single cells, 100 a sample": _cells,
    "`Result.write` alone": _report,
}
