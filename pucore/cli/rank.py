"""`pucore rank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pucore.cli.output import check_output, write_tables
from pucore.cli.progress_bars import say
from pucore.cli.ranking_options import filters_from, ranking_options, results_table, settings_from
from pucore.errors import InputError

if TYPE_CHECKING:
    from pucore.ranking.result import Result

_LIST_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("rank")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("genes_file", type=_LIST_FILE)
@click.option("--negatives", type=_LIST_FILE, help="A file of genes known not to belong.")
@ranking_options("list")
def command(
    dataset_name: str,
    genes_file: Path,
    negatives: Path | None,
    top: int | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Rank genes by how well they belong with those in GENES_FILE.

    The file holds ids, names or aliases, separated in any way. Standard error says what each
    doubtful id became, and how well held-out genes of the list were found.
    """
    from pucore.auto.tables import with_evidence
    from pucore.datasets.catalogue import load
    from pucore.datasets.gene_ids import gene_matcher
    from pucore.formats.lists import read_gene_list
    from pucore.gene_lists.predict import list_task, match_list, report_lines
    from pucore.ranking.run import run

    check_output(output, genes_file, negatives)
    filters = filters_from(options)
    settings = settings_from(**options)
    dataset = load(dataset_name)
    files = (genes_file, negatives)
    known = gene_matcher(dataset).knows
    reports = [match_list(dataset, read_gene_list(f, known).data if f else ()) for f in files]
    result = run(list_task(dataset, *reports), settings).filtered(**filters)
    say(_trust(result))
    for file, report in zip(files, reports, strict=True):
        if file:
            say(f"{file.name}: " + "\n  ".join(report_lines(report)))
    write_tables([with_evidence(result, results_table([result], top))], output)


def _trust(result: "Result") -> str:
    from pucore.evaluation.held_out import held_out
    from pucore.evaluation.wording import at_chance, top_counts

    try:
        test = held_out(result)
    except InputError as error:
        return str(error)
    return (
        top_counts(test) if test.beats_chance else f"{at_chance(test, 'list')}\n{top_counts(test)}"
    )
