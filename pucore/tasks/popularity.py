"""How well studied each gene is. Such genes win many tests, whatever the class."""

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.sources.literature import LITERATURE, literature_for
from pucore.wording import count

PARTNERS, ANNOTATIONS, PAPERS = MEASURES = ("partners", "annotations", "papers")
_LITTLE_STUDIED_SHARE = 1 / 3


def popularity(
    dataset: Dataset, labels: Labels | None, aspect: str, *, of_candidates: bool = False
) -> dict[str, np.ndarray]:
    """Return how popular each gene is, by each measure that the dataset has.

    The terms of the `aspect` itself would give a known gene away, so only candidates' count.
    Papers are those that the labels' release could know, and are not counted without labels.
    """
    found = {}
    if dataset.has("interactions"):
        found[PARTNERS] = _partners(dataset.only("interactions"))
    if (counts := _annotations(dataset, labels, aspect, of_candidates)).any():
        found[ANNOTATIONS] = counts
    if labels and (counts := literature_for(dataset, labels, aspect).counts).any():
        found[PAPERS] = counts.astype(np.float32)
    return found


def beside_popular(figures: dict[str, str]) -> str:
    """Return a sentence on what ranking by each measure gives, or empty text without any."""
    if not figures:
        return ""
    (measure, figure), *others = figures.items()
    more = "".join(
        f", {'and ' * (at == len(others))}by their {other} {theirs}"
        for at, (other, theirs) in enumerate(others, 1)
    )
    return f"Ranking genes just by their number of {measure} gives {figure}{more}."


def tells_little_studied(dataset: Dataset) -> bool:
    return any(map(dataset.has, (LITERATURE, "annotations", "interactions")))


def little_studied(dataset: Dataset, labels: Labels, aspect: str) -> np.ndarray:
    """Return the mask of the third of the genes that is least studied, and of any tied with it."""
    _, counts, most = _studied(dataset, labels, aspect)
    return counts <= most


def little_studied_in_words(dataset: Dataset, labels: Labels, aspect: str) -> str:
    measure, _, most = _studied(dataset, labels, aspect)
    if measure != PAPERS:
        return f"the third of genes with the fewest {measure}"
    return f"the genes with at most {count(most, 'paper')}" if most else "the genes with no paper"


def _studied(dataset: Dataset, labels: Labels, aspect: str) -> tuple[str, np.ndarray, int]:
    """Return the best measure of study at hand, its counts, and the most that counts as little."""
    if not tells_little_studied(dataset):
        raise InputError(
            f"{dataset.name} has no literature, annotations or interactions to tell which genes "
            "are little studied."
        )
    measure, counts = PAPERS, literature_for(dataset, labels, aspect).counts
    if not counts.any() and dataset.has("annotations"):
        measure, counts = ANNOTATIONS, _annotations(dataset, labels, "", True)
    elif not counts.any():
        measure, counts = PARTNERS, _partners(dataset.only("interactions"))
    return measure, counts, int(np.quantile(counts, _LITTLE_STUDIED_SHARE, method="lower"))


@cached(keep=24)
def _annotations(
    dataset: Dataset, labels: Labels | None, aspect: str, with_own: bool
) -> np.ndarray:
    """Count each gene's annotations in GO and in the aspect.

    A list or a regulator takes those of the default release.
    """
    if labels is None or labels.kind != "term":
        if not dataset.manifest.releases:
            return np.zeros(len(dataset), np.float32)
        return _annotations(dataset, dataset.term_labels(), "", True)
    terms = labels.read_for(aspect) if len(labels.read_for(aspect).classes) else labels
    genes = terms.positive[:, (terms.classes["aspect"] != aspect).to_numpy() | with_own].indices
    return np.bincount(genes, minlength=len(dataset)).astype(np.float32)


@cached(keep=6, on_disk=True)
def _partners(dataset: Dataset) -> np.ndarray:
    links = dataset.table("interactions")
    ends = [dataset.rows(links[end]).astype(np.int64) for end in ("gene_a", "gene_b")]
    ends = [np.minimum(*ends), np.maximum(*ends)]
    genes = np.concatenate(np.divmod(pd.unique(ends[0] * len(dataset) + ends[1]), len(dataset)))
    return np.bincount(genes, minlength=len(dataset)).astype(np.float32)
