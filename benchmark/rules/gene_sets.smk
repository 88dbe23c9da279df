# Needs human cohorts and a GMT file. Makes the tables on gene sets in docs/benchmark.md.

from dcut_benchmark.gene_sets.plan import files_of

SETS = f"{BENCHMARK.folder}/gene_sets"
SETS_CONFIG = BENCHMARK.gene_sets


rule score_gene_sets:
    input:
        unpack(lambda w: files_of(SETS_CONFIG)),
        data=lambda w: BENCHMARK.dataset(w.study),
    output:
        f"{SETS}/runs/{{study}}.{{part}}.tsv",
    log:
        f"{SETS}/logs/{{study}}.{{part}}.log",
    wildcard_constraints:
        part="splits|whole",
    conda:
        PEERS_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=SETS_CONFIG,
    script:
        "../scripts/gene_sets_score.py"


rule benchmark_gene_sets:
    input:
        splits=expand(rules.score_gene_sets.output, study=SETS_CONFIG["cohorts"], part="splits"),
        whole=expand(rules.score_gene_sets.output, study=list(SETS_CONFIG["whole"]), part="whole"),
    output:
        splits=report(f"{SETS}/splits.tsv", category="Gene sets", labels={"table": "splits"}),
        whole=report(f"{SETS}/whole.tsv", category="Gene sets", labels={"table": "whole studies"}),
    log:
        f"{SETS}/logs/compare.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/gene_sets_compare.py"
