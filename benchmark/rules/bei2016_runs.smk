# Needs the data sets. Makes the gene models and the scored runs of Bei & Hong (2016).

from dcut_benchmark.bei2016.plan import source_of

PAPER = BENCHMARK.paper
BEI = f"{BENCHMARK.folder}/bei2016"
BATCH = "{experiment}/{method}.{start}-{stop}"


rule fit_gene_models:
    input:
        lambda w: BENCHMARK.dataset(source_of(w.cohort)),
    output:
        f"{BEI}/models/{{cohort}}.npz",
    log:
        f"{BEI}/logs/models.{{cohort}}.log",
    priority: 3
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/bei2016_models.py"


rule bootstrap_gene_models:
    input:
        f"{BEI}/models/{{cohort}}.npz",
    output:
        f"{BEI}/bootstrap/{{cohort}}/{{seed}}.{{genes}}.{{datasets}}.{{part}}.{{parts}}.tsv",
    log:
        f"{BEI}/logs/bootstrap.{{cohort}}.{{seed}}.{{genes}}.{{datasets}}.{{part}}.{{parts}}.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    script:
        "../scripts/bei2016_bootstrap.py"


rule normalise_seqc:
    input:
        lambda w: BENCHMARK.dataset(w.site),
    output:
        f"{BEI}/seqc/{{site}}.npz",
    log:
        f"{BEI}/logs/normalise.{{site}}.log",
    priority: 3
    conda:
        BENCHMARK.environment("edger", PYTHON_ENV)
    resources:
        mem_mb=4000,
        runtime=60,
    script:
        "../scripts/bei2016_normalise.py"


rule choose_seqc_lanes:
    input:
        lambda w: f"{BEI}/seqc/{PAPER.experiments[w.experiment].data}.npz",
    output:
        f"{BEI}/runs/{{experiment}}/lanes.{{start}}-{{stop}}.tsv",
    log:
        f"{BEI}/logs/{{experiment}}/lanes.{{start}}-{{stop}}.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        tasks=lambda w: PAPER.experiments[w.experiment].tasks(w.start, w.stop),
        bound=PAPER["ks_bound"],
        attempts=PAPER["attempts"],
    script:
        "../scripts/bei2016_lanes.py"


rule score_paper_runs:
    input:
        data=lambda w: "{}/{}/{}.npz".format(
            BEI,
            "models" if PAPER.experiments[w.experiment].simulated else "seqc",
            PAPER.experiments[w.experiment].data,
        ),
        lanes=lambda w: [
            f"{BEI}/runs/{w.experiment}/lanes.{batch}.tsv"
            for batch in PAPER.experiments[w.experiment].lane_batches(w.start, w.stop)
        ],
    output:
        calls=f"{BEI}/runs/{BATCH}.calls.tsv",
        ranks=f"{BEI}/runs/{BATCH}.ranks.tsv",
    log:
        f"{BEI}/logs/{BATCH}.log",
    # Every method gets its first runs before any gets its last.
    priority: lambda w: 2 if w.start == "0" else 1
    conda:
        lambda w: BENCHMARK.environment(w.method, PYTHON_ENV)
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        tasks=lambda w: PAPER.experiments[w.experiment].tasks(w.start, w.stop),
        genes=PAPER["genes"],
        sigma_scale=PAPER["sigma_scale"],
        permutations=PAPER["permutations"],
    script:
        "../scripts/bei2016_score.py"


rule paper_runs:
    input:
        calls=[f"{BEI}/runs/{batch}.calls.tsv" for batch in PAPER.batches()],
        ranks=[f"{BEI}/runs/{batch}.ranks.tsv" for batch in PAPER.batches()],
        lanes=[f"{BEI}/runs/{batch}.tsv" for batch in PAPER.lane_batches()],
