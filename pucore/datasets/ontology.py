"""An ontology as a mapping from term id to term."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd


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
