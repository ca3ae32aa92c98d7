"""Every new term that `auto` gives to any gene, and which of a gene's terms are most specific."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.auto.candidates import LOWEST_PROBABILITY, likely
from pucore.auto.fitting import model_of
from pucore.auto.scoring import families_of
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.features.family import Family
from pucore.formats.export import cafa_bytes
from pucore.methods.table import settings_for
from pucore.sources.own_terms import ancestry
from pucore.tasks.leads import LEAD_NAMES, checked_leads
from pucore.tasks.method import SHARES, Settings, strength_of
from pucore.tasks.predictable import is_predictable
from pucore.tasks.terms import usable_terms
from pucore.wording import count, probability_in_words

#: What an assignment must reach unless a limit is given.
USUAL_PROBABILITY, USUAL_MATCH = 0.1, 0.5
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
    #: Also list the terms that a gene already has electronically, as asking for that lead does.
    with_electronic: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "lead", checked_leads(self.lead))
        for name, least in (("probability", self.min_probability), ("match", self.min_match)):
            if least is not None and not LOWEST_PROBABILITY <= least <= 1:
                raise InputError(
                    f"The lowest {name} must be from {LOWEST_PROBABILITY} to 1, not {least}."
                )

    def strong_enough(self, pairs: pd.DataFrame) -> np.ndarray:
        usual = np.where(pairs["probability"].isna(), USUAL_MATCH, USUAL_PROBABILITY)
        least = self.min_probability or (0 if self.min_match else usual)
        weak = strength_of(pairs) < np.float32(least)
        return ~(weak | (pairs["match"] < np.float32(self.min_match or 0))).to_numpy()


def assign_terms(
    dataset: DatasetLike,
    *,
    release: str | None = None,
    seed: int = 0,
    aspect: str | None = None,
    min_probability: float | None = None,
    min_match: float | None = None,
    max_term_size: int | None = None,
    unknown_only: bool = False,
    most_specific: bool = True,
    lead: str | Iterable[str] = (),
    with_electronic: bool = False,
) -> pd.DataFrame:
    """List the terms that `auto` predicts for any gene and that the gene is not known to have.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is the dataset, its name or its folder.
    release : str, optional
        This names the release of the annotations. By default it is the dataset's first.
    seed : int, default 0
        The seed fixes every random choice.
    aspect : str, optional
        Only terms of this aspect are listed, such as "molecular_function" or just "function".
    min_probability, min_match : float, optional
        These are the lowest probability and match, from 0.01 to 1. Without either, a term needs a
        probability of 0.1, or if it has none a match of 0.5. A lowest probability leaves out the
        terms that have none, unless no term has one: it then holds for the match.
    max_term_size : int, optional
        Only terms with at most so many known genes are listed.
    unknown_only : bool, default False
        Only genes with no known term in the aspect are listed.
    most_specific : bool, default True
        A term is left out where the gene is also given a narrower one.
    lead : str or iterable of str, optional
        Only candidates of these kinds of lead are listed.
    with_electronic : bool, default False
        Terms that the gene already has by an electronic annotation (IEA) are listed too. Asking
        for the lead "electronic" does the same.

    Returns
    -------
    pandas.DataFrame
        There is a row for each gene and term, with the most likely first. Of the table's `attrs`,
        "electronic_left_out" counts the rows that `with_electronic` would bring back, and "horizon"
        is the time within which a probability expects a term to be confirmed.

    Examples
    --------
    >>> table = pucore.assign_terms("yeast", aspect="component", unknown_only=True)
    >>> set(table["aspect"])
    {'cellular_component'}
    """
    limits = min_probability, min_match, max_term_size
    checked = AssignmentFilters(
        aspect, *limits, unknown_only, most_specific, checked_leads(lead), with_electronic
    )
    dataset = load(dataset)
    return assignments(
        dataset, dataset.term_labels(release), settings_for("auto", seed=seed), checked
    )


def assignments(
    dataset: Dataset, labels: Labels, settings: Settings, filters: AssignmentFilters
) -> pd.DataFrame:
    wanted = is_predictable(dataset, labels.classes.index)
    if filters.aspect:
        wanted &= (labels.classes["aspect"] == aspect_named(labels, filters.aspect)).to_numpy()
    if filters.max_term_size is not None:
        wanted &= labels.sizes.to_numpy() <= filters.max_term_size
    families = families_of(dataset, labels, settings)
    if filters.min_probability:
        # One limit cannot hold for both, since a match is far higher than a probability.
        recorded = wanted & with_probability(dataset, labels, settings)
        wanted = recorded if recorded.any() else wanted
    # An aspect that no wanted term is of need not be scored.
    asked = pd.Series(wanted, labels.classes.index)
    families = [one for one in families if asked[one.keys].any()] or families[:1]
    pairs = pd.concat(
        _new_pairs(family, asked[family.labels.classes.index].to_numpy(), filters)
        for family in families
    )
    # What a gene has electronically hides only broader terms, which it has in the same way.
    left_out = (LEAD_NAMES == "electronic")[pairs["lead"]]
    left_out &= not (filters.with_electronic or filters.lead)
    pairs = pairs[~left_out].sort_values(["probability", "match", "score"], ascending=False)
    genes, terms = dataset.genes.iloc[pairs["row"]], labels.classes.loc[pairs["term"]]
    table = pd.DataFrame(
        {
            "gene": genes.index.array,
            "name": genes["name"].array,
            "term": terms.index.array,
            "term_name": terms["name"].array,
            "aspect": terms["aspect"].array,
            **{name: pairs[name].array for name in SHARES},
            "score": pairs["score"].array,
            "lead": pd.array(LEAD_NAMES[pairs["lead"]], "str"),
            "term_size": labels.sizes[pairs["term"]].to_numpy(),
            "unknown_function": pairs["unknown"].to_numpy(int),
            "description": genes["description"].array,
        }
    )
    table.attrs = {"electronic_left_out": int(left_out.sum()), "horizon": horizon_of(families)}
    return table


def horizon_of(families: list[Family]) -> str:
    """Return the time that the families' probabilities are for, or empty text without any."""
    return " or ".join(sorted({model_of(family).horizon for family in families} - {""}))


def about_electronic(table: pd.DataFrame) -> str:
    """Return a sentence on the electronic terms that a table leaves out, if there are any."""
    if not (left_out := table.attrs["electronic_left_out"]):
        return ""
    return (
        f"Left out {count(left_out, 'prediction')} that an unreviewed electronic (IEA) annotation "
        "already makes (--with-electronic)."
    )


def about_probability(table: pd.DataFrame) -> str:
    """Return a sentence on what a table's probabilities mean, if it has any."""
    has_any = table["probability"].notna().any()
    return probability_in_words(table.attrs["horizon"]) if has_any else ""


def with_probability(dataset: Dataset, labels: Labels, settings: Settings) -> np.ndarray:
    """Return the mask of the classes whose candidates have a probability."""
    mask = np.zeros(len(labels.classes), bool)
    if labels.positive.nnz and (labels.kind != "term" or len(usable_terms(labels))):
        for family in families_of(dataset, labels, settings):
            mask[labels.classes.index.get_indexer(family.keys)] = (
                model_of(family).record is not None
            )
    return mask


def as_cafa(table: pd.DataFrame) -> bytes:
    """A CAFA submission, whose confidence is the probability or else the match."""
    if strength_of(table).isna().any():
        raise InputError(
            "CAFA format needs probabilities, and these terms are too few to give any."
        )
    return cafa_bytes(table.assign(score=strength_of(table)))


def aspect_named(labels: Labels, name: str) -> str:
    """Return the aspect that a user means by its name or by that name's last word."""
    aspects = {aspect or GENE_SETS: aspect for aspect in sorted(set(labels.classes["aspect"]))}
    for word, aspect in aspects.items():
        if name.casefold() in (word.casefold(), word.rpartition("_")[2]):
            return aspect
    offer = (
        f"choose from {', '.join(aspects)}" if any(aspects.values()) else "these terms have none"
    )
    raise InputError(f"There is no aspect {name!r}; {offer}.")


def _new_pairs(family: Family, wanted: np.ndarray, filters: AssignmentFilters) -> pd.DataFrame:
    """Return the pairs of one aspect that pass the filters, for the `wanted` of its terms."""
    pairs, terms = likely(family), family.labels.classes.index
    pairs = pairs[filters.strong_enough(pairs) & wanted[pairs["column"]]]
    pairs = pairs.assign(unknown=~family.labels.annotated(family.aspect)[pairs["row"]])
    pairs = pairs[pairs["unknown"] >= filters.unknown_only]
    if filters.lead:
        pairs = pairs[np.isin(LEAD_NAMES, filters.lead)[pairs["lead"]]]
    if filters.most_specific:
        pairs = pairs[most_specific(family.dataset, terms, *pairs[["column", "row"]].to_numpy().T)]
    return pairs.assign(term=terms[pairs["column"]])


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
