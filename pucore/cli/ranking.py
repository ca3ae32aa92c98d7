"""`pucore function` and `targets`: the commands that predict for known classes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import pandas as pd

from pucore.analysis.comparison import moves_in_words
from pucore.api.network import rank_network
from pucore.api.result import Result, rank_all, results_table
from pucore.cli.options import (
    INPUT_FILE,
    Command,
    check_output,
    ranking_options,
    scheduler_option,
    settings_from,
    write_table,
)
from pucore.cli.progress_bars import say
from pucore.datasets.catalogue import load
from pucore.datasets.ontology import evidence_codes_in
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.evaluation.track_record import track_record
from pucore.formats.terms import read_terms
from pucore.records.track_record import TOP
from pucore.regulation.links import keep_share, regulator_labels, with_known_share
from pucore.regulation.regulators import regulator_task
from pucore.tasks.parameters import KNOWN_SHARE
from pucore.tasks.ranking import EXPLAINED, Filters, about_left_out
from pucore.tasks.terms import FEWEST_GENES, term_task, usable_terms
from pucore.wording import examples, probability_in_words

release_option = click.option(
    "--release", help="The annotation release.  [default: the dataset's first]"
)


def label_options(command: Command) -> Command:
    about = (
        "Evidence codes to ignore as well as IEA, separated by commas. SEQ stands for the "
        "predictions of eggNOG and the like. `none` among them lets IEA in."
    )
    return release_option(click.option("--exclude-evidence", metavar="CODES", help=about)(command))


@click.command("function")
@click.argument("dataset_name", metavar="DATASET")
@click.option("--term", "terms", multiple=True, help="A GO id or name. Repeatable.")
@click.option(
    "--terms",
    "terms_file",
    type=INPUT_FILE,
    help="A file of terms, one to a line or in a `term` column.",
)
@label_options
@ranking_options("term")
@scheduler_option
def function_command(
    dataset_name: str,
    terms: tuple[str, ...],
    terms_file: Path | None,
    release: str | None,
    exclude_evidence: str | None,
    **options: Any,
) -> None:
    """Rank genes for GO terms. With no term given, for every term with 5 or more genes."""
    listing, settings = Listing.of(options, terms_file), settings_from(**options)
    dataset = load(dataset_name)
    labels = dataset.term_labels(release, evidence_codes_in(exclude_evidence))
    queries = [*terms, *(read_terms(terms_file).data if terms_file else ())]
    if not (named := bool(terms or terms_file)):
        queries = usable_terms(labels).index.tolist()
    if not queries:
        raise InputError(f"There is no term with {FEWEST_GENES} or more genes to rank for.")
    tasks = {task.key: task for task in (term_task(dataset, labels, query) for query in queries)}
    listing.check_questions(len(tasks))
    listing.write(rank_all(list(tasks.values()), settings), named, terms=list(tasks))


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
def targets_command(
    dataset_name: str, regulators: tuple[str, ...], known_share: float, **options: Any
) -> None:
    """Rank genes as targets of regulators. With no regulator given, for every one.

    Where a regulator has too few known targets, an unsupervised method stands in: standard error
    says so, and the `method` column names it.
    """
    listing, settings = Listing.of(options), settings_from(**options)
    dataset = load(dataset_name)
    labels = regulator_labels(dataset)
    listing.check_questions(len(regulators))
    if regulators:
        tasks = {t.key: t for t in (regulator_task(dataset, labels, name) for name in regulators)}
        thinned = [with_known_share(task, known_share, settings.seed) for task in tasks.values()]
        listing.write(rank_all(thinned, settings), named=True)
        return
    kept = keep_share(labels, known_share, settings.seed, groups=dataset.operon_groups)
    network = rank_network(dataset, kept, settings)
    listing.write(network.each_result(), named=False, remarks=network.notes.values())


@dataclass(frozen=True)
class Listing:
    """What is written of the results, and where."""

    top: int | None
    output: Path | None
    brief: bool
    filters: dict[str, Any]
    outcomes: tuple[Path, ...]

    @classmethod
    def of(cls, options: dict[str, Any], *inputs: Path | None) -> "Listing":
        """Takes its own out of a command's `options`."""
        check_output(options["output"], *inputs, *options["outcomes"])
        filters = {name: options.pop(name) for name in vars(Filters()) if name in options}
        written = options.pop("top", None), options.pop("output"), options.pop("brief", False)
        return cls(*written, filters, options.pop("outcomes"))

    def check_questions(self, number: int) -> None:
        if self.outcomes and number != 1:
            raise InputError("Outcomes belong to one term or regulator, so name just that one.")

    def prepared(self, whole: Result) -> Result:
        """Filtered, and updated with the outcomes. Standard error says what they moved."""
        result = whole.filtered(**self.filters)
        if self.outcomes:
            result = result.with_outcomes(*self.outcomes)
            say(moves_in_words(result, result.moved(), TOP))
        return result

    def write(
        self,
        results: Iterable[Result],
        named: bool,
        remarks: Iterable[str] = (),
        terms: Sequence[str] = (),
    ) -> None:
        """The table, and on standard error each track record, held-out test and note.

        Unless the classes were `named` there may be thousands, so none is fitted again for a test.
        The table takes the order of `terms`, whichever order their results come in.
        """
        about: dict[str, list[str]] = defaultdict(list)
        left_out = 0

        def heard() -> Iterator[Result]:
            nonlocal left_out
            for whole in results:
                result = self.prepared(whole)
                if not self.top and result.electronic_left_out:
                    result = result.filtered(with_electronic=True)
                left_out += result.electronic_left_out
                trust = [] if self.brief else [_trust(result, named)]
                if named and not self.brief:
                    record = track_record(result)
                    said = f"{record.summary} {record.remarks(result)}".strip()
                    trust = [said, *trust] if record.measured else [*trust, said]
                for note in (*trust, *result.scores.notes):
                    about[note] += [] if result.task.kind == "list" else [result.task.key]
                yield result

        explained = 0 if self.brief else EXPLAINED
        table = results_table(heard(), self.top, include_known=not self.top, explained=explained)
        if terms:
            table = table.iloc[pd.Index(terms).get_indexer(table["term"]).argsort(kind="stable")]
        for note, keys in about.items():
            subject = examples(keys, 3)
            say(note if note.startswith(subject) else f"{subject}: {note}")
        if horizon := table.attrs.get("horizon"):
            say(probability_in_words(horizon))
        if left_out:
            say(about_left_out(left_out, len(terms)))
        for remark in remarks:
            say(remark)
        write_table(table, self.output)


def _trust(result: Result, named: bool) -> str:
    if not named and not result.scores.held_out:
        return "Not tested on held-out genes. Name some, or use `pucore evaluate`."
    try:
        test = held_out(result)
    except InputError as error:
        return str(error)
    return test.summary if named else test.warning or "Better than chance on held-out genes."
