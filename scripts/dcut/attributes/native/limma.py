"""limma's moderated t (Smyth 2004)."""

from dcut.attributes.native.design import antisymmetric
from dcut.attributes.native.linear import Fitter, linear_model, tool_fit
from dcut.attributes.scales import limma_values
from dcut.attributes.table import Statistic
from dcut.attributes.tool_fit import ToolFit
from dcut.experiment import Experiment


def prepare(experiment: Experiment) -> Statistic:
    """The moderated t of `model`."""
    fitted = model(experiment)
    return antisymmetric(lambda labels: fitted(labels).moderated_t())


def fit(experiment: Experiment) -> ToolFit:
    """`model` on the true labelling."""
    return tool_fit(model(experiment), experiment.design)


def model(experiment: Experiment) -> Fitter:
    """Least squares on the transformed values."""
    return linear_model(limma_values(experiment), experiment.design)
