"""The command `dcut`. Its flags follow from the fields of `Settings` and `Options`."""

import argparse
import sys
from dataclasses import Field, fields
from typing import Any

from dcut import __version__
from dcut.errors import InputError
from dcut.options import COLUMNS_OPTIONS, FILE_OPTIONS, LIST_OPTIONS, Options
from dcut.registry.attributes import ATTRIBUTES
from dcut.validation import alternatives
from dcut.workflow.config import Settings
from dcut.workflow.config_text import read_config_file
from dcut.workflow.failures import RunError

EXAMPLE = """\
example:
  dcut run --counts counts.tsv --samples samples.tsv --reference control --out results

Arguments after -- go to Snakemake, such as -- --use-conda or -- --profile slurm."""
METAVARS = {
    **dict.fromkeys(("counts", "samples", *FILE_OPTIONS), "FILE"),
    **dict.fromkeys(("condition", "interaction", "subject", "sum_by", "split_by"), "COLUMN"),
    **dict.fromkeys(("reference", "interaction_reference"), "LEVEL"),
    **dict.fromkeys(("python_env", "r_env"), "ENV"),
    "out": "DIR",
    "name": "NAME",
}


def main(argv: list[str] | None = None) -> int:
    """Run the command. Its status is 0 on success, 2 for bad input and 1 for any other failure."""
    arguments = sys.argv[1:] if argv is None else argv
    split = arguments.index("--") if "--" in arguments else len(arguments)
    flags = vars(_parser().parse_args(arguments[:split]))
    try:
        from dcut.workflow.launch import launch

        verbose = flags.pop("verbose", False)
        files = [flags.pop("configfile")] if "configfile" in flags else []
        for key in flags.keys() & {"attributes", "label"}:
            flags[key] = ",".join(flags[key])
        config = read_config_file(files[0]) if files else {}
        if len(treatments := flags.pop("treatment", [])) > 1:
            if taken := [key for key in ("contrasts", "name") if {**config, **flags}.get(key)]:
                raise InputError(f"Give several levels of --treatment or `{taken[0]}`, not both.")
            flags["contrasts"] = [{"treatment": level} for level in treatments]
        elif treatments:
            flags["treatment"] = treatments[0]
        config = {**config, **flags}
        launch(config, files, arguments[split + 1 :], verbose=verbose)
    except (InputError, RunError, OSError, MemoryError) as error:
        print(f"dcut: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dcut",
        description="Differential expression between two groups by Discriminant-Cut.",
        epilog=f"{EXAMPLE}\nFor the options, see dcut run --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"dcut {__version__}")
    run = parser.add_subparsers(required=True, title="commands").add_parser(
        "run",
        help="analyse a table of counts or continuous values",
        usage="dcut run --counts FILE --samples FILE --reference LEVEL --out DIR [options]",
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    run.add_argument(
        "--configfile",
        metavar="FILE",
        help="YAML file of options. Flags override it, apart from the entries of its `contrasts`.",
    )
    run.add_argument(
        "--verbose", action="store_true", help="Show Snakemake's output in place of a progress bar."
    )
    for title, kind in (("files and jobs", Settings), ("analysis", Options)):
        group = run.add_argument_group(title)
        for field in fields(kind):
            flag = f"--{field.name.replace('_', '-')}"
            described = _described(field)
            group.add_argument(flag, **described)
            if "_" in field.name:  # the spelling of the config key works too
                described["help"] = argparse.SUPPRESS
                group.add_argument(f"--{field.name}", **described)
    return parser


def _described(field: Field[Any]) -> dict[str, Any]:
    text = field.metadata["help"].replace("%", "%%")
    if field.name == "attributes":
        text += f" Any of {', '.join(ATTRIBUTES)}, or FILE.py:FUNCTION."
        return {"help": text, "metavar": "NAME", "nargs": "+", "action": "extend"}
    if field.name == "treatment":
        text += " Several give one contrast each."
        return {"help": text, "metavar": "LEVEL", "nargs": "+", "action": "extend"}
    if field.name == "label":
        return {"help": text, "metavar": "NAME", "nargs": "+", "action": "extend"}
    if field.name in LIST_OPTIONS:
        kind = "COLUMN" if field.name in COLUMNS_OPTIONS else "FILE"
        return {"help": text, "metavar": kind, "nargs": "+", "action": "extend"}
    if field.name == "subset":
        return {"help": text, "metavar": "COLUMN=LEVEL[,LEVEL]", "nargs": "+", "action": "extend"}
    if field.name == "weights":
        return {"help": text, "metavar": "LEVEL=NUMBER", "nargs": "+", "action": "extend"}
    if field.type is bool:
        return {"help": text, "metavar": "true|false", "nargs": "?", "const": True}
    if field.default is not None:
        text += f" Default: {field.default}."
    words = [choice if isinstance(choice, str) else "N" for choice in alternatives(field)]
    return {"help": text, "metavar": METAVARS.get(field.name, "|".join(words))}
