# Needs what rules/common.smk defines. Makes the target `benchmark`, with one part per study.

sys.path.insert(0, str(HOME / "benchmark/scripts"))


include: "data.smk"
include: "bei2016_runs.smk"
include: "bei2016_exhibits.smk"
include: "fdr.smk"
include: "designs.smk"
include: "gene_sets.smk"
include: "lai2010.smk"


rule benchmark:
    input:
        thinning=rules.benchmark_thinning.input,
        contrasts=rules.benchmark_contrasts.output,
        designs=rules.benchmark_designs.output,
        gene_sets=rules.benchmark_gene_sets.output if SETS_CONFIG["gmt"] else [],
        tags=rules.benchmark_tags.input,
        paper=rules.benchmark_bei2016.input if BENCHMARK.preset else [],
