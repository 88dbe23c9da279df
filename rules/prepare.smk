# Needs the user's table and sample sheet. Makes each contrast's experiment and labellings.


rule prepare_contrast:
    input:
        files=users_files,
    output:
        prepared=f"{KEYED}/prepared.npz",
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


# No attribute of any contrast is computed until the input of every contrast has been accepted.
# Snakemake looks no further down from a job that has to run, and the attributes take this output as
# ancient. So write_results takes it as well: else a run could end here, with old results in place.
rule accept_inputs:
    input:
        prepared=[PLAN.prepared(name) for name in PLAN.contrasts],
    output:
        accepted=touch(ACCEPTED),
    localrule: True
