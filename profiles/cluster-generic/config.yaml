# SGE, PBS Pro, Torque and LSF. Copy this folder to name your queue; see docs/clusters.md.
__use_yte__: true
__definitions__:
  - import os, shutil
__variables__:
  # sge, pbs, torque or lsf. Three of them have a qsub, so another command tells them apart.
  scheduler: >-
    ?os.environ.get("DCUT_SCHEDULER") or (
    "lsf" if shutil.which("bsub") else
    "sge" if shutil.which("qconf") else
    "pbs" if shutil.which("pbs_rstat") else
    "torque")

executor: cluster-generic
jobs: 100
retries: 2 # each with twice the memory and time
latency-wait: 60
rerun-incomplete: true
max-status-checks-per-second: 2

# rules/common.smk sets these two variables, so that the profile works wherever it lies.
cluster-generic-submit-cmd: ?'exec "$DCUT_PYTHON" "$DCUT_CLUSTER_JOB" submit ' + scheduler
cluster-generic-status-cmd: ?'exec "$DCUT_PYTHON" "$DCUT_CLUSTER_JOB" status ' + scheduler
cluster-generic-cancel-cmd: ?"bkill" if scheduler == "lsf" else "qdel"

default-resources:
  # For rules that state no needs. Those of an analysis follow from the size of its input.
  mem_mb: 4000 * attempt
  runtime: 60 * attempt
  # Text needs both kinds of quotes, or Snakemake reads it as Python.
  # queue: "'my_queue'"
  # submit_args: "'-P my_project'" # further arguments of qsub or bsub
  # sge_pe: "'smp'" # SGE's parallel environment for several cores of one node
  # sge_memory: "'h_vmem'" # the resource by which your SGE grants memory, such as mem_free
