# Needs an experiment and its labellings. Makes the attributes, in chunks of labellings, and
# under engine `r` the fit of the true labelling.


rule compute_in_r:
    input:
        prepared=f"{KEYED}/prepared.pickle",
    output:
        chunk=f"{KEYED}/{{attribute}}.{{start}}-{{stop}}.pickle",
    log:
        f"{LOGS}/{{attribute}}.{{start}}-{{stop}}.{{key}}.log",
    wildcard_constraints:
        attribute="|".join(R_ATTRIBUTES),
    # The slowest first, so that short jobs fill the cores at the end.
    priority: lambda w: {"deseq2": 3, "voom": 2}.get(w.attribute, 1)
    conda:
        R_ENV
    threads: 1
    resources:
        mem_mb=memory_of("r"),
        runtime=minutes_of("r"),
    params:
        options=lambda w: {**PLAN.options(w.contrast), "attributes": (w.attribute,)},
    script:
        "../scripts/compute_attributes.py"


rule fit_in_r:
    input:
        prepared=f"{KEYED}/prepared.pickle",
    output:
        fit=f"{KEYED}/fit.pickle",
    log:
        f"{LOGS}/fit.{{key}}.log",
    conda:
        R_ENV
    threads: 1
    resources:
        mem_mb=memory_of("fit"),
        runtime=minutes_of("fit"),
    params:
        options=lambda w: PLAN.options(w.contrast),
    script:
        "../scripts/fit_in_r.py"


# These attributes take less time than starting a job does, so they share one.
rule compute_in_python:
    input:
        prepared=f"{KEYED}/prepared.pickle",
    output:
        chunk=f"{KEYED}/python.{{start}}-{{stop}}.pickle",
    log:
        f"{LOGS}/python.{{start}}-{{stop}}.{{key}}.log",
    conda:
        PYTHON_ENV
    threads: python_threads
    resources:
        mem_mb=memory_of("python"),
        runtime=minutes_of("python"),
    params:
        options=lambda w: {
            **PLAN.options(w.contrast),
            "attributes": tuple(PLAN.python_attributes(w.contrast)),
        },
    script:
        "../scripts/compute_attributes.py"
