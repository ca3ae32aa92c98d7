"""Why `auto` scored a gene as it did: the known genes that pull it up, and through which source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.model import Model
from pucore.datasets.dataset import Dataset
from pucore.datasets.tables import PREDICTED
from pucore.regulation.regulators import regulator_rows
from pucore.sources.base import DataSource
from pucore.sources.positions import Positions, operon_names, operon_numbers
from pucore.sources.promoters.sites import sites_of
from pucore.sources.promoters.words import PROMOTERS, Enriched, Promoters
from pucore.sources.registry import sources_of, views_of
from pucore.sources.vectors import View
from pucore.tasks.leads import LEAST_SHARE
from pucore.tasks.method import ANNOTATIONS, Scores
from pucore.tasks.own_terms import own_terms
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.wording import count

#: A second source is named if it gives this share of what the first one does.
_ALSO = 0.4
#: Log odds below which a gain is not worth a line.
_LEAST_GAIN = 0.3
#: A brief line takes a further reason that has this share, if it then stays within so many letters.
_WORTH_NAMING, _BRIEF = 0.05, 46
_LEFT_TO_DETAILS = re.compile(r", like [\d,]+ known \w+|(?<=binding site) [ACGTacgt]+,|^has the ")


class Reason(NamedTuple):
    #: The gene that speaks for the candidate: a known one, the regulator's, or itself.
    row: int
    gene: str
    name: str
    #: What the gene's label adds to the candidate's ridge score; NaN if it speaks otherwise.
    contribution: float
    #: Its share of all that speaks for the candidate.
    share: float
    source: str
    detail: str


class _Support(NamedTuple):
    row: int
    gain: float
    contribution: float = np.nan
    #: Left empty for a known gene's pull, whose sources are worked out only if it is shown.
    source: str = ""
    phrases: tuple[str, ...] = ()


def evidence(result: Ranking, row: int, top: int = 5) -> pd.DataFrame:
    """The genes that speak most for the one in `row`, each once, with `Reason`'s columns.

    `papers` holds the PubMed ids of a link that the `detail` names, joined by "|".
    """
    task, model = result.task, result.scores.model
    reasons = pd.DataFrame(_reasons(task, model, [row], top)[0], columns=Reason._fields)
    sources = [one for name, one in sources_of(task.dataset).items() if name in model.sources]

    def cited(other: int, detail: str) -> str:
        found = ((one, one.papers(row, other)) for one in sources)
        return "|".join(ids for one, ids in found if ids and one.describe(row, other) in detail)

    papers = list(map(cited, reasons["row"], reasons["detail"]))
    return reasons.assign(papers=papers)


def evidence_lines(task: Task, scores: Scores, rows: Iterable[int]) -> list[str]:
    """The two strongest reasons for each gene, as one line of plain text."""
    return [
        "; ".join(
            reason.detail if reason.source == ANNOTATIONS else f"{reason.name} ({reason.detail})"
            for reason in reasons
        )
        for reasons in _reasons(task, scores.model, list(rows), 2)
    ]


def brief_evidence(result: Ranking, rows: Iterable[int]) -> list[str]:
    """Return a few words for each gene on what counts most for it."""
    rows, briefs = list(rows), []
    for row, reasons in zip(rows, _reasons(result.task, result.scores.model, rows, 3), strict=True):
        told: list[Reason] = []
        words = ""
        for reason in reasons:
            longer = _in_brief(row, [*told, reason])
            if not told or (len(longer) <= _BRIEF and reason.share >= _WORTH_NAMING):
                words, told = longer, [*told, reason]
        briefs.append(words)
    return briefs


def _in_brief(row: int, reasons: list[Reason]) -> str:
    alike = [
        r for r in reasons if r.contribution > 0 and r.source not in (Positions.kind, PROMOTERS)
    ]
    phrases = []
    for reason in reasons:
        if reason in alike:
            phrases.append(f"like {', '.join(one.name for one in alike)}")
        elif reason.source == Positions.kind and reason.detail.startswith("same"):
            phrases.append(f"{reason.detail.partition(',')[0]} as {reason.name}")
        else:
            phrase = _LEFT_TO_DETAILS.sub("", reason.detail)
            phrases.append(phrase if reason.row == row else f"{reason.name}: {phrase}")
    return "; ".join(dict.fromkeys(phrases))


def _reasons(task: Task, model: Model, rows: list[int], top: int) -> list[list[Reason]]:
    dataset, sources = task.dataset, sources_of(task.dataset)
    sites = None
    if PROMOTERS in model.sources:
        sites = Promoters.of(dataset).enriched(np.flatnonzero(task.positive))
    annotations = None if model.data_score is None else _OwnAnnotations(task)
    shown = []
    for at, row in enumerate(rows):
        by_gene = defaultdict(list)
        for support in sorted(
            _supports(task, model, row, sites, annotations), key=lambda support: -support.gain
        ):
            by_gene[support.row].append(support)
        gains = {other: sum(one.gain for one in own) for other, own in by_gene.items()}
        strongest = sorted(gains, key=lambda other: -gains[other])[:top]
        total = sum(gains.values())
        shown += [(at, by_gene[other], gains[other] / total) for other in strongest]
    pairs = np.array([(rows[at], own[0].row) for at, own, _ in shown], int).reshape(-1, 2)
    reasons: list[list[Reason]] = [[] for _ in rows]
    genes = dataset.genes["name"].iloc[pairs[:, 1]].items()
    leading = _leading_views(dataset, model, pairs)
    for (at, own, share), (gene, name), views in zip(shown, genes, leading, strict=True):
        other, source = own[0].row, own[0].source or views[0].source
        pull = next((one.contribution for one in own if not one.source), np.nan)
        alike = (_seen(sources[view.source], view, rows[at], other) for view in views)
        # A promoter's phrase has a comma of its own, so it reads best at the end.
        own.sort(key=lambda one: one.source == PROMOTERS)
        phrases = (phrase for one in own for phrase in one.phrases or alike)
        detail = ", ".join(dict.fromkeys(phrases))
        reasons[at].append(Reason(other, gene, name, pull, share, source, detail))
    return reasons


def _supports(
    task: Task,
    model: Model,
    row: int,
    sites: Enriched | None,
    annotations: "_OwnAnnotations | None",
) -> Iterator[_Support]:
    """All that speaks for a gene. Known genes split their gain by their pull on it."""
    at = model.keys.get_loc(task.key)
    span = slice(*model.pulls.indptr[row : row + 2])
    others, pulls = model.pulls.indices[span], model.pulls.data[span]
    helping = task.positive[others] & (pulls > 0)
    others, pulls = others[helping], pulls[helping].astype(float)
    gain, *direct = [1.0] if model.gains is None else model.gains[at, :, row].tolist()
    if model.calibrated and model.gains is None:
        # For a term, all that the data add to the odds of any gene comes from its known genes.
        gain = float(model.tested[at, row] - special.logit(task.positive.mean()))
    yield from map(_Support, others.tolist(), max(gain, _LEAST_GAIN) * pulls / pulls.sum(), pulls)

    for source, gain in zip(model.sources, direct, strict=False):
        if gain >= _LEAST_GAIN and (link := _direct_link(task, source, row, sites)):
            yield _Support(link[0], gain, np.nan, source, link[1])
    from_data = (model.match_score if model.data_score is None else model.data_score)[at, row]
    if annotations and not task.positive[row]:
        gain = float(model.match_score[at, row] - from_data)
        if phrase := annotations.phrase(row, gain):
            yield _Support(row, max(gain, _LEAST_GAIN), np.nan, ANNOTATIONS, (phrase,))
    if (gain := from_data - model.tested[at, row]) > 0:
        groups = operon_numbers(task.dataset)
        mates = np.flatnonzero(task.positive & (groups == groups[row]))
        for mate in mates[mates != row][:1]:
            is_predicted = operon_names(task.dataset)[row].endswith(PREDICTED)
            phrase = "same predicted operon" if is_predicted else "same operon"
            yield _Support(mate, float(gain), np.nan, Positions.kind, (phrase,))


class _OwnAnnotations:
    """For one term, the annotation of each candidate that says most for it."""

    def __init__(self, task: Task) -> None:
        task = replace(task.stated, labels=task.stated.labels.read_for(task.aspect))
        terms = own_terms(task.dataset, task.labels)
        self._narrowest, self._names = terms.narrowest, task.labels.classes["name"].array
        self._electronic = task.labels.electronic[:, [task.column]].toarray()[:, 0]
        self._broader, self._related = (part[0] for part in terms.shares(np.array([task.column])))
        self._sharing = task.positive @ terms.held

    def phrase(self, row: int, gain: float) -> str:
        if self._electronic[row]:
            return "has this term by an electronic annotation"
        own = self._narrowest.indices[slice(*self._narrowest.indptr[row : row + 2])]
        if self._broader[own].max(initial=0) >= LEAST_SHARE:
            return f'has the broader term "{self._names[own[self._broader[own].argmax()]]}"'
        if gain < _LEAST_GAIN or not self._related[own].any():
            return ""
        term = own[self._related[own].argmax()]
        return f'has "{self._names[term]}", like {count(int(self._sharing[term]), "known gene")}'


def _direct_link(
    task: Task, source: str, row: int, sites: Enriched | None
) -> tuple[int, tuple[str, ...]] | None:
    """The gene to name, and what was seen."""
    if sites and source == PROMOTERS:
        if phrase := _binding_site(task, row):
            return row, (phrase,)
        if not (site := Promoters.of(task.dataset).shared_site(sites, row, task.positive)):
            return None
        return site.row, (f"promoter has {site.word}, like {count(site.operons, 'known operon')}",)
    own = regulator_rows(task.dataset)[task.key]
    if row in own:
        return row, ("the regulator's own gene",)
    return own[0], ("the regulator", sources_of(task.dataset)[source].describe(row, own[0]))


def _binding_site(task: Task, row: int) -> str:
    sites = sites_of(task.dataset, np.flatnonzero(task.positive))
    if not sites.having[row]:
        return ""
    operon = sites.promoters.operons[row]
    site, first = sites.best.loc[operon], sites.promoters.genes[operon]
    gene = "it" if first == row else task.dataset.genes["name"].array[first]
    return f"binding site {site['site']}, {-site['position']} bases before {gene}"


def _leading_views(dataset: Dataset, model: Model, pairs: np.ndarray) -> list[list[View]]:
    """For each pair of genes, the one or two sources that add most to their kernel entry.

    A source is given as its view of the genes themselves, unless that of their operons dwarfs it.
    """
    views = views_of(dataset, model.sources)
    similarities = np.column_stack([view.paired(*pairs.T) for view in views])
    belongs = np.array([[view.source == source for view in views] for source in model.sources])
    totals = similarities * model.weights @ belongs.T
    similarities *= [_ALSO if view.of_operons else 1 for view in views]
    leading = []
    for total, similarity in zip(totals, similarities, strict=True):
        order = np.argsort(-total)[:2]
        named = order[total[order] >= _ALSO * total.max()]
        leading.append([views[np.argmax(similarity + 2 * belongs[at])] for at in named])
    return leading


def _seen(source: DataSource, view: View, row: int, other: int) -> str:
    return f"operons alike in {source.kind}" if view.of_operons else source.describe(row, other)
