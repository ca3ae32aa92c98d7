"""The annotations of a dataset under construction, and the ontology that names their terms.

Files that are versions of one another are the releases of one collection, and only one of them is
used at a time. Different collections are used together.
"""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.catalogue import bundled_with
from pucore.datasets.manifest import Source
from pucore.datasets.ontology import (
    ELECTRONIC,
    FROM_SEQUENCE,
    Ontology,
    as_predictions,
    vocabularies,
)
from pucore.datasets.releases import ONTOLOGY_ID, are_versions
from pucore.datasets.tables import empty_table
from pucore.formats.annotations import GO_ID
from pucore.formats.files import Reading
from pucore.wording import Change, Note, left_out

_BORROWED = "Bundled with pucore, and used since no ontology was given."
_GO = "GO:"
_KEY = ["release", "gene", "term", "evidence", "negated"]


class Collections:
    def __init__(self, plan: Plan) -> None:
        self._plan, base = plan, plan.base_dataset
        self._rows, self._ontology = (
            base.table(name) if base and plan.inherits(name) else empty_table(name)
            for name in ("annotations", "ontology")
        )
        inherited = base.manifest if base and plan.inherits("annotations") else None
        #: By release, its collection. The first collection has no name.
        self.of_release = (
            {release: inherited.collections.get(release, "") for release in inherited.releases}
            if inherited
            else {}
        )
        #: The credit of the bundled ontology, if that is the one in use.
        self.borrowed: Source | None = None
        if base and plan.inherits("ontology"):
            self.borrowed = next((s for s in base.manifest.sources if s.note == _BORROWED), None)
        self._inherited = set(vocabularies(self._ontology["term"]).dropna())
        #: The files that hold a program's predictions, and the others with their rows.
        self._predicted: list[Input] = []
        self._others: list[tuple[Input, pd.DataFrame]] = []

    @property
    def from_sequence(self) -> bool:
        return bool((self._rows["evidence"] == FROM_SEQUENCE).any())

    def add_ontology(self, table: pd.DataFrame) -> None:
        """It takes the place of the terms of its own vocabulary."""
        terms, new = self._ontology["term"], set(vocabularies(table["term"]).dropna())
        replaced = vocabularies(terms).isin(new) | terms.astype(object).isin(table["term"].tolist())
        self._ontology = pd.concat([self._ontology[~replaced], table], ignore_index=True)
        self._inherited -= new
        self.borrowed = None if _GO in new else self.borrowed

    @property
    def keeps_base_ontology(self) -> bool:
        """Whether any vocabulary of the base dataset is left."""
        return bool(self._inherited)

    def add(self, given: Input, reading: Reading[pd.DataFrame]) -> list[str]:
        rows, name = reading.data, given.name
        predicted = bool(reading.format and reading.format.predicted)
        predicted |= given.ready is not None and mostly_electronic(rows)
        if predicted:
            rows = as_predictions(rows)
            self._predicted.append(given)
        if name in self.of_release:
            notes: list[str] = [f"These are added to the release {name!r}."]
        elif earlier := self._earlier_version(given, rows, predicted):
            self.of_release[name] = self.of_release[earlier]
            notes = [
                (Note if given.label else Change)(
                    f"This is taken for another release of {earlier!r}. One of them is used at a "
                    "time, and the two give a track record."
                )
            ]
        else:
            others = ", ".join(map(repr, self.of_release))
            beside = f"These are offered beside {others}, and are no release of those."
            notes = [beside] if others else []
            self.of_release[name] = name if others else ""
            rows, renaming = self._named_apart(rows, name)
            notes += renaming
        rows = rows.assign(release=name)
        self._others += [(given, rows)] * (not predicted)
        self._put(rows)
        return notes + self._on_terms(pd.Series(rows["term"].unique()))

    def _put(self, rows: pd.DataFrame) -> None:
        both = pd.concat([rows, self._rows]).drop_duplicates(_KEY)
        self._rows = both.sort_values(_KEY, ignore_index=True)

    def on_evidence(self) -> Iterator[tuple[Input, list[str]]]:
        """Mark what the user says are predictions, and say which files' evidence is used."""
        if self._plan.labels_from_sequence:
            self._mark_predictions()
        note = "These terms were predicted from sequence, so sequence data is off by default."
        for given in self._predicted:
            yield given, [Change(note)]
        note = (
            "Nearly all of these are electronic (IEA), which the evidence filter leaves out by "
            "default. To use them, mark the labels as predicted from sequence."
        )
        for given, rows in self._others:
            if given not in self._predicted and mostly_electronic(rows):
                yield given, [Change(note)]

    def _mark_predictions(self) -> None:
        """The user means the files that no curator has reviewed, or with none such, all files."""
        meant = [(given, rows) for given, rows in self._others if _is_unreviewed(rows)]
        meant = meant or ([] if self._predicted else self._others)
        if not self._plan.of_kind("annotations") and not meant:
            self._rows = as_predictions(self._rows)
        for given, rows in meant:
            stated = pd.MultiIndex.from_frame(self._rows[_KEY]).isin(rows.set_index(_KEY).index)
            self._rows = self._rows[~stated]
            self._put(as_predictions(rows))
            self._predicted.append(given)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Gene sets beside an ontology become its terms, with no parents, or they are lost."""
        if self._ontology.empty:
            return {"annotations": self._rows}
        ontology = Ontology(self._ontology)
        aspects = self._rows.groupby("term")["aspect"].max()
        terms = aspects.index.to_series()
        # The bundled ontology lacks newer terms, through no fault of the user's.
        own = ~_in_vocabulary(terms, ontology) | (terms.str.startswith(_GO) & bool(self.borrowed))
        sets = terms[own & terms.map(ontology.current_id).isna()]
        added = pd.DataFrame({"term": sets, "name": sets, "aspect": aspects[sets]})
        whole = pd.concat([self._ontology, added.assign(parents="", old_ids="")], ignore_index=True)
        return {"annotations": self._rows, "ontology": whole}

    def _earlier_version(self, given: Input, rows: pd.DataFrame, predicted: bool) -> str:
        for release, other in self._rows.groupby("release"):
            files = {given.name: rows, str(release): other}
            # A genome's terms bear the genome's name, which says nothing about them.
            named = bool(given.label) and given.ready is None
            guessed = predicted or bool((other["evidence"] == FROM_SEQUENCE).any())
            guessed |= _all_electronic(rows) != _all_electronic(other)
            if are_versions(files, named=named, predicted=guessed):
                return str(release)
        return ""

    def _named_apart(self, rows: pd.DataFrame, name: str) -> tuple[pd.DataFrame, list[str]]:
        """Two experiments' "cluster 1" are two sets. An ontology's id is one term everywhere."""
        terms = rows["term"]
        taken = terms.isin(self._rows["term"]) & ~terms.str.fullmatch(ONTOLOGY_ID)
        form = f"Put ({name}) after the names of {{}} that another file has too"
        notes = Change.about(terms[taken].unique(), "set", form)
        return rows.assign(term=terms.mask(taken, terms + f" ({name})")), notes

    def _on_terms(self, terms: pd.Series) -> list[str]:
        notes: list[str] = []
        has_go = self._ontology["term"].str.startswith(_GO).any()
        if not has_go and terms.str.fullmatch(GO_ID).any():
            bundled = bundled_with("ontology")[0]
            credit = next(s for s in bundled.manifest.sources if s.kind == "ontology")
            self.add_ontology(bundled.table("ontology"))
            self.borrowed = replace(credit, note=_BORROWED)
            notes.append(
                f"The bundled Gene Ontology of {credit.release.partition(',')[0]} names the terms, "
                "and passes each annotation up to the terms above it."
            )
        if self._ontology.empty:
            return notes
        ontology = Ontology(self._ontology)
        gone = terms[_in_vocabulary(terms, ontology) & terms.map(ontology.current_id).isna()]
        kept = gone.str.startswith(_GO) & bool(self.borrowed)
        notes += Note.about(gone[kept], "term", "Kept {} that it lacks, with no name or parents")
        return notes + left_out(gone[~kept], "term", "that the ontology lacks")


def _all_electronic(annotations: pd.DataFrame) -> bool:
    return bool((annotations["evidence"] == ELECTRONIC).all())


def mostly_electronic(annotations: pd.DataFrame) -> bool:
    """As is usual outside the model organisms. The default evidence filter would leave little."""
    return bool((annotations["evidence"] == ELECTRONIC).mean() > 0.9)


def _is_unreviewed(annotations: pd.DataFrame) -> bool:
    """Gene sets have no evidence codes either, but are seldom predictions."""
    uncoded = (annotations["evidence"] == "") & annotations["term"].str.fullmatch(ONTOLOGY_ID)
    return mostly_electronic(annotations) or bool(uncoded.all())


def _in_vocabulary(terms: pd.Series, ontology: Ontology) -> pd.Series:
    """Which terms are written like the ontology's ids, as GO:0004672 is."""
    return vocabularies(terms).isin(set(vocabularies(ontology.table.index.to_series()).dropna()))
