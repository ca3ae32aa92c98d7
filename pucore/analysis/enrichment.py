"""The terms and regulons that share more genes with a list than chance would give."""

import numpy as np
import pandas as pd
import scipy
from scipy import sparse, special

from pucore.auto.known_sets import known_families
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError

FALSE_DISCOVERY_RATE = 0.05
REGULON = "regulon"
COVERED_ONLY = "Each vocabulary is tested among the genes that have any of its terms."
#: Fewer sets do not tell which genes were studied, and one alone would be its own background.
_FEWEST_SETS = 5


def enrichment(
    dataset: Dataset,
    listed: np.ndarray,
    screened: np.ndarray | None = None,
    max_q: float = FALSE_DISCOVERY_RATE,
    fold: bool = True,
) -> pd.DataFrame:
    """The terms and regulons that are enriched in the `listed` genes, strongest first.

    Both masks run over all genes. The background is the `screened` and listed ones, or else all.
    Each vocabulary is tested among those of them that have any of its terms: `background` counts
    these, and `listed` the listed ones among them.
    With `fold`, a redundant term has no row, and is named as `similar` in a stronger one's.
    """
    if not (families := known_families(dataset)):
        raise InputError(f"{dataset.name} has no annotations or regulatory links to test against.")
    if not 0 < max_q <= 1:
        raise InputError(f"The largest q-value must be above 0 and at most 1, not {max_q}.")
    background = np.ones_like(listed) if screened is None else screened | listed
    if not (background & ~listed).any():
        raise InputError(
            "The background has no gene beyond the list. Give all the genes that were screened."
        )
    table = pd.concat(_enriched(dataset, one, listed, background, max_q) for one in families)
    table = table.sort_values(["p", "genes"], kind="stable").reset_index(drop=True)
    if not fold:
        return table
    similar = table.groupby("folded_into")["name"].agg("; ".join)
    table = table[table.pop("folded_into") == ""].reset_index(drop=True)
    return table.assign(similar=similar.reindex(table["term"], fill_value="").array)


def _enriched(
    dataset: Dataset, labels: Labels, listed: np.ndarray, background: np.ndarray, max_q: float
) -> pd.DataFrame:
    """A one-sided hypergeometric test of each class, with `q` by Benjamini and Hochberg."""
    members, hits = labels.positive[background], listed[background]
    vocabulary, covered = _vocabularies(dataset, labels)
    covered = covered[:, background]
    shared, sizes = members[hits].sum(axis=0), members.sum(axis=0)
    among, drawn = covered.sum(axis=1)[vocabulary], covered[:, hits].sum(axis=1)[vocabulary]
    # Few classes differ in these numbers, and each tail is slow.
    numbers = [shared - 1, among.clip(min=1), sizes, drawn]
    distinct, which = np.unique(numbers, axis=1, return_inverse=True)
    p = scipy.stats.hypergeom.sf(*distinct)[which.ravel()].clip(0, 1)
    table = labels.classes.reset_index(names="term").assign(
        shared=shared, genes=sizes, expected=sizes * drawn / among.clip(min=1), p=p, q=1.0
    )
    if (tested := sizes > 1).any():
        table.loc[tested, "q"] = scipy.stats.false_discovery_control(table.loc[tested, "p"])
    table = table[(table["q"] <= max_q) & (table["shared"] > 1)]
    table = table.sort_values(["p", "genes"], kind="stable")
    if labels.kind == "regulator":
        table["aspect"] = REGULON
    names = dataset.genes["name"].to_numpy()[listed]
    table["members"] = [", ".join(names[m]) for m in members[hits][:, table.index].toarray().T]
    table["folded_into"] = ""
    for place, some in table.groupby(vocabulary[table.index]):
        genes, largest_p = covered[place], max_q / max(tested.sum(), 1)
        leaders = _leaders(members[:, some.index][genes], hits[genes], largest_p)
        table.loc[some.index, "folded_into"] = np.append(some["term"], "")[leaders]
    return table.assign(listed=drawn[table.index], background=among[table.index])


@cached(keep=8)
def _vocabularies(dataset: Dataset, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's vocabulary as a number, and vocabularies by the genes that they cover.

    A vocabulary is an aspect of an ontology, a collection of gene sets, or all regulons.
    """
    names = labels.classes["aspect"]
    if labels.kind == "term" and (names == "").any():
        rows = dataset.table("annotations").drop_duplicates("term").set_index("term")
        collections = rows["release"].map(dataset.manifest.collections).reindex(names.index)
        names = names.mask(names == "", "sets of " + collections.astype("str").fillna(""))
    vocabulary, distinct = pd.factorize(names)
    of_each = vocabulary[:, None] == np.arange(len(distinct))
    covered = (labels.positive @ of_each).T
    covered[of_each[labels.sizes > 0].sum(axis=0) < _FEWEST_SETS] = True
    return vocabulary, covered


def _leaders(members: sparse.csc_array, hits: np.ndarray, largest_p: float) -> np.ndarray:
    """For each term, strongest first, the stronger one that makes it redundant, or -1.

    Each term that stays sets the rate of hits among its genes. A later one is redundant if half of
    its hits lie in such terms, and it has no more hits than those rates would give.
    """
    rates, owners = np.full(len(hits), hits.mean()), np.full(len(hits), -1)
    leaders = np.full(members.shape[1], -1)
    for at, genes in enumerate(np.split(members.indices, members.indptr[1:-1])):
        theirs = owners[genes[hits[genes]]]
        explained = special.pdtrc(len(theirs) - 1, rates[genes].sum()) > largest_p
        if explained and np.mean(theirs >= 0) >= 0.5:
            leaders[at] = np.bincount(theirs[theirs >= 0]).argmax()
            continue
        # A narrower term takes its genes over from a broader one.
        taken = genes[rates[genes] < hits[genes].mean()]
        rates[taken], owners[taken] = hits[genes].mean(), at
    return leaders
