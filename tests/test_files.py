"""Encodings, compression, workbooks, odd sheets and ids, and files beyond the limits."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt
from conftest import required
from dcut import InputError
from dcut.inputs import limits
from dcut.inputs.decoding import files
from dcut.inputs.parsing.sheets import sample_files
from hypothesis import given, settings
from hypothesis import strategies as st
from running import execute
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, noted, study_of

COUNTS = counts_of(30).rename(index={"g0020": "Müller’s–µ"})
TEXT = COUNTS.to_csv(sep="\t")


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


PACKED = {
    "": bytes,
    ".GZ": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zip": lambda data: zipped({"d/": b"", "d/t.tsv": data, "__MACOSX/d/._t.tsv": b"\0\5"}),
}


@pytest.mark.parametrize("ending", PACKED)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_encodings_in_every_compression(tmp_path, ending, encoding):
    mark = "" if encoding == "cp1252" else "\ufeff"
    table, sheet = (
        written(tmp_path, f"{name} [1].txt{ending}", PACKED[ending]((mark + text).encode(encoding)))
        for name, text in (("t", TEXT), ("s", SHEET.to_csv().replace("treated", "traité")))
    )
    study = study_of(table, sheet, **AS_READ)
    assert_values(study, COUNTS)
    assert study.contrast.treatment == "traité"
    assert noted(study, "Windows-1252") == (encoding == "cp1252")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(text=st.text(st.characters(codec="utf-8", min_codepoint=32), min_size=1))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert files.encoding_of(io.BytesIO(f"id\t{text}\n".encode())) == "utf_8"


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("shift_jis", "遺伝子表"), ("gbk", "基因"), ("cp1251", "ген"), ("mac_roman", "çèÅ")],
)
def test_another_encoding_changes_no_number_and_is_noted(tmp_path, encoding, word):
    counts = COUNTS.set_axis([f"{word}{row}" for row in range(len(COUNTS))])
    study = study_of(written(tmp_path, "t.csv", counts.to_csv().encode(encoding)), **AS_READ)
    assert_values(study, counts.set_axis(study.features.index))
    assert noted(study, "t.csv", "save it as UTF-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_sample_of_a_long_file_ends_on_a_character(monkeypatch, encoding):
    for size in range(8, 40, 4):
        monkeypatch.setattr(files, "SAMPLED_BYTES", size)
        stream = io.BytesIO(("é€😀\t1\n" * 20).encode(encoding))
        assert files.encoding_of(stream) == encoding.replace("-", "_")


def test_another_encoding_beyond_the_sample_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SAMPLED_BYTES", 40)
    with pytest.raises(InputError, match="not in one encoding"):
        study_of(written(tmp_path, "t.txt", TEXT.encode("cp1252")))


def write_xls(path, frame):
    book = xlwt.Workbook()
    sheet = book.add_sheet("counts")
    for row, cells in enumerate([[frame.index.name, *frame], *frame.itertuples()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


@pytest.mark.parametrize("ending", ["xls", "ods", "xlsx"])
def test_workbooks(tmp_path, ending):
    table, sheet = tmp_path / f"t.{ending}", tmp_path / f"s.{ending}"
    for path, frame in ((table, COUNTS), (sheet, SHEET)):
        write_xls(path, frame) if ending == "xls" else frame.to_excel(path)
    assert_values(study_of(table, sheet, **AS_READ), COUNTS)
    content = table.read_bytes()
    for name, data in (
        (f"t.{ending}.gz", gzip.compress(content)),
        ("t.zip", zipped({table.name: content})),
    ):
        assert_values(study_of(written(tmp_path, name, data), **AS_READ), COUNTS)
    with pytest.raises(InputError, match=f"cut.{ending}"):
        study_of(written(tmp_path, f"cut.{ending}", content[: len(content) // 2]))


def test_text_that_is_named_xls(tmp_path):
    assert_values(study_of(written(tmp_path, "gene_count.xls", TEXT), **AS_READ), COUNTS)


def test_the_first_of_several_fitting_sheets_is_read_with_a_note(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="openpyxl") as book:
        COUNTS.to_excel(book, sheet_name="raw")
        (COUNTS * 2).to_excel(book, sheet_name="doubled")
    study = study_of(tmp_path / "t.xlsx", **AS_READ)
    assert_values(study, COUNTS)
    assert noted(study, "Several sheets would fit", "'raw'")


def test_a_hidden_sheet_is_not_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="openpyxl") as book:
        (COUNTS * 2).to_excel(book, sheet_name="old")
        COUNTS.to_excel(book, sheet_name="new")
        book.book.active, book.book["old"].sheet_state = 1, "hidden"
    assert_values(study_of(tmp_path / "t.xlsx", **AS_READ), COUNTS)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.zip", zipped({"a.tsv": TEXT, "b.tsv": TEXT}), "2 files .'a.tsv', 'b.tsv'"),
        *((f"t{end}", PACKED[end](TEXT.encode())[:-30], "cannot be read") for end in [*PACKED][1:]),
        ("t.tsv", gzip.compress(TEXT.encode()), "ending of its format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives_that_cannot_be_read(tmp_path, name, content, words):
    with pytest.raises(InputError, match=f"{name}.*{words}"):
        study_of(written(tmp_path, name, content))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_an_enormous_line_is_refused_under_a_cap_on_memory(tmp_path):
    """The line has 4 GB, and the process may take 500 MB more than it has after its imports."""
    table = written(tmp_path, "t.gz", gzip.compress(b"1234567," * 2**21) * 256)
    SHEET.to_csv(tmp_path / "s.csv")
    program = f"""
import resource, dcut.analysis
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 500_000_000,) * 2)
try:
    dcut.analyze({str(table)!r}, {str(tmp_path / "s.csv")!r}, reference="control")
except dcut.InputError as error:
    print(error)
"""
    said = execute([sys.executable, "-c", program]).stdout
    assert f"line 1 is longer than the limit of {limits.MAX_LINE:,}" in said


def test_a_lack_of_memory_is_called_so(tmp_path, monkeypatch):
    def exhausted(*arguments, **keywords):
        raise pd.errors.ParserError("Error tokenizing data. C error: out of memory")

    monkeypatch.setattr(pd, "read_csv", exhausted)
    with pytest.raises(MemoryError, match=r"not enough memory to read .*t\.tsv"):
        study_of(written(tmp_path, "t.tsv", TEXT))


def test_a_tab_separated_table_is_not_split_on_spaces(tmp_path):
    table = pd.concat([COUNTS.add_prefix(f"{x} ") for x in ("Peptides", "LFQ intensity")], axis=1)
    table.insert(0, "Fasta headers", "a long name " * 6)
    for separator in "\t,;":
        path = written(tmp_path, "t.txt", table.to_csv(sep=separator))
        with pytest.raises(InputError, match=r"no column for the samples 'C1'.*'LFQ intensity C1'"):
            study_of(path)


@pytest.mark.parametrize(
    "text",
    [
        "".join(
            f"{level}\t{name}\t{name}_1.fq\t{name}_2.fq\n" for name, level in SHEET.itertuples()
        ),
        SHEET.T.to_csv(index=False),
    ],
    ids=["Trinity", "across"],
)
def test_an_ambiguous_sheet_without_a_header_is_called_so(tmp_path, text):
    with pytest.raises(InputError, match=r"has no header.*'sample' and 'condition'"):
        study_of(COUNTS, written(tmp_path, "s.txt", text))


def test_a_sheet_that_runs_across(tmp_path):
    sheet = SHEET.assign(file=[f"{name}.txt" for name in IDS])
    path = written(tmp_path, "s.csv", sheet.T.to_csv())
    assert sample_files(path) == [tmp_path / f"{name}.txt" for name in IDS]
    for source in (path, sheet.T, pd.read_csv(path)):
        assert study_of(COUNTS, source).experiment.design.labels.tolist() == [0, 0, 0, 1, 1, 1]
    with pytest.raises(InputError, match="no column 'group'; its columns are 'condition', 'file'"):
        study_of(COUNTS, path, condition="group")


@pytest.mark.parametrize("title", ["id", "Run", ""])
def test_frames_whose_ids_are_in_their_first_column(title):
    table, sheet = (
        pd.read_csv(io.StringIO(frame.rename_axis(title).to_csv())) for frame in (COUNTS, SHEET)
    )
    assert_values(study_of(table, sheet.iloc[::-1], **AS_READ), COUNTS)


def test_subset_chooses_rows_of_the_sheet():
    counts = pd.concat([COUNTS, counts_of(30, 1).set_axis(COUNTS.index).add_suffix("x")], axis=1)
    sheet = pd.concat([SHEET.assign(tissue="liver, left"), SHEET.add_suffix("x", axis=0)])
    sheet = sheet.assign(day=[1.0, 1, 2] * 4).fillna("lung")
    for subset in (
        {"tissue": "liver, left"},
        "tissue=liver, left",
        ["Tissue=liver, left", "day=1,2"],
    ):
        study = study_of(counts, sheet, subset=subset, **AS_READ)
        assert_values(study, COUNTS)
        assert noted(study, "only the 6 where") and not noted(study, "Numeric columns")
    study = study_of(counts, sheet, subset={"tissue": ["lung"], "day": 1.0})
    assert study.samples == ["C1x", "C2x", "T1x", "T2x"]
    for subset, words in (
        ({"tissue": "brain"}, "'brain', but column 'tissue' has the levels"),
        ({"organ": "lung"}, "no column 'organ'"),
        ({"tissue": "lung", "day": []}, "`subset` must"),
        ("lung", "`subset` must"),
    ):
        with pytest.raises(InputError, match=words):
            study_of(counts, sheet, subset=subset)
    sheet.loc["T3x", "tissue"] = "Lung"
    with pytest.raises(InputError, match=r"'Lung' in column 'tissue'.*typing error"):
        study_of(counts, sheet, subset={"tissue": "lung"})


@pytest.mark.parametrize(
    "date", ["2-Sep", "02-Sep", "Sep-02", "01. Mrz", "9/2/2020", "2020-09-02", "44076", "2.31E+19"]
)
def test_gene_names_that_became_dates(date):
    assert noted(study_of(COUNTS.rename(index={"g0003": date})), "spreadsheet", repr(date))
    for duplicates in ("refuse", "sum"):
        with pytest.raises(InputError, match=r"row 5: .* different genes") as caught:
            study_of(COUNTS.rename(index={"g0003": date, "g0004": date}), duplicates=duplicates)
        assert "sum" not in str(caught.value)


def test_a_date_in_a_workbook_and_names_that_are_no_dates(tmp_path):
    COUNTS.to_excel(tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.active["A3"] = pd.Timestamp("2020-03-01")
    book.save(tmp_path / "t.xlsx")
    assert noted(study_of(tmp_path / "t.xlsx"), "spreadsheet", "2020-03-01")
    real = ["SEPT2", "MARCH1", "Oct-4", "sep-1", "DEC1", "1-1-1", "2310009E13Rik", "1.1.1.1"]
    assert not noted(study_of(COUNTS.iloc[:8].set_axis(real)), "spreadsheet")
    assert not noted(study_of(COUNTS.set_axis(range(44070, 44100))), "spreadsheet")


@pytest.mark.parametrize("per_sample", [False, True])
def test_identical_rows_of_one_id_count_once(tmp_path, per_sample):
    rows = [[5, 6, 7, 8, 9, 10], [5, 6, 7, 8, 9, 10], [3, 1, 1, 1, 1, 1], [3, 2, 2, 2, 2, 2]]
    table, sheet = pd.DataFrame(rows, ["miR-1", "miR-1", "miR-2", "miR-2"], IDS), SHEET
    if per_sample:  # the rows of miR-2 are equal in one file, by chance
        paths = [written(tmp_path, name, table[name].to_csv(header=False)) for name in IDS]
        table, sheet = None, SHEET.assign(file=paths)
    study = study_of(table, sheet, duplicates="sum", **AS_READ)
    assert_values(study, pd.DataFrame([rows[0], [6, 3, 3, 3, 3, 3]], ["miR-1", "miR-2"], IDS))
    assert noted(study, "identical rows are counted once: 'miR-1'.")


def test_the_reported_cases(data):
    def case(name, counts="counts.tsv", **options):
        folder = data / "cases" / name
        return study_of(counts and folder / counts, folder / "samples.tsv", **options)

    plain = required(data / "cases") / "dataframe-sheet-first-column"
    expected = pd.read_table(plain / "counts.tsv", index_col=0)
    sheet = pd.read_table(plain / "samples.tsv")
    assert_values(study_of(plain / "counts.tsv", sheet, **AS_READ), expected)
    for name in ("utf16-sheet", "sheet-without-header"):
        study = case(name, **AS_READ)
        assert_values(study, expected)
        assert study.experiment.design.labels.tolist() == [0] * 4 + [1] * 4

    exons = case("dexseq-summary-rows", None).features.index
    assert list(exons) == [f"g{gene:04}:001" for gene in range(1, 401)]
    table = pd.read_table(data / "cases/mirna-repeated-per-precursor/counts.tsv", index_col=0)
    once = table[~table.index.duplicated()].drop(columns="precursor")
    assert_values(case("mirna-repeated-per-precursor", duplicates="sum", **AS_READ), once)
    path = data / "cases/spectronaut-filtered/counts.tsv"
    complete = pd.read_table(path, index_col=0, na_values="Filtered").dropna()
    assert_values(case("spectronaut-filtered", data_type="continuous"), complete)
    assert noted(case("zero-means-missing", data_type="continuous"), "not detected")
    for name, options, words in (
        ("copied-sample", {}, "'C1', 'C2'; 'T1', 'T2'"),
        ("zero-means-missing", {}, "intensities, not counts"),
        ("tab-file-split-on-spaces", {"data_type": "continuous"}, "has 'LFQ intensity C1'"),
    ):
        with pytest.raises(InputError, match=words):
            case(name, **options)


def test_a_column_that_pairs_the_samples_is_named_unless_it_is_used():
    sheet = SHEET.assign(donor=[*"xyzzxy"], lane=[*"xyzxyy"], replicate=[1, 2, 3] * 2)
    assert noted(study_of(counts_of(30), sheet), "Column 'donor' pairs")
    assert not noted(study_of(counts_of(30), sheet, block="donor"), "pairs the samples")
    assert not noted(study_of(counts_of(30), sheet.drop(columns="donor")), "pairs the samples")
