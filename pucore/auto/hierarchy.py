"""Walking a family's classes from the narrowest up, so that few rows of scores are held at once."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pucore.parallel import blocks


class Batch(NamedTuple):
    """Some classes of a walk, each after its descendants."""

    classes: np.ndarray
    #: By class, those of its parents that the walk comes to.
    parents: dict[int, list[int]]
    #: By step and class, the highest scores of its descendants so far. Shared by the whole walk.
    below: dict[tuple[str, int], np.ndarray]

    def lift(self, step: str, scores: np.ndarray) -> None:
        """Raise each class's row of `scores` to at least its descendants' at this `step`."""
        for own, row in zip(self.classes.tolist(), scores, strict=True):
            if (step, own) in self.below:
                np.maximum(row, self.below.pop((step, own)), out=row)
            for parent in self.parents[own]:
                if (highest := self.below.get((step, parent))) is None:
                    self.below[step, parent] = row.copy()
                else:
                    np.maximum(highest, row, out=highest)


class Hierarchy:
    """Each class's `parents` and `children`, from a matrix of classes by their parents."""

    def __init__(self, links: sparse.csr_array) -> None:
        self.parents, self.children = _lists(links), _lists(sparse.csr_array(links.T))

    def under(self, classes: Iterable[int] | None = None) -> np.ndarray:
        """These classes, or all, and their descendants: depth first, each after its own."""
        if classes is None:
            classes = [at for at, parents in enumerate(self.parents) if not parents]
        order, seen, waiting = [], set(), [(at, False) for at in classes][::-1]
        while waiting:
            at, opened = waiting.pop()
            if opened:
                order.append(at)
            elif at not in seen:
                seen.add(at)
                waiting += [(at, True), *((child, False) for child in self.children[at])]
        return np.array(order, int)

    def walk(self, classes: np.ndarray, size: int) -> Iterator[Batch]:
        """`classes` are in the order of `under`."""
        walked = set(classes.tolist())
        parents = {at: [p for p in self.parents[at] if p in walked] for at in walked}
        below: dict[tuple[str, int], np.ndarray] = {}
        return (Batch(classes[block], parents, below) for block in blocks(len(classes), size))

    def at_once(self, classes: np.ndarray) -> Batch:
        return next(self.walk(classes, len(classes)))


def _lists(links: sparse.csr_array) -> list[list[int]]:
    ends = links.indices.tolist()
    return [ends[start:stop] for start, stop in pairwise(links.indptr.tolist())]
