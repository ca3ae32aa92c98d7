"""Where a command's table goes. A file is checked first, so that no long run ends on a slip."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pucore.cli.progress_bars import clear_bar
from pucore.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def output_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, type=click.Path(dir_okay=False, path_type=Path), help=help)


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """Refuse a file that cannot be saved, or whose loss would be the user's."""
    from pucore.datasets.manifest import MANIFEST_FILE
    from pucore.datasets.tables import STORED_NAME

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


def write_tables(tables: Iterable["pd.DataFrame"], output: Path | None) -> None:
    """Write once all tables are there, so that a failure leaves no partial output."""
    import pandas as pd

    from pucore.formats.export import table_bytes, write_table_file

    table = pd.concat(tables, ignore_index=True)
    clear_bar()
    if output is None:
        sys.stdout.buffer.write(table_bytes(table, "tsv"))
    else:
        write_table_file(table, output)
