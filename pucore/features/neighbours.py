"""Whether a gene's nearest genes are known, and how much its neighbours can say at all."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.features.base import Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.sources.neighbours import Neighbours, neighbours_of
from pucore.sources.registry import sources_of

#: A view's features are named as "ridge: expression 0", by their kind and then by the view.
RIDGE = "ridge"
OF_KNOWN_NEIGHBOURS = (RIDGE, "stretched ridge", "known share", "known nearness")
#: Ridge scores this near 0 are on a linear scale, and larger ones on a logarithmic one.
_FAINT = 0.02
#: A second source is named if it gives this share of what the first one does.
_ALSO = 0.4


def stretched(scores: np.ndarray) -> np.ndarray:
    return np.arcsinh(scores / np.float32(_FAINT))


def named_views(family: Family) -> dict[str, Neighbours]:
    """Return the family's views, each named by its source and its place among them."""
    views = neighbours_of(family.dataset, family.sources)
    return {f"{view.source} {at}": view for at, view in enumerate(views)}


@cached(keep=2)
def _influence_by_gene(dataset: Dataset, sources: tuple[str, ...]) -> sparse.csr_array:
    """Return a row for each gene, with its neighbours' influence in one view after another."""
    return sparse.vstack([view.influence for view in neighbours_of(dataset, sources)]).T.tocsr()


class KnownNeighbours(Evidence):
    """Each view gives a ridge score, the nearness of the known neighbours, and their share."""

    by_known_genes = True

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._sources = sources_of(self.dataset)
        self.views, learned_from = named_views(family), family.learned_from.astype(np.float32)
        if family.labels.kind == "regulator":
            # A regulon is less alike than a term, so only its very nearest genes tell.
            for name, view in self.views.items():
                self.views[name] = view._replace(closeness=view.closeness.power(2))
        totals = (learned_from @ view.closeness for view in self.views.values())
        #: By view, each gene's total closeness to the genes that are learned from. A little is
        #: added, so that one far neighbour does not make a large share.
        self.crowding = [total + 0.1 * np.median(total) + 1e-9 for total in totals]

    def features(self, pairs: Pairs) -> Features:
        for (name, view), total in zip(self.views.items(), self.crowding, strict=True):
            ridge, near = pairs.summed(view.influence), np.sqrt(pairs.summed(view.closeness))
            share = near / np.sqrt(total[pairs.genes])
            values = ridge, stretched(ridge), share, np.sqrt(near)
            yield from zip((f"{kind}: {name}" for kind in OF_KNOWN_NEIGHBOURS), values, strict=True)

    def strongest(
        self, known: np.ndarray, shares: np.ndarray, rows: list[int], top: int
    ) -> Iterator[tuple[int, Clue]]:
        """Yield the `top` known genes for each gene in `rows`, each with that gene's place there.

        `known` is one class's labels. A known gene's contribution is its influence, averaged over
        the views by their `shares`. A clue's gain is its part of all contributions to that gene.
        """
        places, genes, by_view = self._influences(known, rows)
        by_view *= known[genes, None] * shares
        contributions = by_view.sum(axis=1)
        parts = contributions / np.bincount(places, contributions.clip(min=0) + 1e-30)[places]
        order, ranks = np.lexsort((-parts, places)), np.arange(len(places))
        shown = order[(ranks - np.searchsorted(places, places) < top) & (parts[order] > 0)]
        columns = (of[shown].tolist() for of in (places, genes, parts, contributions, by_view))
        for place, gene, part, contribution, own in zip(*columns, strict=True):
            seen = self._described(rows[place], gene, own)
            yield place, Clue(gene, part, next(iter(seen)), (*seen.values(),), "", contribution)

    def _influences(self, known: np.ndarray, rows: list[int]) -> tuple[np.ndarray, ...]:
        """Return, for each linked pair, its place in `rows`, its known gene and its influences."""
        size, links = len(self.dataset), self._influence_on[rows]
        kept = np.flatnonzero(np.tile(known > 0, len(self.views))[links.indices])
        views, genes = np.divmod(links.indices[kept], size)
        pairs = (np.searchsorted(links.indptr, kept, "right") - 1) * size + genes
        pairs, numbers = np.unique(pairs, return_inverse=True)
        by_view = np.zeros((len(pairs), len(self.views)))
        by_view[numbers, views] = links.data[kept]
        return *np.divmod(pairs, size), by_view

    @cached_property
    def _influence_on(self) -> sparse.csr_array:
        return _influence_by_gene(self.dataset, self.family.data_sources)

    def _described(self, row: int, other: int, by_view: list[float]) -> dict[str, str]:
        """Return what the one or two sources that link two genes most say about them."""
        # A view of operons is named only if it dwarfs that of the genes themselves.
        both = zip(by_view, self.views.values(), strict=True)
        weighed = [(value * _ALSO**view.of_operons, view) for value, view in both if value > 0]
        weighed.sort(key=lambda one: -one[0])
        seen: dict[str, str] = {}
        for value, view in weighed:
            if value >= _ALSO * weighed[0][0] and len(seen) < 2 and view.source not in seen:
                source = self._sources[view.source]
                alike = f"operons alike in {source.kind}"
                seen[view.source] = alike if view.of_operons else source.describe(row, other)
        return seen


class Neighbourhood(Evidence):
    """These features are of the gene alone. They tell what its scores are to be compared with."""

    by_known_genes = True

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._values = values = {"constant": np.ones(len(self.dataset))}
        labelled = family.known.sum(axis=0) * family.learned_from.sum() / family.known.sum()
        # Among few classes, a gene's fit to all of them would only repeat its fit to each.
        shared = family.can_calibrate and family.labels.kind != "list"
        weights = np.array([family.learned_from, labelled * shared], np.float32)
        near = KnownNeighbours(family)
        for (name, view), total in zip(near.views.items(), near.crowding, strict=True):
            values[f"coverage: {name}"], values[f"any class: {name}"] = weights @ view.influence
            values[f"crowding: {name}"] = total**0.25

    def features(self, pairs: Pairs) -> Features:
        return iter(self._values.items())
