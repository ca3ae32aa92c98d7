"""Every new term that `auto` gives to any gene, and which of a gene's terms are most specific."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.auto.scoring import score_all
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.formats.export import cafa_bytes
from pucore.methods.table import settings_for
from pucore.tasks.method import Settings

LOWEST_PROBABILITY = 0.01


@dataclass(frozen=True)
class AssignmentFilters:
    """Where a dataset has too few terms for probabilities, `auto`'s own cut stands in."""

    #: Such as "molecular_function", or just "function". None for all.
    aspect: str | None = None
    min_probability: float = 0.5
    #: The most known genes that a term may have. Broad terms say little.
    max_term_size: int | None = None
    #: Only genes with no known term in the aspect of the assignment.
    unknown_only: bool = False
    #: Leave out a term if the gene is also given a narrower one.
    most_specific: bool = True

    def __post_init__(self) -> None:
        if not LOWEST_PROBABILITY <= self.min_probability <= 1:
            raise InputError(
                f"The lowest probability must be from {LOWEST_PROBABILITY} to 1, "
                f"not {self.min_probability}."
            )


def assign_terms(
    dataset: DatasetLike, *, release: str | None = None, seed: int = 0, **filters: Any
) -> pd.DataFrame:
    """The terms predicted for all genes and not yet known, most likely first.

    `filters` are the fields of `AssignmentFilters`.
    """
    checked = AssignmentFilters(**filters)
    dataset = load(dataset)
    return assignments(
        dataset, dataset.term_labels(release), settings_for("auto", seed=seed), checked
    )


def assignments(
    dataset: Dataset, labels: Labels, settings: Settings, filters: AssignmentFilters
) -> pd.DataFrame:
    aspect = filters.aspect and _aspect_named(labels, filters.aspect)
    pairs = _new_pairs(dataset, labels, settings)
    wanted = np.ones(len(labels.classes), bool)
    if aspect:
        wanted &= (labels.classes["aspect"] == aspect).to_numpy()
    if filters.max_term_size is not None:
        wanted &= labels.sizes.to_numpy() <= filters.max_term_size
    likely = pairs["probability"].fillna(1) >= np.float32(filters.min_probability)
    pairs = pairs[likely & wanted[pairs["column"]] & (pairs["unknown"] >= filters.unknown_only)]
    if filters.most_specific:
        columns, rows = pairs["column"].to_numpy(), pairs["row"].to_numpy()
        pairs = pairs[most_specific(dataset, labels.classes.index, columns, rows)]
    genes, terms = dataset.genes.iloc[pairs["row"]], labels.classes.iloc[pairs["column"]]
    return pd.DataFrame(
        {
            "gene": genes.index.array,
            "name": genes["name"].array,
            "term": terms.index.array,
            "term_name": terms["name"].array,
            "aspect": terms["aspect"].array,
            "probability": pairs["probability"].array,
            "score": pairs["score"].array,
            "term_size": labels.sizes.to_numpy()[pairs["column"]],
            "unknown_function": pairs["unknown"].to_numpy(int),
            "description": genes["description"].array,
        }
    )


def as_cafa(table: pd.DataFrame) -> bytes:
    """A table of assignments as a CAFA submission, with the probability as the confidence."""
    if table["probability"].isna().any():
        raise InputError(
            "CAFA format needs probabilities, and these terms are too few to give any."
        )
    return cafa_bytes(table.assign(score=table["probability"]))


def _aspect_named(labels: Labels, name: str) -> str:
    aspects = sorted(set(labels.classes["aspect"]) - {""})
    for aspect in aspects:
        if name.casefold() in (aspect.casefold(), aspect.rpartition("_")[2]):
            return aspect
    offer = f"choose from {', '.join(aspects)}" if aspects else "these terms have none"
    raise InputError(f"There is no aspect {name!r}; {offer}.")


@cached(keep=3)
def _new_pairs(dataset: Dataset, labels: Labels, settings: Settings) -> pd.DataFrame:
    """Gene `row` and term `column` of all that a filter could let through, best first."""
    scores = score_all(dataset, labels, settings)
    probability = scores.probability
    if probability is None:
        probability = np.full(scores.score.shape, np.nan, np.float32)
    kept = np.where(np.isnan(probability), scores.predicted, probability >= LOWEST_PROBABILITY)
    columns = labels.classes.index.get_indexer(scores.keys)
    kept[(labels.positive + labels.negative)[:, columns].T.nonzero()] = False
    places, rows = kept.nonzero()
    aspects = labels.classes["aspect"].to_numpy()[columns]
    annotated = np.array([labels.annotated(aspect) for aspect in aspects])
    pairs = {
        "row": rows,
        "column": columns[places],
        "probability": probability[places, rows],
        "score": scores.score[places, rows],
        "unknown": ~annotated[places, rows],
    }
    return pd.DataFrame(pairs).sort_values(["probability", "score"], ascending=False)


def most_specific(
    dataset: Dataset, terms: pd.Index, columns: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """Mask of the pairs (`terms[columns]`, `genes`) whose gene is paired with no narrower term."""
    if not len(columns) or not dataset.ontology:
        return np.ones(len(columns), bool)
    above = _above(dataset, terms.tolist())
    entries = np.ones(len(columns), bool), (genes, columns)
    implied = sparse.csr_array(entries, shape=(genes.max() + 1, len(terms))) @ above
    implied.sort_indices()
    return ~implied[genes, columns]


@cached(keep=6)
def _above(dataset: Dataset, terms: list[str]) -> sparse.csr_array:
    """Terms by their proper ancestors."""
    place = {term: at for at, term in enumerate(terms)}
    pairs = [
        (at, place[ancestor])
        for term, at in place.items()
        for ancestor in dataset.ontology.ancestors(term)
        if ancestor in place and dataset.ontology.is_below(term, ancestor)
    ]
    entries = np.ones(len(pairs), bool), tuple(np.array(pairs, int).reshape(-1, 2).T)
    return sparse.csr_array(entries, shape=(len(terms), len(terms)))
