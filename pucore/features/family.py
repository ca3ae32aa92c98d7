"""The classes that are fitted together: the terms of one aspect, all regulators, or one list."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.releases import date_of_earlier
from pucore.datasets.tables import TABLES
from pucore.sources.literature import LITERATURE
from pucore.sources.own_terms import parentage
from pucore.sources.positions import membership, operon_numbers
from pucore.sources.registry import known_by, sources_of
from pucore.tasks.method import ANNOTATIONS, OF_CANDIDATES

if TYPE_CHECKING:
    from pucore.features.base import Evidence

#: Calibration takes so many classes with two or more known genes, and so many known genes in all.
_FEWEST_CLASSES, _FEWEST_KNOWN = 10, 30
#: This is about the largest share of the genes that a practice list has.
_LONGEST_PRACTICE_LIST = 0.02
#: A family reads these tables only through its labels and their hierarchy.
_OF_LABELS = ("annotations", "ontology", "regulations", "absent")


@dataclass(frozen=True, eq=False)
class Family:
    """A family holds the classes of one aspect that have at least `fewest` known genes."""

    dataset: Dataset
    labels: Labels
    aspect: str
    fewest: int
    sources: tuple[str, ...]
    seed: int
    kinds: tuple[type["Evidence"], ...]

    def __reduce__(self) -> tuple[object, ...]:
        """A pickled result leaves behind all that can be worked out again."""
        return Family, tuple(getattr(self, field.name) for field in fields(self))

    @property
    @cached(keep=32)
    def evidence(self) -> list["Evidence"]:
        """Held-out genes have no annotations or known operon, and a test compares only them."""
        kinds = self.of_data.kinds if self.labels.hidden.any() else self.kinds
        return [one for kind in kinds for one in kind.of(self)]

    @cached_property
    def of_data(self) -> Self:
        """This is the same family without the evidence that only candidates have."""
        kinds = tuple(kind for kind in self.kinds if not kind.candidates_only)
        return replace(self, sources=self.data_sources, kinds=kinds)

    def from_earlier(self, labels: Labels) -> Self:
        """Return the family with an earlier release's labels, and the sources that it may read."""
        then = replace(self, labels=labels)
        return replace(then, sources=known_by(self.dataset, self.sources, then._earlier_date))

    @property
    def _earlier_date(self) -> str | None:
        return date_of_earlier(self.dataset, self.labels, self.aspect)

    @cached_property
    def cache_key(self) -> object:
        """The key leaves out what the family does not read, such as another file of gene sets."""
        read: list[object] = [self.aspect, self.fewest, self.sources, self.seed]
        if self.labels.kind == "regulator":
            # A table of features that is not of sequence links genes to the regulator.
            tables = (one for one in sources_of(self.dataset).values() if one.kind == "embeddings")
            read += [table.group for table in tables]
        if terms := self.labels if self.labels.kind == "term" else self.annotations:
            parents = parentage(self.dataset, terms.classes.index).nonzero()
            read += [terms.digest, np.array(parents, np.int64)]
        if LITERATURE in self.sources:
            read += [self.dataset.only(LITERATURE).digest, self._earlier_date]
        return digest(self.data.digest, self.labels.digest, *read), self.kinds

    @cached_property
    def data(self) -> Dataset:
        """This is the dataset without the tables that hold labels or papers."""
        unread = [*_OF_LABELS, LITERATURE] + ["regulators"] * (self.labels.kind != "regulator")
        return self.dataset.only(*(table for table in TABLES if table not in unread))

    @property
    def memory_key(self) -> object:
        return self.dataset.memory_key, self.labels.origin

    @cached_property
    def columns(self) -> np.ndarray:
        """These are the places of the family's classes among those of the labels."""
        labels = self.labels
        return np.flatnonzero(
            (labels.classes["aspect"] == self.aspect) & (labels.sizes >= self.fewest)
        )

    @cached_property
    def keys(self) -> pd.Index:
        return self.labels.classes.index[self.columns]

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.labels.sizes.to_numpy()[self.columns]

    @cached_property
    def known(self) -> sparse.csr_array:
        """This matrix of classes by genes has a 1 for each known gene."""
        return sparse.csr_array(self.labels.positive[:, self.columns].T, dtype=np.float32)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each class's share of the genes is counted in operons, so a long one cannot swing it.

        Too few classes lean on weights that were learned from short lists. Those would turn a far
        larger class upside down, so it counts as one of the longest.
        """
        operons = np.diff((self.known @ membership(operon_numbers(self.dataset))).indptr)
        shares = ((operons + 0.5) / self.learned_from.sum()).astype(np.float32)
        return shares if self.can_calibrate else shares.clip(max=_LONGEST_PRACTICE_LIST)

    @cached_property
    def parents(self) -> sparse.csr_array:
        """This matrix of classes by classes marks each one's parents."""
        if self.labels.kind != "term":
            return sparse.csr_array((len(self.keys), len(self.keys)))
        return parentage(self.dataset, self.labels.classes.index)[self.columns][:, self.columns]

    @cached_property
    def learned_from(self) -> np.ndarray:
        """A gene with no term in the aspect is no example of lacking one, so it is only scored."""
        return self.labels.annotated(self.aspect) if self.aspect else ~self.labels.hidden

    @cached_property
    def can_calibrate(self) -> bool:
        genes = np.unique(self.known.indices)
        classes = np.sum((self.sizes >= 2) & (self.sizes < len(genes)))
        operons = len(np.unique(operon_numbers(self.dataset)[genes]))
        return bool(classes >= _FEWEST_CLASSES and operons >= _FEWEST_KNOWN)

    @cached_property
    def annotations(self) -> Labels | None:
        """These are the terms that candidates are read for, if any. A list's are the default."""
        if ANNOTATIONS not in self.sources:
            return None
        if self.labels.kind == "term":
            return self.labels
        return self.dataset.term_labels().read_for("") if self.dataset.manifest.releases else None

    @property
    def data_sources(self) -> tuple[str, ...]:
        return tuple(source for source in self.sources if source not in OF_CANDIDATES)
