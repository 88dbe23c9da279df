# Needs the cohorts. Makes the tables of docs/benchmark.md.

from dcut_benchmark.fdr.plan import batches

THINNING = f"{BENCHMARK.folder}/thinning"
THINNING_CONFIG = BENCHMARK.thinning


rule benchmark_thinning:
    input:
        thinning=f"{THINNING}/thinning.tsv",
        contrasts=f"{THINNING}/contrasts.tsv",


rule score_thinning_runs:
    input:
        lambda w: BENCHMARK.dataset(w.setting.partition("-")[0]),
    output:
        f"{THINNING}/runs/{{setting}}/{{method}}.{{start}}-{{stop}}.tsv",
    log:
        f"{THINNING}/logs/{{setting}}.{{method}}.{{start}}-{{stop}}.log",
    conda:
        lambda w: str(HOME / "benchmark/envs/peers.yaml") if w.method == "peers" else PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        seed=int(THINNING_CONFIG["seed"]),
    script:
        "../scripts/fdr_score.py"


rule compare_thinning_runs:
    input:
        [f"{THINNING}/runs/{file}" for file in batches(THINNING_CONFIG)],
        THINNING_CONFIG["kept_peers"] or [],
    output:
        report(f"{THINNING}/thinning.tsv", category="True FDR", labels={"table": "thinning"}),
    log:
        f"{THINNING}/logs/compare.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/fdr_compare.py"


rule check_contrast_signs:
    input:
        lambda w: [BENCHMARK.dataset(s.partition("-")[0]) for s in THINNING_CONFIG["contrasts"]],
    output:
        report(f"{THINNING}/contrasts.tsv", category="True FDR", labels={"table": "real contrasts"}),
    log:
        f"{THINNING}/logs/contrasts.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=THINNING_CONFIG["contrasts"],
        runs=int(THINNING_CONFIG["peer_runs"]),
        seed=int(THINNING_CONFIG["seed"]),
    script:
        "../scripts/fdr_contrast_signs.py"
