"""`pucore build`: a dataset from the user's files."""

import tomllib
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from pucore.auto.single import prepare
from pucore.cli.build_report import print_built, print_reports
from pucore.cli.cluster_option import scheduler_option
from pucore.datasets.build import Draft, in_turn, preview, write
from pucore.datasets.building.plan import KINDS, Input, Plan
from pucore.datasets.catalogue import load
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.formats.layout import Layout

_FILE = click.Path(dir_okay=False, path_type=Path)


def _file_options(function: Callable[..., None]) -> Callable[..., None]:
    # Every kind collects its repeats, so that a second file is refused and not silently preferred.
    for name, kind in reversed(KINDS.items()):
        text = kind.content + (" May repeat." if kind.repeats else "")
        option = click.option(f"--{name}", type=_FILE, multiple=True, metavar="F", help=text)
        function = option(function)
    return function


@click.command("build")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@_file_options
@click.option("--release", multiple=True, metavar="NAME", help="Names each --annotations in turn.")
@click.option("--network", multiple=True, metavar="NAME", help="Names each --interactions in turn.")
@click.option("--base", metavar="DATASET", help="Add the files to a copy of this dataset.")
@click.option("--organism", default="", metavar="NAME", help="Shown with the dataset.")
@click.option("--gene-url", default="", metavar="URL", help="A gene's web page, with {id} in it.")
@click.option("--simulated", is_flag=True, help="Label the dataset as simulated.")
@click.option("--labels-from-sequence", is_flag=True, help="The annotations are predictions.")
@click.option(
    "--sources", type=_FILE, metavar="F", help="TOML with each file's credit and licence."
)
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark of numbers.")
@click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook.")
@click.option("--genes-in", type=click.Choice(["rows", "columns"]), help="Of tables of numbers.")
@click.option("--log/--no-log", default=None, help="Log-scale expression. [default: counts only]")
@click.option("--min-score", type=float, help="Leave out interactions that score below this.")
@click.option("--genetic", is_flag=True, default=None, help="Keep BioGRID's genetic interactions.")
@click.option(
    "--targets-in", type=click.Choice(["rows", "columns"]), help="Of a regulation matrix."
)
@click.option("--dry-run", is_flag=True, help="Report how the files are read, and write nothing.")
@scheduler_option
def command(
    folder: Path,
    release: tuple[str, ...],
    network: tuple[str, ...],
    base: str | None,
    organism: str,
    gene_url: str,
    simulated: bool,
    labels_from_sequence: bool,
    sources: Path | None,
    dry_run: bool,
    **options: Any,
) -> None:
    """Build a dataset in DIR from your files. One expression table is enough.

    A dataset already in DIR is replaced once the new one is whole. Other files there are left
    alone. The first --annotations is the default release.
    """
    paths = {kind: options.pop(kind) for kind in KINDS}
    labels = {"annotations": release, "interactions": network}
    options["layout"] = Layout(decimal=options.pop("decimal"), sheet=options.pop("sheet"))
    overrides = {name: value for name, value in options.items() if value is not None}
    plan = Plan(
        name=folder.resolve().name,
        inputs=_inputs(paths, labels, overrides, _sources(sources) if sources else {}),
        organism=organism,
        simulated=simulated,
        gene_url=gene_url,
        labels_from_sequence=labels_from_sequence,
        base=load(base) if base else None,
    )
    if dry_run:
        _reported(plan)
        return
    with in_turn(folder, plan) as current:
        dataset = write(folder, _reported(current))
        print_built(dataset)
        prepare(dataset)


def _reported(plan: Plan) -> Draft:
    draft = preview(plan)
    draft.check()
    print_reports(draft)
    return draft


def _inputs(
    paths: dict[str, tuple[Path, ...]],
    labels: dict[str, tuple[str, ...]],
    overrides: dict[str, Any],
    sources: dict[str, Source],
) -> tuple[Input, ...]:
    inputs = []
    for kind, files in paths.items():
        names = labels.get(kind, ())
        if names and len(names) != len(files):
            raise InputError(f"Give as many names as --{kind} files, or none.")
        options = {name: value for name, value in overrides.items() if KINDS[kind].accepts(name)}
        for path, label in zip_longest(files, names):
            inputs.append(Input(kind, path, label or "", options, sources.get(path.name)))
    return tuple(inputs)


def _sources(path: Path) -> dict[str, Source]:
    try:
        described = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return {
            file: Source("", **{"name": file} | {key: str(value) for key, value in fields.items()})
            for file, fields in described.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f'{path.name} should have a ["file name"] table for each file, with any of name, '
            f"release, licence, credit, address and note: {error}"
        ) from error
