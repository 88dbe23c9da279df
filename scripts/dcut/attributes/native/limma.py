"""limma's moderated t (Smyth 2004)."""

from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import Model, linear_model
from dcut.attributes.scales import limma_values
from dcut.attributes.table import Statistic
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """The moderated t of `model`."""
    fit = model(experiment)
    return antisymmetric(lambda labels: fit(labels).moderated_t())


def model(experiment: Experiment) -> Model:
    """Least squares on the transformed values."""
    return linear_model(limma_values(experiment), experiment.design)
