"""`pucore fetch`: a dataset from its publishers' current files."""

from pathlib import Path

import click

from pucore.auto.single import prepare
from pucore.cli.build_report import print_built, print_reports
from pucore.cli.cluster_option import scheduler_option
from pucore.datasets.fetch.fetching import fetch
from pucore.datasets.fetch.table import ORGANISMS, addresses


@click.command("fetch")
@click.argument("organism", metavar="ORGANISM", type=click.Choice(list(ORGANISMS), False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--addresses",
    "table",
    metavar="F",
    type=click.Path(dir_okay=False, path_type=Path),
    help="TOML that changes or adds addresses. [default: $PUCORE_ADDRESSES]",
)
@click.option("--without", multiple=True, metavar="ENTRY", help="Skip one, such as proteins.")
@click.option("--dry-run", is_flag=True, help="List the addresses, and download nothing.")
@scheduler_option
def command(
    organism: str, folder: Path, table: Path | None, without: tuple[str, ...], dry_run: bool
) -> None:
    """Download current data for yeast, ecoli or human, and build a dataset in DIR.

    Gets GO, annotations, proteins and interactions, and adds the bundled expression where there is
    one. DIR changes only once every file has arrived and been read.
    """
    if dry_run:
        for address in addresses(organism, table, without):
            click.echo(f"{address.key}\t{address.url}")
        return
    dataset = fetch(organism, folder, table, without=without, on_read=print_reports)
    print_built(dataset)
    prepare(dataset)
