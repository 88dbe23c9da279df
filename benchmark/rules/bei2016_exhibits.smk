# Needs the scored runs. Makes the figures, tables and claims of docs/reproducing.md.

from dcut_benchmark.bei2016.settings import EXHIBITS, title

SHOWN = f"{BEI}/{BENCHMARK.name}"
FORMATS = ("png", "pdf", "tsv")


rule gather_paper_runs:
    input:
        **rules.paper_runs.input,
    output:
        calls=f"{SHOWN}/runs.tsv",
        ranks=f"{SHOWN}/ranks.tsv",
        lanes=f"{SHOWN}/lanes.tsv",
        summary=report(
            f"{SHOWN}/summary.tsv", category="True FDR", labels={"table": "Bei and Hong"}
        ),
    log:
        f"{SHOWN}/logs/gather.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=4000,
        runtime=20,
    script:
        "../scripts/bei2016_gather.py"


rule compute_expression_attributes:
    input:
        lambda w: BENCHMARK.dataset(PAPER["rnaseq"]),
    output:
        f"{SHOWN}/expression.tsv",
    log:
        f"{SHOWN}/logs/expression.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/bei2016_expression.py"


rule call_methylation:
    input:
        lambda w: BENCHMARK.dataset(PAPER["methylation"]),
    output:
        probes=f"{SHOWN}/probes.tsv",
        pairs=f"{SHOWN}/pairs.tsv",
    log:
        f"{SHOWN}/logs/methylation.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        seeds=[PAPER["seed"] + number for number in range(PAPER["methylation_seeds"])],
        permutations=PAPER["permutations"],
    script:
        "../scripts/bei2016_methylation.py"


PAPER_RESULTS = {
    **rules.gather_paper_runs.output,
    **rules.call_methylation.output,
    "expression": rules.compute_expression_attributes.output,
    "models": f"{BEI}/models/{PAPER.cohort}.npz",
    "bootstrap": [f"{BEI}/bootstrap/{PAPER.cohort}/{b}.tsv" for b in PAPER.bootstrap_batches()],
    "site": f"{BEI}/seqc/{PAPER['site']}.npz",
}


rule draw_paper_exhibit:
    input:
        unpack(lambda w: {name: PAPER_RESULTS[name] for name in EXHIBITS[w.exhibit][1:]}),
    output:
        [
            report(
                f"{SHOWN}/{{exhibit}}.{suffix}",
                category="Bei and Hong 2016",
                labels=lambda w, suffix=suffix: {"title": title(w.exhibit), "format": suffix},
            )
            for suffix in FORMATS
        ],
    log:
        f"{SHOWN}/logs/{{exhibit}}.log",
    wildcard_constraints:
        exhibit="|".join(EXHIBITS),
    conda:
        PYTHON_ENV
    resources:
        mem_mb=4000,
        runtime=20,
    params:
        plan={key: value for key, value in PAPER.values.items() if key != "experiments"},
    script:
        "../scripts/bei2016_exhibit.py"


rule benchmark_bei2016:
    input:
        expand(f"{SHOWN}/{{exhibit}}.{{suffix}}", exhibit=EXHIBITS, suffix=FORMATS),
