"""`pucore evaluate`, with a subcommand for each row of the table of experiments."""

import gzip
from pathlib import Path
from typing import Any

import click

from pucore.cli.options import check_output, output_option, scheduler_option
from pucore.cli.progress_bars import clear_bar
from pucore.errors import InputError
from pucore.evaluation.experiments.table import EXPERIMENTS, Experiment, explain, run_experiment
from pucore.evaluation.protocols import FOLDS, LEAVE_ONE_OUT
from pucore.formats.endings import FINDINGS, TABLE
from pucore.formats.export import write_output, write_table_file
from pucore.methods.table import methods_for

_FILE = click.Path(exists=True, dir_okay=False)


def _option_specs(kind: str) -> dict[str, dict[str, Any]]:
    methods = ", ".join(method.name for method in methods_for(kind))
    sample = {
        "term": "Test N terms in the mix of sizes of Chen 2010.",
        "regulator": "Test the N regulators with targets in the most operons.",
    }
    return {
        "method": {
            "multiple": True,
            "metavar": "NAME[:SETTINGS]",
            "help": f"One of {methods}; with settings, as in spe-rne:enlarge=2,k=5. Repeatable.",
        },
        "term": {"multiple": True, "metavar": "ID", "help": "A GO id or name. Repeatable."},
        "regulator": {"multiple": True, "metavar": "NAME", "help": "A regulator. Repeatable."},
        "terms": {"type": _FILE, "help": f"A file of {kind}s, one to a line or in a column."},
        "sample": {"type": click.IntRange(1), "metavar": "N", "help": sample[kind]},
        "folds": {
            "metavar": "FILE|N|leave-one-out",
            "help": "A table of genes and their folds, a number of folds to draw, or "
            f"{LEAVE_ONE_OUT} for auto's own test.  [default: {FOLDS[kind]}]",
        },
        "later": {
            "metavar": "GAF|RELEASE",
            "help": "Learn from all known genes, and judge the unknown ones by these annotations.",
        },
        "release": {"help": "The annotations to learn from.  [default: the dataset's first]"},
        "exclude_evidence": {
            "metavar": "CODES",
            "help": "Evidence codes to ignore, separated by commas, or `none`.  [default: IEA]",
        },
        "vary": {
            "multiple": True,
            "metavar": "NAME[=VALUES]",
            "help": "A parameter to vary, as in enlarge=0,2,4. Give one or two.",
        },
        "share": {
            "multiple": True,
            "type": click.IntRange(1, 100),
            "metavar": "PERCENT",
            "help": "A share of the links that the methods are told. Repeatable.",
        },
        "seed": {"type": int, "default": 0, "help": "Fixes the folds and the methods' choices."},
        "seeds": {"type": click.IntRange(1), "metavar": "N", "help": "How many seeds to try."},
    }


def _subcommand(experiment: Experiment) -> click.Command:
    @click.command(experiment.name, help=experiment.question, short_help=experiment.question)
    @click.argument("dataset", metavar="DATASET")
    @output_option("-o", "--output", help="Save every row as .tsv, .csv or .xlsx.")
    @output_option("--save", help="Save the findings as .json, or compressed as .json.gz.")
    @click.option("--fresh", is_flag=True, help="Fit everything again instead of resuming.")
    @scheduler_option
    def run(
        dataset: str, output: Path | None, save: Path | None, fresh: bool, **options: Any
    ) -> None:
        if output and save and output.resolve() == save.resolve():
            raise InputError("Give -o and --save different files.")
        for path, holds in ((output, TABLE), (save, FINDINGS)):
            check_output(path, *map(options.get, ("terms", "folds", "later")), holds=holds)
        findings = run_experiment(dataset, experiment.name, resume=not fresh, **options)
        summary = explain(findings).to_markdown()
        if output:
            write_table_file(findings.table(), output)
        if save:
            write_output(gzip.decompress(findings.to_bytes()), save, FINDINGS)
        clear_bar()
        click.echo(f"{summary}\n\n{' '.join(findings.notes)}\n{findings.stamp}")

    specs = _option_specs(experiment.kind)
    run.params[1:1] = [
        click.Option(
            [f"--{name.replace('_', '-')}"],
            **_with_default(specs[name], experiment.defaults.get(name)),
        )
        for name in experiment.options
    ]
    return run


def _with_default(spec: dict[str, Any], default: Any) -> dict[str, Any]:
    """Only shown: `request_for` must see which options the user gave."""
    if default is None:
        return spec
    shown = ", ".join(map(str, default)) if isinstance(default, tuple) else default
    return spec | {"help": f"{spec['help']}  [default: {shown}]"}


class _InTableOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


evaluate_command = _InTableOrder(
    "evaluate",
    [_subcommand(experiment) for experiment in EXPERIMENTS.values()],
    help="Test methods on held-out genes, or rerun a published experiment.",
)
