"""samr's two-class statistics with s0 held fixed."""

from dcut.attributes.r.session import r_function, statistics_of, to_r
from dcut.attributes.table import Statistic
from dcut.runtime.arrays import Bools, Floats

# samr() has no way to take given labellings, and would spend its time on permutations of its own,
# so these call its score functions. Like samr(), they search for s0 only from 500 features up.
# With many tied errors the search returns several values, or NA; samr() has no answer to either.
S0 = """
function(values, labels, score) {
    fit <- getFromNamespace(score, "samr")(values, labels + 1)
    if (nrow(values) < 500 || all(fit$sd == fit$sd[1])) return(quantile(fit$sd, 0.05))
    s0 <- samr:::est.s0(fit$tt, fit$sd)$s0.hat[1]
    if (is.na(s0)) quantile(fit$sd[fit$sd > 0], 0.05) else s0
}
"""
SCORES = """
function(values, labels, score, s0) {
    as.numeric(getFromNamespace(score, "samr")(values, labels + 1, s0 = s0)$tt)
}
"""


def sam_statistic(name: str, score: str, values: Floats, true_labels: Bools) -> Statistic:
    """samr's function `score`, with the s0 that samr chooses for the true labels."""
    matrix = to_r(values)
    s0 = r_function(name, S0, "samr")(matrix, true_labels, score)
    scores = r_function(name, SCORES, "samr")
    return lambda labels: statistics_of(scores(matrix, labels, score, s0))
