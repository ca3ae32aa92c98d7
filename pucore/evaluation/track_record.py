"""One ranking's track record, in figures and in a biologist's words."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pucore.auto.fitting import family_record
from pucore.auto.scoring import family_of
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import load
from pucore.datasets.releases import release_pair
from pucore.errors import InputError
from pucore.methods.run import method_scores
from pucore.records.release_pair import labels_of_pair
from pucore.records.track_record import TOP, UNFILTERED, Outcome, Tally, TrackRecord
from pucore.tasks.leads import LEAD_NAMES, LEADS, lead_kinds
from pucore.tasks.method import Settings
from pucore.tasks.popularity import beside_popular
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES
from pucore.wording import count, percent

LOWER_BOUND = "These are lower bounds: a candidate that is not confirmed may yet be right."
MATCH = "Match says how well a gene fits the known ones. Far fewer candidates get confirmed."
OUTCOMES = {
    Outcome.EXPERIMENT: "by experiment",
    Outcome.HOMOLOGY: "by homology",
    Outcome.OTHER: "by other evidence",
    Outcome.NOT_YET: "not yet",
}
_FEWEST_GAINED = 3


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """A record tells what the track record of a method says about one task."""

    task: Task
    #: None if there is none, and `why_none` then says why.
    measured: TrackRecord | None
    why_none: str = ""

    def __repr__(self) -> str:
        return f"<Record: {self.summary}>"

    @property
    def own(self) -> Tally | None:
        """This tally is of the top 20 of then for this very class."""
        return (
            self.measured.tally(self._own, UNFILTERED)
            if self.measured and self._own.any()
            else None
        )

    @property
    def alike(self) -> Tally | None:
        """This tally is of the top 20 for each class of about this size."""
        record, size = self.measured, self.task.positive.sum()
        return (
            record.tally(record.like(size), UNFILTERED) if record and len(record.keys) > 1 else None
        )

    @property
    def tallies(self) -> dict[str, Tally]:
        """These are those of `own` and `alike` that are worth showing, by their titles."""
        kind = self.task.kind
        both = {f"This {kind}": self._telling, f"{kind.capitalize()}s like it": self.alike}
        return {title: tally for title, tally in both.items() if tally}

    @property
    def popular(self) -> dict[str, float]:
        """These are the rates of ranking by "partners" or "annotations", for `alike` or `own`."""
        return tally.popular if (tally := self.alike or self.own) else {}

    @property
    def sentences(self) -> list[str]:
        if not self.measured:
            return [self.why_none]
        own, alike = self._about_own(self.measured), self._about_alike(self.measured)
        beside = beside_popular({measure: percent(rate) for measure, rate in self.popular.items()})
        if not self.alike:
            return [f"{own} {beside}".strip(), alike]
        alike = f"{alike} {beside}".strip()
        return [own, alike] if self._telling else [alike, own]

    @property
    def headline(self) -> str:
        """This is the track record in one line, or empty without one."""
        if not self.measured:
            return ""
        kind, own, alike = self.task.kind, self._telling, self.alike
        top = "top {} of {} were confirmed by {}".format(TOP, *self.measured.releases)
        if own:
            beside = f", and {percent(alike.rate)} for {kind}s like it" if alike else ""
            return f"Track record: {percent(own.rate)} of this {kind}'s {top}{beside}."
        rate = alike and percent(alike.rate)
        return f"Track record: for {kind}s like it, {rate} of the {top}." if rate else ""

    @property
    def summary(self) -> str:
        return " ".join(self.sentences)

    def remarks(self, result: Ranking) -> str:
        """Return what a reader of this result must know beside the record, if anything."""
        return f"{self.scope(result)} {self._why_no_probability(result)}".strip()

    def scope(self, result: Ranking) -> str:
        """Return how the list on show differs from the kind that was measured, if it does."""
        narrowed = self.measured and result.filters.chosen.keys() - {"fold_copies"}
        scope = "The record is of whole lists, without your filters." if narrowed else ""
        of_regulator = self.measured and self.task.kind == "regulator"
        if of_regulator and self.task.dataset.digest != load("ecoli").digest:
            scope += (
                " The record and the probabilities were measured on the bundled E. coli, without "
                "your additions."
            )
        if result.task.before:
            scope += " The record and the test on hidden genes are from before your outcomes."
        return scope.strip()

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
        """Return the earlier release's top candidates with their `outcome`, if they were kept."""
        columns = ["rank", "gene", "name", "lead", "outcome", "description"]
        if not (record := self.measured):
            return pd.DataFrame(columns=columns)
        outcomes, leads, rows = (of.ravel() for of in record.lists(self._own, UNFILTERED))
        places = np.flatnonzero(rows >= 0)
        table = self.task.dataset.genes.reset_index().iloc[rows[places]]
        told = [OUTCOMES[outcome] for outcome in outcomes[places]]
        return table.assign(rank=places + 1, lead=LEAD_NAMES[leads[places]], outcome=told)[columns]

    def by_lead(self) -> dict[str, Tally]:
        """Return a tally for each kind of lead among the top 20 of all the aspect's classes."""
        if not (record := self.measured) or len(record.keys) < 2:
            return {}
        every = record.known > 0
        whole, (outcomes, leads, _) = (
            record.tally(every, UNFILTERED),
            record.lists(every, UNFILTERED),
        )
        counts = (
            np.bincount(outcomes[leads == at], None, len(Outcome)) for at in range(len(LEADS))
        )
        tallies = zip(LEADS, counts, strict=True)
        return {kind: whole._replace(outcomes=own) for kind, own in tallies if own.any()}

    def _about_own(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if not (own := self.own):
            return f"This {kind} had too few known genes to be ranked in {earlier}."
        if not (gained := int(record.gained[self._own][0])):
            return f"This {kind} gained no gene from {earlier} to {later}."
        confirmed = f"{own.confirmed or 'none'} {'were' if own.confirmed > 1 else 'was'} confirmed"
        chance = f"so chance would give {own.chance * TOP:.2f} of {TOP}"
        return (
            f"Of this {kind}'s top {TOP} candidates of {earlier}, {confirmed} by {later}"
            f"{_split(own, as_shares=False)}. It gained {count(gained, 'gene')} in all, "
            f"{chance if self._telling else 'too few to judge by'}."
        )

    def _about_alike(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if not (alike := self.alike):
            return f"A record for {kind}s like it takes Auto, and many {kind}s."
        sizes = record.known[record.like(self.task.positive.sum())]
        gain = f" That is {alike.rate / alike.chance:,.0f} times chance." if alike.confirmed else ""
        return (
            f"For the {count(alike.lists, kind)} nearest in size ({sizes.min():,} to "
            f"{sizes.max():,} known genes), {percent(alike.rate)} of the top {TOP} candidates of "
            f"{earlier} were confirmed by {later}{_split(alike, as_shares=True)}.{gain}"
        )

    @property
    def _own(self) -> np.ndarray:
        return self.measured.keys == self.task.key if self.measured else np.zeros(0, bool)

    @property
    def _telling(self) -> Tally | None:
        """This is `own`, if the class gained enough genes for its own count to say something."""
        enough = self.measured and self.measured.gained[self._own].sum() >= _FEWEST_GAINED
        return self.own if enough else None


def _split(tally: Tally, as_shares: bool) -> str:
    """Return the confirmations by kind of evidence, in brackets, where the labels have codes."""
    if not tally.outcomes[[Outcome.EXPERIMENT, Outcome.HOMOLOGY]].any():
        return ""
    told = [one for one in OUTCOMES if one == Outcome.EXPERIMENT or (one and tally.outcomes[one])]
    amounts = [percent(n / tally.listed) if as_shares else n for n in tally.outcomes[told]]
    return f" ({', '.join(f'{n} {OUTCOMES[one]}' for n, one in zip(amounts, told, strict=True))})"


def track_record(result: Ranking) -> Record:
    """Tell how the result's method and settings fared on the dataset's earlier release.

    `auto` is judged on every class, and any other method on this one alone.

    Parameters
    ----------
    result : Result
        Its filters and your own outcomes play no part.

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
    return record_of(result.task.without_outcomes, result.settings)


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
