# Needs the user's table and sample sheet. Makes each contrast's experiment and labellings.


checkpoint prepare_contrast:
    input:
        files=users_files,
        lock=lock_out,
    output:
        prepared=f"{KEYED}/prepared.pickle",
    log:
        f"{LOGS}/prepare.{{key}}.log",
    localrule: PLAN.is_small
    conda:
        PYTHON_ENV
    resources:
        mem_mb=memory_of("prepare"),
        runtime=minutes_of("prepare"),
    params:
        counts=lambda w: PLAN.settings.counts,
        samples=lambda w: PLAN.settings.samples,
        digests=keyed_digests,
        options=lambda w: PLAN.options(w.contrast),
    script:
        "../scripts/prepare_contrast.py"
