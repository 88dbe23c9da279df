"""Every supported form of a table or sheet gives the numbers that were written."""

import csv
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import required
from dcut.inputs.decoding import delimited
from dcut.inputs.decoding.delimited import EXACT_FLOATS
from dcut.inputs.parsing.sheets import sample_files
from dcut.options import Options
from dcut.preparation.study import load_study, treatment_of
from hypothesis import given, settings
from hypothesis import strategies as st

SHEET = "sample\tcondition\na1\tA\na2\tA\nb1\tB\nb2\tB\n"
CLEAN = "gene\ta1\ta2\tb1\tb2\ng2\t10\t1200\t30\t40\ng1\t5\t6\t0\t8\n"
EXPECTED = {"g2": [10, 1200, 30, 40], "g1": [5, 6, 0, 8]}
ODD_IDS = ["001", "1", "1e3", "2-a", "NA", "None", "é", "C57BL/6J", "=1+1", "1-Mar", "a b", "TRUE"]


def unprocessed(**options):
    return Options(**{"reference": "A", "filter": "none", "normalization": "none"} | options)


def values_of(study):
    """{id: values} in input order."""
    values = dict(zip(study.tested.tolist(), study.experiment.values.tolist(), strict=True))
    return {name: values[i] for i, name in enumerate(study.features.index) if i in values}


@pytest.fixture
def load(tmp_path):
    def run(table=CLEAN, sheet=SHEET, **options):
        paths = []
        for name, content in (("my counts.txt", table), ("samples.txt", sheet)):
            if isinstance(content, str):
                (tmp_path / name).write_bytes(content.encode())
                content = tmp_path / name
            paths.append(content)
        return load_study(*paths, unprocessed(**options).resolved())

    return run


FORMS = {
    "comma": CLEAN.replace("\t", ","),
    "semicolon": CLEAN.replace("\t", ";"),
    "aligned": CLEAN.replace("\t", "   ").replace("\ng", "\n  g"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n\t\t\t\t\n"),
    "comments": '# made by "x\n' + CLEAN.replace("\ng1", "\n# half way\ng1") + "#end\n",
    "title naming the samples": "Counts of a1 a2 b1 b2\nExported 2020\n\n" + CLEAN,
    "code fence": f"```tsv\n{CLEAN}```\n",
    "commented header": "#" + CLEAN,
    "stray spaces": CLEAN.replace("\t", " \t ").replace("\n", "\u00a0\n"),
    "upper case": CLEAN.replace("a1", "A1").replace("b2", "B2"),
    "trailing separators": CLEAN.replace("\n", "\t\t\n"),
    "trailing separator in rows": CLEAN.replace("40\n", "40\t\n").replace("8\n", "8\t\n"),
    "empty first column": "\t" + CLEAN.replace("\ng", "\n\tg"),
    "no final newline": CLEAN.rstrip(),
    "write.table": '"a1" "a2" "b1" "b2"\n"g2" 10 1.2e+03 30 40\n"g1" 5 6 0 8\n',
    "write.table, unused first sample": "x a1 a2 b1 b2\ng2 1 10 1200 30 40\ng1 2 5 6 0 8\n",
    "write.table after Excel": "a1,a2,b1,b2,\ng2,10,1200,30,40\ng1,5,6,0,8\n",
    "write.table, row numbers": "gene a1 a2 b1 b2\n1 g2 10 1200 30 40\n2 g1 5 6 0 8\n",
    "pandas, row numbers": ",gene,a1,a2,b1,b2\n0,g2,10,1200,30,40\n1,g1,5,6,0,8\n",
    "ids last": "b2,b1,a2,a1,gene\n40,30,1200,10,g2\n8,0,6,5,g1\n",
    "quoted thousands": CLEAN.replace("\t", ",").replace("1200", '"1,200"'),
    "spaced thousands": CLEAN.replace("1200", "1\u202f200"),
    "both marks": CLEAN.replace("\t", ";").replace("1200", "1.200,00"),
    "thousands beside fractions": CLEAN.replace("1200", "1,200").replace("30", "30.25"),
    "total row": CLEAN + "Total\t15\t1206\t30\t48\n",
    "merged HTSeq": CLEAN + "__no_feature\t9\t9\t9\t9\n",
    "featureCounts": '# Program:featureCounts; Command:"featureCounts" "x/a1.bam" "a2.sorted.bam" '
    '"b1Aligned.out.bam" "b2/Aligned.out.bam"\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx/a1.bam\t'
    "a2.sorted.bam\tb1Aligned.out.bam\tb2/Aligned.out.bam\n"
    "g2\t1;1\t1;5\t3;9\t+;+\t8\t10\t1200\t30\t40\ng1\tX\t1\t3\t-\t3\t5\t6\t0\t8\n",
    "featureCounts with extra attributes": "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\t"
    "a1.bam\ta2.bam\tb1.bam\tb2.bam\ng2\t1\t1\t3\t+\t8\tRho\t10\t1200\t30\t40\n"
    "g1\tX\t1\t3\t-\t3\tNA\t5\t6\t0\t8\n",
    "summary rows through R": CLEAN + "X__no_feature\t9\t9\t9\t9\nX_empty\t9\t9\t9\t9\n",
    "series matrix": '!Sample_geo_accession\t"a1"\t"a2"\t"b1"\t"b2"\n!series_matrix_table_begin\n'
    + CLEAN
    + "!series_matrix_table_end\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_the_table(load, form):
    assert list(values_of(load(FORMS[form])).items()) == list(EXPECTED.items())


SHEETS = {
    "title": "Condition of each sample\n\n" + SHEET,
    "code fence": f"```tsv\n{SHEET}```\n",
    "upper case": SHEET.replace("sample\tcondition", "Sample ; CONDITION").replace("\t", " ; "),
    "ids last": "condition,Sample_ID\nB,b2\nA,a1\nB,b1\nA,a2\n",
    "write.table": '"condition"\n"a1" "A"\n"a2" "A"\n"b1" "B"\n"b2" "B"\n',
    "write.csv": ",sample,condition\n1,a1,A\n2,a2,A\n3,b1,B\n4,b2,B\n",
    "line break in a cell": 'run,note,condition\na1,"x\ny",A\na2,,A\nb1,5" dish,B\nb2,,B\n',
    "no header": SHEET.partition("\n")[2],
    "no header, groups first": "A,a1\nA,a2\nB,b1\nB,b2\n",
    "across": "Design\nsample,a1,a2,b1,b2\nnote,w,x,,z\ncondition,A,A,B,B\n",
    "across, no corner": "\ta1\ta2\tb1\tb2\ncondition\tA\tA\tB\tB\n",
    "condition first": "condition,sample,x,y,z\nA,a1,1,1,1\nA,a2,1,1,1\nB,b1,1,1,1\nB,b2,1,1,1\n",
    "third level not in the table": SHEET + "c1\tC\n",
}


@pytest.mark.parametrize("form", SHEETS)
def test_forms_of_the_sheet(load, form):
    study = load(sheet=SHEETS[form], treatment="B")
    assert study.samples == ["a1", "a2", "b1", "b2"]
    assert study.experiment.design.labels.tolist() == [False, False, True, True]


def write_form(cells, form, folder):
    """Write rows of text and floats in the given form, independently of the readers."""
    if form["separator"] == "xlsx":
        book = openpyxl.Workbook()
        for row in [["My title"]] * form["title"] + cells:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(folder / "table.xlsx")
        return folder / "table.xlsx"
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=form["separator"],
        lineterminator=form["newline"],
        quoting=csv.QUOTE_ALL if form["quoted"] else csv.QUOTE_MINIMAL,
    )
    decimal = "," if form["separator"] == ";" else "."
    writer.writerows([["My title"], []] * form["title"])
    for row in cells:
        writer.writerow(x if isinstance(x, str) else repr(x).replace(".", decimal) for x in row)
    content = text.getvalue().encode("utf-8-sig" if form["bom"] else "utf-8")
    path = folder / ("table.txt.gz" if form["gzip"] else "table.txt")
    path.write_bytes(gzip.compress(content) if form["gzip"] else content)
    return path


FLAGS = dict.fromkeys(("quoted", "bom", "gzip", "title"), st.booleans())
FORM = st.fixed_dictionaries(
    {"separator": st.sampled_from([*"\t,; ", "xlsx"]), "newline": st.sampled_from(["\n", "\r\n"])}
    | FLAGS
)
NAMES = st.sampled_from(ODD_IDS) | st.text("abXY019 ,;.'\"_-é#", min_size=1, max_size=6).filter(
    lambda name: name == name.strip() and name[0] not in '#",;'
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    ids=st.lists(NAMES, min_size=1, max_size=8, unique=True),
    samples=st.lists(NAMES, min_size=4, max_size=6, unique=True),
    levels=st.lists(NAMES, min_size=2, max_size=2, unique=True),
    forms=st.tuples(FORM, FORM),
    counts=st.booleans(),
    id_title=st.sampled_from([["gene"], [""], []]),
    seed=st.integers(0, 99),
)
def test_any_table_in_any_form_reads_back(
    tmp_path_factory, ids, samples, levels, forms, counts, id_title, seed
):
    random = np.random.default_rng(seed)
    shape = len(ids), len(samples)
    values = random.integers(1, 5000, shape) if counts else random.normal(size=shape).round(12)
    cells = [[name, *row] for name, row in zip(ids, values.tolist(), strict=True)]
    sheet = [[sample, levels[i % 2]] for i, sample in enumerate(samples)]
    study = load_study(
        write_form([id_title + samples, *cells], forms[0], tmp_path_factory.mktemp("table")),
        write_form([["sample", "condition"], *sheet], forms[1], tmp_path_factory.mktemp("sheet")),
        unprocessed(reference=levels[0], data_type="counts" if counts else "continuous").resolved(),
    )
    order = [samples.index(sample) for sample in sorted(samples)]
    assert (study.samples, study.contrast.treatment) == (sorted(samples), levels[1])
    assert study.experiment.design.labels.tolist() == [i % 2 == 1 for i in order]
    assert list(values_of(study).items()) == list(zip(ids, values[:, order].tolist(), strict=True))


def test_floats_are_read_to_the_last_bit(load):
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(200, 4)), columns=SHEET.split()[2::2]
    )
    from_file = load(frame.to_csv(), data_type="continuous")
    assert values_of(from_file) == {str(i): list(row) for i, row in frame.iterrows()}


def test_samples_named_by_numbers_do_not_turn_a_row_into_the_header(load):
    sheet = "sample,condition\n1,0\n2,0\n3,1\n4,1\n"
    study = load("id,4,3,2,1\ng1,1,2,3,4\n", sheet, reference=0)
    assert values_of(study) == {"g1": [4, 3, 2, 1]}
    assert (study.contrast.reference, study.contrast.treatment) == ("0", "1")


def test_accents_match_however_they_are_stored(load):
    sheet = SHEET.replace("A", "e\u0301").replace("a1", "o\u0308")
    study = load(CLEAN.replace("a1", "ö"), sheet, reference="é")
    assert values_of(study)["g1"] == [6, 0, 8, 5]


def test_a_level_is_one_however_its_accents_are_stored(load):
    assert load(sheet=SHEET.replace("B", "é", 1).replace("B", "e\u0301")).contrast.treatment == "é"


def test_a_level_that_looks_mistyped_is_pointed_out(load):
    study = load(sheet=SHEET + "b3\tb\n", treatment="B")
    assert any("typing error: 'b'" in note for note in study.notes)


def test_text_columns_are_carried_and_numeric_ones_are_not(load):
    study = load(
        "id\tname\tLength\ta1\ta2\tb1\tb2\tscore\tvoom\tname\n"
        "g1\tNA\t900\t1\t2\t3\t4\thigh\tx\t\ng2\t007\t800\t5\t6\t7\t8\tlow\ty\tz\n"
        'g3\t5" UTR\t700\t5\t6\t7\t8\tlow\ty\n'
    )
    assert study.features.iloc[:, :-2].to_dict("list") == {
        "name": ["NA", "007", '5" UTR'],
        "input_score": ["high", "low", "low"],
        "input_voom": ["x", "y", "y"],
        "input_name": ["", "z", ""],
    }
    assert any("'Length'" in note for note in study.notes)


def test_text_far_down_a_column_keeps_the_whole_column_exact(load, monkeypatch):
    monkeypatch.setattr(delimited, "BATCH_CELLS", 12)
    names = ["01", "02", "03", "04", "X"]
    body = "".join(f"g{i},{name},1,2,3,{i + 1}\n" for i, name in enumerate(names))
    study = load("id,chr,a1,a2,b1,b2\n" + body)
    assert study.features["chr"].tolist() == names
    assert study.experiment.values[:, 3].tolist() == [1, 2, 3, 4, 5]


def test_estimated_counts_are_rounded_with_a_note(load):
    study = load(CLEAN.replace("\t", ";").replace(";10;", ";9,6;").replace(";5;", ";5,125;"))
    assert values_of(study) == EXPECTED
    assert any("(2 of 8) are rounded" in note for note in study.notes)


def test_duplicates_are_summed_on_request(load):
    table = "id,name,a1,a2,b1,b2\ng,y,1,2,3,4\nh,z,1,1,1,1\ng,x,10,20,30,40\n"
    study = load(table, duplicates="sum")
    assert values_of(study) == {"g": [11, 22, 33, 44], "h": [1, 1, 1, 1]}
    assert study.features["name"].tolist() == ["x; y", "z"]


def test_dataframes_are_joined_by_text_ids_and_left_unchanged(load):
    table = pd.DataFrame({4: [4, 8], "3": ["3", "7"], 2: [2.0, 6.0], 1: pd.array([1, 5])}, [20, 10])
    sheet = pd.DataFrame({"condition": [1.0, 1.0, 0.0, 0.0]}, index=[4, 3, 2, 1])
    before = table.copy()
    study = load(table, sheet, reference=0)
    assert values_of(study) == {"20": [1, 2, 3, 4], "10": [5, 6, 7, 8]}
    assert study.experiment.design.labels.tolist() == [False, False, True, True]
    pd.testing.assert_frame_equal(table, before)


def test_dataframes_read_without_an_index_column(load):
    assert values_of(load(*(pd.read_table(io.StringIO(x)) for x in (CLEAN, SHEET)))) == EXPECTED


def test_the_sheet_of_a_workbook_that_has_the_samples_is_read(load, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.read_table(io.StringIO(SHEET)).to_excel(book, sheet_name="design", index=False)
        table = pd.read_table(io.StringIO(CLEAN))
        table.to_excel(book, sheet_name="counts", index=False, startrow=2, startcol=1)
    assert values_of(load(tmp_path / "book.xlsx", tmp_path / "book.xlsx")) == EXPECTED


@pytest.mark.parametrize("layered", [False, True])
@pytest.mark.h5ad
def test_anndata(load, tmp_path, layered):
    anndata = pytest.importorskip("anndata")
    sparse = pytest.importorskip("scipy.sparse")
    counts = pd.read_table(io.StringIO(CLEAN), index_col=0).T.iloc[::-1].astype("float32")
    stored = anndata.AnnData(np.log1p(counts) if layered else counts)
    stored.var["symbol"] = ["Rho", "Rho"]
    if layered:
        stored.layers["counts"] = sparse.csr_matrix(counts.to_numpy())
    stored.write_h5ad(tmp_path / "data.h5ad")
    study = load(tmp_path / "data.h5ad")
    assert values_of(study) == EXPECTED
    assert study.features["symbol"].tolist() == ["Rho", "Rho"]


@pytest.fixture
def load_files(tmp_path, load):
    def run(contents, **options):
        sheet = "sample,condition,File\n"
        for sample, content in zip(("a1", "a2", "b1", "b2"), contents, strict=True):
            (tmp_path / f"{sample} out.gz").write_bytes(gzip.compress(content.encode()))
            sheet += f"{sample},{sample[0].upper()},{sample} out.gz\n"
        return load(None, sheet, **options)

    return run


SAMPLE_FILES = {
    "HTSeq": "g2\t{0}\ng1\t{1}\n__no_feature\t7\n__ambiguous\t0\n",
    "old HTSeq": "g2\t{0}\ng1\t{1}\nno_feature\t7\nalignment_not_unique\t0\n",
    "HTSeq with names": "g2\tRho\t{0}\ng1\t\t{1}\n__no_feature\t\t7\n",
    "header": "Sample 1\n\nfeature,count\ng2,{0}\ng1,{1}\n",
    "number as title": "gene\t8042381\ng2\t{0}\ng1\t{1}\n",
    "STAR": "N_unmapped\t3\t3\t3\nN_noFeature\t1\t2\t3\ng2\t9\t1\t{0}\ng1\t9\t1\t{1}\n",
    "GDC": "# gene-model: v36\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\t"
    "tpm_unstranded\nN_unmapped\t\t3\t3\t3\t\ng2\tRho\t9\t1\t{0}\t0.5\ng1\tX\t9\t1\t{1}\t0.5\n",
    "featureCounts": "# Program\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx.bam\n"
    "g2\t1\t1\t3\t+\t3\t{0}\ng1\tX\t1\t3\t-\t3\t{1}\n",
    "kallisto": "target_id\tlength\teff_length\test_counts\ttpm\n"
    "g2\t9\t8.5\t{0}\t{0}e3\ng1\t9\t8.5\t{1}\t{1}e3\n",
    "featureCounts with extra attributes": "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\t"
    "level\tx.bam\ng2\t1\t1\t3\t+\t3\tRho\t2\t{0}\ng1\tX\t1\t3\t-\t3\tNA\t1\t{1}\n",
    "salmon, other order": "Num Reads,TPM,Effective Length,Name\n{0},{0}e3,9,g2\n{1},{1}e3,9,g1\n",
    "DEXSeq": "g2\t{0}\ng1\t{1}\n_ambiguous\t4\n_empty\t700\n_lowaqual\t0\n",
}


@pytest.mark.parametrize("form", SAMPLE_FILES)
def test_one_file_per_sample(load_files, form):
    contents = [SAMPLE_FILES[form].format(*pair) for pair in zip(*EXPECTED.values(), strict=True)]
    study = load_files(contents, strand="reverse")
    assert list(values_of(study).items()) == list(EXPECTED.items())


def test_tags_are_joined_on_their_union(load_files, tmp_path):
    study = load_files(["TAG\tCOUNT\nAC\t1\nGG\t2\n", "GG\t3\n", "TAG 4\nAC 5\n", "GG\t6\nTT\t0\n"])
    assert values_of(study) == {
        "AC": [1, 0, 5, 0],
        "GG": [2, 3, 0, 6],
        "TAG": [0, 0, 4, 0],
        "TT": [0, 0, 0, 0],
    }
    assert any("joined on all 4" in note for note in study.notes)
    assert sample_files(tmp_path / "samples.txt")[1] == tmp_path / "a2 out.gz"


def test_the_sheet_alone_gives_the_treatment_and_no_files(tmp_path):
    (tmp_path / "samples.tsv").write_text(SHEET)
    assert treatment_of(tmp_path / "samples.tsv", Options(reference="B")) == "A"
    assert sample_files(tmp_path / "samples.tsv") == []


def alternating(samples):
    return pd.DataFrame({"condition": ["AB"[i % 2] for i in range(len(samples))]}, index=samples)


@pytest.mark.parametrize(
    ("name", "first_sample", "parsing"),
    [
        ("featurecounts.txt", 5, {"skiprows": 1}),
        ("geo_counts_with_length.txt", 1, {}),
        ("r_write_table_default.txt", 0, {"sep": " "}),
        ("r_write_table_tab.txt", 0, {}),
        ("salmon.merged.gene_counts.tsv", 1, {}),
        ("GSE20986_series_matrix.txt.gz", 0, {"comment": "!", **EXACT_FLOATS}),
    ],
)
def test_tables_as_programs_wrote_them(load, data, name, first_sample, parsing):
    path = required(data / "formats" / name)
    expected = pd.read_table(path, index_col=0, **parsing).iloc[:, first_sample:].sort_index(axis=1)
    arrays = name.startswith("GSE")
    study = load(
        path, alternating(expected.columns), data_type="continuous" if arrays else "counts"
    )
    expected = expected if arrays else expected.round()
    assert study.features.index.tolist() == [str(name) for name in expected.index]
    np.testing.assert_array_equal(study.experiment.values, expected.iloc[study.tested])


@pytest.mark.parametrize(
    ("name", "strand", "column", "genes"),
    [
        ("htseq.txt", None, 1, slice(0, -5)),
        ("htseq_with_header.tsv", None, 1, slice(1, -5)),
        ("star_ReadsPerGene.out.tab", "unstranded", 1, slice(4, None)),
        ("star_ReadsPerGene.out.tab", "forward", 2, slice(4, None)),
    ],
)
def test_sample_files_as_programs_wrote_them(load_files, data, name, strand, column, genes):
    text = required(data / "formats" / name).read_text()
    cells = [line.split("\t") for line in text.splitlines()[genes]]
    texts = [text.replace("\t0\n", f"\t{i}\n").replace("\t0\t", f"\t{i}\t") for i in range(4)]
    study = load_files(texts, strand=strand)  # not copies, which would be refused
    assert [values[0] for values in values_of(study).values()] == [int(x[column]) for x in cells]
    assert list(study.features.index) == [row[0] for row in cells]


def test_a_sheet_with_the_row_numbers_of_a_selection(load):
    sheet = ",sample,condition\n7,b1,B\n2,a1,A\n3,a2,A\n11,b2,B\n"
    assert values_of(load(sheet=sheet)) == EXPECTED


def test_paths_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~samples.tsv").write_text(SHEET)
    (tmp_path / "counts.tsv").write_text(CLEAN)
    assert (
        values_of(load_study("~/counts.tsv", "~samples.tsv", unprocessed().resolved())) == EXPECTED
    )
