"""Whether a gene's promoter has the words and the binding site that the known targets share."""

from typing import Self

import numpy as np
from scipy import special

from pucore.features.base import Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.sources.promoters.sites import sites_of
from pucore.sources.promoters.words import PROMOTERS, Promoters
from pucore.tasks.task import Task
from pucore.wording import count

#: These are the scales of a promoter's log odds by a weight matrix, and of the matrix's evidence.
_FAIR_FIT, _FAIR_EVIDENCE = 3, 5


class SharedSite(Evidence):
    """A known operon is scored by words and by a matrix that were learned without it."""

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family)] if PROMOTERS in family.sources and family.can_calibrate else []

    def features(self, pairs: Pairs) -> Features:
        promoters = Promoters.of(self.dataset)
        targets = np.split(pairs.known.indices, pairs.known.indptr[1:-1])
        words = np.array([promoters.scores(promoters.enriched(rows)) for rows in targets])
        yield "promoter words", np.log1p(words)
        yield "unusual promoter words", np.log1p(words / (words.mean(axis=1)[:, None] + 0.3))
        found = [sites_of(self.dataset, rows) for rows in targets]
        fit = np.arcsinh(np.array([one.log_odds for one in found]) / _FAIR_FIT)
        trust = special.expit(np.array([one.evidence for one in found]) / _FAIR_EVIDENCE)
        yield "binding site", (fit * trust)[:, promoters.operons]

    def clue(self, task: Task, row: int, gain: float) -> Clue | None:
        """Name the gene's binding site, or else a word and a known operon that has it too."""
        targets, names = np.flatnonzero(task.without_outcomes.positive), self.dataset.gene_names
        sites, promoters = sites_of(self.dataset, targets), Promoters.of(self.dataset)
        if sites.having[row]:
            operon = promoters.operons[row]
            site, first = sites.best.loc[operon], promoters.genes[operon]
            place = f"{-site['position']} bases before {'it' if first == row else names[first]}"
            phrase = f"binding site {site['site']}, {place}"
            return Clue(row, gain, PROMOTERS, (phrase,), f"binding site {place}")
        if not (word := promoters.shared_site(promoters.enriched(targets), row, task.positive)):
            return None
        brief = f"promoter has {word.word}"
        phrase = f"{brief}, like {count(word.operons, 'known operon')}"
        return Clue(word.row, gain, PROMOTERS, (phrase,), f"{names[word.row]}: {brief}")
