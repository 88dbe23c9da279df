"""The settings of the thinning benchmark, and the jobs that they make."""

from typing import Any

DEFAULTS: dict[str, Any] = {
    "settings": [
        "montgomery-3v3-both",
        "montgomery-4v4-both",
        "montgomery-6v6-both",
        "montgomery-10v10-both",
        "montgomery-20v20-both",
        "montgomery-3v6-both",
        "montgomery-4v4x4-both",
        "montgomery-6v6x2-both",
        "montgomery-6v6-up",
        "montgomery-6v6-pc",
        "montgomery-3v3-half",
        "montgomery-6v6-half",
        "montgomery-4v4-mixed",
        "montgomery-4v4-outlier",
        "montgomery-12v12-tied",
        "pickrell-3v3-both",
        "pickrell-6v6-both",
        "pickrell-4v4-up",
        "pickrell-4v4-pc",
        "yeast48-3v3-both",
        "yeast48-6v6-both",
        "yeast48-4v4-half",
        "yeast48-20v20-tied",
        "singh2002-6v6-both",
        "meth_gse38873-4v4-both",
        "montgomery-3v3-none",
        "montgomery-6v6-none",
        "montgomery-4v4x4-none",
        "pickrell-3v3-none",
        "pickrell-6v6-none",
        "yeast48-3v3-none",
        "yeast48-10v10-none",
        "meth_gse38873-6v6-none",
    ],
    "contrasts": [
        "yeast48-3v3-real",
        "yeast48-6v6-real",
        "yeast48-20v20-real",
        "tcga_kirc_1000-4v4-real",
        "tcga_kirc_1000-6v6-real",
        "tcga_kirc_1000-32v32-real",
    ],
    "runs": 200,
    "more_runs": {
        "montgomery-3v3-none": 2000,
        "montgomery-6v6-none": 2000,
        "yeast48-10v10-none": 1000,
    },
    "peer_runs": 40,
    "kept_peers": None,
    "batch": 100,
    "seed": 1,
}


def batches(plan: dict[str, Any]) -> list[str]:
    """One file per job: `setting/method.start-stop.tsv`."""
    batch, other, files = int(plan["batch"]), int(plan["peer_runs"]), []
    for setting in plan["settings"]:
        own = int(plan["more_runs"].get(setting, plan["runs"]))
        peers = 0 if plan["kept_peers"] else other
        for method, runs in {"calibrated": own, "bei2016": other, "peers": peers}.items():
            files += [
                f"{setting}/{method}.{start}-{min(start + batch, runs)}.tsv"
                for start in range(0, runs, batch)
            ]
    return files
