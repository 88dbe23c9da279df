"""Quantifiers' files, against tximport and against counts whose truth is known."""

import gzip
import subprocess

import dcut
import numpy as np
import pandas as pd
import pytest
import yaml
from dcut import InputError
from dcut.inputs.reading import read_table, with_sheet
from dcut.inputs.sheet import Selection
from dcut.validation import parse_options
from dcut.workflow.plan import plan_run
from running import QUICK, assert_same_table, dcut_run, read_results, snakemake
from studies import AS_READ, IDS, SHEET, assert_values, counts_of, frame_of, noted, study_of

TITLES = {
    "salmon": ["Name", "Length", "EffectiveLength", "TPM", "NumReads"],
    "kallisto": ["target_id", "length", "eff_length", "tpm", "est_counts"],
    "RSEM": ["transcript_id", "length", "effective_length", "TPM", "expected_count"],
    "RSEM genes": ["gene_id", "length", "effective_length", "TPM", "expected_count"],
}
TXIMPORT = """
folder <- commandArgs(TRUE)[1]
sheet <- read.delim(file.path(folder, "samples.tsv"))
files <- setNames(file.path(folder, sheet$file), sheet$sample)
for (level in c("genes", "transcripts")) {
  found <- tximport::tximport(files, "salmon", tx2gene = read.delim("tx2gene.tsv"),
    txOut = level == "transcripts", countsFromAbundance = "lengthScaledTPM", dropInfReps = TRUE)
  write.csv(found$counts, paste0(level, ".csv"))
}
"""


def test_counts_equal_tximport_before_rounding(data, needs_r, tmp_path):
    folder = data / "salmon_macrophage"
    genes = pd.read_table(folder / "tx2gene.tsv").iloc[500:]  # so that some reads have no gene
    genes.to_csv(tmp_path / "tx2gene.tsv", sep="\t", index=False)
    (tmp_path / "reference.R").write_text(TXIMPORT)
    subprocess.run(["Rscript", "reference.R", folder], cwd=tmp_path, check=True)
    for level, tx2gene in (("genes", tmp_path / "tx2gene.tsv"), ("transcripts", None)):
        options = parse_options({"reference": "naive", "tx2gene": tx2gene})
        sheet = with_sheet(None, folder / "samples.tsv", options, lambda sheet: sheet)
        table = read_table(None, sheet, Selection(needed=sheet.ids, listed=sheet.ids), options)
        expected = pd.read_csv(tmp_path / f"{level}.csv", index_col=0)
        assert sorted(table.ids) == sorted(expected.index)
        difference = np.abs(table.values - expected.loc[table.ids, table.samples]).max(axis=None)
        print(level, "differ by", difference)
        assert difference < 1e-6
        assert any("transcripts, not genes" in note for note in table.notes) == (not tx2gene)


def quantified(folder, tool="salmon", names=("s.1", "l.2", "h.1", "x.1")):
    """Gene G switches from its short to its long transcript, with as many molecules as before.

    Its reads triple, while those of H and of the transcript without a gene stay as they are.
    """
    lengths = np.array([1000, 3000, 2000, 500])
    for number, sample in enumerate(IDS):
        molecules = np.array([number < 3, number >= 3, 1, 1]) * (number + 1) / 10
        columns = [names, lengths, lengths, molecules / molecules.sum() * 1e6, molecules * lengths]
        frame = pd.DataFrame(dict(zip(TITLES[tool], columns, strict=True)))
        frame.to_csv(folder / f"{sample}.tsv", sep="\t", index=False)
    return SHEET.assign(file=[folder / f"{sample}.tsv" for sample in IDS])


MAPS = {
    "no header": "s.1\tG\nl.2\tG\nh.1\tH\n",
    "no versions": "TXNAME,GENEID\ns,G\nl,G\nh,H\nx,NA\n",
    "other versions": "s.7 G\nl.7 G\nh.7 H\n",
    "with symbols": "transcript_id\tgene_name\tgene_id\ns.1\tA\tG\nl.2\tA\tG\nh.1\tB\tH\n",
    "genes first": "G\ts.1\nG\tl.2\nH\th.1\n",
    "write.csv": '"","tx","id"\n"1","s.1","G"\n"2","l.2","G"\n"3","h.1","H"\n"4","h.1","H"\n',
    "BioMart": "Gene stable ID,Gene stable ID version,Transcript stable ID,Transcript stable ID "
    "version\nG,G.1,s,s.1\nG,G.1,l,l.2\nH,H.3,h,h.1\n",
}
EQUAL_GENES = pd.DataFrame([[150, 300, 450, 1000, 1250, 1500]] * 2, ["G", "H"], IDS)


@pytest.mark.parametrize("form", MAPS)
@pytest.mark.parametrize("tool", ["salmon", "kallisto", "RSEM"])
def test_a_switch_of_isoforms_is_no_change_of_expression(tmp_path, tool, form):
    (tmp_path / "map.txt").write_text(MAPS[form])
    study = study_of(None, quantified(tmp_path, tool), tx2gene=tmp_path / "map.txt", **AS_READ)
    assert_values(study, EQUAL_GENES)
    assert noted(study, "1,050 reads (10.1%), of 1 transcripts, have no gene")


@pytest.mark.parametrize("names", [["s", "l", "h", "x"], ["s.1|G|", "l.2|G|", "h.1|H|", "x.1|X|"]])
def test_ids_without_versions_and_those_of_gencode(tmp_path, names):
    (tmp_path / "map.txt").write_text(MAPS["no header"])
    sheet = quantified(tmp_path, names=names)
    assert_values(study_of(None, sheet, tx2gene=tmp_path / "map.txt", **AS_READ), EQUAL_GENES)


def test_a_suffix_that_tells_transcripts_apart_is_no_version(tmp_path):
    (tmp_path / "map.txt").write_text(MAPS["no header"])
    sheet = quantified(tmp_path, names=["s.1", "l.2", "h.1", "h.2"])
    assert_values(study_of(None, sheet, tx2gene=tmp_path / "map.txt", **AS_READ), EQUAL_GENES)


RSEM_GENES = """
files <- setNames(nm = commandArgs(TRUE))
found <- tximport::tximport(files, "rsem", txIn = FALSE, countsFromAbundance = "lengthScaledTPM")
write.csv(found$counts, "genes.csv")
"""


def test_genes_of_rsem_are_left_as_tximport_leaves_them(needs_r, tmp_path):
    for number, sample in enumerate(IDS):
        length, molecules = (1000 if number < 3 else 3000), (number + 1) / 10
        rows = [["G", 0, length, 5e5, molecules * length], ["H", 0, 2000, 5e5, molecules * 2000]]
        frame = pd.DataFrame(rows, columns=TITLES["RSEM genes"])
        frame.insert(1, "transcript_id(s)", ["s,l", "h"])
        frame = frame[[*frame.columns[:4], "expected_count", "TPM"]].assign(FPKM=1)
        frame.to_csv(tmp_path / sample, sep="\t", index=False)
    (tmp_path / "reference.R").write_text(RSEM_GENES)
    subprocess.run(["Rscript", "reference.R", *IDS], cwd=tmp_path, check=True)
    study = study_of(None, SHEET.assign(file=[tmp_path / sample for sample in IDS]), **AS_READ)
    assert_values(study, pd.read_csv(tmp_path / "genes.csv", index_col=0).round())
    assert not noted(study, "lengthScaledTPM") and not noted(study, "transcripts, not genes")


def test_tagged_libraries_keep_their_counts(tmp_path):
    (tmp_path / "map.txt").write_text(MAPS["no header"])
    sheet, options = quantified(tmp_path), {"length_scaling": "false", **AS_READ}
    reads = [[100, 200, 300, 1200, 1500, 1800], [200, 400, 600, 800, 1000, 1200]]
    study = study_of(None, sheet, tx2gene=tmp_path / "map.txt", **options)
    assert_values(study, pd.DataFrame(reads, ["G", "H"], IDS))
    assert not noted(study, "length")
    assert frame_of(study_of(None, sheet, **options)).loc["h.1"].tolist() == reads[1]


ROWS = np.arange(300)
FACTS = pd.DataFrame(
    {
        "tx": [f"t{row}" for row in ROWS],
        "gene": [f"AT1G{row // 3:05}" for row in ROWS],
        "ensembl": [f"ENSG{row // 3:011}" for row in ROWS],
        "entrez": 7000 + ROWS // 3,
        "symbol": [f"SYM{row // 3}" if row % 30 > 2 else "" for row in ROWS],
        "version": ROWS % 12 + 1,
        "biotype": np.where(ROWS % 7, "protein_coding", "lncRNA"),
        "chromosome": [f"chr{row // 30}" for row in ROWS],
        "name": [f"SYM{row // 3}-20{row % 3}" for row in ROWS],
        "length": 500 + ROWS % 200,
    }
)
OF_TRANSCRIPTS = counts_of(300).set_axis(FACTS["tx"])


def by_map(folder, columns, header):
    FACTS[columns.split()].to_csv(folder / "map.tsv", sep="\t", index=False, header=header)
    return study_of(OF_TRANSCRIPTS, tx2gene=folder / "map.tsv", **AS_READ)


def summed_by(column):
    return OF_TRANSCRIPTS.groupby(FACTS[column].astype(str).to_numpy()).sum()


@pytest.mark.parametrize(
    ("columns", "header", "genes", "named"),
    [
        ("tx version ensembl symbol", ["id", "v", "ens_gene", "ext_gene"], "ensembl", "'ens_gene'"),
        ("tx biotype gene", ["ID", "Gene type", "Gene stable ID version"], "gene", "ID version'"),
        ("tx version gene", ["ID", "Gene version", "Gene name"], "gene", "'Gene name'"),
        ("tx length entrez", ["ID", "Transcript length", "NCBI"], "entrez", "column 3"),
        ("tx symbol ensembl", False, "ensembl", "column 3"),
        ("tx version biotype chromosome name length symbol gene", False, "gene", "column 8"),
        ("entrez tx version", False, "entrez", "column 1 ('7000'"),
    ],
)
def test_the_genes_are_found_wherever_they_are(tmp_path, columns, header, genes, named):
    study = by_map(tmp_path, columns, header)
    assert_values(study, summed_by(genes))
    assert noted(study, "100 genes", named)


@pytest.mark.parametrize("others", ["version", "biotype", "chromosome", "name", "length entrez"])
def test_a_map_without_clear_genes_is_refused(tmp_path, others):
    with pytest.raises(InputError, match=r"no column that clearly holds genes.*'gene_id'"):
        by_map(tmp_path, f"tx {others}", False)


def test_a_map_that_loses_most_reads_is_refused(tmp_path):
    FACTS[["tx", "gene"]].iloc[:100].to_csv(tmp_path / "map.csv", index=False)
    lost = OF_TRANSCRIPTS.iloc[100:].sum().sum() / OF_TRANSCRIPTS.sum().sum()
    with pytest.raises(InputError, match=f"{lost:.0%} of the reads .* no gene .*'t100'"):
        study_of(OF_TRANSCRIPTS, tx2gene=tmp_path / "map.csv")


ANNOTATIONS = {
    "GTF": {
        "gene": 'gene_id "{g}"; transcript_id "";',
        "exon": 'ref_gene_id "x"; gene_id "{g}"; note "a, b"; transcript_id "{t}.4";',
    },
    "GTF without quotes": {"exon": "transcript_id {t}; gene_id {g}"},
    "GFF3": {"gene": "ID={g}", "mRNA": "ID={t};Parent={g}", "exon": "ID=e{t};Parent={t}"},
    "GFF3 of Ensembl": {
        "mRNA": "ID=transcript:{t};Parent=gene:{g};transcript_id={t}",
        "gene": "ID=gene:{g};description=a gene%3B or two;gene_id={g}",
    },
    "GFF3 of NCBI": {
        "gene": "ID=gene-{g};gene={g}",
        "mRNA": "ID=rna-{t};Parent=gene-{g};gene={g};transcript_id={t}",
        "exon": "ID=exon-{t}-1;Parent=rna-{t};gene={g};transcript_id={t}",
    },
}


@pytest.mark.parametrize("form", ANNOTATIONS)
def test_an_annotation_is_a_map(tmp_path, form):
    lines = [
        f"1\tmade\t{kind}\t1\t90\t.\t+\t.\t{attributes.format(t=transcript, g=gene)}\n"
        for transcript, gene in zip(FACTS["tx"], FACTS["gene"], strict=True)
        for kind, attributes in ANNOTATIONS[form].items()
    ]
    path = tmp_path / "annotation.gz"
    path.write_bytes(gzip.compress("".join(["##made up\n", *lines, "##FASTA\n>1\nAC\n"]).encode()))
    assert_values(study_of(OF_TRANSCRIPTS, tx2gene=path, **AS_READ), summed_by("gene"))


def test_a_table_of_transcripts(tmp_path):
    counts = counts_of(30).set_axis([f"ENST{row:011}.1" for row in range(30)])
    assert noted(study_of(counts), "transcripts, not genes")
    genes = pd.Series([f"G{row % 10}" for row in range(30)], counts.index)
    genes.to_csv(tmp_path / "map.csv")
    study = study_of(counts, tx2gene=tmp_path / "map.csv", **AS_READ)
    np.testing.assert_array_equal(frame_of(study), counts.groupby(genes).sum())
    assert noted(study, "no lengths")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,G\nb,H\n", "no gene for any feature .*'s.1'"),
        ("s.1,G\ns.1,H\n", "'s.1' two genes"),
        ("s.1\nl.2\n", "needs two columns"),
        ("", "needs two columns"),
    ],
)
def test_faults_of_the_map(tmp_path, text, words):
    (tmp_path / "map.txt").write_text(text)
    with pytest.raises(InputError, match=f"map.txt.*{words}"):
        study_of(None, quantified(tmp_path), tx2gene=tmp_path / "map.txt")


def test_files_of_different_programs(tmp_path):
    sheet = quantified(tmp_path)
    (tmp_path / "T3.tsv").write_text("s.1\t1\nl.2\t2\nh.1\t3\nx.1\t4\n")
    with pytest.raises(InputError, match=r"C1.tsv gives lengths and TPM, but .*T3.tsv does not"):
        study_of(None, sheet)


def test_the_map_is_an_input_of_the_workflow(tmp_path):
    quantified(tmp_path).to_csv(tmp_path / "samples.csv")
    config = {"samples": str(tmp_path / "samples.csv"), "reference": "control", "name": "c"}

    def plan(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return plan_run({**config, "out": str(tmp_path / "o"), "tx2gene": str(path)}, conda=False)

    first, again, changed = (plan(tmp_path / "map", f"s.1,{gene}\n") for gene in "GGH")
    assert first.work("c") == again.work("c") != changed.work("c")
    assert str(tmp_path / "map") in first.declared_inputs("c")
    with pytest.raises(InputError, match="would overwrite its input"):
        plan(tmp_path / "o/c/results.tsv", "s.1,G\n")


def test_the_three_interfaces_agree(data, tmp_path, monkeypatch):
    """With `tx2gene`, `sum_by` and `subset` at once, and relative paths."""
    (tmp_path / "in").symlink_to(data / "salmon_macrophage")
    sheet = pd.read_table(tmp_path / "in/samples.tsv")
    sheet = pd.concat([sheet.assign(day="01"), sheet.iloc[:1].assign(sample="later", day="1")])
    sheet = sheet.assign(file="in/" + sheet["file"], library=sheet["line"] + sheet["condition"])
    sheet.to_csv(tmp_path / "samples.csv", index=False)
    options = {"samples": "samples.csv", "reference": "naive", "tx2gene": "in/tx2gene.tsv"}
    options |= {"sum_by": "library", **QUICK}
    config = yaml.safe_dump(options | {"out": "a"}) + "subset: {day: 01}\n"
    (tmp_path / "config.yaml").write_text(config)
    snakemake(tmp_path, "--configfile", "config.yaml", "--cores", "1")
    dcut_run(cwd=tmp_path, out="b", subset="day=01", **options)
    monkeypatch.chdir(tmp_path)
    result = dcut.analyze(None, subset={"day": "01"}, **options)
    assert result.table.index.str.startswith("ENSG").all()
    for out in "ab":
        table, summary = read_results(tmp_path / out / "IFNg_vs_naive.day-01")
        assert_same_table(table, result.table)
        assert (
            sum("only the 6 where" in note or "summed into" in note for note in summary["notes"])
            == 2
        )
