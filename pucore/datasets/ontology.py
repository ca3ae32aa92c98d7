"""An ontology, and annotations as labels: the evidence filter and propagation up to the roots."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.datasets.labels import Labels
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
    """Terms linked by `is_a` and `part_of`, from a dataset's ontology table."""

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
    def _current(self) -> dict[str, str]:
        old = _listed(self.table["old_ids"])
        terms = self.table.index.tolist()
        return dict(zip([*old.tolist(), *terms], [*old.index.tolist(), *terms], strict=True))

    @cached_property
    def upward(self) -> sparse.csr_array:
        """The terms of `table` by their `parents`."""
        terms, aspects = self.table.index, pd.factorize(self.table["aspect"])[0]
        links = _incidence(_listed(self.table["parents"]).reset_index(), terms, terms).tocoo()
        links.data &= aspects[links.row] == aspects[links.col]
        links.eliminate_zeros()
        return links.tocsr()

    def lineages(self, terms: pd.Index) -> sparse.csr_array:
        """These terms by those of `table`: the `ancestors` of each."""
        reached = step = _incidence(pd.DataFrame({"a": terms, "b": terms}), terms, self.table.index)
        while (step := (step @ self.upward) > reached).nnz:
            reached = reached + step
        return reached

    def __getitem__(self, term: str) -> Term:
        return self._terms[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self.table)

    def current_id(self, term: str) -> str | None:
        """The id that `term` goes by in this release, or None if it has left it."""
        return self._current.get(term)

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
    """A mistyped code would silently let in the annotations it was meant to keep out."""
    for code in sorted(set(codes) - {*_GO_EVIDENCE.split(), FROM_SEQUENCE}):
        if not (rows["evidence"] == code).any():
            raise InputError(f"{code!r} is not an evidence code. GO's are {_GO_EVIDENCE}.")


def term_labels(
    rows: pd.DataFrame, genes: pd.Index, ontology: Ontology, excluded: Collection[str]
) -> Labels:
    """Labels from one release of the annotations table, without the `excluded` evidence codes.

    A positive holds for the term's ancestors, and a NOT for its descendants. With an empty
    ontology the terms are plain gene sets.
    """
    rows = rows[(rows["evidence"] != NO_DATA) & (genes.get_indexer(rows["gene"]) >= 0)]
    if ontology:
        codes, terms = pd.factorize(rows["term"])
        current = pd.array(list(map(ontology.current_id, terms.tolist())), "str")
        rows = rows.assign(term=current[codes]).dropna(subset="term")
    kept = ~rows["evidence"].isin(excluded)
    stated, denied = rows[kept & ~rows["negated"]], rows[kept & rows["negated"]]
    inferred = rows[~kept & ~rows["negated"] & (rows["evidence"] == ELECTRONIC)]

    own = pd.Index(stated["term"].unique())
    if ontology:
        classes = ontology.table.iloc[np.unique(ontology.lineages(own).indices)]
        classes = classes[(classes["name"] != classes["aspect"]) & (classes["name"] != _ROOT)]
    else:
        classes = stated.assign(name=stated["term"]).groupby("term").first()
    classes = classes[["name", "aspect"]].sort_index().rename_axis(None)

    # An electronic annotation to a term that is no class still holds for the classes above it.
    named = classes.index.append(pd.Index(inferred["term"])).unique()
    above = sparse.eye_array(len(named), len(classes), dtype=bool, format="csr")
    if ontology:
        above = ontology.lineages(named)[:, ontology.table.index.get_indexer(classes.index)]
    positive, electronic = (
        _incidence(pairs[["gene", "term"]], genes, named) @ above for pairs in (stated, inferred)
    )
    negative = _incidence(denied[["gene", "term"]], genes, classes.index) @ above[: len(classes)].T
    return Labels.of("term", classes, positive, negative, electronic)


def vocabularies(terms: pd.Series) -> pd.Series:
    """The start that each id shares with the others of its kind, such as "GO:" or "R-HSA-"."""
    # Many times faster than `extract`.
    return terms.str.rstrip("0123456789").where(terms.str.fullmatch(r"(\w+:|\w+-\w+-)\d+"))


def _listed(cells: pd.Series) -> pd.Series:
    """A row for each of the values that a cell joins. Many times faster than `explode`."""
    filled = cells[cells != ""]
    values = "|".join(filled.tolist()).split("|") if len(filled) else []
    return pd.Series(values, filled.index.repeat(filled.str.count(r"\|") + 1), "str", cells.name)


def _places(index: pd.Index, texts: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(texts)
    return index.get_indexer(distinct)[codes]


def _incidence(pairs: pd.DataFrame, rows: pd.Index, columns: pd.Index) -> sparse.csr_array:
    row, column = _places(rows, pairs.iloc[:, 0]), _places(columns, pairs.iloc[:, 1])
    found = (row >= 0) & (column >= 0)
    entries = (np.ones(found.sum(), bool), (row[found], column[found]))
    return sparse.csr_array(entries, shape=(len(rows), len(columns)))
