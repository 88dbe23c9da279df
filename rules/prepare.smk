# Needs the user's table and sample sheet. Makes each contrast's experiment and labellings, and
# under `split_by` first the list of the contrasts.

if SPLIT_BY:

    checkpoint split_sheet:
        input:
            files=users_files(next(iter(PLAN.asked))),
            lock=lock_out,
        output:
            levels=PLAN.levels_file,
        log:
            f"{OUT / WORK}/logs/split_sheet.log",
        localrule: PLAN.is_small
        conda:
            PYTHON_ENV
        resources:
            mem_mb=memory_of("split"),
            runtime=minutes_of("split"),
        params:
            counts=lambda w: PLAN.settings.counts,
            samples=lambda w: PLAN.settings.samples,
            digests=lambda w: PLAN.digests(next(iter(PLAN.asked))),
            asked=lambda w: PLAN.questions(),
            column=lambda w: SPLIT_BY,
            out=lambda w: str(OUT),
            options={},
        script:
            "../scripts/split_sheet.py"


checkpoint prepare_contrast:
    input:
        files=lambda w: users_files(w.contrast),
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
