# Slurm. Copy this folder to name your account or partition; see docs/clusters.md.
__use_yte__: true
__definitions__:
  - import re, subprocess
  - |
    def status_command():
        """Without accounting sacct knows no job, and squeue only those of the last MinJobAge s."""
        site = subprocess.getoutput("scontrol show config")
        age = re.search(r"^MinJobAge *= *(\d+)", site, re.MULTILINE)
        if not age or "accounting_storage/slurmdbd" in site:
            return None
        if int(age[1]) < 200:  # the executor looks at least every 180 s
            raise ValueError(
                f"This Slurm has no accounting and a MinJobAge of {age[1]} s, so the end of a job "
                "would be missed. Have it set to 200 s or more, or submit the whole run as one "
                "job, without this profile."
            )
        return "squeue"

executor: slurm
jobs: 100
retries: 2 # each with twice the memory and time
latency-wait: 60
rerun-incomplete: true
slurm-pass-command-as-script: true # so that sbatch's command line holds no user's text
slurm-status-command: ?status_command()

default-resources:
  # For rules that state no needs. Those of an analysis follow from the size of its input.
  mem_mb: 4000 * attempt
  runtime: 60 * attempt
  # Text needs both kinds of quotes, or Snakemake reads it as Python.
  # slurm_account: "'my_account'"
  # slurm_partition: "'my_partition'"
