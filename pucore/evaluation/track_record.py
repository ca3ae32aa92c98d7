"""One ranking's track record, in figures and in a biologist's words."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pucore.auto.discovery import family_record, record_donor
from pucore.auto.scoring import family_of
from pucore.cache.decorator import cached
from pucore.datasets.releases import release_pair
from pucore.errors import InputError
from pucore.methods.run import method_scores
from pucore.tasks.leads import LEAD_NAMES, LEADS, lead_kinds
from pucore.tasks.method import Settings
from pucore.tasks.popularity import beside_popular
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES
from pucore.tasks.track_record import TOP, Outcome, Tally, TrackRecord, hindsight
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
    """What a track record says about one task."""

    task: Task
    #: None if there is none, and `why_none` then says why.
    measured: TrackRecord | None
    why_none: str = ""

    def __repr__(self) -> str:
        return f"<Record: {self.summary}>"

    @property
    def own(self) -> Tally | None:
        """Of the top 20 of then for this very class."""
        at = self._place
        return None if not self.measured or at is None else self.measured.tally([at])

    @property
    def alike(self) -> Tally | None:
        """Of the top 20 for each class of about this size."""
        if not self.measured or len(self.measured.keys) == 1:
            return None
        return self.measured.tally(self._alike)

    @property
    def tallies(self) -> dict[str, Tally]:
        """By title, those of `own` and `alike` that are worth showing."""
        record = self.measured
        return {title: record.tally(at) for title, at in self._shown.items()} if record else {}

    @property
    def baselines(self) -> dict[str, dict[str, float]]:
        """For each of the `tallies`, the rates of ranking its own classes by popularity."""
        record = self.measured
        return (
            {name: record.popular_rates(at) for name, at in self._shown.items()} if record else {}
        )

    @property
    def popular(self) -> dict[str, float]:
        """The rates of ranking by "partners" or "annotations", for `alike` or else `own`."""
        if not self.measured:
            return {}
        return self.measured.popular_rates(self._alike if self.alike else [0])

    @property
    def sentences(self) -> list[str]:
        if not self.measured:
            return [self.why_none]
        own, alike = self._about_own(self.measured), self._about_alike(self.measured)
        beside = beside_popular({measure: percent(rate) for measure, rate in self.popular.items()})
        if not self.alike:
            return [f"{own} {beside}".strip(), alike]
        alike = f"{alike} {beside}".strip()
        return [own, alike] if self.telling else [alike, own]

    @property
    def headline(self) -> str:
        """The track record in one line. Empty without one."""
        if not self.measured:
            return ""
        earlier, later = self.measured.releases
        kind, own, alike = self.task.kind, self.own if self.telling else None, self.alike
        top = f"top {TOP} of {earlier} were confirmed by {later}"
        if own:
            beside = f", and {percent(alike.rate)} for {kind}s like it" if alike else ""
            return f"Track record: {percent(own.rate)} of this {kind}'s {top}{beside}."
        return (
            f"Track record: for {kind}s like it, {percent(alike.rate)} of the {top}."
            if alike
            else ""
        )

    @property
    def telling(self) -> bool:
        """Whether the class gained enough genes for its own count to say something."""
        at = self._place
        return bool(self.measured and at is not None and self.measured.gained[at] >= _FEWEST_GAINED)

    @property
    def summary(self) -> str:
        return " ".join(self.sentences)

    def remarks(self, result: Ranking) -> str:
        """What a reader of this result must know beside the record. It may be empty."""
        return f"{self.scope(result)} {self._why_no_probability(result)}".strip()

    def scope(self, result: Ranking) -> str:
        """Empty unless the list on show is not the kind that was measured."""
        narrowed = self.measured and result.filters.chosen.keys() - {"fold_copies"}
        scope = "The record is of whole lists, without your filters." if narrowed else ""
        may_be_borrowed = self.measured and self.task.kind == "regulator"
        family = may_be_borrowed and family_of(self.task, result.settings)
        if family and record_donor(family):
            scope += (
                " The record and the probabilities were measured on the bundled E. coli, without "
                "your additions."
            )
        if result.task.before:
            scope += " The record and the test on hidden genes are from before your outcomes."
        return scope.strip()

    def _why_no_probability(self, result: Ranking) -> str:
        """Empty unless the result has a match that stands in for it."""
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
        """The top candidates of the earlier release, and their `outcome`. Empty if not kept."""
        record, at = self.measured, self._place
        if not record or at is None or not record.rows.size:
            return pd.DataFrame(columns=["rank", "gene", "name", "lead", "outcome", "description"])
        genes = self.task.dataset.genes.iloc[record.rows[at]]
        columns = {
            "rank": np.arange(len(genes)) + 1,
            "gene": genes.index.array,
            "name": genes["name"].array,
            "lead": LEAD_NAMES[record.leads[at]],
            "outcome": [OUTCOMES[outcome] for outcome in record.outcomes[at]],
            "description": genes["description"].array,
        }
        return pd.DataFrame(columns, record.rows[at])

    def by_lead(self) -> dict[str, Tally]:
        """Over the top 20 of all classes of the aspect, for each kind of lead that was in them."""
        if not self.measured or not self.alike:
            return {}
        every = np.ones(len(self.measured.keys), bool)
        tallies = {kind: self.measured.tally(every, at) for at, kind in enumerate(LEADS)}
        return {kind: tally for kind, tally in tallies.items() if tally.listed}

    def _about_own(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if not (own := self.own):
            return f"This {kind} had too few known genes to be ranked in {earlier}."
        if not (gained := int(record.gained[self._place])):
            return f"This {kind} gained no gene from {earlier} to {later}."
        confirmed = f"{own.confirmed or 'none'} {'were' if own.confirmed > 1 else 'was'} confirmed"
        chance = f"so chance would give {own.chance * TOP:.2f} of {TOP}"
        return (
            f"Of this {kind}'s top {TOP} candidates of {earlier}, {confirmed} by {later}"
            f"{_split(own, as_shares=False)}. It gained {count(gained, 'gene')} in all, "
            f"{chance if self.telling else 'too few to judge by'}."
        )

    def _about_alike(self, record: TrackRecord) -> str:
        kind, (earlier, later) = self.task.kind, record.releases
        if not (alike := self.alike):
            return f"A record for {kind}s like it takes Auto, and many {kind}s."
        sizes = record.known[self._alike]
        gain = f" That is {alike.rate / alike.chance:,.0f} times chance." if alike.confirmed else ""
        return (
            f"For the {count(alike.lists, kind)} nearest in size ({sizes.min():,} to "
            f"{sizes.max():,} known genes), {percent(alike.rate)} of the top {TOP} candidates of "
            f"{earlier} were confirmed by {later}{_split(alike, as_shares=True)}.{gain}"
        )

    @property
    def _shown(self) -> dict[str, np.ndarray]:
        """By title, the classes of each tally that is worth showing."""
        kind, shown = self.task.kind, {}
        if self.telling:
            shown[f"This {kind}"] = np.array([self._place])
        if self.alike:
            shown[f"{kind.capitalize()}s like it"] = self._alike
        return shown

    @property
    def _place(self) -> int | None:
        return self.measured.places.get(self.task.key) if self.measured else None

    @property
    def _alike(self) -> np.ndarray:
        assert self.measured
        return self.measured.like(self.task.positive.sum())


def _split(tally: Tally, as_shares: bool) -> str:
    """Nothing where the labels have no evidence codes."""
    if not tally.outcomes[[Outcome.EXPERIMENT, Outcome.HOMOLOGY]].any():
        return ""
    told = [one for one in OUTCOMES if one == Outcome.EXPERIMENT or (one and tally.outcomes[one])]
    amounts = [percent(n / tally.listed) if as_shares else n for n in tally.outcomes[told]]
    return f" ({', '.join(f'{n} {OUTCOMES[one]}' for n, one in zip(amounts, told, strict=True))})"


def track_record(result: Ranking) -> Record:
    """How the result's method and settings fared on the dataset's earlier release.

    `auto` is judged on every class, and any other method on this one alone.
    """
    return record_of(result.task.stated, result.settings)


@cached(keep=128)
def record_of(task: Task, settings: Settings) -> Record:
    family = family_of(task, settings) if settings.method.learns_weights else None
    if family and (record := family_record(family)[0]):
        return Record(task, record)
    if not (pair := hindsight(task.dataset, task.labels, task.aspect)):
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
