"""`sum_by`: lanes and single cells, from tables, files and AnnData."""

import tracemalloc

import dcut
import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.inputs.parsing import cells
from running import QUICK, assert_same_table, dcut_run, read_results
from scipy import sparse
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, noted, study_of

COUNTS = counts_of(120)


def split(parts, counts=COUNTS):
    """Each sample's reads dealt at random to its lanes or cells, and their sheet, shuffled."""
    random = np.random.default_rng(0)
    dealt = random.multinomial(counts.to_numpy(), np.ones(parts) / parts)
    names = [f"{sample}_{part}" for sample in IDS for part in range(parts)]
    table = pd.DataFrame(dealt.reshape(len(counts), -1), counts.index, names)
    sheet = SHEET.loc[np.repeat(IDS, parts)].rename_axis("donor").reset_index().set_axis(names)
    return table, sheet.iloc[random.permutation(len(sheet))]


def test_lanes_are_named_and_then_summed():
    table, sheet = split(2, counts_of(300))
    with pytest.raises(InputError, match=r"same 'donor' are markedly alike.*sum_by"):
        study_of(table, sheet)
    assert noted(study_of(table, sheet[["condition"]]), "'C1_0', 'C1_1'; 'C2_0', 'C2_1'", "sum_by")
    study = study_of(table, sheet, sum_by="donor", **AS_READ)
    assert_values(study, counts_of(300))
    assert study.notes == [
        "The 12 rows of the sample sheet are summed by 'donor' into 6 samples, of 2 each."
    ]


@pytest.mark.parametrize("per_lane", [False, True])
def test_lanes_that_repeat_the_id_of_their_sample(tmp_path, per_lane):
    table, sheet = split(2)
    for name in table:
        table[name].to_csv(tmp_path / name, header=False)
    sheet = sheet.rename(columns={"donor": "sample"})
    sheet["file" if per_lane else "run"] = sheet.index
    sheet.to_csv(tmp_path / "s.csv", index=False)
    sources = None if per_lane else table, tmp_path / "s.csv"
    assert_values(study_of(*sources, sum_by="sample", **AS_READ), COUNTS)
    with pytest.raises(InputError, match=r"duplicate sample id .* sum_by"):
        study_of(*sources)


def test_a_donor_in_both_groups_must_be_a_block():
    table, sheet = split(3)
    sheet["donor"] = sheet["donor"].str[1]
    with pytest.raises(InputError, match=r"add up different groups.*set block to 'donor'"):
        study_of(table, sheet, sum_by="donor")
    study = study_of(table, sheet, sum_by="donor", block="donor", **AS_READ)
    paired = COUNTS[["C1", "T1", "C2", "T2", "C3", "T3"]]
    assert_values(study, paired.set_axis(study.samples, axis=1))
    assert study.experiment.design.blocks.tolist() == [0, 0, 1, 1, 2, 2]


def test_what_cannot_be_summed():
    table, sheet = split(2)
    for values, rows, options, words in (
        (table, sheet.assign(lane=sheet.index.str[-1]), {"block": "lane"}, "differ in .*'lane'"),
        (table, sheet.replace({"donor": {"C1": ""}}), {}, "'donor' is empty"),
        (table, sheet.assign(donor=["c1", *sheet["donor"].iloc[1:]]), {}, "both 'C1' and 'c1'"),
        (table.drop(columns="T1_1"), sheet, {}, "no column for the sample 'T1_1'"),
        (np.log2(table + 1), sheet, {}, "log values.*sum_by needs raw counts"),
        (table, sheet, {"data_type": "continuous"}, "`sum_by` adds up counts"),
    ):
        with pytest.raises(InputError, match=words):
            study_of(values, rows, sum_by="donor", **options)


def test_cells_are_no_replicates_but_many_libraries_are():
    table, sheet = split(200)
    for values, data_type in ((table, "counts"), (np.log1p(table // 2), "continuous")):
        with pytest.raises(InputError, match=r"single cells.*sum_by"):
            study_of(values, sheet, data_type=data_type)
    assert_values(study_of(table, sheet, sum_by="donor", **AS_READ), COUNTS)
    own = study_of(table, sheet.rename_axis("id"), sum_by="id", **AS_READ)
    assert len(own.samples) == 1200
    table, sheet = split(20, COUNTS * 20)
    assert len(study_of(table, sheet[["condition"]]).samples) == 120


@pytest.fixture
def anndata():
    return pytest.importorskip("anndata")


def single_cells(anndata, form=sparse.csr_matrix):
    table, sheet = split(100)
    values = form(table[sheet.index].to_numpy(np.float32).T)
    return anndata.AnnData(values, sheet.astype("category"), pd.DataFrame(index=COUNTS.index))


@pytest.mark.h5ad
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_matrix, np.array])
def test_cells_of_an_anndata(anndata, tmp_path, monkeypatch, form):
    monkeypatch.setattr(cells, "SLICE_VALUES", 10_000)
    data, path = single_cells(anndata, form), tmp_path / "cells.h5ad"
    data.write_h5ad(path)
    backed = anndata.read_h5ad(path, backed="r")
    for sources in ((data, None), (path, None), (backed, None), (data, data.obs.iloc[::-1])):
        assert_values(study_of(*sources, sum_by="donor", **AS_READ), COUNTS)
        with pytest.raises(InputError, match=r"single cells.*sum_by"):
            study_of(*sources)
    backed.file.close()


@pytest.mark.h5ad
def test_counts_are_found_beside_normalised_values(anndata, tmp_path):
    data = single_cells(anndata)
    raw, data.X = data.copy(), data.X.log1p()
    with pytest.raises(InputError, match=r"\(X\) seems to hold log values.*raw counts"):
        study_of(data, None, sum_by="donor")
    data.raw = raw
    data[:, :10].copy().write_h5ad(tmp_path / "cells.h5ad")
    for source in (data, tmp_path / "cells.h5ad"):
        study = study_of(source, None, sum_by="donor", **AS_READ)
        assert_values(study, COUNTS)
        assert noted(study, "raw.X")


@pytest.mark.h5ad
@pytest.mark.filterwarnings("ignore:Observation names are not unique")
def test_one_type_of_cell_with_repeated_barcodes(anndata):
    data = single_cells(anndata)
    data.obs["type"] = np.where(np.arange(600) % 3, "T", "B")
    data.obs_names = [name[3:] for name in data.obs_names]
    chosen = data.obs["type"].to_numpy() == "T"
    expected = data.to_df()[chosen].groupby(data.obs["donor"].to_numpy()[chosen]).sum().T
    assert_values(study_of(data, None, sum_by="donor", subset="type=T", **AS_READ), expected)


@pytest.mark.h5ad
def test_a_sparse_matrix_is_never_made_dense(anndata):
    """Dense, these 50,000 cells would take 4 GB."""
    random, size = np.random.default_rng(0), 50_000
    places = np.repeat(np.arange(size), 10), random.integers(20_000, size=10 * size)
    matrix = sparse.csr_matrix((np.ones(10 * size, np.float32), places))
    obs = SHEET.iloc[np.arange(size) % 6].reset_index(names="donor").rename(index=str)
    data = anndata.AnnData(matrix, obs)
    tracemalloc.start()
    study = study_of(data, None, sum_by="donor", **AS_READ)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert study.totals.sum() == 10 * size
    assert peak < 200e6


@pytest.mark.h5ad
def test_the_command_takes_the_sheet_from_obs(anndata, tmp_path):
    single_cells(anndata).write_h5ad(tmp_path / "cells.h5ad")
    options = {"reference": "control", **QUICK}
    dcut_run(counts="cells.h5ad", sum_by="donor", out="o", cwd=tmp_path, **options)
    table = read_results(tmp_path / "o/treated_vs_control")[0]
    assert_same_table(table, dcut.analyze(COUNTS, SHEET, **options).table)


@pytest.mark.h5ad
def test_a_layer_is_chosen_and_the_refusals_list_them(anndata, tmp_path):
    data = single_cells(anndata, np.array)
    data.layers["umis"], data.layers["twice"] = data.X.copy(), 2 * data.X
    data.X = data.X / data.X.sum(axis=1, keepdims=True) * 1e4
    data.write_h5ad(tmp_path / "cells.h5ad")
    for source in (data, tmp_path / "cells.h5ad"):
        for options in ({}, {"sum_by": "donor"}, {"sum_by": "donor", "layer": "X"}):
            with pytest.raises(InputError, match=r"normalised.*set layer to .*'umis'") as caught:
                study_of(source, None, **options)
            assert "round" not in str(caught.value).rpartition("seems")[2]
        with pytest.raises(InputError, match=r"no layer 'UMI'.*'X'.*'umis'"):
            study_of(source, None, sum_by="donor", layer="UMI")
        assert_values(study_of(source, None, sum_by="donor", layer="umis", **AS_READ), COUNTS)
        assert_values(study_of(source, None, sum_by="donor", layer="twice", **AS_READ), 2 * COUNTS)
    with pytest.raises(InputError, match=r"`layer`.*AnnData"):
        study_of(COUNTS, layer="umis")


@pytest.mark.h5ad
def test_the_sums_that_scanpy_makes(anndata, tmp_path):
    layers = {"mean": COUNTS.T.to_numpy() / 7, "sum": COUNTS.T.to_numpy(float)}
    data = anndata.AnnData(obs=SHEET, var=pd.DataFrame(index=COUNTS.index), layers=layers)
    data.write_h5ad(tmp_path / "sums.h5ad")
    for source in (data, tmp_path / "sums.h5ad"):
        assert_values(study_of(source, None, **AS_READ), COUNTS)
