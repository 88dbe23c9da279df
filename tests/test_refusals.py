"""Bad tables, sheets and designs are refused with the file and the place of the fault."""

import gzip

import numpy as np
import pandas as pd
import pytest
from dcut import InputError
from dcut.inputs import limits
from dcut.inputs.decoding import delimited
from dcut.options import Options
from dcut.preparation.study import load_study

SHEET = "sample,condition,pair\na1,A,x\na2,A,y\nb1,B,x\nb2,B,y\n"
HEADER = "gene,a1,a2,b1,b2\n"
TABLE = HEADER + "g1,100,200,300,400\n\ng2,50,60,70,80\n"
SAMPLES = ["a1", "a2", "b1", "b2"]


@pytest.fixture
def refusal(tmp_path):
    def run(table=TABLE, sheet=SHEET, name="counts.csv", **options):
        (tmp_path / "samples.csv").write_text(sheet)
        if isinstance(table, str | bytes):
            (tmp_path / name).write_bytes(table if isinstance(table, bytes) else table.encode())
            table = tmp_path / name
        resolved = Options(**{"reference": "A"} | options).resolved()
        with pytest.raises(InputError) as caught:
            load_study(table, tmp_path / "samples.csv", resolved)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return run


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (TABLE + "g1,1,2,3,4\n", ["line 5", "duplicate feature id 'g1'"]),
        (TABLE.replace("60", "-60"), ["line 4", "'g2'", "'a2'", "negative"]),
        (TABLE.replace("60", "NA"), ["line 4", "'g2'", "'a2'", "missing"]),
        (TABLE.replace(",80\n", ""), ["line 4", "'b2'", "missing"]),
        (TABLE.replace("60", "6o"), ["line 4", "'6o' is not a number", "'g2'", "'a2'"]),
        (TABLE.replace("60", "TRUE").replace("200", "FALSE"), ["line 2", "not a number"]),
        (TABLE.replace("60", "inf"), ["line 4", "not a usable number"]),
        (TABLE.replace("60", "3000000000"), ["line 4", "above the limit"]),
        (TABLE.replace("60", "9" * 30), ["line 4", "above the limit"]),
        (TABLE.replace("60", "6\x000"), ["line 4", "damaged"]),
        (TABLE.replace("60", "6,0"), ["line 4", "6 cells"]),
        (TABLE.replace("00\n", "00,1\n").replace("80\n", "80,1\n"), ["line 2", "6 cells"]),
        (TABLE.replace("g2", ""), ["line 4", "no feature id"]),
        (TABLE.replace("g1", '"g1').replace("g2", 'g2"'), ["line 2", "closes on line 4"]),
        (TABLE.replace("0,", "0.5,").replace("0\n", "0.2\n"), ["FPKM", "round them"]),
        (TABLE.replace("g1", '"g1'), ["line 2", "quotation mark"]),
        (TABLE.replace("60", "0").replace("200", "0"), ["sample 'a2' is empty"]),
        (TABLE.replace("60", "0").replace("200", "0") + "g3,0,100,0,0\n", ["'a2'", "filter"]),
        (TABLE.replace("b2", "b_2"), ["no column for the sample 'b2'", "'b_2'"]),
        ("gene,a1,a2,b1,b2,a1\ng,1,2,3,4,5\n", ["duplicate columns (2 and 6)", "'a1'"]),
        ("gene,w,x,y,z\ng,1,2,3,4\n", ["no column", "'w', 'x'"]),
        ("id,g1,g2\na1,1,2\na2,1,2\nb1,1,2\nb2,1,2\n", ["transpose"]),
        ("a1,a2,b1,b2\n1,2,3,4\n", ["no column of feature ids"]),
        (TABLE.replace(",", "\t").replace("200", "1,200"), ["'1,200' could mean 1200"]),
        (TABLE.replace(",", ";").replace("200", "1.200"), ["'1.200' could mean 1200"]),
        (TABLE + "g3,1.100,1.250,2.001,990\n", ["'1.100' could mean 1100"]),
        (HEADER + "g,0,1,0,2\nh,1,0,1,0\n", ["passes the filter"]),
        (HEADER, ["empty table"]),
        (HEADER + "__no_feature,1,2,3,4\n", ["empty table"]),
        ("\n", ["is empty"]),
        (TABLE.encode("utf-16-le"), ["line 1", "byte-order mark", "UTF-8"]),
    ],
)
def test_faults_of_the_table(refusal, table, words):
    message = refusal(table)
    assert all(word in message for word in ["counts.csv", *words]), message


@pytest.mark.parametrize(
    ("sheet", "options", "words"),
    [
        (SHEET + "a1,B,x\n", {}, ["line 6", "duplicate sample id 'a1'"]),
        (SHEET + ",B,x\n", {}, ["line 6", "no sample id"]),
        (SHEET, {"reference": "a"}, ["reference 'a'", "'A', 'B'"]),
        (SHEET, {"reference": None}, ["set reference", "'A', 'B'"]),
        (SHEET, {"treatment": "C"}, ["treatment 'C'", "'A', 'B'"]),
        (SHEET, {"treatment": "A"}, ["both 'A'"]),
        (SHEET + "c1,C,x\n", {}, ["set treatment", "'A', 'B', 'C'"]),
        (SHEET.replace("B", "A"), {}, ["two groups"]),
        (SHEET.replace("b1,B", "b1,A"), {"method": "bei2016"}, ["level 'B'", "'b2'", "replicates"]),
        (SHEET.replace("b1,B", "b1,"), {}, ["'condition' is empty", "'b1'"]),
        (SHEET, {"condition": "group"}, ["no column 'group'", "'condition', 'pair'"]),
        (SHEET.replace("pair", "condition"), {}, ["more than one column"]),
        (SHEET, {"block": "batch"}, ["no column 'batch'"]),
        (SHEET.replace("A,y", "A,x").replace("B,x", "B,y"), {"block": "pair"}, ["confounded"]),
        (SHEET.replace("B,y", "B,z"), {"block": "pair"}, ["no replicates"]),
        (SHEET.replace("B,y", "B,"), {"block": "pair"}, ["'pair' is empty", "'b2'"]),
        ("sample,condition\n", {}, ["no samples"]),
    ],
)
def test_faults_of_the_design(refusal, sheet, options, words):
    message = refusal(sheet=sheet, **options)
    assert all(word in message for word in ["samples.csv", *words]), message


@pytest.mark.parametrize(
    ("transform", "words"),
    [
        (lambda x: np.log2(x + 1), "log values"),
        (lambda x: np.log2(x + 1).round(3), "log values"),
        (lambda x: np.log2(x / x.sum() * 100 + 0.01), "log values"),
        (lambda x: (x / x.sum() * 1e6).round(2), "TPM"),
        (lambda x: (x / x.sum() * 1e6).iloc[10:], "TPM"),
        (lambda x: x / (x + 100), "beta values"),
    ],
)
def test_transformed_values_are_not_counts(refusal, transform, words):
    counts = np.random.default_rng(0).negative_binomial(2, 0.01, (500, 4))
    message = refusal(transform(pd.DataFrame(counts, columns=SAMPLES)).to_csv())
    assert words in message
    assert "continuous" in message


def test_a_row_of_counts_is_never_taken_for_the_header(refusal):
    sheet = "sample,condition\n1,A\n2,A\n3,B\n4,B\n"
    table = "gene,w,x,y,z\n" + "g,9,9,9,9\n" * 2 + "h,1,2,3,4\ni,5,6,7,8\n"
    assert "no column for the samples" in refusal(table, sheet)


@pytest.mark.parametrize("name", ["counts.gz", "counts.xlsx", "counts.h5ad"])
def test_damaged_files(refusal, name):
    assert name in refusal(gzip.compress(TABLE.encode())[:-12], name=name)


def test_absent_files(refusal, tmp_path):
    assert "nowhere.tsv does not exist" in refusal(tmp_path / "nowhere.tsv")
    assert "is a folder with no files such as matrix.mtx.gz" in refusal(tmp_path)
    assert "Set counts" in refusal(None)


def test_the_empty_table_of_a_sequencing_series(refusal, data):
    sheet = "sample,condition\n" + "".join(f"GSM127586{i},{'AB'[i % 2]}\n" for i in range(2, 6))
    assert "supplementary" in refusal(data / "formats" / "GSE52778_series_matrix.txt", sheet)


@pytest.mark.parametrize(
    ("usual", "last", "words"),
    [
        ("g\t1\nh\t2\n__no_feature\t3\n", "g\t1\n__no_feature\t3\n", ["b2.txt lacks", "'h'"]),
        ("g\t1\nh\t0\ni\t4\n", "g\t1\nh\t0\n", ["b2.txt lacks", "'i'", "a1.txt"]),
        ("g\t1\nh\t2\n__no_feature\t3\n", "g\t1\n", ["b2.txt lacks", "'h'"]),
        ("N_unmapped\t1\t1\t1\ng\t3\t1\t2\n", "g\t1\n", ["a1.txt", "set strand"]),
        ("g\t1\nh\t2\n", "g\t1\nh\t-2\n", ["b2.txt, line 2", "negative"]),
        ("g\t1\nh\t2\ni\t3\n", "g\t1\nh\tx\ni\t3\n", ["b2.txt, line 2", "not a number"]),
        ("g\t1\nh\t2\ni\t3\n", "g\t1x\nh\t2\ni\t3\n", ["b2.txt, line 1", "not a number"]),
        ("g\t1\nh\t2\n", "g\t1\ng\t2\n", ["b2.txt, line 2", "duplicate"]),
        ("g\t1\nh\t2\n", "g\t1\t5\nh\t2\t5\n", ["b2.txt", "2 columns of numbers"]),
        ("g1\t1\ng2\t2\n", "g1\tlow\ng2\t2\n", ["b2.txt, line 1", "not a number"]),
        ("AC\t1\nGT\t2\n", "AC\t\nGT\t2\n", ["b2.txt, line 1", "missing"]),
        ("g\t1\nh\t2\n", "", ["b2.txt", "no rows"]),
    ],
)
def test_faults_of_sample_files(refusal, tmp_path, usual, last, words):
    for sample in SAMPLES:
        (tmp_path / f"{sample}.txt").write_text(last if sample == "b2" else usual)
    sheet = "sample,condition,file\n" + "".join(f"{x},{x[0].upper()},{x}.txt\n" for x in SAMPLES)
    message = refusal(None, sheet)
    assert all(word in message for word in words), message


def test_two_samples_with_one_file(refusal, tmp_path):
    (tmp_path / "x.txt").write_text("g\t1\n")
    sheet = "sample,condition,file\n" + "".join(f"{x},{x[0].upper()},x.txt\n" for x in SAMPLES)
    assert "'a1' and 'a2' both name 'x.txt'" in refusal(None, sheet)


def test_reading_stops_at_the_limit(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEATURES", 10)
    monkeypatch.setattr(delimited, "BATCH_CELLS", 20)
    body = "".join(f"g{i},1,2,3,4\n" for i in range(30))
    assert "limit of 10 features" in refusal(HEADER + body + "never,reached,,,,,,x\n")
    assert "limit of 10 features" in refusal(pd.DataFrame(1, range(11), SAMPLES))


def test_too_many_samples(refusal):
    body = "".join(f"s{i},A\n" for i in range(limits.MAX_SAMPLES + 1))
    assert "limit of 10,000 samples" in refusal(sheet="sample,condition\n" + body)


@pytest.mark.parametrize("options", [{"normalization": "total"}, {"filter": "range"}])
def test_scaling_needs_values_that_are_not_negative(refusal, options):
    assert "not negative" in refusal(TABLE.replace("60", "-6"), data_type="continuous", **options)


def test_a_sample_that_is_empty_without_the_incomplete_features(refusal):
    table = HEADER + "g1,100,200,NA,400\ng2,500,0,700,800\n"
    assert "'a2' is empty" in refusal(table, data_type="continuous", normalization="total")


def test_a_tables_text_in_place_of_its_path():
    with pytest.raises(InputError, match="cannot be read") as caught:
        load_study(None, SHEET * 100, Options(reference="A").resolved())
    assert len(str(caught.value)) < 200
