"""An ontology, and annotations as labels: the evidence filter and propagation up to the roots."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.datasets.labels import Labels
from pucore.datasets.tables import listed_values, places_in
from pucore.errors import InputError

#: Electronic annotations are unreviewed, and mostly made from the sequences we predict from.
ELECTRONIC = "IEA"
#: pucore's own code for the rows of a file of predictions, such as eggNOG-mapper's. They are used,
#: since the user gave the file for nothing else.
FROM_SEQUENCE = "SEQ"
#: Among the codes to exclude, this word lets electronic annotations in.
NONE = "NONE"
NO_DATA = "ND"
EXPERIMENTAL = "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP"
BY_HOMOLOGY = "IBA IBD IKR IRD ISS ISO ISA ISM"
_GO_EVIDENCE = f"{EXPERIMENTAL} {BY_HOMOLOGY} IGC RCA TAS NAS IC {NO_DATA} {ELECTRONIC}"
#: GO names each root after its aspect, and HPO so. An annotation to a root says nothing.
_ROOT = "All"


class Term(NamedTuple):
    name: str
    aspect: str
    parents: tuple[str, ...]

    @property
    def is_root(self) -> bool:
        return self.name in (self.aspect, _ROOT)


class Ontology(Mapping[str, Term]):
    """An ontology holds a dataset's terms, linked by `is_a` and `part_of`."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table.drop_duplicates("term", keep="last").set_index("term")
        self._ancestors: dict[str, frozenset[str]] = {}

    @cached_property
    def _terms(self) -> dict[str, Term]:
        columns = (self.table[name].tolist() for name in ("name", "aspect", "parents"))
        return {
            term: Term(name, aspect, tuple(parents.split("|")) if parents else ())
            for term, name, aspect, parents in zip(self.table.index.tolist(), *columns, strict=True)
        }

    @cached_property
    def _ids(self) -> tuple[np.ndarray, pd.Series]:
        """These are the rows of `table` and the ids that lead to them.

        Of repeated ids, the first stands.
        """
        rows, old = listed_values(self.table["old_ids"])
        ids = pd.concat([self.table.index.to_series(), old[::-1]], ignore_index=True)
        return np.concatenate([np.arange(len(self)), rows[::-1]]), ids

    @cached_property
    def _current(self) -> dict[str, str]:
        rows, ids = self._ids
        return dict(zip(ids[::-1].tolist(), self.table.index[rows[::-1]].tolist(), strict=True))

    @cached_property
    def upward(self) -> sparse.csr_array:
        """This matrix of the terms of `table` marks each one's `parents`."""
        rows, listed = listed_values(self.table["parents"])
        parents, aspects = places_in(self.table.index, listed), self.table["aspect"].factorize()[0]
        alike = aspects[rows] == aspects[parents]
        return _incidence(rows[alike], parents[alike], (len(self), len(self)))

    def places(self, terms: pd.Series) -> np.ndarray:
        """Return the row of `table` that each current or former id leads to, or -1."""
        rows, ids = self._ids
        return np.append(rows, -1)[places_in(ids, terms)]

    def lineages(self, terms: pd.Index) -> sparse.csr_array:
        """These terms by those of `table`: the `ancestors` of each."""
        places = np.arange(len(terms)), places_in(self.table.index, terms)
        return _closure(_incidence(*places, (len(terms), len(self))), self.upward)

    def __getitem__(self, term: str) -> Term:
        return self._terms[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self.table)

    def current_id(self, term: str) -> str | None:
        """Return the id that `term` goes by in this release, or None if the term was removed."""
        return self._current.get(term)

    def parents(self, term: str) -> list[str]:
        """Return a term's parents in its own aspect. A function is not also a kind of process."""
        aspect = self[term].aspect
        return [p for p in self[term].parents if p in self._terms and self[p].aspect == aspect]

    def ancestors(self, term: str) -> frozenset[str]:
        """Return the term itself and everything above it."""
        if term not in self._ancestors:
            found, waiting = {term}, [term]
            while waiting:
                new = set(self.parents(waiting.pop())) - found
                found |= new
                waiting.extend(new)
            self._ancestors[term] = frozenset(found)
        return self._ancestors[term]

    def is_below(self, term: str, other: str) -> bool:
        """Return whether `term` lies below `other`. Of two terms in a circle, neither does."""
        return other in self.ancestors(term) and term not in self.ancestors(other)


def evidence_codes_in(option: str | None) -> set[str] | None:
    """Return the evidence codes that a command's option lists, as in "IEA,IBA" or "none"."""
    return None if option is None else set(option.replace(",", " ").split())


def excluded_codes(named: Collection[str] | None) -> frozenset[str]:
    """Return the evidence codes that are left out when a user has `named` these.

    IEA is always among them, unless no code is named or one of the names is "none".
    """
    if named is None:
        return frozenset([ELECTRONIC])
    codes = {code.upper() for code in ([named] if isinstance(named, str) else named)}
    return frozenset(codes | {ELECTRONIC} if codes and NONE not in codes else codes - {NONE})


def naming_exactly(excluded: Collection[str]) -> list[str]:
    """Return what to name so that `excluded_codes` gives these codes and no others."""
    return [NONE.lower()] * bool(excluded and ELECTRONIC not in excluded) + sorted(excluded)


def as_predictions(rows: pd.DataFrame) -> pd.DataFrame:
    """Give annotations the code SEQ. Where only some have a curator's code, those keep it."""
    unreviewed = rows["evidence"].isin([ELECTRONIC, FROM_SEQUENCE, ""])
    marked = unreviewed if unreviewed.any() else rows["evidence"] != NO_DATA
    return rows.assign(evidence=rows["evidence"].mask(marked, FROM_SEQUENCE))


def check_evidence_codes(codes: Collection[str], rows: pd.DataFrame) -> None:
    """Refuse a mistyped code, which would silently let in what it was meant to keep out."""
    for code in sorted(set(codes) - {*_GO_EVIDENCE.split(), FROM_SEQUENCE}):
        if not (rows["evidence"] == code).any():
            raise InputError(f"{code!r} is not an evidence code. GO's are {_GO_EVIDENCE}.")


def term_labels(
    rows: pd.DataFrame, genes: pd.Index, ontology: Ontology, excluded: Collection[str]
) -> Labels:
    """Return the labels of one release of the annotations, without the `excluded` evidence codes.

    A positive holds for the term's ancestors, and a NOT for its descendants. With an empty
    ontology the terms are plain gene sets.
    """
    gene, evidence = places_in(genes, rows["gene"]), rows["evidence"]
    terms = ontology.table.index if ontology else pd.Index(rows["term"].unique())
    term = ontology.places(rows["term"]) if ontology else places_in(terms, rows["term"])
    usable = (evidence != NO_DATA).to_numpy() & (gene >= 0) & (term >= 0)
    kept, negated = ~evidence.isin(excluded).to_numpy(), rows["negated"].to_numpy(bool)
    stated, denied = usable & kept & ~negated, usable & kept & negated
    inferred = usable & ~kept & ~negated & (evidence == ELECTRONIC).to_numpy()

    shape, square = (len(genes), len(terms)), (len(terms), len(terms))
    upward = ontology.upward if ontology else sparse.csr_array(square, dtype=bool)
    named = np.flatnonzero(np.bincount(term[stated | inferred]))
    above = _closure(_incidence(named, named, square), upward)
    if ontology:
        reached = above[np.flatnonzero(np.bincount(term[stated]))].indices
        classes = ontology.table[["name", "aspect"]].iloc[np.flatnonzero(np.bincount(reached))]
        classes = classes[(classes["name"] != classes["aspect"]) & (classes["name"] != _ROOT)]
    else:
        classes = rows[stated].assign(name=pd.col("term")).groupby("term").first()
    classes = classes[["name", "aspect"]].sort_index().rename_axis(None)

    # An electronic annotation to a term that is no class still holds for the classes above it.
    columns = places_in(terms, classes.index)
    above = above[:, columns]
    positive, electronic = (
        _incidence(gene[some], term[some], shape) @ above for some in (stated, inferred)
    )
    denied[denied] = np.isin(term[denied], columns)
    negative = _closure(_incidence(gene[denied], term[denied], shape), upward.T.tocsr())
    return Labels.of("term", classes, positive, negative[:, columns], electronic)


def vocabularies(terms: pd.Series) -> pd.Series:
    """Return the start that each id shares with the others of its kind, such as "GO:"."""
    # Many times faster than `extract`.
    return terms.str.rstrip("0123456789").where(terms.str.fullmatch(r"(\w+:|\w+-\w+-)\d+"))


def _incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Return the boolean matrix of these places, less those of -1."""
    found = (rows >= 0) & (columns >= 0)
    places = rows[found].astype(np.int32), columns[found].astype(np.int32)
    return sparse.csr_array((np.ones(found.sum(), bool), places), shape=shape)


def _closure(start: sparse.csr_array, links: sparse.csr_array) -> sparse.csr_array:
    """Return each row of `start` with all that any number of steps along `links` reaches."""
    reached = step = start
    while (step := (step @ links) > reached).nnz:
        reached = reached + step
    return reached
