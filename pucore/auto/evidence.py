"""Why `auto` scored a gene as it did: the clues that each kind of evidence gives, by gene."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.auto.model import ClassScores
from pucore.features.base import LEAST_GAIN, Clue
from pucore.features.neighbours import KnownNeighbours
from pucore.sources.promoters.words import PROMOTERS
from pucore.sources.registry import sources_of
from pucore.tasks.method import ANNOTATIONS, Scores
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task

#: A brief line takes a further reason that has this share, if it then stays within so many letters.
_WORTH_NAMING, _BRIEF = 0.05, 46


class Reason(NamedTuple):
    """A reason gathers the clues of one gene that speaks for a candidate, the strongest first."""

    clues: list[Clue]
    name: str
    #: Its share of all that speaks for the candidate.
    share: float

    @property
    def detail(self) -> str:
        # A promoter's phrase has a comma of its own, so it reads best at the end.
        clues = sorted(self.clues, key=lambda clue: clue.source == PROMOTERS)
        return ", ".join(dict.fromkeys(phrase for clue in clues for phrase in clue.phrases))


def evidence(result: Ranking, row: int, top: int = 5) -> pd.DataFrame:
    """Return the genes that speak most for the one in `row`, each once.

    The columns are their `row`, `gene` and `name`, the `contribution` of a known gene's label to
    the ridge score, their `share` of all that speaks for the candidate, the `source`, the `detail`
    that was seen, and the PubMed ids of the `papers` on a link that it names, joined by "|".
    """
    dataset, found, lines = result.task.dataset, result.scores.model, []
    sources = [
        one for name, one in sources_of(dataset).items() if name in found.model.family.sources
    ]
    for reason in _reasons(result.task, found, [row], top)[0]:
        other, detail = reason.clues[0].row, reason.detail
        cited = ((one, one.papers(row, other)) for one in sources)
        papers = "|".join(ids for one, ids in cited if ids and one.describe(row, other) in detail)
        contribution = np.fmax.reduce([clue.contribution for clue in reason.clues])
        about = contribution, reason.share, reason.clues[0].source, detail, papers
        lines.append((other, dataset.genes.index[other], reason.name, *about))
    columns = ["row", "gene", "name", "contribution", "share", "source", "detail", "papers"]
    return pd.DataFrame(lines, columns=columns)


def evidence_lines(task: Task, scores: Scores, rows: Iterable[int]) -> list[str]:
    """Return the two strongest reasons for each gene, as one line of plain text."""
    return [
        "; ".join(
            one.detail if one.clues[0].source == ANNOTATIONS else f"{one.name} ({one.detail})"
            for one in reasons
        )
        for reasons in _reasons(task, scores.model, list(rows), 2)
    ]


def brief_evidence(result: Ranking, rows: Iterable[int]) -> list[str]:
    """Return a few words for each gene on what counts most for it."""
    briefs = []
    for reasons in _reasons(result.task, result.scores.model, list(rows), 3):
        # A term's name can fill the cell, so the nearest known gene goes before it.
        of_own_term = reasons and reasons[0].clues[0].source == ANNOTATIONS
        told = reasons[:2][::-1] if of_own_term else reasons[:1]
        for reason in reasons[len(told) :]:
            if len(_in_brief([*told, reason])) <= _BRIEF and reason.share >= _WORTH_NAMING:
                told.append(reason)
        briefs.append(_in_brief(told))
    return briefs


def _in_brief(reasons: list[Reason]) -> str:
    """The known genes that a candidate is merely like are named together."""
    alike = f"like {', '.join(one.name for one in reasons if not one.clues[0].brief)}"
    return "; ".join(dict.fromkeys(one.clues[0].brief or alike for one in reasons))


def _reasons(task: Task, found: ClassScores, rows: list[int], top: int) -> list[list[Reason]]:
    """Return the `top` reasons for each of the genes in `rows`."""
    family, names = found.model.family, task.dataset.gene_names
    task, gains = task.without_outcomes if family.can_calibrate else task, found.gains[:, rows]
    clues: list[dict[int, list[Clue]]] = [defaultdict(list) for _ in rows]
    totals, gain = np.zeros((2, len(rows)))
    for one, own in zip(family.evidence, gains, strict=True):
        # A known gene is not scored by what only candidates have.
        counts = ~(task.positive[rows] & one.candidates_only)
        if one.by_known_genes:
            gain += own * counts
            continue
        for at, clue in enumerate(one.clues(task, rows, own)):
            if clue and counts[at]:
                clues[at][clue.row].append(clue)
                totals[at] += clue.gain
    neighbours = next(one for one in family.evidence if isinstance(one, KnownNeighbours))
    gain, helped = gain.clip(min=LEAST_GAIN), np.zeros(len(rows), bool)
    weights = found.model.known[[found.place]].toarray()[0], found.model.data_head.view_shares
    for at, clue in neighbours.strongest(*weights, rows, top):
        clues[at][clue.row].append(clue._replace(gain=clue.gain * gain[at]))
        helped[at] = True
    reasons = []
    for by_gene, total in zip(clues, (totals + gain * helped).tolist(), strict=True):
        sums = {row: sum(clue.gain for clue in own) for row, own in by_gene.items()}
        shown = sorted(sums, key=sums.__getitem__, reverse=True)[:top]
        ordered = {row: sorted(by_gene[row], key=lambda clue: -clue.gain) for row in shown}
        reasons.append([Reason(ordered[row], names[row], sums[row] / total) for row in shown])
    return reasons
