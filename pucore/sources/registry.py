"""The sources that a dataset has, alone and combined."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import cast

import numpy as np

from pucore.cache.decorator import cached, is_ready
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import is_newer
from pucore.errors import InputError
from pucore.installation import subclasses_in
from pucore.parallel import blocks, each
from pucore.sources.base import DataSource
from pucore.sources.interactions import Interactions
from pucore.sources.positions import operon_means
from pucore.sources.sequence import SequenceHits
from pucore.sources.vectors import View

_DESCRIBING = "Describing all genes (first time only)"


@cache
def source_types() -> dict[str, type[DataSource]]:
    """Return, by kind, every `DataSource` that a file of this folder defines."""
    found = sorted(subclasses_in(__package__, DataSource), key=lambda one: one.order)
    return {one.kind: one for one in found}


@cached(keep=8)
def sources_of(dataset: Dataset) -> dict[str, DataSource]:
    return {
        name: source_type(dataset, name)
        for source_type in source_types().values()
        if dataset.has(source_type.tables[0])
        for name in source_type.names(dataset)
    }


def sequence_hits(dataset: Dataset) -> SequenceHits:
    """Return the dataset's own source of alignments, which has read them once."""
    return cast(SequenceHits, sources_of(dataset)[SequenceHits.kind])


def available_sources(dataset: Dataset) -> tuple[str, ...]:
    """Return the names of the sources that a user may choose."""
    return tuple(name for name, one in sources_of(dataset).items() if not one.regulation_only)


def known_by(dataset: Dataset, names: Iterable[str], day: str | None) -> tuple[str, ...]:
    """Return the sources without the networks that are newer than the `day` of an earlier release.

    A link and a later annotation may come from one paper. If all networks are newer, those of the
    earliest year stay.
    """
    sources, names = sources_of(dataset), tuple(names)
    networks = (name for name in names if isinstance(sources.get(name), Interactions))
    dates = {name: max(one.date for one in sources[name].inputs) for name in networks if day}
    if day and is_newer(oldest := min(filter(None, dates.values()), default=""), day):
        day = oldest[:4]
    return tuple(name for name in names if not is_newer(dates.get(name, ""), day or ""))


def chosen_sources(dataset: Dataset, names: Iterable[str]) -> list[DataSource]:
    available = available_sources(dataset)
    for name in (names := list(names)):
        if name not in available:
            raise InputError(
                f"The dataset {dataset.name} has no source {name!r}; it has {', '.join(available)}."
            )
    return [sources_of(dataset)[name] for name in names]


def varies(dataset: Dataset, name: str) -> bool:
    """Return whether a source tells any gene from another. Any other name counts as doing so."""
    return name not in sources_of(dataset) or bool(_varies(sources_of(dataset)[name])[0])


def check_variation(dataset: Dataset, names: Collection[str]) -> None:
    """Refuse data that tells no gene from another, for which a method would still give an order."""
    sources = chosen_sources(dataset, names)
    if not any(_varies(source)[0] for source in sources):
        why = "; ".join(dict.fromkeys(source.when_flat for source in sources))
        raise InputError(f"The data of {dataset.name} has no variation to rank genes by: {why}.")


def views_of(dataset: Dataset, names: Iterable[str]) -> list[View]:
    """Return the similarities that `auto` weighs. Names that are no source are passed over."""
    names = [name for name in names if name in sources_of(dataset)]
    each(
        partial(_views, dataset),
        [n for n in names if not is_ready(_views, dataset, n)],
        _DESCRIBING,
    )
    return [view for name in names for view in _views(dataset, name)]


def combined_kernel(
    dataset: DatasetLike, weights: Mapping[str, float], laplacian: str = "normalised"
) -> np.ndarray:
    """Return the weighted mean of the kernels of a dataset's sources.

    Parameters
    ----------
    dataset : str, Path or Dataset
        The dataset, its name or its folder.
    weights : mapping of str to float
        The weight of each source, by its name. The weights are scaled to sum to 1, and a source
        without a positive weight is left out.
    laplacian : {"normalised", "plain"}, default "normalised"
        The graph Laplacian that an interaction network's diffusion kernel is made from.

    Returns
    -------
    numpy.ndarray
        A read-only matrix of genes by genes, in the order of the dataset's genes, with ones on its
        diagonal. It takes four bytes for each pair of genes.

    Examples
    --------
    >>> import pucore
    >>> pucore.combined_kernel("ecoli", {"expression": 1.0}).shape
    (4312, 4312)
    """
    if laplacian not in ("normalised", "plain"):
        raise InputError(f"There is no Laplacian {laplacian!r}; choose normalised or plain.")
    total = sum(w for w in weights.values() if w > 0)
    shares = {name: weight / total for name, weight in sorted(weights.items()) if weight > 0}
    if not shares:
        raise InputError("Select at least one data source, with a weight above 0.")
    return _combined(chosen_sources(load(dataset), shares), list(shares.values()), laplacian)


@cached(keep=2)
def _combined(sources: list[DataSource], shares: list[float], laplacian: str) -> np.ndarray:
    if len(sources) == 1:
        return sources[0].kernel(laplacian)
    genes = len(sources[0].dataset)
    combined = np.zeros((genes, genes), np.float32)
    for source, share in zip(sources, shares, strict=True):
        kernel = source.kernel(laplacian)
        for block in blocks(genes, 64):
            combined[block] += share * kernel[block]
    np.fill_diagonal(combined, 1)
    combined.flags.writeable = False
    return combined


@cached(keep=12)
def _views(dataset: Dataset, name: str) -> list[View]:
    """Return a source's views. With operons, in one more each gene stands for its whole operon."""
    source = sources_of(dataset)[name]
    views = source.views()
    if dataset.operon_groups is not None and "operons" not in source.tables:
        means = operon_means(dataset, views[-1].vectors)
        views.append(replace(views[-1], vectors=means, of_operons=True))
    return views


@cached(keep=32, on_disk=True)
def _varies(source: DataSource) -> np.ndarray:
    return np.array([source.varies()])
