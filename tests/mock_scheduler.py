"""Stands in for SGE, PBS Pro, Torque and LSF: `mock_scheduler.py FOLDER KIND COMMAND ...`.

It takes only arguments that the real command takes, answers in that command's words, and runs the
jobs on this machine. FOLDER holds the queue; a file `hold` there keeps new jobs waiting, `broken`
makes them fail to start, and `down` stops the server.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

FOLDER, KIND, COMMAND, ARGUMENTS = Path(sys.argv[1]), *sys.argv[2:4], sys.argv[4:]
FLAGS = {
    "sge": ("terse V cwd", "S j o N q P"),
    "pbs": ("V", "S j o N q P"),
    "torque": ("V", "S j o N q P"),
    "lsf": ("", "o J n W M R q P"),
}
CLOCK = r"(?P<hours>\d+):(?P<minutes>[0-5]\d):00"
LIMITS = {
    "sge": rf"h_rt={CLOCK},(?P<limit>h_vmem|mem_free)=(?P<per_slot>\d+)M",
    "pbs": rf"walltime={CLOCK},select=1:ncpus=(?P<threads>\d+):mem=(?P<mb>\d+)mb",
    "torque": rf"walltime={CLOCK},nodes=1:ppn=(?P<threads>\d+),mem=(?P<mb>\d+)mb",
}
QUERY = {"sge": ["-j"], "pbs": ["-f"], "torque": ["-f"], "lsf": ["-noheader", "-o", "stat"]}
# The exit status, standard output and standard error of a query.
ANSWERS = {
    ("sge", "running"): (0, "job_number:                 {}", ""),
    ("sge", "broken"): (0, "job_number: {}\nerror reason    1:          can't chdir to /x", ""),
    ("sge", "ended"): (1, "", "Following jobs do not exist: \n{}"),
    ("pbs", "running"): (0, "Job Id: {}\n    job_state = R\n    queue = workq", ""),
    ("pbs", "held"): (0, "Job Id: {}\n    job_state = H\n    comment = Job held by me", ""),
    ("pbs", "broken"): (
        0,
        "Job Id: {}\n    job_state = H\n    Hold_Types = s\n"
        "    comment = job held, too many failed attempts to run\n    run_count = 21",
        "",
    ),
    ("pbs", "ended"): (35, "", "qstat: {} Job has finished, use -x or -H to obtain historical"),
    ("torque", "running"): (0, "Job Id: {}\n    job_state = Q\n    queue = batch", ""),
    ("torque", "ended"): (0, "Job Id: {}\n    job_state = C\n    exit_status = 271", ""),
    ("lsf", "running"): (0, "RUN", ""),
    ("lsf", "ended"): (0, "EXIT", ""),
}


def request():
    parser = argparse.ArgumentParser(prog=COMMAND, allow_abbrev=False)
    for flags, action in zip(FLAGS[KIND], ("store_true", "store"), strict=True):
        for flag in flags.split():
            parser.add_argument(f"-{flag}", action=action)
    parser.add_argument("-l", action="append")
    parser.add_argument("-pe", nargs=2, default=[None, 1])
    job = vars(parser.parse_args(ARGUMENTS))
    if KIND == "lsf":
        assert job["R"] == f"rusage[mem={job['M']}] span[hosts=1]"
        megabytes = int(job["M"].removesuffix("MB")) if "MB" in job["M"] else int(job["M"]) // 1024
        return job | {"threads": int(job["n"]), "mb": megabytes, "minutes": int(job["W"])}
    asked = re.fullmatch(LIMITS[KIND], ",".join(job["l"])).groupdict()
    threads = int(asked.get("threads", job["pe"][1]))
    return job | {
        "threads": threads,
        "mb": int(asked.get("mb") or int(asked["per_slot"]) * threads),
        "minutes": 60 * int(asked["hours"]) + int(asked["minutes"]),
        "limit": asked.get("limit"),
    }


def submit():
    job, number = request(), 101 + len(list(FOLDER.glob("*.sh")))
    name = f"{number}.server" if KIND in ("pbs", "torque") else str(number)
    script = FOLDER / f"{name}.sh"
    script.write_text(sys.stdin.read())
    if not any((FOLDER / flag).exists() for flag in ("hold", "broken")):
        limit = f"ulimit -v {job['mb'] * 1024}; " if job.get("limit") == "h_vmem" else ""
        with Path(job["o"]).open("w") as log:
            job["pid"] = subprocess.Popen(
                ["/bin/sh", "-c", f'{limit}/bin/sh "$0"; touch "$0.ended"', script],
                cwd=None if KIND == "lsf" or job.get("cwd") else FOLDER,
                env=None if KIND == "lsf" or job["V"] else {},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            ).pid
    (FOLDER / "partial").write_text(json.dumps({**job, "id": name}))
    (FOLDER / "partial").replace(FOLDER / f"{name}.json")
    if KIND == "lsf":
        print(f"Job <{name}> is submitted to default queue <normal>.")
    else:
        print(f'Your job {name} ("x") has been submitted' if job.get("terse") is False else name)


def query():
    *flags, name = ARGUMENTS
    assert flags == QUERY[KIND]
    state = "broken" if (FOLDER / "broken").exists() else "running"
    state = "held" if KIND == "pbs" and (FOLDER / "hold").exists() else state
    status, out, error = ANSWERS[KIND, "ended" if (FOLDER / f"{name}.sh.ended").exists() else state]
    print(out.format(name))
    print(error.format(name), file=sys.stderr)
    sys.exit(status)


def delete():
    for name in ARGUMENTS:
        pid = json.loads((FOLDER / f"{name}.json").read_text()).get("pid")
        if pid and not (FOLDER / f"{name}.sh.ended").exists():
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        (FOLDER / f"{name}.sh.ended").touch()


if (FOLDER / "down").exists():
    sys.exit(f"{COMMAND}: cannot connect to server")
NAMES = ("bsub", "bjobs", "bkill") if KIND == "lsf" else ("qsub", "qstat", "qdel")
dict(zip(NAMES, (submit, query, delete), strict=True))[COMMAND]()
