# Needs the thinning cohorts, and GSE10782 if chosen. Makes the benchmarks of docs/lai2010.md.

TAGS = f"{BENCHMARK.folder}/tags"
TAG_CONFIG = BENCHMARK.tags
# The filters that each figure shows; 0 is none.
TAG_FIGURES = {"1": [0], "2": [0], "3": [1.65, 2, 3, 4], "4": [0, 3], "5": [0, 3]}


rule benchmark_tags:
    input:
        figures=[f"{TAGS}/{TAG_CONFIG['source']}/figure{n}.png" for n in TAG_FIGURES],
        fdr=f"{TAGS}/fdr.tsv",


rule tag_figures:
    input:
        rules.benchmark_tags.input.figures,


rule download_gse10782:
    output:
        directory(f"{TAGS}/GSE10782/libraries"),
    log:
        f"{TAGS}/logs/download.log",
    localrule: True
    conda:
        PYTHON_ENV
    params:
        url=TAG_CONFIG["url"],
    script:
        "../scripts/lai2010_download.py"


rule simulate_tags:
    output:
        directory(f"{TAGS}/simulated/libraries"),
    log:
        f"{TAGS}/logs/simulate.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        size=float(TAG_CONFIG["size"]),
    script:
        "../scripts/lai2010_simulate.py"


rule tabulate_tags:
    input:
        f"{TAGS}/{{source}}/libraries",
    output:
        f"{TAGS}/{{source}}/tables/k{{k}}.pickle",
    log:
        f"{TAGS}/logs/tabulate.{{source}}.{{k}}.log",
    conda:
        PYTHON_ENV
    threads: 4
    resources:
        mem_mb=4000,
        runtime=60,
    script:
        "../scripts/lai2010_tabulate.py"


rule draw_tag_figure:
    input:
        lambda w: [f"{TAGS}/{w.source}/tables/k{k}.pickle" for k in TAG_FIGURES[w.number]],
    output:
        [
            report(
                f"{TAGS}/{{source}}/figure{{number}}.{suffix}",
                category="Lai 2010",
                labels={"figure": "{number}", "libraries": "{source}", "format": suffix},
            )
            for suffix in ("png", "pdf", "tsv")
        ],
    log:
        f"{TAGS}/logs/figure.{{source}}.{{number}}.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/lai2010_figure.py"


rule score_tag_runs:
    input:
        lambda w: [
            BENCHMARK.dataset(name) for name in {w.setting.partition("-")[0]} - {"simulated"}
        ],
    output:
        f"{TAGS}/runs/{{setting}}.tsv",
    log:
        f"{TAGS}/logs/score.{{setting}}.log",
    conda:
        PYTHON_ENV
    threads: 4
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        runs=int(TAG_CONFIG["runs"]),
        slow_runs=int(TAG_CONFIG["slow_runs"]),
        size=float(TAG_CONFIG["size"]),
    script:
        "../scripts/lai2010_score.py"


rule tag_fdr:
    input:
        [f"{TAGS}/runs/{setting}.tsv" for setting in TAG_CONFIG["settings"]],
    output:
        report(f"{TAGS}/fdr.tsv", category="True FDR", labels={"table": "tag statistics"}),
    log:
        f"{TAGS}/logs/fdr.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/lai2010_fdr.py"
