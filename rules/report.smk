# Needs the contrasts' calls. Makes the files that the user reads.

from dcut.saving.outputs import FIGURE_FOLDER, FIGURES
from dcut.workflow.folders import CLEARED

FILES = [
    ("report", "report.html", "Full report"),
    ("workbook", "results.xlsx", "Table for Excel"),
    ("table", "results.tsv", "Table as text"),
    ("summary", "summary.json", "Summary"),
    *((name, f"{FIGURE_FOLDER}/{name}.pdf", f"Figure: {title}") for name, title in FIGURES.items()),
]
LABELS = {"page": "Index", "text": "Table as text", "workbook": "Table for Excel"}
STUDY = PLAN.study_files()
for key in LABELS.keys() & STUDY.keys():
    STUDY[key] = for_the_user(STUDY[key], "All contrasts", LABELS[key])


# First of all: if the run fails, the results that it was to replace must not look like its own.
rule set_aside_results:
    output:
        temp(touch(OUT / WORK / "{contrast}" / CLEARED)),
    log:
        f"{LOGS}/set_aside.log",
    priority: 10
    localrule: True
    conda:
        PYTHON_ENV
    threads: 0
    params:
        out=lambda w: str(OUT),
        options={},
    script:
        "../scripts/set_aside_results.py"


rule write_results:
    input:
        result=lambda w: PLAN.discovery(written(w).contrast),
        prepared=lambda w: PLAN.prepared(written(w).contrast),
        cleared=OUT / WORK / WRITTEN / CLEARED,
    output:
        **(STUDY if IS_LONE else {}),
        **{
            key: for_the_user(f"{OUT / WRITTEN}/{file}", WRITTEN, label)
            for key, file, label in FILES
        },
        receipt=PLAN.receipt(WRITTEN),
    log:
        f"{OUT / WRITTEN}/logs/write_results.log",
    conda:
        PYTHON_ENV
    # The second one writes the workbook.
    threads: lambda w: min(2, job_threads(written(w)))
    resources:
        mem_mb=memory_of("results"),
        runtime=minutes_of("results"),
    params:
        options=lambda w: PLAN.options(written(w).contrast, discovery=True),
        provenance=provenance,
    script:
        "../scripts/write_results.py"


if not IS_LONE:

    rule set_aside_index:
        output:
            temp(touch(OUT / WORK / CLEARED)),
        log:
            f"{OUT / WORK}/logs/set_aside.log",
        localrule: True
        conda:
            PYTHON_ENV
        threads: 0
        params:
            out=lambda w: str(OUT),
            options={},
        script:
            "../scripts/set_aside_results.py"

    rule write_index:
        input:
            results=of_each(PLAN.discovery),
            prepared=of_each(PLAN.prepared),
            linked=of_each(PLAN.receipt),
            cleared=OUT / WORK / CLEARED,
        output:
            **STUDY,
        log:
            f"{OUT / WORK}/logs/write_index.log",
        conda:
            PYTHON_ENV
        threads: lambda w: min(2, *(PLAN.threads(name, cluster=on_cluster()) for name in contrasts()))
        resources:
            mem_mb=memory_of("index"),
            runtime=minutes_of("index"),
        params:
            options={},
            inputs=lambda w: {name: PLAN.digests(name) for name in contrasts()},
            skipped=lambda w: contrasts() and PLAN.skipped,
        script:
            "../scripts/write_index.py"
