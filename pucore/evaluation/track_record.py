"""One ranking's track record, in figures and in a biologist's words."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pucore.auto.fitting import family_record
from pucore.auto.scoring import family_of
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import load
from pucore.datasets.releases import evidence_codes, release_pair
from pucore.errors import InputError
from pucore.methods.run import method_scores
from pucore.records.release_pair import labels_of_pair
from pucore.records.track_record import TOP, UNFILTERED, Outcome, Tally, TrackRecord
from pucore.sources.literature import LITERATURE
from pucore.tasks.leads import ELECTRONIC, LEAD_NAMES, LEADS, lead_kinds
from pucore.tasks.method import Settings
from pucore.tasks.popularity import PAPERS, beside_popular
from pucore.tasks.ranking import Filters, Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES
from pucore.wording import count, percent

NOT_WRONG = "A candidate that was not confirmed may yet be right."
MATCH = "Match says how well a gene fits the known ones. Far fewer candidates get confirmed."
OUTCOMES = {
    Outcome.EXPERIMENT: "by experiment",
    Outcome.HOMOLOGY: "by homology",
    Outcome.OTHER: "by other evidence",
    Outcome.NOT_YET: "not yet",
}
_FEWEST_GAINED = 3
#: The record does not follow these filters, which are given here as they are when off.
_NOT_FOLLOWED: dict[str, Any] = {"search": "", "above_cut": False, "fold_copies": False}


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """A record tells what the track record of a method says about one task."""

    task: Task
    #: None if there is none, and `why_none` then says why.
    measured: TrackRecord | None
    why_none: str = ""
    #: The lists of then are judged under these, by what was known then.
    filters: Filters = UNFILTERED

    def __repr__(self) -> str:
        return f"<Record: {self.summary}>"

    @cached_property
    def own(self) -> Tally | None:
        """This tally is of the top 20 of then for this very class."""
        return self._tally(self._own)

    @cached_property
    def alike(self) -> Tally | None:
        """This tally is of the top 20 for each class of about this size."""
        record, size = self.measured, self.task.positive.sum()
        return self._tally(record.like(size)) if record and len(record.keys) > 1 else None

    @property
    def tallies(self) -> dict[str, Tally]:
        """These are those of `own` and `alike` that are worth showing, by their titles."""
        kind = self.task.kind
        both = {f"This {kind}": self._telling, f"{kind.capitalize()}s like it": self.alike}
        return {title: tally for title, tally in both.items() if tally}

    @property
    def popular(self) -> dict[str, float]:
        """These are the rates of ranking by each measure of popularity, for `alike` or `own`."""
        return tally.popular if (tally := self.alike or self.own) else {}

    @property
    def narrowed(self) -> str:
        """These are the filters, in words, that the record follows and that shorten a list."""
        followed = replace(self.filters, with_electronic=False, **_NOT_FOLLOWED)
        return followed.in_words(self.task) if self.measured else ""

    @cached_property
    def tells_experiments(self) -> bool:
        """This is true if the labels' evidence codes would show a confirmation by experiment."""
        if self.task.key.startswith("GO:") and evidence_codes(self.task.dataset).size:
            return True
        return bool(self.measured and self.measured.has(Outcome.EXPERIMENT))

    @property
    def sentences(self) -> list[str]:
        if not self.measured:
            return [self.why_none]
        own, alike = self._about_own(self.measured), self._about_alike(self.measured)
        beside = beside_popular({measure: percent(rate) for measure, rate in self.popular.items()})
        if not self.alike:
            told = [f"{own} {beside}".strip(), alike]
        else:
            alike = f"{alike} {beside}".strip()
            told = [own, alike] if self._telling else [alike, own]
        same = (
            f"The lists of {self.measured.releases[0]} are filtered as yours is: {self.narrowed}."
        )
        return [same, *told] if self.narrowed else told

    @property
    def headline(self) -> str:
        """This is the track record in one line, or empty without one."""
        if not self.measured:
            return ""
        kind, own, alike = self.task.kind, self._telling, self.alike
        title = "Track record" + " under these filters" * bool(self.narrowed)
        top = "{} of {} were confirmed by {}".format(self._top(own), *self.measured.releases)
        rate = alike and self.rate_in_words(alike)
        if own:
            beside = f", and {rate} for {kind}s like it" if alike else ""
            return f"{title}: {self.rate_in_words(own)} of this {kind}'s {top}{beside}."
        return f"{title}: for {kind}s like it, {rate} of the {top}." if rate else ""

    @property
    def summary(self) -> str:
        return " ".join(self.sentences)

    def rate_in_words(self, tally: Tally) -> str:
        """Return a tally's rate with, where that can be told, its rate by experiment."""
        told = self.tells_experiments and tally.confirmed
        return percent(tally.rate) + f" ({percent(tally.by_experiment)} by experiment)" * bool(told)

    def remarks(self, result: Ranking) -> str:
        """Return what a reader of this result must know beside the record, if anything."""
        return f"{self.scope(result)} {self._why_no_probability(result)}".strip()

    def scope(self, result: Ranking) -> str:
        """Return how the list on show differs from the kind that was measured, if it does."""
        said, filters, dataset = [], result.filters, self.task.dataset
        if record := self.measured:
            ignored = ["the search"] * bool(filters.search) + ["the cut"] * filters.above_cut
            if ignored:
                said.append(f"The record takes no account of {' or '.join(ignored)}.")
            by_papers = filters.no_paper or (filters.little_studied and dataset.has(LITERATURE))
            if by_papers and not record.knew(PAPERS):
                said.append(f"It is not known which papers there were in {record.releases[0]}.")
                said.append("The record counts none, so its rate may be too high for this list.")
            if self.task.kind == "regulator" and dataset.digest != load("ecoli").digest:
                said.append(
                    "The record and the probabilities were measured on the bundled E. coli, "
                    "without your additions."
                )
        if result.task.before:
            said.append("The record and the test on hidden genes are from before your outcomes.")
        return " ".join(said)

    def _why_no_probability(self, result: Ranking) -> str:
        """Return why a match stands in for the result's probability, if one does."""
        if result.scores.match is None or result.scores.probability is not None:
            return ""
        why = ""
        if self.measured:
            earlier, later = self.measured.releases
            why = " The track record is too thin for one."
            if self.task.labels.origin.get("release") == earlier:
                why = f" It would be learned from the later release, so choose {later} to get one."
            if not result.settings.method.learns_weights:
                why = " Only Auto gives one."
        return f"There is no probability of being confirmed.{why} {MATCH}"

    def list_of_then(self) -> pd.DataFrame:
        """Return the earlier release's top candidates with their `outcome`, if they were kept.

        A filter brings up genes from further down. Of those, only the confirmed were kept.
        """
        columns = ["rank", "gene", "name", "lead", "outcome", "description"]
        if not (record := self.measured):
            return pd.DataFrame(columns=columns)
        outcomes, leads, rows = (of.ravel() for of in record.lists(self._own, self.filters))
        places = np.flatnonzero(rows >= 0)
        table = self.task.dataset.genes.reset_index().iloc[rows[places]]
        told = [OUTCOMES[outcome] for outcome in outcomes[places]]
        return table.assign(rank=places + 1, lead=LEAD_NAMES[leads[places]], outcome=told)[columns]

    def by_lead(self) -> dict[str, Tally]:
        """Return a tally for each kind of lead among the top 20 of all the aspect's classes.

        Those lists have electronic leads if this one has, but no other filter.
        """
        if not (record := self.measured) or len(record.keys) < 2:
            return {}
        every, wide = record.known > 0, Filters(with_electronic=ELECTRONIC in self.filters.kinds)
        whole, (outcomes, leads, _) = record.tally(every, wide), record.lists(every, wide)
        tallies = {
            kind: whole._replace(outcomes=np.bincount(outcomes[leads == at], None, len(Outcome)))
            for at, kind in enumerate(LEADS)
        }
        return {kind: tally for kind, tally in tallies.items() if tally.listed}

    def _tally(self, classes: np.ndarray) -> Tally | None:
        tally = self.measured and self.measured.tally(classes, self.filters)
        return tally if tally and tally.listed else None

    def _top(self, own: Tally | None = None) -> str:
        """Return what the lists of then are called, or a class's `own`, which may be shorter."""
        new = self.task.labels.electronic.nnz and ELECTRONIC not in self.filters.kinds
        noun, length = "new lead" if new else "candidate", own.listed if own else TOP
        return f"top {count(length, noun)}"

    def _about_own(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if not self._own.any():
            return f"This {kind} had too few known genes to be ranked in {earlier}."
        if not (own := self.own):
            return f"This {kind} had no such candidate in {earlier}."
        gained, in_all = record.gained_among(self._own, self.filters), record.gained[self._own][0]
        if not in_all:
            return f"This {kind} gained no gene from {earlier} to {later}."
        confirmed = f"{own.confirmed or 'none'} {'were' if own.confirmed > 1 else 'was'} confirmed"
        # The record does not count the gained genes by their kind of lead.
        fewer = gained < in_all and not (self.filters.lead or self.filters.hide_operon_mates)
        among = f", {gained or 'none'} of which such a list could have held" if fewer else ""
        chance = f"so chance would give {own.chance * own.listed:.2f} of {own.listed}"
        return (
            f"Of this {kind}'s {self._top(own)} of {earlier}, {confirmed} by {later}"
            f"{self._split(own, as_shares=False)}. It gained {count(in_all, 'gene')} in all"
            f"{among}, {chance if self._telling else 'too few to judge by'}."
        )

    def _about_alike(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if len(record.keys) < 2:
            return f"A record for {kind}s like it takes Auto, and many {kind}s."
        if not (alike := self.alike):
            return f"No {kind} like it had such a candidate in {earlier}."
        sizes = record.known[record.like(self.task.positive.sum())]
        gain = f" That is {alike.rate / alike.chance:,.0f} times chance." if alike.confirmed else ""
        return (
            f"For the {count(len(sizes), kind)} nearest in size ({sizes.min():,} to "
            f"{sizes.max():,} known genes), {percent(alike.rate)} of the {self._top()} of "
            f"{earlier} were confirmed by {later}{self._split(alike, as_shares=True)}.{gain}"
        )

    def _split(self, tally: Tally, as_shares: bool) -> str:
        """Return the confirmations by kind of evidence, in brackets, where the labels tell it."""
        if not tally.confirmed or not self.tells_experiments:
            return ""
        told = [o for o in OUTCOMES if o == Outcome.EXPERIMENT or (o and tally.outcomes[o])]
        amounts = [percent(n / tally.listed) if as_shares else n for n in tally.outcomes[told]]
        return f" ({', '.join(f'{n} {OUTCOMES[o]}' for n, o in zip(amounts, told, strict=True))})"

    @cached_property
    def _own(self) -> np.ndarray:
        return self.measured.keys == self.task.key if self.measured else np.zeros(0, bool)

    @property
    def _telling(self) -> Tally | None:
        """This is `own`, if the class gained enough genes for its own count to say something."""
        gained = self.measured.gained_among(self._own, self.filters) if self.measured else 0
        return self.own if gained >= _FEWEST_GAINED else None


def track_record(result: Ranking) -> Record:
    """Tell how the result's method and settings fared on the dataset's earlier release.

    `auto` is judged on every class, and any other method on this one alone.

    Parameters
    ----------
    result : Result
        The lists of then are filtered as it is, by what was known then. Its search, its cut and
        your own outcomes play no part.

    Returns
    -------
    Record
        Its `summary` is in plain words. `own` and `alike` count the confirmed candidates of this
        class and of classes of about its size, and are None where there is no such record.

    Examples
    --------
    >>> record = pucore.track_record(pucore.predict_function("yeast", "helicase activity"))
    >>> record.alike.rate > record.alike.chance
    True
    """
    record = record_of(result.task.without_outcomes, result.settings)
    return replace(record, filters=result.filters)


@cached(keep=128)
def record_of(task: Task, settings: Settings) -> Record:
    if settings.method.learns_weights and (record := family_record(family_of(task, settings))):
        return Record(task, record)
    if not (pair := labels_of_pair(task.dataset, task.labels, task.aspect)):
        return Record(task, None, f"There is no track record: {_lacking(task)}.")
    keys = pd.Index([task.key])
    if not pair.judged(keys)[0] or pair.earlier.sizes[task.key] < FEWEST_GENES:
        why = "it cannot be ranked in {} and judged in {}".format(*pair.names)
        return Record(task, None, f"This term has no track record: {why}.")
    then = replace(task, labels=pair.earlier)
    try:
        scores = method_scores(settings, then).score[None]
    except InputError as refusal:
        return Record(task, None, f"There is no track record from {pair.names[0]}. {refusal}")
    leads = lead_kinds(task.dataset, pair.earlier, keys, settings.all_sources(then))
    return Record(task, pair.record(task.dataset, keys, scores, leads))


def _lacking(task: Task) -> str:
    if task.kind == "list":
        return "a gene list has no earlier version to test"
    if task.kind == "regulator":
        return "for regulators there is only that of Auto, with its defaults, on E. coli's links"
    if not release_pair(task.dataset, "", task.aspect):
        if len(task.dataset.manifest.versions) > 1:
            return (
                "that takes two releases of one collection of annotations, with no other gene sets"
            )
        return "that takes two releases of the annotations, and this dataset has one"
    return "these labels are not those of a release"
