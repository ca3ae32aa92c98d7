"""Choosing genes to test from a ranking, with their controls and the yield to expect."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.analysis.controls import negative_controls, positive_controls
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.evaluation.track_record import track_record
from pucore.formats.export import write_table_file
from pucore.formats.outcomes import CANDIDATE, NEGATIVE_CONTROL, POSITIVE_CONTROL
from pucore.formats.overwriting import CHECKSUM, UNSEALED
from pucore.records.track_record import TOP, Outcome
from pucore.sources.copies import close_paralogues, paralogues
from pucore.sources.literature import LITERATURE
from pucore.sources.positions import operon_names, operon_numbers, same_group
from pucore.tasks.outcomes import candidates_with, count_outcomes, gene_rows
from pucore.tasks.papers import count_shared_papers
from pucore.tasks.parameters import Parameter
from pucore.tasks.popularity import little_studied
from pucore.tasks.ranking import Ranking, about_left_out
from pucore.tasks.subjects import Subject
from pucore.wording import count, examples

PICKS = Parameter("picks", "Genes to test", "Candidates, not counting controls.", TOP, 1, 400, 1)
CONTROLS = Parameter(
    "controls", "Controls", "So many positive ones, and as many negative.", 3, 0, 20, 1
)
#: A preferred gene is taken as if its rank were this many times better.
_PREFERENCE = 5
#: For each so many picks in its family, a gene's rank counts as so many times worse.
_OF_FAMILY, _CROWDING = 2, 4
_UNRANKED = "Has the term electronically"


@dataclass(frozen=True, eq=False, repr=False)
class Shortlist:
    ranking: Ranking
    #: Gene rows, the pinned ones first.
    picks: list[int]
    pinned: list[int]
    #: By gene row, each one's reason.
    positive_controls: dict[int, str]
    negative_controls: dict[int, str]
    #: The candidates that would have been picked but for a relative.
    passed_over: list[int]

    def __repr__(self) -> str:
        return f"<Shortlist of {count(len(self.picks), 'gene')} for {self.ranking.task.title}>"

    @property
    def expected(self) -> float | None:
        """So many picks should be confirmed in the horizon. It is None without probabilities."""
        probability = self.ranking.scores.probability
        return None if probability is None else float(probability[self.picks].sum())

    @cached_property
    def summary(self) -> str:
        """The yield to expect, in words."""
        task, record = self.ranking.task, track_record(self.ranking)
        if task.before:
            confirmed, refuted = count_outcomes(self.ranking.outcomes)
            return (
                f"So far you confirmed {confirmed:,} of {count(confirmed + refuted, 'gene')}. "
                "Later rounds usually yield less, and no track record covers them."
            )
        past = record.alike or next(iter(record.tallies.values()), None)
        if not record.measured or not past:
            return f"No yield can be stated. {record.summary}"
        earlier, later = record.measured.releases
        same = " under the same filters" * bool(record.narrowed)
        plain = (
            f"Of a plain top {TOP} of {earlier}{same}, {record.rate_in_words(past)} were "
            f"confirmed by {later}."
        )
        if self.expected is None:
            return f"No yield can be stated for these very picks. {plain}"
        share = past.outcomes[Outcome.EXPERIMENT] / max(past.confirmed, 1)
        told = record.tells_experiments and past.confirmed
        by_experiment = f", {self.expected * share:.2g} of them by experiment" * bool(told)
        return (
            f"Expect about {self.expected:.1f} of these {len(self.picks):,} to be confirmed "
            f"{self.ranking.scores.horizon}{by_experiment}. {f'{plain} ' * bool(same)}Genes picked "
            f"at random would give {past.chance * len(self.picks):.2g}. Databases miss true genes "
            "and your assay may too, so it can find more or fewer."
        )

    @property
    def remarks(self) -> list[str]:
        ranking, dataset, remarks = self.ranking, self.ranking.task.dataset, []
        names, twins = dataset.genes["name"].array, close_paralogues(dataset)
        if filters := ranking.filters.in_words(ranking.task):
            remarks.append(f"Picked under these filters: {filters}.")
        if passed_over := examples(names[self.passed_over], 10):
            remarks.append(f"Passed over, since a relative is picked: {passed_over}.")
        if twinned := examples((names[row] for row in self.picks if twins[[row]].nnz), 10):
            remarks.append(f"May need a double knockout, for a close paralogue: {twinned}.")
        if not dataset.has("hits"):
            remarks.append("This dataset has no protein sequences, so paralogues are not known.")
        return remarks

    @property
    def left_out(self) -> str:
        """This sentence counts the electronic leads that could not be picked, if there are any."""
        pinned = self.ranking.task.electronic[self.pinned].sum()
        return about_left_out(max(self.ranking.electronic_left_out - pinned, 0))

    @property
    def warning(self) -> str:
        """Empty if the ranking beats chance on held-out genes."""
        try:
            return held_out(self.ranking).warning
        except InputError as refusal:
            return str(refusal)

    def table(self) -> pd.DataFrame:
        """The sheet: picks, then controls, each with its `reason` and an empty `outcome`."""
        ranking, task = self.ranking, self.ranking.task
        groups = {
            CANDIDATE: dict(zip(self.picks, self._reasons(), strict=True)),
            POSITIVE_CONTROL: self.positive_controls,
            NEGATIVE_CONTROL: self.negative_controls,
        }
        rows = np.array([row for group in groups.values() for row in group])
        genes, twins = task.dataset.genes, close_paralogues(task.dataset)
        names, is_pick = genes["name"].to_numpy(), np.isin(rows, self.picks)
        columns = {
            "role": [role for role, group in groups.items() for _ in group],
            "gene": genes.index[rows].array,
            "name": names[rows],
            "outcome": "",
            "reason": [reason for group in groups.values() for reason in group.values()],
            "rank": pd.Series(ranking.ranks[rows], rows, "Int64").replace(0, pd.NA),
        }
        if (probability := ranking.scores.probability) is not None:
            columns["probability"] = np.where(is_pick, probability[rows], np.nan).round(3)
        columns["lead"] = np.where(is_pick, ranking.leads[rows], "")
        if task.dataset.has(LITERATURE):
            papers = pd.Series(count_shared_papers(task, rows), rows, "Int64")
            columns["shared_papers"] = papers.where(is_pick)
        if task.dataset.has("hits"):
            columns["close_paralogues"] = [", ".join(names[twins[[row]].indices]) for row in rows]
        if task.dataset.has("operons"):
            columns["operon"] = operon_names(task.dataset)[rows]
        columns["description"] = genes["description"].array[rows]
        columns[task.kind] = Subject.of(task).cells(len(rows)) if task.kind == "list" else task.key
        return pd.DataFrame(columns, rows)

    def table_to_save(self) -> pd.DataFrame:
        """Return the table with a place for the checksum by which a later edit is noticed."""
        return self.table().assign(**{CHECKSUM: UNSEALED})

    def save(self, path: Path | str) -> None:
        """Save as .xlsx, .csv or .tsv. A shortlist that someone has edited is not replaced."""
        write_table_file(self.table_to_save(), path)

    def _reasons(self) -> list[str]:
        ranking, method = self.ranking, self.ranking.settings.method
        lines = [""] * len(self.picks)
        if method.evidence:
            lines = method.evidence(ranking.task, ranking.scores, self.picks)
        return [
            "Pinned. " * (row in self.pinned)
            + (line or (f"Ranked {rank:,} by {method.title}" if rank else _UNRANKED))
            for row, line, rank in zip(self.picks, lines, ranking.ranks[self.picks], strict=True)
        ]


def shortlist(
    result: Ranking,
    picks: int = TOP,
    *,
    controls: int = 3,
    pin: str | Iterable[str] | None = None,
    strike: str | Iterable[str] | None = None,
    spread: bool = True,
    prefer_little_studied: bool = False,
) -> Shortlist:
    """Pick some of a result's candidates to test, with controls.

    Parameters
    ----------
    result : Result
        The picks come from its candidates, under its filters. A control that has failed among its
        outcomes is not offered again.
    picks : int, default 20
        This many candidates are picked, pinned ones included.
    controls : int, default 3
        This many positive controls are added, and as many negative ones.
    pin : str or iterable of str, optional
        These genes are always picked. By default they are the pins of the result's question.
    strike : str or iterable of str, optional
        These genes are never picked, even as controls. By default they are its question's strikes.
    spread : bool, default True
        If true, the picks keep to one gene of an operon or of close paralogues, and to fewer of a
        larger family.
    prefer_little_studied : bool, default False
        If true, the rank of a little-studied gene counts as five times better.

    Returns
    -------
    Shortlist
        Its `table` is the sheet for the bench, `save` writes that to a file, and its `summary`
        gives the yield to expect.

    Examples
    --------
    >>> result = pucore.predict_targets("ecoli", "LexA")
    >>> sheet = pucore.shortlist(result, 5, controls=1, pin="lacZ").table()
    >>> len(sheet), sheet["name"].iloc[0]
    (7, 'lacZ')
    """
    task, dataset = result.task, result.task.dataset
    picks, controls = int(PICKS.checked(picks) or 0), int(CONTROLS.checked(controls) or 0)
    pinned = gene_rows(dataset, result.pins if pin is None else pin)
    struck = gene_rows(dataset, result.strikes if strike is None else strike)
    names = dataset.genes["name"].array
    if both := [names[row] for row in pinned if row in struck]:
        raise InputError(f"A gene cannot be both pinned and struck: {examples(both)}.")
    # A pin from an earlier round is done with once the gene has its outcome.
    pinned = [row for row in pinned if not task.confirmed[row] and not task.refuted[row]]
    if settled := [names[row] for row in pinned if task.positive[row] or task.known_negative[row]]:
        raise InputError(f"Only a candidate can be pinned, not a known gene: {examples(settled)}.")
    if len(pinned) > picks:
        raise InputError(f"{count(len(pinned), 'gene')} are pinned, but only {picks} are picked.")
    failed = gene_rows(dataset, [one.gene for one in result.outcomes if one.is_failed_control])
    rows = result.candidates[~np.isin(result.candidates, [*pinned, *struck, *failed])]
    if not len(rows) and not pinned:
        raise InputError("No candidate is left to pick. Clear the search or a filter.")
    places = np.arange(len(rows)) + 1.0
    if prefer_little_studied:
        places[little_studied(dataset, task.without_outcomes.labels, task.aspect)[rows]] /= (
            _PREFERENCE
        )
    plain = [*pinned, *rows[np.argsort(places, kind="stable")].tolist()][:picks]
    chosen = _spread(dataset, rows, picks, places, pinned) if spread else plain

    # A known gene that was refuted would fail as a control too.
    refuted = gene_rows(dataset, candidates_with(result.outcomes, False))
    allowed = ~np.isin(np.arange(len(dataset)), [*chosen, *struck, *failed, *refuted])
    kin = sum(_relatives(dataset)) @ (task.positive | np.isin(np.arange(len(dataset)), chosen)) > 0
    return Shortlist(
        result,
        chosen,
        pinned,
        positive_controls(result, allowed, controls, partial(_spread, dataset)),
        negative_controls(result, allowed & ~kin, chosen, controls),
        [row for row in plain if row not in chosen],
    )


def _spread(
    dataset: Dataset,
    rows: np.ndarray,
    number: int,
    places: np.ndarray | None = None,
    taken: Iterable[int] = (),
) -> list[int]:
    """Beside those `taken`. An operon mate or a close paralogue of a pick comes last."""
    alike, family = _relatives(dataset)
    places = np.arange(len(rows)) + 1.0 if places is None else places
    chosen, twins, cousins = list(taken), *np.zeros((2, len(dataset)))
    counted = 0
    while len(chosen) < number and not (used := np.isin(rows, chosen)).all():
        twins += alike[chosen[counted:]].sum(axis=0)
        cousins += family[chosen[counted:]].sum(axis=0)
        counted = len(chosen)
        crowded = places * _CROWDING ** (cousins[rows] // _OF_FAMILY)
        chosen.append(int(rows[np.lexsort((crowded, twins[rows], used))[0]]))
    return chosen


@cached(keep=4)
def _relatives(dataset: Dataset) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Genes by genes: operon mates and close paralogues; and all paralogues."""
    alike = same_group(operon_numbers(dataset)) + close_paralogues(dataset)
    return sparse.csr_array(alike > 0, dtype=np.float32), paralogues(dataset)
