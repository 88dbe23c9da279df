# Differential expression between two groups. See config/README.md for how to configure a run.

from snakemake.utils import min_version

min_version("9.17")

IS_MODULE = workflow.snakefile != workflow.main_snakefile
# A workflow that uses this one as a module keeps the default target that it has.
NO_TARGET_YET = workflow.default_target is None


include: "rules/package.smk"
include: "rules/common.smk"
include: "rules/prepare.smk"
include: "rules/attributes.smk"
include: "rules/discover.smk"
include: "rules/report.smk"


rule all:
    default_target: NO_TARGET_YET
    input:
        results=of_each(*(lambda name, file=file: OUT / name / file for file in RESULTS)),
        receipts=of_each(PLAN.receipt),
        study=list(PLAN.study_files().values()),


if not IS_MODULE and asks_for_benchmark():

    include: "benchmark/rules/all.smk"
