# Needs a contrast's calls. Makes the files that the user reads.

from dcut.workflow.folders import FIGURE_FOLDER, FIGURES


# First of all: if the run fails, the results that it was to replace must not look like its own.
rule set_aside_results:
    output:
        temp(touch(OUT / WORK / "{contrast}" / ".set_aside")),
    log:
        f"{LOGS}/set_aside.log",
    priority: 10
    localrule: True
    conda:
        PYTHON_ENV
    threads: 0
    params:
        out=lambda w: str(OUT),
        options=lambda w: PLAN.options(w.contrast),
    script:
        "../scripts/set_aside_results.py"


rule write_results:
    input:
        result=lambda w: PLAN.discovery(w.contrast),
        cleared=rules.set_aside_results.output,
    output:
        report=report(
            f"{FOLDER}/report.html", category="{contrast}", labels={"item": "Full report"}
        ),
        workbook=report(
            f"{FOLDER}/results.xlsx", category="{contrast}", labels={"item": "Table for Excel"}
        ),
        table=report(
            f"{FOLDER}/results.tsv", category="{contrast}", labels={"item": "Table as text"}
        ),
        summary=report(f"{FOLDER}/summary.json", category="{contrast}", labels={"item": "Summary"}),
        figures=[
            report(
                f"{FOLDER}/{FIGURE_FOLDER}/{name}.pdf",
                category="{contrast}",
                labels={"item": f"Figure: {title}"},
            )
            for name, title in FIGURES.items()
        ],
        receipt=PLAN.receipt("{contrast}"),
    log:
        f"{LOGS}/write_results.log",
    conda:
        PYTHON_ENV
    # The second one writes the workbook.
    threads: lambda w: min(2, job_threads(w))
    resources:
        mem_mb=memory_of("results"),
        runtime=minutes_of("results"),
    params:
        options=lambda w: PLAN.options(w.contrast, discovery=True),
        provenance=provenance,
    script:
        "../scripts/write_results.py"
