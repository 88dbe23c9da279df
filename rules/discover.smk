# Needs every chunk of a contrast's attributes. Makes its calls.


rule discover_features:
    input:
        prepared=f"{KEYED}/prepared.pickle",
        chunks=chunk_files,
        fit=fit_file,
    output:
        result=f"{KEYED}/calls.{{target}}.pickle",
    log:
        f"{LOGS}/discover.{{key}}.{{target}}.log",
    conda:
        PYTHON_ENV
    threads: job_threads
    resources:
        mem_mb=memory_of("discover"),
        runtime=minutes_of("discover"),
    params:
        options=lambda w: PLAN.options(w.contrast, discovery=True),
    script:
        "../scripts/discover_features.py"
