"""`pucore assign`: the command whose table spans many terms."""

import sys
from pathlib import Path
from typing import Any

import click

from pucore.analysis.assignments import USUAL_MATCH, USUAL_PROBABILITY, as_cafa, assign_terms
from pucore.cli.options import check_output, lead_option, output_option, seed_option, write_table
from pucore.cli.progress_bars import clear_bar, say
from pucore.cli.ranking import release_option
from pucore.formats.endings import CAFA, TABLE
from pucore.formats.export import write_output


@click.command("assign")
@click.argument("dataset_name", metavar="DATASET")
@click.option("--aspect", help="Such as function, process, component or phenotype.  [default: all]")
@click.option(
    "--min-probability",
    type=float,
    help="From 0.01 to 1. It leaves out the terms that have no probability, unless none has one: "
    "then it holds for the match.  "
    f"[default: {USUAL_PROBABILITY}, or a match of {USUAL_MATCH}]",
)
@click.option("--min-match", type=float, help="From 0.01 to 1.")
@click.option(
    "--max-term-size", type=click.IntRange(1), help="Only terms with at most so many known genes."
)
@lead_option
@click.option("--unknown-only", is_flag=True, help="Only genes with no known term in the aspect.")
@click.option(
    "--most-specific/--all-terms",
    default=True,
    show_default=True,
    help="Whether to leave out a term where the gene is given a narrower one.",
)
@release_option
@seed_option
@click.option("--cafa", is_flag=True, help="Write a CAFA submission in place of a table.")
@output_option("-o", "--output", help="The file to write.  [default: standard output]")
def assign_command(dataset_name: str, cafa: bool, output: Path | None, **options: Any) -> None:
    """List the new GO terms that `auto` gives to any gene, most likely first."""
    check_output(output, holds=CAFA if cafa else TABLE)
    table = assign_terms(dataset_name, **options)
    advice = "" if len(table) else " A lower --min-probability lets weaker ones through."
    say(f"{len(table):,} assignments to {table['gene'].nunique():,} genes.{advice}")
    if not cafa:
        write_table(table, output)
    elif output:
        write_output(as_cafa(table), output, CAFA)
    else:
        clear_bar()
        sys.stdout.buffer.write(as_cafa(table))
