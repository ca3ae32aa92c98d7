"""What kind of lead each candidate is. It follows from the data and labels, whatever the method."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import regulator_genes
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import SEQUENCE
from pucore.errors import InputError
from pucore.parallel import each, row_blocks
from pucore.sources.copies import PARALOGUE_EVALUE, copy_groups
from pucore.sources.neighbours import neighbours_of
from pucore.sources.own_terms import own_terms
from pucore.sources.positions import genome_neighbours, membership, operon_numbers, same_group
from pucore.sources.promoters.sites import sites_of
from pucore.sources.promoters.words import PROMOTERS
from pucore.sources.registry import available_sources, sequence_hits, sources_of
from pucore.sources.sequence import SequenceHits
from pucore.tasks.method import ANNOTATIONS


class Lead(NamedTuple):
    title: str
    meaning: str


#: Such a candidate is no discovery, so lists leave it out unless they are asked for it.
ELECTRONIC = "electronic"
#: A candidate is of the first kind that fits.
LEADS = {
    ELECTRONIC: Lead("Electronic", "It has the term already, by an unreviewed (IEA) annotation."),
    "operon-mate": Lead("Operon mate", "It lies in an operon with a known gene."),
    "refinement": Lead("Refinement", "It has a broader term, which this one would narrow down."),
    "independent": Lead("Independent", "Two or more unrelated sources each point to known genes."),
    "one-paralogue": Lead("One paralogue", "It rests on one known paralogue, or on its copies."),
    "neighbour": Lead("Neighbour", "It lies beside a known gene, or the regulator's, on the DNA."),
    "one-source": Lead("One source", "One source points to known genes."),
    "weak": Lead("Weak", "No source alone points to known genes more than chance would."),
}
LEAD_NAMES = np.array(list(LEADS), object)
#: Of the genes with a broader term, the share that must have this one for it to be a refinement.
LEAST_SHARE = 0.05
#: Another term points to this one if so many of its genes have it, and so many times chance.
_TELLING_SHARE, _TELLING_GAIN = 0.3, 3
#: Standard deviations above chance at which a gene's nearest hold too many known genes.
_SURPRISE = 2.5


def checked_leads(kinds: str | Iterable[str]) -> tuple[str, ...]:
    kinds = (kinds,) if isinstance(kinds, str) else tuple(kinds)
    for kind in set(kinds) - LEADS.keys():
        raise InputError(f"There is no kind of lead {kind!r}; choose from {', '.join(LEADS)}.")
    return kinds


def lead_kinds(
    dataset: Dataset, labels: Labels, keys: Sequence[str] | pd.Index, sources: Collection[str]
) -> np.ndarray:
    """These classes of one aspect by genes, as places in `LEADS`. Not meant for known genes."""
    labels = labels.read_for(labels.classes.at[keys[0], "aspect"])
    columns = labels.classes.index.get_indexer(keys)

    def of(block: slice) -> np.ndarray:
        return _kinds(dataset, labels, columns[block], sources)[0]

    return np.vstack(
        each(of, row_blocks(len(columns), len(dataset), 600_000), "Telling the kinds of lead apart")
    )


def backing_sources(
    dataset: Dataset, labels: Labels, key: str, sources: Collection[str]
) -> dict[str, np.ndarray]:
    """Return, by source, the mask of the genes whose kind of lead counts it as backing them."""
    labels = labels.read_for(labels.classes.at[key, "aspect"])
    backers = _kinds(dataset, labels, labels.classes.index.get_indexer([key]), sources)[1]
    return {source: backed[0] for source, backed in backers.items()}


def _kinds(
    dataset: Dataset, labels: Labels, columns: np.ndarray, sources: Collection[str]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Return the kinds, and whom each source backs. Only one source of a group backs a gene."""
    known = sparse.csr_array(labels.positive[:, columns].T, dtype=np.float32)
    compared_by = sorted(set(sources) & set(available_sources(dataset)))
    links = _links(dataset, compared_by)
    # Known genes that are copies of one another count as one.
    distinct = known @ links["copies"] > 0
    paralogues = (distinct @ links["paralogues"]).toarray()
    prevalence = known.sum(axis=1)[:, None] / np.float32(len(dataset))
    by_group: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(known.shape, bool))
    backers = {}
    for source in compared_by:
        expected = prevalence * links[f"count {source}"]
        found = (distinct @ links[f"nearest {source}"]).toarray()
        backs = found >= expected + _SURPRISE * np.sqrt(expected) + 0.5
        group = sources_of(dataset)[source].group
        backers[source] = backs & ~by_group[group]
        by_group[group] |= backs
        if group == SEQUENCE:
            # A known paralogue is this group's evidence already, and is added below.
            backers[source] &= paralogues == 0
    if SequenceHits.kind in backers:
        backers[SequenceHits.kind] |= paralogues > 0
    anchors = known
    if labels.kind == "regulator":
        anchors = known + regulator_genes(dataset, labels.classes.index[columns].tolist())
        if dataset.has(PROMOTERS):
            targets = np.split(known.indices, known.indptr[1:-1])
            backers[PROMOTERS] = np.array([sites_of(dataset, rows).having for rows in targets])
    refines = np.zeros(known.shape, bool)
    if labels.kind == "term":
        terms = own_terms(dataset, labels)
        broader, related = terms.shares(known, terms.selecting(columns))
        refines = (terms.narrowest @ (broader >= LEAST_SHARE).T).T > 0
        if ANNOTATIONS in sources:
            telling = related >= np.maximum(_TELLING_SHARE, _TELLING_GAIN * prevalence)
            backers[ANNOTATIONS] = (terms.reviewed @ telling.T).T > 0
    backing = sum(backers.values(), np.zeros(known.shape, np.int8))
    fits = {
        ELECTRONIC: labels.electronic[:, columns].T.toarray(),
        "operon-mate": (known @ links["operon"]).toarray() > 0,
        "refinement": refines,
        "independent": backing >= 2,
        "one-paralogue": (paralogues == 1) & ~by_group[SEQUENCE],
        "neighbour": (anchors @ links["beside"]).toarray() > 0,
        "one-source": backing == 1,
        "weak": backing == 0,
    }
    kinds, undecided = np.zeros(known.shape, np.int8), np.ones(known.shape, bool)
    for name in LEADS:
        undecided &= ~fits[name]
        kinds += undecided
    return kinds, backers


@cached(keep=6, on_disk=True)
def _links(dataset: Dataset, sources: list[str]) -> dict[str, sparse.csr_array]:
    """Return matrices of genes, or of their groups of `copies`, by the genes they speak for."""
    operon = same_group(operon_numbers(dataset))
    beside = genome_neighbours(dataset) if dataset.has("positions") else operon
    hits = sparse.csr_array(operon.shape, dtype=bool)
    if SequenceHits.kind in sources:
        hits = sequence_hits(dataset).hits_within(PARALOGUE_EVALUE) > 0
    copies = membership(copy_groups(dataset))
    paralogues = sparse.csr_array(copies.T @ hits > 0, dtype=np.float32)
    links = {"operon": operon, "beside": beside, "copies": copies, "paralogues": paralogues}
    for source in sources:
        # Twins and neighbours look alike in every source, which makes none of them independent.
        apart = (neighbours_of(dataset, [source])[0].closeness > 0) > (beside > 0)
        speaking = (copies.T @ apart > 0) > paralogues
        links[f"nearest {source}"] = sparse.csr_array(speaking, dtype=np.float32)
        links[f"count {source}"] = speaking.sum(axis=0).astype(np.float32)
    return links
