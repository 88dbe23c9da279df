"""samr's relative difference."""

from dcut.attributes.r.sam import sam_statistic
from dcut.attributes.scales import sam_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """SAM's d on the normalised values."""
    return sam_statistic("sam_t", "ttest.func", sam_values(experiment), experiment.design.labels)
