"""Which methods and attributes take which designs."""

from dcut.attributes import named_attributes
from dcut.errors import InputError
from dcut.options import Options
from dcut.registry.attributes import attribute_of
from dcut.registry.methods import METHODS


def refuse_unsupported(options: Options, blocks: int) -> None:
    """Refuse, before the table is read, a design that the method or an attribute cannot take."""
    adjusting = {
        "`covariates`": options.covariates,
        "several columns as `block`": blocks > 1,
        "`weights`": options.weights,
        "a slope": options.test == "slope",
        "`test: any`": options.test == "any",
        "an `interaction`": options.interaction,
    }
    testing = {
        "`lfc_threshold`": options.lfc_threshold,
        "`other_groups: share`": options.other_groups == "share",
    }
    for what, asked in (adjusting | testing).items():
        if asked and not METHODS[options.method].any_design:
            raise InputError(
                f"Method {options.method} compares two groups within one block, as published, and "
                f"cannot take {what}; use method calibrated."
            )
    for name, spec in named_attributes(options).items():
        for what, asked in adjusting.items():
            if asked and not attribute_of(spec).any_design:
                raise InputError(
                    f"The attribute {name!r} compares two groups within one block, and cannot "
                    f"take {what}; leave it out of `attributes`."
                )
