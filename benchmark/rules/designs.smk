# Needs the real contrasts. Makes the tables of docs/designs.md.

DESIGNS = f"{BENCHMARK.folder}/designs"
DESIGNS_CONFIG = BENCHMARK.designs


rule score_design_runs:
    input:
        lambda w: BENCHMARK.dataset(w.study),
    output:
        f"{DESIGNS}/runs/{{study}}.{{scenario}}.tsv",
    log:
        f"{DESIGNS}/logs/{{study}}.{{scenario}}.log",
    conda:
        lambda w: PEERS_ENV if w.scenario.startswith(("effects", "subject")) else PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        runs=lambda w: int(DESIGNS_CONFIG["effect_runs" if w.scenario == "effects" else "runs"]),
        seed=int(DESIGNS_CONFIG["seed"]),
    script:
        "../scripts/designs_score.py"


rule benchmark_designs:
    input:
        calls=expand(
            rules.score_design_runs.output,
            study=DESIGNS_CONFIG["studies"],
            scenario=DESIGNS_CONFIG["scenarios"],
        ),
        effects=expand(
            rules.score_design_runs.output, study=DESIGNS_CONFIG["studies"], scenario="effects"
        ),
    output:
        calls=report(f"{DESIGNS}/calls.tsv", category="True FDR", labels={"item": "designs"}),
        effects=report(f"{DESIGNS}/effects.tsv", category="True FDR", labels={"item": "effects"}),
    log:
        f"{DESIGNS}/logs/compare.log",
    conda:
        PYTHON_ENV
    resources:
        mem_mb=2000,
        runtime=20,
    script:
        "../scripts/designs_compare.py"
