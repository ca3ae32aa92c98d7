"""Weighing a candidate's own annotations, which the data's scores know nothing of."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from pucore.auto.ridge import Training, local_influence, weighted_kernel
from pucore.auto.weights import prior_weights
from pucore.cache.decorator import cached
from pucore.cache.shipped import rounded
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.installation import imported
from pucore.parallel import each, row_blocks, serial_blas
from pucore.sources.registry import sequence_hits, views_of
from pucore.sources.sequence import LARGEST_EVALUE, SequenceHits
from pucore.sources.vectors import View, product, unit
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.own_terms import own_terms

#: Fixed, since one release shows only what is known, and not what is found next. They were chosen
#: on the years and terms that docs/benchmarks/discovery.md names.
WEIGHTS = {
    "data": 0.4,
    "alike": 0.75,
    "homologues": 1.8,
    "electronic": 3.5,
    "broader": 1.6,
    "related": 2.0,
    "name": 1.2,
    "words": 2.8,
    "studied": -0.55,
    "unknown": 0.5,
}
_RIDGE = 0.5
#: A term with more than this share of the genes makes no two of them alike.
_BROAD = 0.1
#: Ridge scores this near 0 are on a linear scale, and larger ones on a logarithmic one.
_FAINT = 0.05
#: Pulls are rounded to this, well below what is faint.
_STEP = 2**-8
#: The letters of a word that count, so that "ribosome" meets "ribosomal". An id stays whole.
_STEM = 6


class AnnotationFeatures:
    """For candidates only: a known gene's features would show its label."""

    def __init__(self, dataset: Dataset, labels: Labels, sources: tuple[str, ...]) -> None:
        self._dataset, self._labels, self._sources = dataset, labels, sources
        self._terms = own_terms(dataset, labels)
        self._alike = _influence(dataset, labels, sources)["influence"]
        self._names = _name_vectors(labels)["words"]
        self._words = unit(self._terms.narrowest @ self._names)

    def strength(self, columns: np.ndarray, data: np.ndarray) -> np.ndarray:
        """The terms in `columns` by genes, from the log odds that the `data` give them."""
        total = np.empty(data.shape, np.float32)

        def fill(block: slice) -> None:
            features = self.of(columns[block], data[block])
            total[block] = sum(WEIGHTS[name] * values for name, values in features)

        each(
            fill,
            row_blocks(len(data), data.shape[1], 300_000),
            "Reading each gene's other annotations",
        )
        return total

    def of(self, columns: np.ndarray, data: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        labels, terms = self._labels, self._terms
        known = sparse.csr_array(labels.positive[:, columns].T, dtype=np.float32)
        electronic = labels.electronic[:, columns].T
        yield "data", data
        yield "alike", np.arcsinh(product(known.maximum(electronic), self._alike) / _FAINT)
        if SequenceHits.kind in self._sources:
            yield "homologues", np.sqrt((known @ self._homologues).toarray())
        yield "electronic", electronic.toarray()
        broader, related = terms.shares(columns)
        yield "broader", np.sqrt(terms.strongest(broader))
        yield "related", np.sqrt(terms.strongest(related, 1))
        names = (self._names[columns] @ self._names.T).toarray()
        yield "name", terms.strongest(names * ~terms.implying(columns))
        yield "words", (self._words @ unit((known @ self._words).toarray()).T).T
        yield "studied", np.log1p(terms.reviewed.sum(axis=1))
        yield "unknown", ~labels.annotated(labels.classes["aspect"].iloc[columns[0]])

    @cached_property
    def _homologues(self) -> sparse.csr_array:
        hits = sequence_hits(self._dataset).hits_within(LARGEST_EVALUE).log1p().power(3)
        return sparse.csr_array(hits.T / hits.sum(axis=1).clip(min=1e-9), dtype=np.float32)


@cached(keep=6)
def annotation_features(
    dataset: Dataset, labels: Labels, sources: tuple[str, ...]
) -> AnnotationFeatures:
    return AnnotationFeatures(dataset, labels, sources)


@cached(keep=1, on_disk=True)
def _name_vectors(labels: Labels) -> dict[str, sparse.csr_array]:
    vectorizer = imported("sklearn.feature_extraction.text").TfidfVectorizer
    words = vectorizer(analyzer=_stems, binary=True, dtype=np.float32)
    return {"words": sparse.csr_array(words.fit_transform(labels.classes["name"]))}


def _stems(name: str) -> list[str]:
    words = re.findall(r"\w+", name.lower()) or [name]
    return [word[:_STEM] if word.isalpha() else word for word in words]


def annotation_view(dataset: Dataset, labels: Labels) -> View:
    """Genes are alike by the terms that they share, the narrow ones most."""
    terms = own_terms(dataset, labels)
    telling = terms.sizes.clip(min=1) ** -0.25 * (terms.sizes <= _BROAD * len(dataset))
    vectors = sparse.csr_array(terms.held * telling)
    vectors.eliminate_zeros()
    return View(ANNOTATIONS, unit(vectors), sharpness=1, prior=1)


@cached(keep=1, on_disk=True, shipped=True)
@serial_blas()
def _influence(
    dataset: Dataset, labels: Labels, sources: tuple[str, ...]
) -> dict[str, sparse.csr_array]:
    """Genes by the genes they pull on, in a kernel that is half annotations and half data."""
    views = views_of(dataset, sources)
    weights = np.append(prior_weights(views), 1) / 2
    everyone = Training.of(np.ones(len(dataset), bool), dataset.operon_groups)
    views = [*views, annotation_view(dataset, labels)]
    kernel = weighted_kernel(views, weights, everyone.rows)
    influence = rounded(local_influence(kernel, _RIDGE, everyone), _STEP)
    return {"influence": sparse.csr_array(influence.T)}
