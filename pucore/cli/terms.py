"""`pucore gene` and `assign`: the commands whose tables span many terms."""

import sys
from pathlib import Path
from typing import Any

import click
import pandas as pd

from pucore.analysis.assignments import (
    USUAL_MATCH,
    USUAL_PROBABILITY,
    about_electronic,
    about_probability,
    as_cafa,
    assign_terms,
)
from pucore.analysis.gene import FURTHER_MATCH, FURTHER_PROBABILITY, predict_terms
from pucore.cli.options import (
    check_output,
    lead_option,
    output_option,
    seed_option,
    table_option,
    write_table,
)
from pucore.cli.progress_bars import clear_bar, say
from pucore.cli.ranking import release_option
from pucore.formats.endings import CAFA, TABLE
from pucore.formats.export import write_output
from pucore.wording import count

_aspect_option = click.option(
    "--aspect", help="Such as function, process, component or phenotype.  [default: all]"
)
_specific_option = click.option(
    "--most-specific/--all-terms",
    default=True,
    show_default=True,
    help="Whether to leave out a term where the gene is given a narrower one.",
)
_electronic_option = click.option(
    "--with-electronic", is_flag=True, help="Also predict what a gene has electronically (IEA)."
)


@click.command("gene")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("gene")
@_aspect_option
@click.option(
    "--min-probability",
    default=FURTHER_PROBABILITY,
    show_default=True,
    help="What a term needs beyond the best ten of its aspect.",
)
@click.option(
    "--min-match",
    default=FURTHER_MATCH,
    show_default=True,
    help="The same limit for terms that have no probability.",
)
@_specific_option
@_electronic_option
@release_option
@seed_option
@table_option
def gene_command(dataset_name: str, gene: str, output: Path | None, **options: Any) -> None:
    """List the terms that `auto` predicts for GENE, and then those that it is known to have.

    The ten terms of each aspect that would tell most come first, however unlikely they are.
    """
    check_output(output)
    table = predict_terms(dataset_name, gene, **options)
    known, name = table["known"].sum(), table["name"].iloc[0] if len(table) else gene
    found = f"{name} has {count(len(table) - known, 'predicted term')} and {known:,} known."
    _tell(found, table)
    write_table(table, output)


@click.command("assign")
@click.argument("dataset_name", metavar="DATASET")
@_aspect_option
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
@_specific_option
@_electronic_option
@release_option
@seed_option
@click.option("--cafa", is_flag=True, help="Write a CAFA submission in place of a table.")
@output_option("-o", "--output", help="The file to write.  [default: standard output]")
def assign_command(dataset_name: str, cafa: bool, output: Path | None, **options: Any) -> None:
    """List the new GO terms that `auto` gives to any gene, most likely first."""
    check_output(output, holds=CAFA if cafa else TABLE)
    table = assign_terms(dataset_name, **options)
    advice = "" if len(table) else " A lower --min-probability lets weaker ones through."
    found = f"{len(table):,} assignments to {table['gene'].nunique():,} genes.{advice}"
    _tell(found, table)
    if not cafa:
        write_table(table, output)
    elif output:
        write_output(as_cafa(table), output, CAFA)
    else:
        clear_bar()
        sys.stdout.buffer.write(as_cafa(table))


def _tell(found: str, table: pd.DataFrame) -> None:
    for line in filter(None, (found, about_electronic(table), about_probability(table))):
        say(line)
