# Reads the config into PLAN, which tells the rules their files, parameters and resources.

import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import snakemake
from snakemake.settings.types import DeploymentMethod

from dcut.errors import InputError
from dcut.registry.attributes import R_ATTRIBUTES, attribute_of
from dcut.saving.outputs import RESULTS, WORK
from dcut.workflow import resources as needs
from dcut.workflow.config_text import as_typed
from dcut.workflow.folders import lock_folder
from dcut.workflow.naming import NAME
from dcut.workflow.plan import LAUNCHED, plan_run
from dcut.workflow.sources import refuse_other_version

IS_LAUNCHED = LAUNCHED in {Path(file).name for file in workflow.config_settings.configfiles}
os.environ.update(DCUT_PYTHON=sys.executable, DCUT_CLUSTER_JOB=str(HOME / "scripts/cluster_job.py"))


def refuse(cause):
    """End Snakemake with one sentence."""
    print(f"dcut: error: {cause}", file=sys.stderr)
    sys.exit(2)


def read_plan():
    use_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    try:
        refuse_other_version(HOME / "scripts/dcut", INSTALLED)
        typed = config
        if not IS_MODULE:  # a module gets its config from its caller
            given = workflow.config_settings
            typed = as_typed(config, given.configfiles, given.config_args or [])
        return plan_run(typed, conda=use_conda, module=IS_MODULE)
    except InputError as error:
        refuse(error)
    except ModuleNotFoundError as error:
        refuse(
            f"To plan this run, Snakemake needs {error.name} and more beside it. Install this "
            "version of dcut there, or give `counts` and `treatment` and only built-in attributes."
        )


PLAN = read_plan()
if workflow.is_main_process and not IS_LAUNCHED:
    PLAN.discard_damaged()
OUT = PLAN.out
KEYED = OUT / WORK / "{contrast}" / "{key}"
FOLDER = OUT / "{contrast}"
LOGS = FOLDER / "logs"
# The job that writes a lone contrast's files also writes the index, whose path has no wildcard.
IS_LONE = PLAN.is_lone
SPLIT_BY = PLAN.settings.split_by
WRITTEN = next(iter(PLAN.contrasts)) if IS_LONE else "{contrast}"
PYTHON_ENV = PLAN.environment("python")
R_ENV = PLAN.environment("r")
LOCKS = []


wildcard_constraints:
    contrast=NAME if SPLIT_BY else "|".join(map(re.escape, PLAN.contrasts)),
    key="[0-9a-f]{16}",
    start=r"\d+",
    stop=r"\d+",


def asks_for_benchmark():
    """Whether the command line names a benchmark target or file. Only a clone has any."""
    text = "".join(path.read_text("utf-8") for path in HOME.glob("benchmark/rules/*.smk"))
    names = set(re.findall(r"^rule\s(\w+):", text, re.MULTILINE))
    return any(names.intersection(re.split("[/:=]", argument)) for argument in sys.argv[1:])


def lock_out(wildcards):
    """Take the lock of `dcut run` when jobs are planned that will be run. It gives no file.

    This is an input function because Snakemake does not call a module's `onstart`.
    """
    runs = workflow.executor_plugin and not workflow.dryrun and workflow.is_main_process
    if runs and not IS_LAUNCHED and not LOCKS:
        try:
            LOCKS.append(lock_folder(OUT))
        except InputError as error:
            refuse(error)
    return []


def contrasts():
    """Under `split_by`, known only once a job has read the sheet."""
    if SPLIT_BY:
        checkpoints.split_sheet.get()
        PLAN.adopt_saved()
    return PLAN.contrasts


def of_each(*finders):
    """The files of every contrast: a list, or a function if they are not known yet."""
    listed = lambda wildcards: [find(name) for name in contrasts() for find in finders]
    return listed if SPLIT_BY else listed(None)


def users_files(contrast):
    """Their times do not matter where their contents are in the key."""
    return list(map(local if IS_MODULE else ancient, PLAN.declared_inputs(contrast)))


def keyed_digests(wildcards):
    """On a cluster each job plans anew, and must not put new input under an old key."""
    if wildcards.key != PLAN.key(wildcards.contrast):
        raise InputError("The input or the config changed after the run had started; run again.")
    return PLAN.digests(wildcards.contrast)


def on_cluster():
    """Known only once the Snakefile has been read."""
    return workflow.non_local_exec or workflow.remote_exec


def chunk_files(wildcards):
    """Known once the design is. No attribute is computed until every contrast has been accepted."""
    for name in (wildcards.contrast, *PLAN.contrasts):
        checkpoints.prepare_contrast.get(contrast=name, key=PLAN.key(name))
    return PLAN.chunks(wildcards.contrast, None if on_cluster() else workflow.cores)


def fit_file(wildcards):
    """R's fit of the true labelling, if the calls rest on it. It waits as the chunks do."""
    wanted = chunk_files(wildcards) and PLAN.contrasts[wildcards.contrast].fits_in_r()
    return [f"{PLAN.work(wildcards.contrast)}/fit.pickle"] if wanted else []


def job_threads(wildcards):
    return PLAN.threads(wildcards.contrast, cluster=on_cluster())


def python_threads(wildcards):
    """Beside R, only the batched attributes take long enough to keep other jobs off the cores."""
    slow = any(attribute_of(name).batched for name in PLAN.python_attributes(wildcards.contrast))
    return 1 if PLAN.contrasts[wildcards.contrast].uses_r() and not slow else job_threads(wildcards)


def need(stage, wildcards):
    if stage == "split":
        return needs.preparing(PLAN.guess(next(iter(PLAN.asked.values()))))
    if stage == "index":
        return needs.indexing([PLAN.shape(name) for name in contrasts()])
    if stage == "results":
        return needs.writing(PLAN.shape(written(wildcards).contrast))
    shape, options = PLAN.shape(wildcards.contrast), PLAN.contrasts[wildcards.contrast]
    if stage == "prepare":
        return needs.preparing(shape)
    if stage == "discover":
        return needs.discovering(shape, options)
    if stage == "fit":
        return needs.computing(shape, options, ["voom"], 2)
    names = [wildcards.attribute] if stage == "r" else PLAN.python_attributes(wildcards.contrast)
    return needs.computing(shape, options, names, int(wildcards.stop) - int(wildcards.start))


def memory_of(stage):
    return lambda wildcards, attempt: needs.megabytes(need(stage, wildcards), attempt)


def minutes_of(stage):
    return lambda wildcards, attempt: needs.minutes(need(stage, wildcards), attempt)


def written(wildcards):
    """The wildcards of `write_results`, which has none if there is one contrast."""
    if (name := wildcards.get("contrast", WRITTEN)) not in contrasts():
        raise InputError(f"There is no contrast {name}, only {', '.join(PLAN.contrasts)}.")
    return SimpleNamespace(contrast=name)


def for_the_user(path, category, label):
    """Without `update`, Snakemake would delete whatever is at the path before the job sees it."""
    return update(report(path, category=category, labels={"item": label}))


def provenance(wildcards):
    return PLAN.provenance(written(wildcards).contrast, snakemake=snakemake.__version__)
