"""samr's Wilcoxon statistic."""

from dcut.attributes.r.sam import sam_statistic
from dcut.attributes.scales import sam_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """The standardised rank sum of the normalised values."""
    return sam_statistic(
        "ranksum", "wilcoxon.func", sam_values(experiment), experiment.design.labels
    )
