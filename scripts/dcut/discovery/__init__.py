"""Attribute tables become calls. Each method is a module with the functions of `MethodModule`."""

from importlib import import_module
from typing import Protocol, cast

from dcut.attributes.table import AttributeTable
from dcut.attributes.tool_fit import ToolFits
from dcut.discovery.outcome import Discovery
from dcut.experiment import Experiment
from dcut.options import Options
from dcut.preparation.labellings import Labellings


class MethodModule(Protocol):
    """What the module of a method provides."""

    def plan(self, experiment: Experiment, options: Options) -> Labellings:
        """Draw the labellings, whatever `fdr` is, or refuse a design that is too small."""

    def discover(
        self,
        experiment: Experiment,
        labellings: Labellings,
        tables: dict[str, AttributeTable],
        options: Options,
        fits: ToolFits,
    ) -> Discovery:
        """Call features from the attributes of those labellings, and the fits of the true one."""


def load_method(options: Options) -> MethodModule:
    """The module of the chosen method."""
    return cast(MethodModule, import_module(f"{__name__}.{options.method}"))
