"""samr's Wilcoxon statistic."""

from dcut.attributes.r.sam import sam_statistic
from dcut.attributes.r.session import r_function, statistics_of
from dcut.attributes.scales import rank_values, rank_weights
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment

RANKS = "function(values) t(apply(values, 1, rank))"
WEIGHTED_SUM = "function(ranks, weights) as.numeric(ranks %*% weights)"


def prepare(experiment: Experiment) -> Statistic:
    """The standardised rank sum of the compared samples. samr takes two plain groups only."""
    compared, chosen = experiment.compared(), experiment.design.compared
    values, design = rank_values(compared), compared.design
    if not design.adjusts:
        statistic = sam_statistic("ranksum", "wilcoxon.func", values, design.labels)
        return lambda labels: statistic(labels[chosen])
    ranks, total = r_function("ranksum", RANKS)(values), r_function("ranksum", WEIGHTED_SUM)
    return lambda labels: statistics_of(total(ranks, rank_weights(labels[chosen], design)))
