"""Options that several commands share. An output is checked before a long run, not after."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import pandas as pd

from pucore.cli.progress_bars import clear_bar
from pucore.datasets.manifest import MANIFEST_FILE
from pucore.datasets.tables import STORED_NAME
from pucore.errors import InputError
from pucore.formats.endings import TABLE, Output, format_of
from pucore.formats.export import check_writable, table_bytes, write_table_file
from pucore.methods.table import DEFAULT_METHOD, methods_for, settings_for
from pucore.sources.registry import source_types
from pucore.tasks.leads import LEADS
from pucore.tasks.method import OF_CANDIDATES, Settings
from pucore.tasks.parameters import Parameter

Command = Callable[..., Any]

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def output_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, type=click.Path(dir_okay=False, path_type=Path), help=help)


def check_output(output: Path | None, *inputs: Path | str | None, holds: Output = TABLE) -> None:
    """Refuse a file that cannot be saved, or whose loss would be the user's."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise InputError(
            f"The folder {output.parent} does not exist, so {output.name} cannot be saved."
        )
    if output.is_file():
        _check_is_no_input(output, inputs)
    format_of(output, holds)
    check_writable(output)


def _check_is_no_input(output: Path, inputs: tuple[Path | str | None, ...]) -> None:
    if any(Path(given).exists() and output.samefile(given) for given in inputs if given):
        raise InputError(f"{output} is an input of this command. Save under another name.")
    real = output.resolve()
    is_stored = real.name == MANIFEST_FILE or STORED_NAME.fullmatch(real.name)
    if is_stored and real.with_name(MANIFEST_FILE).exists():
        raise InputError(f"{output} is part of a dataset. Save under another name.")


def write_table(table: pd.DataFrame, output: Path | None) -> None:
    clear_bar()
    if output is None:
        sys.stdout.buffer.write(table_bytes(table, "tsv"))
    else:
        write_table_file(table, output)


def _connect(context: click.Context, _option: click.Parameter, address: str | None) -> None:
    if address is not None:
        from pucore.cluster.client import cluster

        context.with_resource(cluster(address))


seed_option = click.option("--seed", default=0, show_default=True, help="Fixes random choices.")
lead_option = click.option(
    "--lead", multiple=True, type=click.Choice(list(LEADS)), help="Only this kind. Repeatable."
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_connect,
    help="Run on the Dask cluster whose scheduler is at this address, such as tcp://host:8786.",
)


table_option = output_option(
    "-o", "--output", help="A .tsv, .csv or .xlsx file.  [default: standard output]"
)
top_option = click.option(
    "--top",
    default="50",
    show_default=True,
    metavar="N|all",
    callback=lambda _context, _option, text: _top(text),
    help="Candidates in each list; all lists every gene, known and electronic ones too.",
)


def source_option(*kinds: str) -> Callable[[Command], Command]:
    sources = [name for name, source in source_types().items() if not source.regulation_only]
    sources += [] if kinds == ("regulator",) else OF_CANDIDATES
    return click.option(
        "--source",
        multiple=True,
        metavar="NAME[=WEIGHT]",
        help=f"Use only these: {', '.join(sources)}. Repeatable.",
    )


def ranking_options(*kinds: str, listed: bool = True) -> Callable[[Command], Command]:
    """Adds the options that `Listing.of` takes, and those that `settings_from` then does.

    Some are only for a command whose output is the `listed` candidates.
    """
    methods = list({one.name: one for kind in kinds for one in methods_for(kind)}.values())
    brief = click.option(
        "--brief", is_flag=True, help="Leave out evidence, leads and the tests of trust, for speed."
    )
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--method",
            default=DEFAULT_METHOD,
            show_default=True,
            metavar="NAME",
            help="One of " + ", ".join(method.name for method in methods) + ".",
        ),
        seed_option,
        source_option(*kinds),
        *([top_option, brief] if listed else []),
        table_option,
        click.option(
            "--outcomes",
            multiple=True,
            type=INPUT_FILE,
            help="A shortlist with your results filled in, to learn from. Repeatable.",
        ),
        click.option(
            "--search",
            default="",
            metavar="TEXT",
            help="Only genes with this in their id, name or description.",
        ),
        click.option("--above-cut", is_flag=True, help="Only genes above the method's cut."),
        click.option(
            "--little-studied",
            is_flag=True,
            help="Only the third of all genes with the fewest papers, or else annotations.",
        ),
        click.option(
            "--no-paper", is_flag=True, help="Only genes that no paper names with a known one."
        ),
        lead_option,
        click.option(
            "--fold-copies",
            is_flag=True,
            help="List near-identical copies once, as the best of them.",
        ),
    ]
    if "term" in kinds:
        about = "Only genes with no known term in the aspect."
        options.append(click.option("--unknown-only", is_flag=True, help=about))
        about = "Also list the genes that have the term electronically (IEA)."
        options.append(click.option("--with-electronic", is_flag=True, help=about))
    if "regulator" in kinds:
        about = "Leave out genes in an operon with a known target."
        options.append(click.option("--hide-operon-mates", is_flag=True, help=about))
    parameters = {p.name: p for method in reversed(methods) for p in method.parameters}
    for name, parameter in sorted(parameters.items(), key=lambda item: item[0].lower()):
        users = [m.name for m in methods if any(p.name == name for p in m.parameters)]
        options.append(_parameter_option(parameter, users))

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def settings_from(method: str, seed: int, source: tuple[str, ...], **given: Any) -> Settings:
    weights = {}
    for entry in source:
        name, _, weight = entry.partition("=")
        try:
            weights[name] = float(weight or 1)
        except ValueError:
            raise InputError(f"The weight in --source {entry} is not a number.") from None
    parameters = {name: value for name, value in given.items() if value is not None}
    return settings_for(method, seed=seed, sources=weights or None, **parameters)


def _parameter_option(parameter: Parameter, users: list[str]) -> Callable[[Command], Command]:
    number = int if parameter.whole else float
    choice = str if parameter.several else click.Choice(parameter.choices)
    offered = (
        f" Any of {', '.join(parameter.choices)}, joined by commas." if parameter.several else ""
    )
    return click.option(
        *dict.fromkeys([parameter.flag, parameter.flag.lower()]),
        # A bare name keeps its case, which click would otherwise fold.
        parameter.name,
        type=choice if parameter.choices else number,
        help=f"{parameter.help}{offered} For {', '.join(users)}.",
    )


def _top(text: str) -> int | None:
    if text.lower() == "all":
        return None
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"--top takes a number from 1 up or `all`, not {text!r}.")
    return int(text)
