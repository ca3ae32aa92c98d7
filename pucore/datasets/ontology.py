"""An ontology, and annotations as labels: the evidence filter and propagation up to the roots."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.datasets.labels import Labels
from pucore.errors import InputError

#: Electronic annotations are unreviewed, and mostly made from the sequences we predict from.
ELECTRONIC = "IEA"
DEFAULT_EXCLUDED_EVIDENCE = (ELECTRONIC,)
NO_DATA = "ND"
EXPERIMENTAL = "EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP"
BY_HOMOLOGY = "IBA IBD IKR IRD ISS ISO ISA ISM"
_GO_EVIDENCE = f"{EXPERIMENTAL} {BY_HOMOLOGY} IGC RCA TAS NAS IC {NO_DATA} {ELECTRONIC}"


class Term(NamedTuple):
    name: str
    aspect: str
    parents: tuple[str, ...]

    @property
    def is_root(self) -> bool:
        """GO names each root after its aspect. An annotation to one says nothing."""
        return self.name == self.aspect


class Ontology(Mapping[str, Term]):
    """Terms linked by `is_a` and `part_of`, from a dataset's ontology table."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._terms: dict[str, Term] = {}
        self._successors: dict[str, str] = {}
        self._ancestors: dict[str, frozenset[str]] = {}
        columns = (
            table[name].tolist() for name in ("term", "name", "aspect", "parents", "old_ids")
        )
        for term, name, aspect, parents, old_ids in zip(*columns, strict=True):
            self._terms[term] = Term(name, aspect, tuple(parents.split("|")) if parents else ())
            if old_ids:
                self._successors.update(dict.fromkeys(old_ids.split("|"), term))

    def __getitem__(self, term: str) -> Term:
        return self._terms[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def current_id(self, term: str) -> str | None:
        """The id that `term` goes by in this release, or None if it has left it."""
        return term if term in self._terms else self._successors.get(term)

    def parents(self, term: str) -> list[str]:
        """Parents in the term's own aspect. A function is not also a kind of process."""
        aspect = self[term].aspect
        return [p for p in self[term].parents if p in self._terms and self[p].aspect == aspect]

    def ancestors(self, term: str) -> frozenset[str]:
        """The term itself and everything above it."""
        if term not in self._ancestors:
            found, waiting = {term}, [term]
            while waiting:
                new = set(self.parents(waiting.pop())) - found
                found |= new
                waiting.extend(new)
            self._ancestors[term] = frozenset(found)
        return self._ancestors[term]

    def is_below(self, term: str, other: str) -> bool:
        """False both ways for two terms of a circle, which a stored ontology may have."""
        return other in self.ancestors(term) and term not in self.ancestors(other)


def evidence_codes_in(option: str | None) -> set[str] | None:
    """From a command's "IEA,IBA" or "none"."""
    return None if option is None else set(option.upper().replace(",", " ").split()) - {"NONE"}


def check_evidence_codes(codes: Collection[str], rows: pd.DataFrame) -> None:
    """A mistyped code would silently let in the annotations it was meant to keep out."""
    for code in sorted(set(codes) - set(_GO_EVIDENCE.split())):
        if not (rows["evidence"] == code).any():
            raise InputError(f"{code!r} is not an evidence code. GO's are {_GO_EVIDENCE}.")


def term_labels(
    rows: pd.DataFrame, genes: pd.Index, ontology: Ontology, excluded: Collection[str]
) -> Labels:
    """Labels from one release of the annotations table, without the `excluded` evidence codes.

    A positive holds for the term's ancestors, and a NOT for its descendants. With an empty
    ontology the terms are plain gene sets.
    """
    origin = {"release": next(iter(rows["release"]), None), "excluded_evidence": sorted(excluded)}
    rows = rows[(rows["evidence"] != NO_DATA) & rows["gene"].isin(genes)]
    if ontology:
        current = {term: ontology.current_id(term) for term in rows["term"].unique()}
        rows = rows.assign(term=rows["term"].map(current)).dropna(subset="term")
    kept = ~rows["evidence"].isin(excluded)
    stated, denied = rows[kept & ~rows["negated"]], rows[kept & rows["negated"]]
    inferred = rows[~kept & ~rows["negated"] & (rows["evidence"] == ELECTRONIC)]

    if ontology:
        reached = set().union(*map(ontology.ancestors, stated["term"].unique()))
        terms = sorted(term for term in reached if not ontology[term].is_root)
        described = [(ontology[term].name, ontology[term].aspect) for term in terms]
    else:
        aspects = stated.groupby("term")["aspect"].first()
        terms, described = aspects.index.tolist(), list(aspects.items())
    classes = pd.DataFrame(
        described, index=pd.Index(terms, dtype="str"), columns=["name", "aspect"]
    )

    # An electronic annotation to a term that is no class still holds for the classes above it.
    named = classes.index.append(pd.Index(inferred["term"])).unique()
    lineage = [(term, above) for term in named for above in _lineage(ontology, term)]
    above = _incidence(pd.DataFrame(lineage, columns=["a", "b"]), named, classes.index)
    positive, electronic = (
        _incidence(pairs[["gene", "term"]], genes, named) @ above for pairs in (stated, inferred)
    )
    negative = _incidence(denied[["gene", "term"]], genes, classes.index) @ above[: len(terms)].T
    return replace(Labels.of("term", classes, positive, negative, electronic), origin=origin)


def _lineage(ontology: Ontology, term: str) -> Collection[str]:
    return ontology.ancestors(term) if ontology else (term,)


def _incidence(pairs: pd.DataFrame, rows: pd.Index, columns: pd.Index) -> sparse.csr_array:
    row, column = rows.get_indexer(pairs.iloc[:, 0]), columns.get_indexer(pairs.iloc[:, 1])
    found = (row >= 0) & (column >= 0)
    entries = (np.ones(found.sum(), bool), (row[found], column[found]))
    return sparse.csr_array(entries, shape=(len(rows), len(columns)))
