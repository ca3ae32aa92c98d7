"""What is known: which genes have each GO term, regulator or place on a list."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.keys import digest

Kind = Literal["term", "regulator", "list"]


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels say which of a dataset's genes are in which classes. Methods learn from nothing else.

    `classes` is indexed by term id or regulator name and has the columns `name` and `aspect`
    (empty outside an ontology). `positive` and `negative` are boolean, genes by classes;
    `negative` holds only stated negatives, such as GO's NOT. `electronic` holds the IEA
    annotations that the evidence filter kept out of `positive`. `hidden` marks held-out genes,
    which have no labels and must not be trained on at all.
    """

    kind: Kind
    classes: pd.DataFrame
    positive: sparse.csc_array
    negative: sparse.csc_array
    electronic: sparse.csc_array
    hidden: np.ndarray
    #: The keyword arguments that give these labels again, such as the release.
    origin: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        kind: Kind,
        classes: pd.DataFrame,
        positive: sparse.sparray | np.ndarray,
        negative: sparse.sparray | np.ndarray | None = None,
        electronic: sparse.sparray | np.ndarray | None = None,
    ) -> "Labels":
        """Return labels with no gene hidden.

        Where a gene is stated both ways, the positive stands.
        """
        known = _tidy(positive)
        denied, inferred = (_tidy(known * 0 if m is None else m) for m in (negative, electronic))
        nobody = np.zeros(known.shape[0], bool)
        return cls(kind, classes, known, _tidy(denied > known), inferred, nobody)

    @cached_property
    def digest(self) -> str:
        matrices = (self.positive, self.negative, self.electronic)
        structure = [part.astype(np.int64) for m in matrices for part in (m.indptr, m.indices)]
        return digest(self.kind, self.classes.reset_index().to_numpy(), self.hidden, *structure)

    @property
    def cache_key(self) -> tuple[str, dict[str, Any]]:
        return self.digest, self.origin

    @cached_property
    def sizes(self) -> pd.Series:
        """This is the number of known genes in each class."""
        return pd.Series(np.diff(self.positive.indptr), index=self.classes.index)

    @cached_property
    def _annotated(self) -> dict[str, np.ndarray]:
        aspects = self.classes["aspect"].to_numpy()
        genes = (self.positive[:, aspects == aspect].indices for aspect in pd.unique(aspects))
        masks = (np.bincount(rows, minlength=len(self.hidden)) > 0 for rows in genes)
        return dict(zip(pd.unique(aspects), masks, strict=True))

    @cached_property
    def _read(self) -> dict[frozenset[str], "Labels"]:
        return {}

    @cached_property
    def _go_aspects(self) -> frozenset[str]:
        return frozenset(self.classes["aspect"][self.classes.index.str.startswith("GO:")].unique())

    def read_for(self, aspect: str) -> "Labels":
        """Return the labels that a term of `aspect` may learn from: that aspect's, and GO's.

        Other vocabularies have dates of their own, and would bring later knowledge into a test.
        """
        aspects = self._go_aspects | {aspect}
        if aspects not in self._read:
            kept = np.flatnonzero(self.classes["aspect"].isin(aspects))
            matrices = {
                n: getattr(self, n)[:, kept] for n in ("positive", "negative", "electronic")
            }
            whole = len(kept) == len(self.classes)
            part = self if whole else replace(self, classes=self.classes.iloc[kept], **matrices)
            self._read[aspects] = part
        return self._read[aspects]

    def annotated(self, aspect: str) -> np.ndarray:
        """Return the mask of the genes with any known class in `aspect`."""
        return self._annotated.get(aspect, np.zeros_like(self.hidden))

    def positives(self, key: str) -> np.ndarray:
        return self._mask(self.positive, key)

    def negatives(self, key: str) -> np.ndarray:
        return self._mask(self.negative, key)

    def members(self, keys: pd.Index) -> np.ndarray:
        """These classes by genes: mask of the known genes."""
        return self._masks(self.positive, keys)

    def settled(self, keys: pd.Index) -> np.ndarray:
        """Return each class's mask of the genes that are known to belong, or known not to."""
        return self.members(keys) | self._masks(self.negative, keys)

    def hide_genes(self, genes: np.ndarray) -> "Labels":
        """Hold out the masked genes: they lose every label, in every aspect."""
        shown = ~genes[:, None]
        return replace(
            self,
            positive=_tidy(self.positive.multiply(shown)),
            negative=_tidy(self.negative.multiply(shown)),
            electronic=_tidy(self.electronic.multiply(shown)),
            hidden=self.hidden | genes,
        )

    def with_positive(self, positive: sparse.sparray | np.ndarray) -> "Labels":
        """Return the same classes with other known genes. Those left out become unlabeled."""
        return replace(self, positive=_tidy(positive))

    def with_class(self, key: str, positive: np.ndarray, negative: np.ndarray) -> "Labels":
        """Return the same labels, but for one class that has the genes in these masks."""
        at = self.classes.index.get_loc(key)

        def put(matrix: sparse.csc_array, mask: np.ndarray) -> sparse.csc_array:
            parts = matrix[:, :at], sparse.csc_array(mask[:, None]), matrix[:, at + 1 :]
            return _tidy(sparse.hstack(parts, "csc"))

        return replace(
            self, positive=put(self.positive, positive), negative=put(self.negative, negative)
        )

    def _masks(self, matrix: sparse.csc_array, keys: pd.Index) -> np.ndarray:
        """Return a matrix's masks for these classes.

        A class that these labels lack has no genes.
        """
        columns = self.classes.index.get_indexer(keys)
        masks = np.zeros((len(keys), len(self.hidden)), bool)
        genes, places = matrix[:, columns[columns >= 0]].nonzero()
        masks[np.flatnonzero(columns >= 0)[places], genes] = True
        return masks

    def _mask(self, matrix: sparse.csc_array, key: str) -> np.ndarray:
        column = self.classes.index.get_loc(key)
        mask = np.zeros_like(self.hidden)
        mask[matrix.indices[matrix.indptr[column] : matrix.indptr[column + 1]]] = True
        return mask


def _tidy(matrix: sparse.sparray | np.ndarray) -> sparse.csc_array:
    tidy = sparse.csc_array(matrix, dtype=bool, copy=True)
    tidy.sum_duplicates()
    tidy.eliminate_zeros()
    tidy.indices, tidy.indptr = sparse.safely_cast_index_arrays(tidy)
    return tidy
