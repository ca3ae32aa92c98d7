"""`pucore rank`, `modules` and `enrich`: the commands that start from a gene list."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from pucore.analysis.enrichment import COVERED_ONLY, FALSE_DISCOVERY_RATE, enrichment
from pucore.analysis.modules import modules_of
from pucore.api.result import rank
from pucore.cli.options import (
    INPUT_FILE,
    Command,
    check_output,
    ranking_options,
    settings_from,
    source_option,
    table_option,
    write_table,
)
from pucore.cli.progress_bars import say
from pucore.cli.ranking import Listing
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import MatchReport, gene_matcher
from pucore.formats.cut import DIRECTIONS, USUAL_LOG2FC, USUAL_P, Cut
from pucore.formats.lists import read_gene_list
from pucore.methods.table import DEFAULT_METHOD
from pucore.tasks.gene_lists import list_task, match_list, report_lines, screened_genes
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.wording import count, examples

negatives_option = click.option(
    "--negatives", type=INPUT_FILE, help="A file of genes known not to belong."
)
module_option = click.option(
    "--module", type=click.IntRange(1), help="Only for this module of the list."
)


def cut_options(command: Command) -> Command:
    options = [
        click.option(
            "--max-p", type=float, help=f"Keep rows with a p below this.  [usual: {USUAL_P}]"
        ),
        click.option(
            "--min-log2fc",
            type=float,
            help=f"Keep rows that change this much.  [usual: {USUAL_LOG2FC:g}]",
        ),
        click.option(
            "--direction",
            type=click.Choice(list(DIRECTIONS)),
            help="[usual: both, but up for markers, preys and a ranking]",
        ),
        click.option("--group", metavar="NAME", help="The cluster, bait or contrast to take."),
        click.option("--min-score", type=float, help="Keep rows that score this or more."),
        click.option(
            "--max-score",
            type=float,
            help="Keep rows that score this or less. Below --min-score, both tails are kept.",
        ),
        click.option(
            "--grade", "grades", metavar="NAME", multiple=True, help="Keep rows with this grade."
        ),
        click.option("--best", type=int, metavar="N", help="Keep the N strongest rows."),
        click.option("--every-row", is_flag=True, help="Take a table as a plain list, uncut."),
        click.option(
            "--p-column", metavar="NAME", help="The p-values.  [default: the adjusted ones]"
        ),
        click.option("--fc-column", metavar="NAME", help="The fold changes, or other effects."),
        click.option("--score-column", metavar="NAME", help="The scores."),
        click.option("--group-column", metavar="NAME", help="The clusters, baits or contrasts."),
        click.option("--gene-column", metavar="NAME", help="The genes."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def cut_from(options: dict[str, Any]) -> Cut:
    """Takes its own out of a command's `options`."""
    return Cut(**{field.name: options.pop(field.name) for field in fields(Cut)})


def read_lists(
    dataset: Dataset, cut: Cut, genes: Path, other: Path | None = None
) -> tuple[list[MatchReport], list[str]]:
    """Both lists, of which only the first is cut, and how their ids matched."""
    known, files = gene_matcher(dataset).knows, (genes, other)
    reports = [
        match_list(dataset, read_gene_list(file, known, its_cut) if file else ())
        for file, its_cut in zip(files, (cut, None), strict=True)
    ]
    remarks = [
        f"{file.name}: " + "\n  ".join(report_lines(report))
        for file, report in zip(files, reports, strict=True)
        if file
    ]
    return reports, remarks


def task_of_module(task: Task, settings: Settings, module: int | None) -> Task:
    return modules_of(task, settings).task_of(module) if module else task


@click.command("rank")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("genes_file", type=INPUT_FILE)
@negatives_option
@module_option
@cut_options
@ranking_options("list")
def rank_command(
    dataset_name: str, genes_file: Path, negatives: Path | None, module: int | None, **options: Any
) -> None:
    """Rank genes by how well they belong with those in GENES_FILE.

    The file holds ids, names or aliases, separated in any way. Standard error says what each
    doubtful id became, and how well held-out genes of the list were found.

    Of a table of results, such as DESeq2's or a screen's, only the rows that pass a cut are taken.
    Standard error says which. Of several clusters or baits, choose one with --group.
    """
    cut = cut_from(options)
    listing, settings = Listing.of(options, genes_file, negatives), settings_from(**options)
    dataset = load(dataset_name)
    reports, remarks = read_lists(dataset, cut, genes_file, negatives)
    task = task_of_module(list_task(dataset, *reports), settings, module)
    listing.write([rank(task, settings)], named=True, remarks=remarks)


@click.command("modules")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("genes_file", type=INPUT_FILE)
@cut_options
@source_option("list")
@table_option
def modules_command(
    dataset_name: str,
    genes_file: Path,
    source: tuple[str, ...],
    output: Path | None,
    **options: Any,
) -> None:
    """Split the genes in GENES_FILE into modules. Those that fit none get module 0.

    Standard error names each module and its best candidates. For all of them, give its number to
    `pucore rank --module`.
    """
    check_output(output, genes_file)
    dataset, settings = load(dataset_name), settings_from(DEFAULT_METHOD, 0, source)
    reports, remarks = read_lists(dataset, cut_from(options), genes_file)
    modules = modules_of(list_task(dataset, *reports), settings)
    say(modules.summary)
    for number in modules.names:
        best = rank(modules.task_of(number), settings).table(5, explained=0)["name"]
        say(f"The best candidates for module {number} are {examples(best)}.")
    for remark in remarks:
        say(remark)
    write_table(modules.table(), output)


@click.command("enrich")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("genes_file", type=INPUT_FILE)
@click.option(
    "--background",
    type=INPUT_FILE,
    help="A file of all genes that were screened.  [default: those of a whole table of test "
    "results, or else all]",
)
@click.option(
    "--max-q", default=FALSE_DISCOVERY_RATE, show_default=True, help="The false discovery rate."
)
@click.option(
    "--fold/--no-fold", default=True, help="Whether a redundant term joins a stronger one's row."
)
@cut_options
@table_option
def enrich_command(
    dataset_name: str,
    genes_file: Path,
    background: Path | None,
    max_q: float,
    fold: bool,
    output: Path | None,
    **options: Any,
) -> None:
    """List the terms and regulons that are enriched in GENES_FILE, strongest first."""
    check_output(output, genes_file, background)
    dataset = load(dataset_name)
    reports, remarks = read_lists(dataset, cut_from(options), genes_file, background)
    listed = list_task(dataset, reports[0]).positive
    screened, against = screened_genes(dataset, *reports)
    table = enrichment(dataset, listed, screened, max_q, fold)
    found = f"Found {count(len(table), 'enriched term')}, against {against}. {COVERED_ONLY}"
    for line in (found, *remarks):
        say(line)
    write_table(table, output)
