"""What a candidate's own annotations say about a class that it is not known to be in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.features.base import ALL_GENES, LEAST_GAIN, Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.parallel import blocks
from pucore.sources.neighbours import INFLUENCE_STEP, local_ridge, neighbours_of
from pucore.sources.own_terms import SHRINKAGE, own_terms
from pucore.sources.positions import operon_numbers
from pucore.sources.registry import sequence_hits
from pucore.sources.sequence import LARGEST_EVALUE, SequenceHits
from pucore.sources.vectors import View, product, unit
from pucore.tasks.leads import LEAST_SHARE
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.task import Task
from pucore.wording import count

#: A term with more than this share of the genes makes no two of them alike, and is no reason.
_BROAD = 0.1
#: Ridge scores this near 0 are on a linear scale, and larger ones on a logarithmic one.
_FAINT = 0.05
#: So many letters of a word count, so that "ribosome" meets "ribosomal". An id stays whole.
_STEM = 6
#: These are the features that a list has too.
OF_ANNOTATIONS = ("alike", "homologues", "related", "words", "studied")


class OwnAnnotations(Evidence):
    """A list is read as a term that has no name and no place in the ontology."""

    candidates_only = True

    def __init__(self, family: Family, labels: Labels) -> None:
        super().__init__(family)
        self._labels, self._terms = labels, own_terms(family.dataset, labels)
        self._own = self._terms.selecting(np.where(labels is family.labels, family.columns, -1))
        self._electronic = sparse.csr_array(self._own @ labels.electronic.T, dtype=np.float32)
        # The name of their release must not be in the key, since adding a file can change it.
        unnamed = replace(labels, origin={})
        self._alike = _annotated_neighbours(family.data, unnamed, family.data_sources)["influence"]
        self._names, self._term_names = _name_vectors(labels), labels.classes["name"].to_numpy()
        self._words, self._by_terms = _gene_words(family.dataset, labels)

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family, family.annotations)] if family.annotations else []

    def features(self, pairs: Pairs) -> Features:
        terms, genes = self._terms, pairs.genes
        own, electronic = self._own[pairs.classes], self._electronic[pairs.classes]
        alike = pairs._replace(known=pairs.known.maximum(electronic)).summed(self._alike)
        yield "alike", np.arcsinh(alike * (INFLUENCE_STEP / _FAINT))
        yield "electronic", electronic[:, genes].toarray()
        narrowest, names, among = terms.narrowest, self._names, None
        if genes == ALL_GENES:
            words = (self._by_terms @ (names @ unit(product(pairs.known, self._words)).T)).T
        else:
            # A few genes hold few terms, and only those need to be compared with each class.
            among = np.unique(narrowest[genes].indices)
            narrowest, names = narrowest[genes][:, among], names[among]
            words = pairs.known @ (self._words @ self._words[genes].toarray().T)
            words /= self._word_lengths[pairs.classes, None]
        broader, related = terms.shares(pairs.known, own, among)
        alike_names = product(own @ self._names, names.T) * ~terms.implying(own, among)
        yield "broader", np.sqrt(_about_largest(narrowest, broader, squarings=2))
        yield "related", np.sqrt(_about_largest(narrowest, related, squarings=1))
        yield "name", _about_largest(narrowest, alike_names, squarings=2)
        yield "words", words
        yield "studied", np.log1p(np.diff(terms.reviewed.indptr))
        if self.family.labels is self._labels:
            yield "unknown", ~self._labels.annotated(self.family.aspect)

    def clues(self, task: Task, rows: Sequence[int], gains: np.ndarray) -> list[Clue | None]:
        """Name the annotation of each candidate that says most for the class."""
        at, terms, names = [self.family.keys.get_loc(task.key)], self._terms, self._term_names
        electronic, held = self._electronic[at].toarray()[0], terms.narrowest[rows]
        (broader,), (related,) = terms.shares(self.family.known[at], self._own[at])
        related *= terms.sizes <= _BROAD * len(self.dataset)
        clues: list[Clue | None] = []
        of_each = (held.indices[start:stop] for start, stop in pairwise(held.indptr.tolist()))
        for row, gain, own in zip(rows, gains.tolist(), of_each, strict=True):
            phrase, more = "has this term by an electronic annotation" * bool(electronic[row]), ""
            if len(own) and not phrase:
                if broader[term := own[broader[own].argmax()]] >= LEAST_SHARE:
                    phrase = f'has the broader term "{names[term]}"'
                elif related[term := own[related[own].argmax()]] and gain >= LEAST_GAIN:
                    sharing = round(related[term] * (terms.sizes[term] + SHRINKAGE))
                    phrase, more = f'has "{names[term]}"', f", like {count(sharing, 'known gene')}"
            said = (phrase + more,), phrase.removeprefix("has the ")
            clues.append(Clue(row, max(gain, LEAST_GAIN), ANNOTATIONS, *said) if phrase else None)
        return clues

    @cached_property
    def _word_lengths(self) -> np.ndarray:
        known = self.family.known
        sums = (product(known[block], self._words) for block in blocks(known.shape[0]))
        return np.concatenate([np.linalg.norm(part, axis=1) for part in sums]).clip(min=1e-6)


class Homologues(Evidence):
    """Curators copy terms between homologues, so these count for more than the data head says."""

    candidates_only = by_known_genes = True

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family)] if family.annotations and SequenceHits.kind in family.sources else []

    def features(self, pairs: Pairs) -> Features:
        yield "homologues", np.sqrt(pairs.summed(_homologues(self.dataset.only("hits"))))


def _about_largest(narrowest: sparse.csr_array, values: np.ndarray, squarings: int) -> np.ndarray:
    """Return the 2-norm or 4-norm of each class's `values` over each gene's narrowest terms."""
    raised = np.array(values.T, np.float32, order="C")
    for _ in range(squarings):
        raised *= raised
    largest = narrowest @ raised
    for _ in range(squarings):
        np.sqrt(largest, out=largest)
    return largest.T


@cached(keep=4)
def _homologues(dataset: Dataset) -> sparse.csr_array:
    """Return each hit's share of a gene's alignments, as hits by genes."""
    hits = sequence_hits(dataset).hits_within(LARGEST_EVALUE).log1p().power(3)
    return sparse.csr_array(hits.T / hits.sum(axis=1).clip(min=1e-9), dtype=np.float32)


@cached(keep=8)
def _name_vectors(labels: Labels) -> sparse.csr_array:
    """Return the terms by the words of their names, weighted so that rare words count most."""
    names = labels.classes["name"].reset_index(drop=True)
    words = names.str.lower().str.findall(r"\w+").explode().fillna(names).astype("str")
    stems = pd.factorize(words.mask(words.str.isalpha(), words.str[:_STEM]))[0]
    having = sparse.csr_array((np.ones(len(stems), bool), (words.index, stems)))
    return unit(having * (1 + np.log((1 + len(names)) / (1 + having.sum(axis=0)))))


@cached(keep=8)
def _gene_words(dataset: Dataset, labels: Labels) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return each gene's unit vector of words, and the weights of its terms' names in that."""
    narrowest = own_terms(dataset, labels).narrowest
    words = narrowest @ _name_vectors(labels)
    lengths = np.sqrt((words * words).sum(axis=1)).clip(min=1e-6)[:, None]
    return sparse.csr_array(words / lengths), sparse.csr_array(narrowest / lengths)


def annotation_view(labels: Labels) -> View:
    """Return the view in which genes are alike by the terms that they share, narrow ones most."""
    held = (labels.positive + labels.electronic).astype(np.float32)
    sizes = held.sum(axis=0)
    vectors = sparse.csr_array(
        held * (sizes.clip(min=1) ** -0.25 * (sizes <= _BROAD * held.shape[0]))
    )
    vectors.eliminate_zeros()
    return View(ANNOTATIONS, unit(vectors), sharpness=1, prior=1)


@cached(keep=8, on_disk=True, shipped=True)
def _annotated_neighbours(
    data: Dataset, labels: Labels, sources: tuple[str, ...]
) -> dict[str, sparse.csr_array]:
    """Return the influence, in steps, of the genes that are nearest by terms and data together."""
    views = neighbours_of(data, sources)
    by_data = sparse.csr_array(sum(view.closeness.sqrt() for view in views)) / len(views)
    added = sparse.csr_array(by_data.maximum(by_data.T))
    influence = local_ridge(annotation_view(labels), operon_numbers(data), added)[1]
    influence.data = (influence.data / INFLUENCE_STEP).round().astype(np.int16)
    influence.eliminate_zeros()
    return {"influence": influence}
