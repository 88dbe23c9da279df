"""Symbols from `annotation` and from `tx2gene`."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest
from conftest import required
from dcut import InputError
from studies import AS_READ, counts_of, noted, study_of

GENES = [f"ENSG{number:011}" for number in range(30)]
SYMBOLS = [f"Sym{number}" for number in range(30)]
FACTS = pd.DataFrame({"id": GENES, "symbol": SYMBOLS, "kind": ["coding", "lnc"] * 15})
COUNTS = counts_of(30).set_axis(GENES)

RECORDS = {
    "GTF": {
        "gene": 'gene_id "{g}.7"; gene_type "{k}"; gene_name "{s}";',
        "exon": 'gene_id "{g}.7"; transcript_id "T{g}"; transcript_name "x"; gene_name "{s}";',
    },
    "GFF3 of Ensembl": {
        "gene": "ID=gene:{g};Name={s};biotype={k};gene_id={g}",
        "mRNA": "ID=transcript:T{g};Parent=gene:{g};Name={s}-201;biotype=x;transcript_id=T{g}",
    },
    "GFF3 of NCBI": {
        "mRNA": "ID=T{g};Parent={g};Name=NM_1;gene_id={g};gene={s}",
        "gene": "ID={g};Name={s};gene={s};gene_biotype={k}",
    },
}


def write_records(path, form):
    lines = [
        f"1\tmade\t{kind}\t1\t90\t.\t+\t.\t{attributes.format(g=gene, s=symbol, k=biotype)}\n"
        for gene, symbol, biotype in FACTS[::-1].to_numpy()
        for kind, attributes in RECORDS[form].items()
    ]
    path.write_text("".join(lines))
    return path


def columns(counts=COUNTS, **options):
    features = study_of(counts, **options, **AS_READ).features
    return features.iloc[:, : list(features).index("baseMean")].to_dict("list")


@pytest.mark.parametrize("form", RECORDS)
def test_records_name_genes_and_transcripts(tmp_path, form):
    path = write_records(tmp_path / "genes.txt", form)
    assert columns(annotation=path) == {"gene_name": SYMBOLS, "gene_biotype": list(FACTS["kind"])}
    transcripts = COUNTS.rename(index="T{}.2".format)
    assert columns(transcripts, annotation=path)["gene_name"] == SYMBOLS
    assert columns(transcripts, tx2gene=path) == {"gene_name": SYMBOLS}


def test_a_gtf_of_ensembl(data):
    path = required(data / "annotation/ensembl75_excerpt.gtf.gz")
    text = gzip.decompress(path.read_bytes()).decode()
    known = dict(re.findall(r'gene_id "(\w+)".*gene_name "([^"]+)"', text))
    counts = counts_of(len(known)).set_axis([f"{gene}.12" for gene in known])
    assert columns(counts, annotation=path)["gene_name"] == list(known.values())
    assert known["ENSG00000198793"] == "MTOR"


TABLES = {
    "plain": (FACTS.to_csv(sep="\t", index=False), ["symbol", "kind"]),
    "R's write.csv": (FACTS.set_axis(range(1, 31)).to_csv(quoting=2), ["symbol", "kind"]),
    "R's write.table": (
        FACTS.set_index("id").to_csv(sep=" ", index_label=False),
        ["symbol", "kind"],
    ),
    "BioMart, with a row per transcript": (
        pd.concat([FACTS.assign(symbol=""), FACTS])[["kind", "symbol", "id"]]
        .assign(id=lambda x: x["id"] + ".3")
        .to_csv(index=False, header=["Gene type", "Gene name", "Gene stable ID version"]),
        ["Gene name", "Gene type"],
    ),
    "Bioconductor": (
        FACTS.assign(kind="a long name")[["id", "kind", "symbol"]].to_csv(
            sep=";", index=False, header=["ENSEMBL", "GENENAME", "SYMBOL"]
        ),
        ["SYMBOL", "GENENAME"],
    ),
    "another title": (
        FACTS.to_csv(index=False, header=["id", "mgi_symbol", "kind"]),
        ["gene_name", "kind"],
    ),
    "10x, without a header": (
        FACTS.assign(kind="Gene Expression").to_csv(sep="\t", index=False, header=False),
        ["gene_name"],
    ),
}


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("version", ["", ".9"])
def test_tables(tmp_path, form, version):
    text, titles = TABLES[form]
    (tmp_path / "genes.txt").write_text(text)
    found = columns(COUNTS.rename(index=lambda x: x + version), annotation=tmp_path / "genes.txt")
    assert list(found) == titles and found[titles[0]] == SYMBOLS


def test_gaps_are_empty_and_the_inputs_own_column_is_kept(tmp_path):
    FACTS.assign(symbol=["NA", *SYMBOLS[1:]])[:-2].to_csv(tmp_path / "genes.csv", index=False)
    study = study_of(COUNTS.assign(symbol="old"), annotation=tmp_path / "genes.csv")
    assert list(study.features["symbol"]) == ["", *SYMBOLS[1:-2], "", ""]
    assert set(study.features["input_symbol"]) == {"old"}
    assert noted(study, "lacks 2 features", GENES[-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FACTS.to_csv(index=False).replace("ENSG", "ENSMUSG"), "like 'ENSMUSG0.*like 'ENSG0"),
        (FACTS.assign(kind=SYMBOLS[::-1]).to_csv(index=False, header=False), "give it a header"),
        (FACTS["id"].to_csv(index=False), "a column of ids and one of symbols"),
        (f'1\tmade\tgene\t1\t90\t.\t+\t.\tgene_id "{GENES[0]}";\n', "has no symbols"),
    ],
)
def test_refusals(tmp_path, text, message):
    (tmp_path / "genes.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        study_of(COUNTS, annotation=tmp_path / "genes.txt")


@pytest.mark.parametrize(
    ("header", "third", "named"),
    [
        (["transcript_id", "gene_id", "gene_name"], SYMBOLS, True),
        (False, SYMBOLS, True),
        (["transcript_id", "gene_id", "transcript_name"], SYMBOLS, False),
        (False, ["protein_coding"] * 30, False),
        (False, [f"{symbol}-201" for symbol in SYMBOLS], False),
    ],
)
def test_the_names_of_a_map_of_transcripts(tmp_path, header, third, named):
    counts = counts_of(60)
    table = pd.DataFrame({"gene": np.repeat(GENES, 2), "third": np.repeat(third, 2)}, counts.index)
    table.reset_index(names="tx").to_csv(tmp_path / "map.csv", header=header, index=False)
    assert columns(counts, tx2gene=tmp_path / "map.csv") == (
        {"gene_name": SYMBOLS} if named else {}
    )
