"""Every new term that `auto` gives to any gene, and which of a gene's terms are most specific."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.auto.scoring import likely_pairs
from pucore.auto.survey import LOWEST_PROBABILITY, Likely
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.formats.export import cafa_bytes
from pucore.methods.table import settings_for
from pucore.tasks.leads import LEAD_NAMES, checked_leads
from pucore.tasks.method import SHARES, Settings, strength_of
from pucore.tasks.own_terms import ancestry
from pucore.tasks.predictable import is_predictable

#: What an assignment must reach unless a limit is given.
USUAL_PROBABILITY, USUAL_MATCH = 0.2, 0.5
#: Names the gene sets, which have no aspect, where an aspect is asked for.
GENE_SETS = "sets"


@dataclass(frozen=True)
class AssignmentFilters:
    """Where a dataset has too few terms even for a match, `auto`'s own cut stands in."""

    #: Such as "molecular_function", or just "function". None for all.
    aspect: str | None = None
    #: Terms without a probability are left out. If no term has one, it holds for the match.
    min_probability: float | None = None
    min_match: float | None = None
    #: The most known genes that a term may have. Broad terms say little.
    max_term_size: int | None = None
    #: Only genes with no known term in the aspect of the assignment.
    unknown_only: bool = False
    #: Leave out a term if the gene is also given a narrower one.
    most_specific: bool = True
    #: Only candidates of these kinds, from `LEADS`.
    lead: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "lead", checked_leads(self.lead))
        for name, least in (("probability", self.min_probability), ("match", self.min_match)):
            if least is not None and not LOWEST_PROBABILITY <= least <= 1:
                raise InputError(
                    f"The lowest {name} must be from {LOWEST_PROBABILITY} to 1, not {least}."
                )

    def strong_enough(self, found: Likely) -> np.ndarray:
        score = found.pairs["score"]
        if "match" not in found.pairs:
            return np.ones(len(score), bool)
        usual = USUAL_MATCH if found.chances is None else USUAL_PROBABILITY
        least = self.min_probability or (0 if self.min_match else usual)
        strong = special.expit(score) >= np.float32(least)
        if self.min_match:
            strong &= special.expit(found.pairs["match"]) >= np.float32(self.min_match)
        return strong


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
    wanted = is_predictable(dataset, labels.classes.index)
    if filters.aspect:
        wanted &= (labels.classes["aspect"] == _aspect_named(labels, filters.aspect)).to_numpy()
    if filters.max_term_size is not None:
        wanted &= labels.sizes.to_numpy() <= filters.max_term_size
    found = likely_pairs(dataset, labels, settings)
    if filters.min_probability:
        # One limit cannot hold for both, since a match is far higher than a probability.
        recorded = wanted & with_probability(labels, found)
        wanted = recorded if recorded.any() else wanted
    pairs = pd.concat(_new_pairs(dataset, labels, part, wanted, filters) for part in found)
    pairs = pairs.sort_values(["probability", "match", "score"], ascending=False)
    genes, terms = dataset.genes.iloc[pairs["row"]], labels.classes.iloc[pairs["column"]]
    return pd.DataFrame(
        {
            "gene": genes.index.array,
            "name": genes["name"].array,
            "term": terms.index.array,
            "term_name": terms["name"].array,
            "aspect": terms["aspect"].array,
            **{name: pairs[name].array for name in SHARES},
            "score": pairs["score"].array,
            "lead": pd.array(LEAD_NAMES[pairs["lead"]], "str"),
            "term_size": labels.sizes.to_numpy()[pairs["column"]],
            "unknown_function": pairs["unknown"].to_numpy(int),
            "description": genes["description"].array,
        }
    )


def with_probability(labels: Labels, found: list[Likely]) -> np.ndarray:
    """Return the mask of the classes whose candidates have a probability."""
    mask = np.zeros(len(labels.classes), bool)
    for part in found:
        mask[labels.classes.index.get_indexer(part.keys)] = part.chances is not None
    return mask


def as_cafa(table: pd.DataFrame) -> bytes:
    """A CAFA submission, whose confidence is the probability or else the match."""
    if strength_of(table).isna().any():
        raise InputError(
            "CAFA format needs probabilities, and these terms are too few to give any."
        )
    return cafa_bytes(table.assign(score=strength_of(table)))


def _aspect_named(labels: Labels, name: str) -> str:
    aspects = {aspect or GENE_SETS: aspect for aspect in sorted(set(labels.classes["aspect"]))}
    for word, aspect in aspects.items():
        if name.casefold() in (word.casefold(), word.rpartition("_")[2]):
            return aspect
    offer = (
        f"choose from {', '.join(aspects)}" if any(aspects.values()) else "these terms have none"
    )
    raise InputError(f"There is no aspect {name!r}; {offer}.")


def _new_pairs(
    dataset: Dataset,
    labels: Labels,
    found: Likely,
    wanted: np.ndarray,
    filters: AssignmentFilters,
) -> pd.DataFrame:
    """Those of one aspect that pass the filters, each with its term's `column` in the labels."""
    columns, pairs = labels.classes.index.get_indexer(found.keys), found.pairs
    unknown = ~labels.annotated(labels.classes["aspect"].iloc[columns[0]])
    at = np.flatnonzero(filters.strong_enough(found) & wanted[columns][pairs["place"]])
    at = at[unknown[pairs["row"][at]] >= filters.unknown_only]
    if filters.lead:
        at = at[np.isin(LEAD_NAMES, filters.lead)[pairs["lead"][at]]]
    rows, columns = pairs["row"][at].astype(int), columns[pairs["place"][at]]
    new = ~(labels.positive + labels.negative)[rows, columns] if len(at) else at > 0
    if filters.most_specific:
        new[new] = most_specific(dataset, labels.classes.index, columns[new], rows[new])
    return found.table(at[new]).assign(column=columns[new], unknown=unknown[rows[new]])


def most_specific(
    dataset: Dataset, terms: pd.Index, columns: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """Mask of the pairs (`terms[columns]`, `genes`) whose gene is paired with no narrower term."""
    if not len(columns) or not dataset.ontology:
        return np.ones(len(columns), bool)
    above = ancestry(dataset, terms)
    entries = np.ones(len(columns), bool), (genes, columns)
    implied = sparse.csr_array(entries, shape=(genes.max() + 1, len(terms))) @ above
    implied.sort_indices()
    return ~implied[genes, columns]
