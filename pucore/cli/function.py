"""`pucore function`."""

from pathlib import Path
from typing import Any

import click

from pucore.cli.cluster_option import scheduler_option
from pucore.cli.output import check_output, write_tables
from pucore.cli.ranking_options import filters_from, ranking_options, results_table, settings_from
from pucore.errors import InputError


@click.command("function")
@click.argument("dataset_name", metavar="DATASET")
@click.option("--term", "terms", multiple=True, help="A GO id or name. Repeatable.")
@click.option(
    "--terms",
    "terms_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of terms, one to a line or in a `term` column.",
)
@click.option("--release", help="The annotation release.  [default: the dataset's first]")
@click.option(
    "--exclude-evidence",
    metavar="CODES",
    help="Evidence codes to ignore, separated by commas, or `none`.  [default: IEA]",
)
@ranking_options("term")
@scheduler_option
def command(
    dataset_name: str,
    terms: tuple[str, ...],
    terms_file: Path | None,
    release: str | None,
    exclude_evidence: str | None,
    top: int | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Rank genes for GO terms. With no term given, for every term with 5 or more genes."""
    from pucore.datasets.catalogue import load
    from pucore.formats.terms import read_terms
    from pucore.function.terms import FEWEST_GENES, term_task, usable_terms
    from pucore.ranking.run import run_all

    check_output(output, terms_file)
    filters = filters_from(options)
    settings = settings_from(**options)
    dataset = load(dataset_name)
    excluded = None
    if exclude_evidence is not None:
        excluded = set(exclude_evidence.upper().replace(",", " ").split()) - {"NONE"}
    labels = dataset.term_labels(release, excluded)
    queries = [*terms, *(read_terms(terms_file).data if terms_file else ())]
    if not terms and not terms_file:
        queries = usable_terms(labels).index.tolist()
    if not queries:
        raise InputError(f"There is no term with {FEWEST_GENES} or more genes to rank for.")
    tasks = {task.key: task for task in (term_task(dataset, labels, query) for query in queries)}
    results = run_all(list(tasks.values()), settings)
    write_tables([results_table((r.filtered(**filters) for r in results), top)], output)
