# Needs the cohorts. Makes the tables and plots of docs/benchmark.md.

from dcut_benchmark.fdr.plan import batches, contrast_files, contrast_signals

THINNING = f"{BENCHMARK.folder}/thinning"
CONTRASTS = f"{BENCHMARK.folder}/contrasts"
PEERS_ENV = str(HOME / "benchmark/envs/peers.yaml")
THINNING_CONFIG = BENCHMARK.thinning


rule benchmark_thinning:
    input:
        thinning=f"{THINNING}/thinning.tsv",


rule score_thinning_runs:
    input:
        lambda w: BENCHMARK.dataset(w.setting.partition("-")[0]),
    output:
        f"{THINNING}/runs/{{setting}}/{{method}}.{{start}}-{{stop}}.tsv",
    log:
        f"{THINNING}/logs/{{setting}}.{{method}}.{{start}}-{{stop}}.log",
    conda:
        lambda w: PEERS_ENV if w.method == "peers" else PYTHON_ENV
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
        table=report(f"{THINNING}/thinning.tsv", category="True FDR", labels={"item": "thinning"}),
        peers=report(f"{THINNING}/peers.png", category="True FDR", labels={"item": "peers"}),
    log:
        f"{THINNING}/logs/compare.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/fdr_compare.py"


rule score_contrast_runs:
    input:
        lambda w: BENCHMARK.dataset(w.family.partition("-")[0]),
    output:
        f"{CONTRASTS}/runs/{{family}}.{{who}}.tsv",
    log:
        f"{CONTRASTS}/logs/{{family}}.{{who}}.log",
    conda:
        lambda w: PEERS_ENV if w.who == "peers" else PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        signals=lambda w: contrast_signals(THINNING_CONFIG, w.family, w.who),
        seed=int(THINNING_CONFIG["seed"]),
    script:
        "../scripts/fdr_contrast_score.py"


rule benchmark_contrasts:
    input:
        [f"{CONTRASTS}/runs/{file}" for file in contrast_files(THINNING_CONFIG)],
    output:
        studies=report(f"{CONTRASTS}/studies.tsv", category="True FDR", labels={"item": "studies"}),
        pooled=report(f"{CONTRASTS}/pooled.tsv", category="True FDR", labels={"item": "pooled"}),
        gain=report(f"{CONTRASTS}/gain.png", category="True FDR", labels={"item": "gain"}),
        fdr=report(f"{CONTRASTS}/fdr.png", category="True FDR", labels={"item": "FDR"}),
    log:
        f"{CONTRASTS}/logs/compare.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=4000,
        runtime=20,
    script:
        "../scripts/fdr_contrast_compare.py"
