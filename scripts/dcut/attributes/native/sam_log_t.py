"""SAM's relative difference of logarithms."""

from dcut.attributes.native.sam_t import relative_difference
from dcut.attributes.scales import sam_log_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """SAM's d on log(normalised value + 0.5)."""
    return relative_difference(sam_log_values(experiment), experiment.design.labels)
