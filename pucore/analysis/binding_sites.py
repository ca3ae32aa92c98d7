"""A regulator's binding site as users see it: the matrix, and each gene's best site."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.export import meme_bytes
from pucore.sources.promoters.sites import FEWEST_PROMOTERS, RARE, Sites, sites_of
from pucore.sources.promoters.weight_matrix import BASES
from pucore.sources.promoters.words import PROMOTERS
from pucore.tasks.ranking import Ranking
from pucore.wording import count, percent

#: A base with the first share of a position is named, and with the second in capitals.
_USUAL, _CONSERVED = 0.4, 0.6


@dataclass(frozen=True, eq=False, repr=False)
class BindingSites:
    ranking: Ranking
    sites: Sites

    def __repr__(self) -> str:
        return f"<BindingSites: {self.summary}>"

    @property
    def found(self) -> bool:
        return self.sites.is_real

    @property
    def matrix(self) -> pd.DataFrame:
        """Positions from 1 by bases: how often each base stands there."""
        if not self.found or not self.sites.matrix:
            raise InputError(self.summary)
        frequencies = self.sites.matrix.frequencies
        return pd.DataFrame(frequencies, np.arange(len(frequencies)) + 1, list(BASES))

    @property
    def consensus(self) -> str:
        bases, shares = self.matrix.idxmax(axis="columns"), self.matrix.max(axis="columns")
        letters = bases.where(shares >= _CONSERVED, bases.str.lower()).where(shares >= _USUAL, "n")
        return "".join(letters).strip("n")

    @property
    def summary(self) -> str:
        sites, title = self.sites, self.ranking.task.title
        promoters = count(len(sites.known), "promoter")
        if len(sites.known) < FEWEST_PROMOTERS:
            return (
                f"The known targets of {title} have {promoters}, and learning a binding site "
                f"takes {FEWEST_PROMOTERS}."
            )
        if not self.found or not sites.matrix:
            return (
                f"No binding site stands out in the {promoters} of the known targets of {title}. "
                "It may bind loosely or further away, or act through other regulators."
            )
        shape = ", which reads alike on both strands" * sites.matrix.palindromic
        return (
            f"The {promoters} of the known targets of {title} share the site {self.consensus}"
            f"{shape}. When hidden from the learning, {sites.recovered:,} of them fitted it as "
            f"well as the best {percent(RARE)} of other promoters."
        )

    def table(self, top: int | None = None, *, include_known: bool = False) -> pd.DataFrame:
        """The ranking's genes in its order, each with the best site before its operon."""
        if not self.found:
            raise InputError(self.summary)
        ranking, promoters = self.ranking, self.sites.promoters
        rows = ranking.listed(top, include_known)
        genes, operons = ranking.task.dataset.genes, promoters.operons[rows]
        best = self.sites.best.reindex(operons).set_axis(rows)
        before = genes["name"].iloc[promoters.genes[operons]].set_axis(rows)
        listed = genes.iloc[rows].reset_index().set_axis(rows)
        return listed[["gene", "name"]].assign(
            rank=ranking.ranks[rows],
            known=ranking.task.positive[rows].astype(int),
            **best.astype({"position": "Int64"}),
            before=before.where(best["site"].notna()),
            description=listed["description"],
        )

    def meme(self) -> bytes:
        """In MEME's minimal format, which FIMO and Tomtom read."""
        background, known = self.sites.promoters.sequences.background, len(self.sites.known)
        return meme_bytes(self.ranking.task.title, self.matrix.to_numpy(), background, known)


def binding_sites(result: Ranking) -> BindingSites:
    """Learn a regulator's binding site from the promoters of its known targets.

    Parameters
    ----------
    result : Result
        This is a result for a regulator, by any method, on a dataset that has promoters.

    Returns
    -------
    BindingSites
        Its `found` says whether a site stands out. If so, `matrix` holds the site's bases, `table`
        gives each candidate's best site, and `meme` gives the matrix in MEME's format.

    Examples
    --------
    >>> sites = pucore.binding_sites(pucore.predict_targets("ecoli", "LexA", "clr"))
    >>> sites.found, sites.matrix.columns.tolist()
    (True, ['A', 'C', 'G', 'T'])
    """
    task = result.task
    if task.kind != "regulator":
        raise InputError("Binding sites are learned for a regulator, from its known targets.")
    if not task.dataset.has(PROMOTERS):
        raise InputError(
            f"The dataset {task.dataset.name} has no promoters. Add them, or a genome, to learn "
            "binding sites."
        )
    return BindingSites(result, sites_of(task.dataset, np.flatnonzero(task.positive)))
