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
from pucore.formats.export import table_bytes, write_table_file


def output_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, type=click.Path(dir_okay=False, path_type=Path), help=help)


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """Refuse a file that cannot be saved, or whose loss would be the user's."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise InputError(
            f"The folder {output.parent} does not exist, so {output.name} cannot be saved."
        )
    if not output.is_file():
        return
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


scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_connect,
    help="Run on the Dask cluster whose scheduler is at this address, such as tcp://host:8786.",
)
