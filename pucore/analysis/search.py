"""One search for whatever a dataset can be asked about: terms, regulators and genes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import MatchReport, gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_table
from pucore.tasks.terms import term_search
from pucore.wording import count

_FEWEST_LETTERS = 3
_NAME_BEGUN = 1.5


class Hit(NamedTuple):
    kind: str
    key: str
    title: str
    about: str
    dataset: str = ""
    #: 0 for the very words that were typed, and more the further it is from them.
    cost: float = 0


def term_hit(
    term: str, name: str, aspect: str, genes: int, synonym: str = "", cost: float = 0
) -> Hit:
    facts = [term * (term != name), aspect.rpartition("_")[2], count(genes, "gene")]
    also = f"also called {synonym}" * bool(synonym)
    return Hit("term", term, name, " · ".join(filter(None, [*facts, also])), cost=cost)


def term_hits(labels: Labels, query: str, limit: int) -> list[Hit]:
    return [term_hit(*row) for row in term_search(labels).best(query, limit).itertuples()]


def hits_in(datasets: Sequence[Dataset], query: str, each: int = 5) -> list[Hit]:
    """The closest first."""
    found, query = [], query.strip()
    for dataset in datasets if query else ():
        hits = _gene_hits(dataset, query, each)
        with suppress(InputError):
            hits += _regulator_hits(dataset, query, each)
        with suppress(InputError):
            hits += term_hits(dataset.term_labels(), query, each)
        found += [
            hit._replace(about=f"{dataset.name} · {hit.about}", dataset=dataset.reference)
            for hit in hits
        ]
    return sorted(found, key=lambda hit: (hit.cost, hit.kind != "regulator"))


def _gene_hits(dataset: Dataset, query: str, limit: int) -> list[Hit]:
    genes, match = dataset.genes, gene_matcher(dataset).match(query)
    named = [gene for gene in (match.gene, *match.candidates) if gene in genes.index]
    starting = genes["name"].str.lower().str.startswith(query.lower())
    begun = genes["name"][starting & (len(query) >= _FEWEST_LETTERS)].sort_values().index
    costs = dict.fromkeys(begun[:limit], _NAME_BEGUN)
    costs |= dict.fromkeys(named, 0 if match.outcome in ("id", "name") else 0.5)
    return [
        Hit("gene", gene, name, f"gene · {description[:70]}".removesuffix(" · "), cost=costs[gene])
        for gene, name, description in genes.loc[list(costs), ["name", "description"]].itertuples()
    ]


def _regulator_hits(dataset: Dataset, query: str, limit: int) -> list[Hit]:
    wanted, hits = query.casefold(), []
    for name, targets, _, genes in regulator_table(dataset, regulator_labels(dataset)).itertuples():
        named = wanted in (name.casefold(), *genes.casefold().split(", "))
        if named or (len(wanted) >= _FEWEST_LETTERS and name.casefold().startswith(wanted)):
            about = f"regulator · {count(targets, 'known target')}"
            hits.append(Hit("regulator", name, name, about, cost=0 if named else _NAME_BEGUN))
    return sorted(hits, key=lambda hit: hit.cost)[:limit]


def better_dataset(report: MatchReport, others: Iterable[Dataset]) -> tuple[Dataset, int] | None:
    """The one that knows clearly more of a list's ids, and how many it knows."""
    texts = [match.text for match in report.matches]
    known = sum(bool(match.gene) for match in report.matches)
    if known >= 0.8 * len(texts):
        return None
    counts = {
        other: sum(bool(match.gene) for match in gene_matcher(other).report(texts).matches)
        for other in others
    }
    best = max(counts, key=counts.__getitem__, default=None)
    if best is None or counts[best] < max(len(texts) / 2, known + len(texts) / 5):
        return None
    return best, counts[best]
