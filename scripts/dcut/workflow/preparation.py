"""The first stage, which `dcut run` does in its own process where it can."""

import logging
from dataclasses import asdict
from pathlib import Path

from threadpoolctl import threadpool_limits

from dcut.analysis import prepare
from dcut.errors import InputError
from dcut.options import Options
from dcut.preparation.labellings import Labellings
from dcut.preparation.study import Study
from dcut.workflow.folders import file_digest
from dcut.workflow.shape import Shape
from dcut.workflow.store import save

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
    target: Path, study: Study, labellings: Labellings, digests: dict[str, str]
) -> None:
    """Write all that was read, and apart from it what attributes and the plan need."""
    shape = Shape(
        features=len(study.features),
        tested=len(study.tested),
        samples=len(study.samples),
        labellings=len(labellings.rows),
        blocks=len(study.samples) - study.experiment.design.dimensions,
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    save(  # first what is read without NumPy, and then what is read without pandas
        target,
        record={"shape": asdict(shape), "inputs": digests},
        experiment=study.experiment,
        rows=labellings.rows,
        study=study,
        labellings=labellings,
    )


def prepare_contrast(
    counts: str | None, samples: str, digests: dict[str, str], target: Path, options: Options
) -> None:
    """The whole stage, as a job."""
    study, labellings = read_contrast(counts, samples, digests, options)
    logger.info(
        f"Testing {len(study.tested)} of {len(study.features)} features in {len(study.samples)} "
        f"samples: method {options.method}, engine {options.engine}, "
        f"{len(labellings.rows) - 1} permuted labellings."
    )
    save_contrast(target, study, labellings, digests)
