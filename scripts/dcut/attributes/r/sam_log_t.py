"""samr's relative difference of logarithms."""

from dcut.attributes.r.sam import sam_statistic
from dcut.attributes.scales import sam_log_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """SAM's d on log(normalised value + 0.5)."""
    return sam_statistic(
        "sam_log_t", "ttest.func", sam_log_values(experiment), experiment.design.labels
    )
