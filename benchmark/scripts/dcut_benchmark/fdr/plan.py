"""The settings of the benchmark of FDR and power, and the jobs that they make."""

from typing import Any

STUDIES = (
    *("yeast48", "tb_india_blood", "macaque_lps_paired", "pig_rfi_blood"),
    *("hs_skin_paired", "dc_mtb_paired", "neuroblastoma_mycn"),
)
PAIRS = {"macaque_lps_paired": "animal", "hs_skin_paired": "patient", "dc_mtb_paired": "individual"}
MAIN_DESIGNS = ("3v3", "5v5", "8v8")
PAIRED_DESIGNS = ("3v3x3", "5v5x5", "8v8x8")
PANELS = ("3v3of100", "5v5of20", "5v5of499")
DESIGNS = (*MAIN_DESIGNS, "2v2", "2v3", *PANELS)
POOLS = {"groups": MAIN_DESIGNS, "pairs": PAIRED_DESIGNS, "panels": PANELS}

DEFAULTS: dict[str, Any] = {
    "settings": [  # any cohort, design and signal of `thinning.Setting`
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
        "montgomery-12v12of30-both",
        "montgomery-30v30of100-up",
        "pickrell-20v20of50-half",
        "yeast48-12v12of40-both",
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
        *(f"{study}-{design}" for study in STUDIES for design in DESIGNS),
        *(f"{study}-{design}" for study in PAIRS for design in PAIRED_DESIGNS),
    ],
    "signals": {  # the runs of each, in every contrast
        "real": 25,
        "transplanted50": 15,
        "transplanted20": 25,
        "transplanted5": 35,
        "transplanted1": 50,
        "none": 60,
    },
    "repeats": dict.fromkeys(PAIRED_DESIGNS, 2) | {"3v3x3-none": 7, "2v2-none": 4},
    "contrast_peer_runs": 10,  # of the R peers, at 3, 5 and 8 a group
    "runs": 100,  # of `calibrated`, in every setting
    "more_runs": {"montgomery-3v3-none": 400, "montgomery-6v6-none": 400},
    "peer_runs": 40,  # of the R peers and `bei2016`
    "kept_peers": None,  # benchmark/config/thinning_peers.tsv.gz has the R peers' runs for seed 1
    "batch": 100,  # runs in one job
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


def contrast_files(plan: dict[str, Any]) -> list[str]:
    """One file per job: `study-design.who.tsv`. The R peers run in the main designs only."""
    families = plan["contrasts"]
    main = [name for name in families if name.partition("-")[2] in MAIN_DESIGNS]
    peers = main if int(plan["contrast_peer_runs"]) else []
    return [*(f"{name}.dcut.tsv" for name in families), *(f"{name}.peers.tsv" for name in peers)]


def contrast_signals(plan: dict[str, Any], family: str, who: str) -> dict[str, int]:
    """The runs of each signal; `repeats` multiplies them in a design, or for one signal in it."""
    design, repeats = family.partition("-")[2], plan["repeats"]
    runs = {
        signal: int(count) * int(repeats.get(f"{design}-{signal}", repeats.get(design, 1)))
        for signal, count in plan["signals"].items()
    }
    most = int(plan["contrast_peer_runs"]) if who == "peers" else max(runs.values())
    return {signal: min(count, most) for signal, count in runs.items()}
