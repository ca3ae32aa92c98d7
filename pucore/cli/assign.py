"""`pucore assign`."""

import sys
from pathlib import Path
from typing import Any

import click

from pucore.analysis.assignments import as_cafa, assign_terms
from pucore.cli.options import check_output, output_option, write_table
from pucore.cli.progress_bars import clear_bar, say
from pucore.formats.export import write_whole


@click.command("assign")
@click.argument("dataset_name", metavar="DATASET")
@click.option("--aspect", help="function, process or component.  [default: all]")
@click.option("--min-probability", default=0.5, show_default=True, help="From 0.01 to 1.")
@click.option(
    "--max-term-size", type=click.IntRange(1), help="Only terms with at most so many known genes."
)
@click.option("--unknown-only", is_flag=True, help="Only genes with no known term in the aspect.")
@click.option(
    "--most-specific/--all-terms",
    default=True,
    show_default=True,
    help="Whether to leave out a term where the gene is given a narrower one.",
)
@click.option("--release", help="The annotation release.  [default: the dataset's first]")
@click.option("--seed", default=0, show_default=True, help="Fixes random choices.")
@click.option("--cafa", is_flag=True, help="Write a CAFA submission in place of a table.")
@output_option("-o", "--output", help="The file to write.  [default: standard output]")
def assign_command(dataset_name: str, cafa: bool, output: Path | None, **options: Any) -> None:
    """List the new GO terms that `auto` gives to any gene, most likely first."""
    check_output(output)
    table = assign_terms(dataset_name, **options)
    say(f"{len(table):,} assignments to {table['gene'].nunique():,} genes.")
    if not cafa:
        write_table(table, output)
    elif output:
        write_whole(as_cafa(table), output)
    else:
        clear_bar()
        sys.stdout.buffer.write(as_cafa(table))
