"""How the terms of one family nest."""

from graphlib import TopologicalSorter

import numpy as np
import pandas as pd

from pucore.datasets.ontology import Ontology


class Hierarchy:
    """Each class's `parents` and `children`, as places in `keys`."""

    def __init__(self, ontology: Ontology | None, keys: pd.Index) -> None:
        place = {key: at for at, key in enumerate(keys)}
        self.parents = [
            [
                place[parent]
                for parent in ontology.parents(key)
                if parent in place and ontology.is_below(key, parent)
            ]
            if ontology and key in ontology
            else []
            for key in place
        ]
        self.children: list[list[int]] = [[] for _ in place]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                self.children[parent].append(child)

    def lift(self, scores: np.ndarray) -> None:
        """Raise each class's row of `scores` to at least its descendants'."""
        for term in TopologicalSorter(dict(enumerate(self.children))).static_order():
            for parent in self.parents[term]:
                np.maximum(scores[parent], scores[term], out=scores[parent])
