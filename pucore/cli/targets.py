"""`pucore targets`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pucore.cli.cluster_option import scheduler_option
from pucore.cli.output import check_output, write_tables
from pucore.cli.progress_bars import say
from pucore.cli.ranking_options import filters_from, ranking_options, settings_from
from pucore.methods.parameters import KNOWN_SHARE

if TYPE_CHECKING:
    from pucore.ranking.result import Result


@click.command("targets")
@click.argument("dataset_name", metavar="DATASET")
@click.option(
    "--regulator",
    "regulators",
    multiple=True,
    metavar="NAME",
    help="A regulator's name, alias or gene. Repeatable.",
)
@click.option(
    KNOWN_SHARE.flag, type=float, default=KNOWN_SHARE.default, metavar="0-1", help=KNOWN_SHARE.help
)
@ranking_options("regulator")
@scheduler_option
def command(
    dataset_name: str,
    regulators: tuple[str, ...],
    known_share: float,
    top: int | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Rank genes as targets of regulators. With no regulator given, for every one.

    Where a regulator has too few known targets, an unsupervised method stands in: standard error
    says so, and the `method` column names it.
    """
    from pucore.datasets.catalogue import load
    from pucore.regulation.links import keep_share, regulator_labels, with_known_share
    from pucore.regulation.network import run_network
    from pucore.regulation.predict import run_targets, target_table
    from pucore.regulation.regulators import regulator_task

    check_output(output)
    filters = filters_from(options)
    settings = settings_from(**options)
    dataset = load(dataset_name)
    labels = regulator_labels(dataset)
    if regulators:
        tasks = {t.key: t for t in (regulator_task(dataset, labels, name) for name in regulators)}
        results = [
            run_targets(with_known_share(task, known_share, settings.seed), settings)
            for task in tasks.values()
        ]
        notes: Iterable[str] = ()
    else:
        kept = keep_share(labels, known_share, settings.seed, groups=dataset.operon_groups)
        network = run_network(dataset, kept, settings)
        results, notes = list(network.results.values()), network.notes.values()
    for note in (*notes, *_method_notes(results)):
        say(note)
    write_tables(
        (target_table(r.filtered(**filters), top, include_known=top is None) for r in results),
        output,
    )


def _method_notes(results: list["Result"]) -> Iterator[str]:
    """Each note once, after the regulators that it is about."""
    about = defaultdict(list)
    for result in results:
        for note in result.scores.notes:
            about[note].append(result.task.key)
    for note, names in about.items():
        subject = ", ".join(names) if len(names) <= 3 else f"{len(names)} regulators"
        yield note if note.startswith(subject) else f"{subject}: {note}"
