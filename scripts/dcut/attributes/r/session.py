"""The embedded R. It gets fixed code and unnamed numbers, never a user's text."""

import logging
import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from dcut.design import Design, Labelling
from dcut.errors import InputError
from dcut.runtime.arrays import Floats

logger = logging.getLogger(__name__)

PACKAGES = ("DESeq2", "limma", "edgeR", "samr")
ADVICE = "Run with --use-conda, install it, or choose engine `native`."

NOTICE = re.compile(r"is now recommended|has been renamed|is deprecated|replacing previous import")
"""A package's advice to programmers, which says nothing about the data."""

# Runs a function, and returns its value with what it said and why it stopped, if it did.
GUARD = """
function(f, ...) {
    said <- character()
    keep <- function(restart) function(condition) {
        said <<- c(said, conditionMessage(condition))
        invokeRestart(restart)
    }
    failure <- character()
    value <- tryCatch(
        withCallingHandlers(
            f(...), message = keep("muffleMessage"), warning = keep("muffleWarning")
        ),
        error = function(condition) { failure <<- conditionMessage(condition); NULL }
    )
    list(value, said, failure)
}
"""

# Not from model.matrix, whose coding a user's .Rprofile can change.
DESIGN = """
function(design) {
    colnames(design) <- c("Intercept", sprintf("nuisance%d", seq_len(ncol(design) - 2)), "group")
    design
}
"""


@cache
def _interface() -> Any:
    try:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import embedded

        if not embedded.isinitialized():
            embedded.set_initoptions(("dcut", "--quiet", "--no-save", "--no-restore"))
            rinterface.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Engine `r` needs R with rpy2 ({error}). {ADVICE}") from error
    return rinterface


@cache
def _evaluate(code: str) -> Any:
    return _interface().evalr(code)


def r_function(name: str, code: str, *packages: str) -> Callable[..., Any]:
    """The R function `code`, taking arrays, numbers, None and R objects.

    Its messages and warnings are logged under `name`. Call it from one thread only.
    """
    for package in packages:
        load = "function(name) suppressMessages(requireNamespace(name, quietly = TRUE))"
        if not _evaluate(load)(package)[0]:
            raise InputError(f"Attribute {name} needs the R package {package}. {ADVICE}")

    def call(*arguments: Any) -> Any:
        value, said, failure = _evaluate(GUARD)(_evaluate(code), *map(to_r, arguments))
        for message in said:
            text = " ".join(message.split())
            if NOTICE.search(text):
                _log_notice(text)
            else:
                logger.warning("%s: %s", name, text)
        if len(failure):
            raise InputError(f"R could not compute {name}: {' '.join(failure[0].split())}")
        return value

    return call


@cache
def _log_notice(text: str) -> None:
    """Once, and outside dcut's logger, which feeds the terminal and the notes."""
    logging.getLogger("R").info("R says: %s", text)


def to_r(value: Any) -> Any:
    """An array as a numeric R vector or matrix, None as NULL; anything else as it is."""
    interface = _interface()
    if not isinstance(value, np.ndarray):
        return interface.NULL if value is None else value
    flat = np.asarray(value, np.float64).ravel(order="F")
    vector = interface.FloatSexpVector.from_memoryview(flat.data)
    if value.ndim == 2:
        vector.do_slot_assign("dim", interface.IntSexpVector(value.shape))
    return vector


def statistics_of(vector: Any) -> Floats:
    """A copy of a numeric R vector, with NaN for whatever is not finite."""
    values = np.asarray(vector.memoryview())
    return np.where(np.isfinite(values), values, np.nan)


def design_matrix(labels: Labelling, design: Design) -> Any:
    """R's model matrix; the tested effect is its last coefficient."""
    return r_function("the design", DESIGN)(design.matrix(labels))


def versions() -> dict[str, str]:
    """The versions of R, rpy2 and those of the engine's packages that are installed."""
    found = {"R": _evaluate("as.character(getRversion())")[0], "rpy2": version("rpy2")}
    describe = _evaluate(
        "function(name) as.character(if (nzchar(system.file(package = name))) packageVersion(name))"
    )
    return found | {package: text for package in PACKAGES for text in describe(package)}
