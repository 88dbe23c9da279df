"""Rule `bootstrap_gene_models`."""

from typing import Any

from dcut_benchmark.job import benchmark_job

snakemake: Any

with benchmark_job(snakemake):
    from dcut_benchmark.bei2016.fitting import bootstrap, bootstrap_genes
    from dcut_benchmark.bei2016.models import Models

    models, given = Models.load(snakemake.input[0]), snakemake.wildcards
    genes = bootstrap_genes(models, *map(int, (given.genes, given.part, given.parts, given.seed)))
    pvalues = bootstrap(models, genes, int(given.datasets), int(given.seed))
    pvalues.to_csv(snakemake.output[0], sep="\t", index=False)
