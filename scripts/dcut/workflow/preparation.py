"""The first stage, which `dcut run` does in its own process where it can."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

from threadpoolctl import threadpool_limits

from dcut.analysis import prepare
from dcut.errors import InputError
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study
from dcut.workflow.folders import file_digest, staged
from dcut.workflow.plan import PREPARED
from dcut.workflow.shape import Shape
from dcut.workflow.store import save_experiment, save_pickle

logger = logging.getLogger(__name__)


def read_contrast(
    counts: str | None, samples: str, digests: dict[str, str], options: Options
) -> tuple[Study, Labellings]:
    """Read and check the user's files, and draw the labellings."""
    with threadpool_limits(1, "blas"):
        prepared = prepare(counts, samples, options)
    for path, digest in digests.items():
        if file_digest(path) != digest:
            raise InputError(f"{path} changed after the run had started; run again.")
    return prepared


def save_contrast(
    work: Path, study: Study, labellings: Labellings, digests: dict[str, str]
) -> None:
    """Write the files `PREPARED` into the contrast's folder."""
    whole, experiment, record = (work / name for name in PREPARED)
    work.mkdir(parents=True, exist_ok=True)
    save_pickle((study, labellings), whole)
    save_experiment(str(experiment), study.experiment, labellings.rows)
    shape = Shape(
        features=len(study.features),
        tested=len(study.tested),
        samples=len(study.samples),
        labellings=len(labellings.rows),
        blocks=int(study.experiment.blocks.max()) + 1,
    )
    with staged(record) as partial:
        partial.write_text(json.dumps({"shape": asdict(shape), "inputs": digests}), "utf-8")


def announcement(study: Study, labellings: Labellings, options: Options) -> str:
    """What is about to be computed."""
    return (
        f"Testing {len(study.tested)} of {len(study.features)} features in {len(study.samples)} "
        f"samples: method {options.method}, engine {options.engine}, "
        f"{len(labellings.rows) - 1} permuted labellings."
    )


def prepare_contrast(
    counts: str | None, samples: str, digests: dict[str, str], work: Path, options: Options
) -> None:
    """The whole stage, as a job."""
    study, labellings = read_contrast(counts, samples, digests, options)
    logger.info("%s", announcement(study, labellings, options))
    save_contrast(work, study, labellings, digests)
