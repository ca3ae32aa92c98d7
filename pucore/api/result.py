"""The answer to one question, as users get it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pucore import progress
from pucore.analysis.comparison import moved_by_outcomes
from pucore.api.question import Question
from pucore.datasets.catalogue import BUNDLED, DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.evaluation.track_record import track_record
from pucore.formats.files import File, InMemory, naming_errors
from pucore.formats.frames import frame_as_tsv
from pucore.formats.outcomes import read_outcomes
from pucore.installation import BUNDLED_FOLDER, VERSION
from pucore.methods.run import method_scores, scores_together, usable_settings
from pucore.methods.table import METHODS, settings_for
from pucore.parallel import parallel_map
from pucore.records.track_record import TOP
from pucore.regulation.links import regulator_labels, with_known_share
from pucore.regulation.predict import target_table
from pucore.regulation.regulators import regulator_task
from pucore.tasks.gene_lists import list_task, match_list, module_number, task_of_masks
from pucore.tasks.method import SHARES, Settings
from pucore.tasks.outcomes import FATES, Outcomes, Tested, gene_ids, sheet_outcomes, with_outcomes
from pucore.tasks.ranking import EXPLAINED, Filters, Ranking, about_left_out, gene_table
from pucore.tasks.task import Task
from pucore.tasks.terms import term_task
from pucore.wording import count, probability_in_words

if TYPE_CHECKING:
    import plotly.graph_objects as go

_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Result(Ranking):
    """A result holds the ranked genes for a term, a regulator or a list.

    It is frozen. Get one from `predict_function`, `predict_targets`, `rank_genes` or
    `Question.ask`, and read the parameters below as its attributes.

    Parameters
    ----------
    task : Task
        The task holds the dataset and the known genes.
    settings : Settings
        These are the method that was run, with its parameters, sources and seed.
    scores : Scores
        These are arrays in the order of `dataset.genes`, the method's `notes` and its `model`.
    filters : Filters
        The filters say which genes are listed.
    outcomes : tuple
        These are your own results, by gene id.
    pins, strikes : tuple of str
        A `shortlist` always picks the genes with the pinned ids, and never the struck ones.
    caveat : str
        This says why another method stood in, or why this one can only guess. It is also the
        first note.
    version : str
        This version of pucore made the result.
    asked : Settings or None
        These are the settings that were given, before another method stood in.

    Examples
    --------
    >>> result = pucore.predict_targets("ecoli", "LexA")
    >>> len(result.scores.score) == len(result.task.dataset.genes)
    True
    """

    caveat: str = ""
    version: str = VERSION
    asked: Settings | None = None

    def __repr__(self) -> str:
        return f"<Result of {self.settings.method_name} for {self.task.title}>"

    def _repr_html_(self) -> str:
        task = self.task
        data = task.dataset.name + (", simulated data" if task.dataset.manifest.simulated else "")
        above = self.count_above_cut
        lines = [
            f"{task.title} ({data}) has {count(task.positive.sum(), 'known gene')}. "
            f"{self.settings.method.title} puts {count(above, 'candidate')} above its cut.",
            *self.scores.notes,
        ]
        if left_out := self.electronic_left_out:
            lines.append(about_left_out(left_out, way="see filtered(with_electronic=True)"))
        lines += [probability_in_words(self.scores.horizon)] * bool(self.scores.horizon)
        # Only where that needs no further fit.
        lines += [track_record(self).summary] if self.settings.method.fits_all_classes else []
        with suppress(InputError):
            lines += [held_out(self).summary] if self.scores.held_out else []
        table = self.table(_ROWS_SHOWN).set_index("rank")
        shown = table.filter(
            ["name", "score", *SHARES, "lead", "shared_papers", "evidence", "description"]
        )
        shown = shown.dropna(axis="columns", how="all")
        rows = shown.to_html(float_format="{:.2f}".format, index_names=False, justify="left")
        return "".join(f"<p>{escape(line)}</p>" for line in lines) + rows

    @property
    def dataset_digest(self) -> str:
        """This digest of the dataset's tables changes whenever one of them does."""
        return self.task.dataset.digest

    @property
    def question(self) -> Question:
        """This is the `Question` that gives this result again."""
        task, settings = self.task.without_outcomes, self.asked or self.settings
        if settings.method_name not in METHODS:
            raise InputError(
                f"A question holds a method's name, so it cannot hold {settings.method_name}."
            )
        ids, dataset = task.dataset.genes.index, task.dataset
        about: dict[str, Any] = {task.kind: task.key, **task.labels.origin}
        if task.kind == "list":
            genes, negatives = tuple(ids[task.positive]), tuple(ids[task.known_negative])
            about = {"genes": genes, "negatives": negatives, "module": module_number(task)}
        # A bundled dataset would otherwise be taken for a folder of the same name.
        name = dataset.reference
        shadowed = name in BUNDLED and dataset.folder != BUNDLED_FOLDER / name
        outcomes: Any = [(gene, FATES[fate], role) for gene, fate, role in self.outcomes]
        question = Question(
            dataset=f"./{name}" if shadowed else name,
            kind=task.kind,
            **about,
            method=settings.method_name,
            parameters=settings.changed,
            sources=dict(settings.sources) if settings.sources else None,
            seed=settings.seed,
            filters=self.filters.chosen,
            pins=self.pins,
            strikes=self.strikes,
            outcomes=outcomes,
        )
        if question.known_share < 1 and _task_of(question, dataset).digest != task.digest:
            raise InputError(
                "These known targets were withheld across the whole network, which no question "
                "about one regulator does. Ask predict_targets instead."
            )
        return question

    def table(
        self, top: int | None = None, *, include_known: bool = False, explained: int = EXPLAINED
    ) -> pd.DataFrame:
        """List the candidates, best first.

        Parameters
        ----------
        top : int, optional
            The table has at most this many rows. By default it has them all, even the genes that
            have the term electronically, which a table with a limit leaves out.
        include_known : bool, default False
            If true, the genes that are known to belong, or known not to, are listed too.
        explained : int, default 500
            So many rows from the top show their `evidence`, if the method gives any. With 0, the
            columns `evidence`, `lead`, `copies` and `shared_papers` are left out.

        Returns
        -------
        DataFrame
            This is the table that the commands write, indexed by each gene's row in the dataset.
            Its `attrs["horizon"]` is the time that a probability is for.

        Examples
        --------
        >>> table = pucore.predict_targets("ecoli", "LexA").table(3)
        >>> table["rank"].tolist()
        [1, 2, 3]
        """
        return results_table([self], top, include_known=include_known, explained=explained)

    def with_outcomes(
        self,
        *sheets: pd.DataFrame | Path | str,
        confirmed: str | Iterable[str] = (),
        refuted: str | Iterable[str] = (),
    ) -> "Result":
        """Rank the genes again with your own results added to those that you gave earlier.

        Parameters
        ----------
        *sheets : DataFrame, Path or str
            Each is a shortlist whose column `outcome` is filled in, or its file.
        confirmed : str or iterable of str, optional
            Your experiment showed that these genes belong.
        refuted : str or iterable of str, optional
            Your experiment showed that these genes do not belong.

        Returns
        -------
        Result
            The new result no longer lists the tested genes. It keeps the filters and pins.

        Examples
        --------
        >>> result = pucore.predict_targets("ecoli", "LexA")
        >>> updated = result.with_outcomes(confirmed="yjbR", refuted=["hisC", "lacZ"])
        >>> "lacZ" in updated.table(explained=0)["name"].tolist()
        False
        """
        outcomes, remarks = list(self.outcomes), list[str]()
        for genes, fate in ((confirmed, True), (refuted, False)):
            outcomes += [Tested(gene, fate) for gene in gene_ids(self.task.dataset, genes)]
        for sheet in sheets:
            found, notes = read_sheet(self.task, sheet)
            outcomes, remarks = [*outcomes, *found], [*remarks, *notes]
        kept = tuple(dict.fromkeys(outcomes))
        task, notes = with_outcomes(self.task, kept)
        result = rank(task, self.asked or self.settings)
        scores = replace(result.scores, notes=(*result.scores.notes, *remarks, *notes))
        return replace(
            result,
            scores=scores,
            filters=self.filters,
            outcomes=kept,
            pins=self.pins,
            strikes=self.strikes,
        )

    def moved(self, top: int = TOP) -> pd.DataFrame:
        """Show how your outcomes moved the genes that are still untested.

        Parameters
        ----------
        top : int, default 20
            A gene is listed if it ranks this high before or after the outcomes.

        Returns
        -------
        DataFrame
            Its columns `before` and `after` give each gene's rank among the untested candidates.

        Examples
        --------
        >>> updated = pucore.predict_targets("ecoli", "LexA").with_outcomes(refuted="lacZ")
        >>> updated.moved(5).columns.tolist()
        ['before', 'after', 'name', 'description']
        """
        before = rank(self.task.without_outcomes, self.asked or self.settings)
        return moved_by_outcomes(replace(before, filters=self.filters), self, top)

    def figures(self) -> dict[str, "go.Figure"]:
        """Draw the figures that the dashboard shows for this result, which runs its held-out test.

        Returns
        -------
        dict of str to plotly.graph_objects.Figure
            It always has "precision-recall" and "roc", and others that depend on the method.

        Examples
        --------
        >>> figures = pucore.predict_targets("ecoli", "LexA", "clr").figures()
        >>> figures["precision-recall"].write_html("lexa.html")
        """
        from pucore.figures.ranking import ranking_figures

        return ranking_figures(self)


def rank(task: Task, settings: Settings) -> Result:
    """Rank a task's genes.

    If another method stands in, the result's settings name it and its first note says why.
    """
    used, note = usable_settings(task, settings)
    scores = method_scores(used, task)
    notes = (note, *scores.notes) if note else scores.notes
    return Result(task, used, replace(scores, notes=notes), caveat=note, asked=settings)


def answer(question: Question, dataset: DatasetLike) -> Result:
    """Return the result that `Question.ask` gives."""
    for name in question.parameters.keys() & {"method", "seed", "sources"}:
        raise InputError(f"A question has {name} as a field, and not among its parameters.")
    settings = settings_for(
        question.method, seed=question.seed, sources=question.sources, **question.parameters
    )
    dataset = load(dataset)
    result = replace(
        rank(_task_of(question, dataset), settings),
        filters=Filters(**question.filters),
        pins=tuple(gene_ids(dataset, question.pins)),
        strikes=tuple(gene_ids(dataset, question.strikes)),
        outcomes=tuple(
            Tested(gene_matcher(dataset).gene(gene), fate == FATES[True], role)
            for gene, fate, role in question.outcomes
        ),
    )
    return result.with_outcomes() if result.outcomes else result


def _task_of(question: Question, dataset: Dataset) -> Task:
    if question.term:
        labels = dataset.term_labels(question.release, question.excluded_evidence)
        return term_task(dataset, labels, question.term)
    if question.regulator:
        task = regulator_task(dataset, regulator_labels(dataset), question.regulator)
        return with_known_share(task, question.known_share, question.seed)
    # Unlike a pasted list, a question is refused if the dataset lacks one of its genes.
    lists = (gene_ids(dataset, genes) for genes in (question.genes, question.negatives))
    task = list_task(dataset, *(match_list(dataset, ids) for ids in lists))
    return task_of_masks(dataset, task.positive, task.known_negative, question.module)


def read_sheet(task: Task, sheet: pd.DataFrame | Path | str) -> tuple[Outcomes, list[str]]:
    """Return a filled-in sheet's outcomes, and notes on what of it was not read as usual."""
    file: File
    if isinstance(sheet, pd.DataFrame):
        file = InMemory("the sheet", frame_as_tsv(sheet, is_matrix=False))
    else:
        file = Path(sheet)
    reading = read_outcomes(file, gene_matcher(task.dataset).knows)
    with naming_errors(file):
        outcomes, notes = sheet_outcomes(task, reading.data)
    return outcomes, [*reading.notes, *notes]


def rank_all(tasks: Sequence[Task], settings: Settings) -> Iterator[Result]:
    """Yield a result for each task, using all cores. `auto` gives terms in an order of its own."""
    work, step = partial(rank, settings=settings), "Ranking genes"
    if not settings.method.fits_all_classes:
        yield from parallel_map(work, tasks, step, here=1)
        return
    if tasks[0].kind != "term":
        yield from map(work, tasks)
        return
    for done, (task, scores) in enumerate(scores_together(settings, tasks)):
        yield Result(task, settings, scores, asked=settings)
        progress.report(step, done + 1, len(tasks))


def results_table(
    results: Iterable[Result], top: int | None, *, include_known: bool, explained: int
) -> pd.DataFrame:
    """Return the tables of results of one kind on one dataset, one under another."""
    # They may be made as they are read, so that thousands are never in memory at once.
    rest = iter(results)
    first = next(rest)
    results = chain([first], rest)
    if first.task.kind != "regulator":
        return gene_table(results, top, include_known, explained)
    table = partial(target_table, top=top, include_known=include_known, explained=explained)
    tables = list(map(table, results))
    merged = pd.concat(tables)
    # A method that stands in for some regulators has no horizon.
    merged.attrs["horizon"] = max(one.attrs["horizon"] for one in tables)
    return merged[[*merged.columns.drop("description"), "description"]]
