"""Single cells: 10x's folders, `min_cells`, and cells as deep as bulk samples."""

import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from scipy import sparse
from scipy.io import mmwrite
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, noted, study_of
from threadpoolctl import threadpool_limits

COUNTS = counts_of(120)
SUMMED = {"sum_by": "donor", **AS_READ}


def dealt(sizes, counts=COUNTS):
    """Each sample's reads dealt to that many cells or lanes, and their sheet."""
    random = np.random.default_rng(0)
    parts = [random.multinomial(counts[x], np.ones(n) / n) for x, n in zip(IDS, sizes, strict=True)]
    sheet = SHEET.loc[np.repeat(IDS, sizes)].reset_index(names="donor").rename(index="c{}".format)
    return pd.DataFrame(np.hstack(parts), counts.index, sheet.index), sheet


CELLS, CELL_SHEET = dealt([40] * 6)
GENES = "".join(f"{gene}\t{gene.upper()}\tGene Expression\n" for gene in CELLS.index)
BARCODES = "".join(f"{cell}\n" for cell in CELLS)
CUT_SHORT = "%%MatrixMarket matrix coordinate integer general\n120 240 9\n1 1 1\n"
RANGER = {"matrix.mtx.gz": CELLS, "features.tsv.gz": GENES, "barcodes.tsv.gz": BARCODES}


def write(folder, files):
    for name, content in files.items():
        with (gzip.open if name.endswith(".gz") else open)(folder / name, "wb") as file:
            if isinstance(content, str):
                file.write(content.encode())
            else:
                mmwrite(file, sparse.coo_array(content))
    return folder


@pytest.mark.parametrize(
    "files",
    [
        RANGER,
        {"matrix.mtx": CELLS, "genes.tsv": GENES, "barcodes.tsv": BARCODES.replace("\n", "\r\n")},
        {f"GSM1_{name}": content for name, content in RANGER.items()} | {"genes.tsv": "other"},
        {
            "counts.mtx": CELLS.astype(float),
            "genes.csv": pd.Series(CELLS.index).to_csv(),
            "barcodes.csv": '"","x"\n' + "".join(f'"{n}","{x}"\n' for n, x in enumerate(CELLS, 1)),
        },
        {"matrix.mtx": CELLS, "features.txt": GENES, "cells.tsv": CELL_SHEET.to_csv(sep="\t")},
    ],
    ids=["Cell Ranger", "Cell Ranger 2", "GEO", "pandas and R", "the sheet as the list"],
)
def test_a_folder_or_its_matrix_gives_the_sums(tmp_path, files):
    write(tmp_path, files)
    for source in (tmp_path, tmp_path / next(iter(files))):
        assert_values(study_of(source, CELL_SHEET.iloc[::-1], **SUMMED), COUNTS)


def test_symbols_are_carried_and_antibodies_left_out(tmp_path):
    genes = GENES.replace("Gene Expression", "Antibody Capture", 2).replace("Gene E", "gene e", 1)
    write(tmp_path, RANGER | {"features.tsv.gz": genes})
    study = study_of(tmp_path, CELL_SHEET, **SUMMED)
    assert_values(study, COUNTS.iloc[2:])
    assert (
        noted(study, "'Antibody Capture'") and study.features.loc["g0005", "gene_name"] == "G0005"
    )


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"barcodes.tsv.gz": None}, "needs the list of its barcodes"),
        ({"barcodes.tsv.gz": BARCODES + "more\n"}, "240 columns.* 241 cells"),
        ({"features.tsv.gz": ""}, "features.tsv.gz is empty"),
        ({"matrix.mtx.gz": CELLS.T}, "transpose it"),
        ({"matrix.mtx.gz": np.log1p(CELLS)}, "log values"),
        ({"other.mtx": CELLS}, "folder with 2 files"),
        ({"matrix.mtx.gz": CUT_SHORT}, "cannot be read.*Truncated"),
    ],
)
def test_a_faulty_folder_is_refused(tmp_path, changed, words):
    write(tmp_path, {name: x for name, x in (RANGER | changed).items() if x is not None})
    with pytest.raises(InputError, match=words):
        study_of(tmp_path, CELL_SHEET, **SUMMED)


def test_the_matrix_stays_sparse_until_it_is_summed(tmp_path):
    """Dense, it would take 1.6 GB."""
    size, rows = 10_000, np.random.default_rng(0).integers(20_000, size=100_000)
    matrix = sparse.coo_array((np.ones(len(rows), int), (rows, np.arange(len(rows)) % size)))
    sheet = SHEET.iloc[np.arange(size) % 6].reset_index(names="donor").rename(index="c{}".format)
    genes = "\n".join(map("g{}".format, range(matrix.shape[0])))
    write(tmp_path, {"matrix.mtx": matrix, "genes.tsv": genes, "cells.tsv": "\n".join(sheet.index)})
    tracemalloc.start()
    study = study_of(tmp_path, sheet, **SUMMED)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert study.totals.sum() == len(rows) and peak < 200e6


def test_sums_of_few_cells_are_left_out_but_not_those_of_few_lanes():
    cells = dealt([50, 9, 50, 10, 50, 50])
    study = study_of(*cells, **SUMMED)
    assert_values(study, COUNTS.drop(columns="C2"))
    assert noted(study, "fewer than 10 cells", "'C2'")
    assert_values(study_of(*cells, **SUMMED, min_cells=9), COUNTS)
    assert_values(study_of(*dealt([1, 2, 4, 16, 16, 32]), **SUMMED), COUNTS)
    with pytest.raises(InputError, match=r"no sample of 'control'.* has 51 cells.*lower min_cells"):
        study_of(*cells, **SUMMED, min_cells=51)
    with pytest.raises(InputError, match="needs `sum_by`"):
        study_of(COUNTS, min_cells=5)


def test_a_rare_type_is_known_as_cells_by_the_whole_sheet_or_by_barcodes():
    table, sheet = dealt([50] * 6)
    rare = sheet.groupby("donor").cumcount() < np.where(sheet["donor"] == "T1", 3, 12)
    study = study_of(table, sheet.assign(rare=rare), subset="rare=True", **SUMMED)
    assert "T1" not in study.samples
    assert "T1" in study_of(table, sheet[rare], **SUMMED).samples
    coded = "AAACCTGAGAAACCAT-{}".format
    study = study_of(table.rename(columns=coded), sheet[rare].rename(index=coded), **SUMMED)
    assert "T1" not in study.samples


def test_a_sum_too_small_to_normalise_beside_the_others_is_left_out():
    counts = COUNTS // 10
    counts["C2"] = np.random.default_rng(0).binomial(counts["C2"], 12 / 600)
    study = study_of(*dealt([600, 12, 600, 600, 600, 600], counts), sum_by="donor")
    assert len(study.samples) == 5 and noted(study, "fewer than 13 cells", "'C2'")
    with pytest.raises(InputError, match="'C2' is too shallow"):
        study_of(*dealt([600] * 6, counts), sum_by="donor")


@threadpool_limits.wrap(1)
@pytest.mark.parametrize("paired", [False, True])
def test_deep_cells_are_refused_until_they_are_summed(paired):
    counts = counts_of(120) * 200
    table, sheet = dealt([90] * 6, counts)
    design = {"block": "donor"} if paired else {}
    if paired:
        sheet["donor"] = sheet["donor"].str[1]
    for options in ({}, design):
        with pytest.raises(InputError, match=r"same 'donor' are markedly alike.*subject.*sum_by"):
            study_of(table, sheet, **options)
    for advice in ("subject", "sum_by"):
        study = study_of(table, sheet, **design, **{advice: "donor"})
        assert sorted(study.totals) == sorted(counts.sum())
        assert study.experiment.design.residual_df() == (2 if paired else 4)
    if paired:  # tissues may respond differently, and their samples are replicates all the same
        assert len(study_of(table, sheet.rename(columns={"donor": "tissue"})).samples) == 540
