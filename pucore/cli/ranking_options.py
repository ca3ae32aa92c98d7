"""The options that `function`, `targets` and `rank` share."""

from collections.abc import Callable
from typing import Any

import click

from pucore.cli.options import output_option
from pucore.errors import InputError
from pucore.methods.table import DEFAULT_METHOD, methods_for, settings_for
from pucore.sources.registry import SOURCE_TYPES
from pucore.tasks.method import Settings
from pucore.tasks.parameters import Parameter

Command = Callable[..., Any]


def ranking_options(kind: str) -> Callable[[Command], Command]:
    """Adds the options that `Listing.of` takes, and those that `settings_from` then does."""
    methods = methods_for(kind)
    sources = [name for name, source in SOURCE_TYPES.items() if not source.regulation_only]
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--method",
            default=DEFAULT_METHOD,
            show_default=True,
            metavar="NAME",
            help="One of " + ", ".join(method.name for method in methods) + ".",
        ),
        click.option(
            "--seed", type=int, default=0, show_default=True, help="Fixes random choices."
        ),
        click.option(
            "--source",
            multiple=True,
            metavar="NAME[=WEIGHT]",
            help=f"Use only these: {', '.join(sources)}. Repeatable.",
        ),
        click.option(
            "--top",
            default="50",
            show_default=True,
            metavar="N|all",
            callback=lambda _context, _option, text: _top(text),
            help="Candidates in each list; all lists every gene, known ones too.",
        ),
        output_option(
            "-o", "--output", help="A .tsv, .csv or .xlsx file.  [default: standard output]"
        ),
        click.option(
            "--search",
            default="",
            metavar="TEXT",
            help="Only genes with this in their id, name or description.",
        ),
        click.option(
            "--brief", is_flag=True, help="Leave out the evidence and the held-out test, for speed."
        ),
        click.option("--above-cut", is_flag=True, help="Only genes above the method's cut."),
    ]
    if kind == "term":
        about = "Only genes with no known term in the aspect."
        options.append(click.option("--unknown-only", is_flag=True, help=about))
    if kind == "regulator":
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
