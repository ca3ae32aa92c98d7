"""How `auto` ranks the genes that are annotated later, beside its ranking from the data alone.

python -m benchmarks.discovery DATASET EARLIER LATER
"""

import sys
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.measuring import print_table
from pucore import load
from pucore.auto.fitting import fit_without_record, model_of
from pucore.auto.scoring import AUTO, family_of
from pucore.datasets.dataset import Dataset
from pucore.datasets.releases import HORIZON, release_pair, years_between
from pucore.evaluation.metrics import Metrics
from pucore.features.family import Family
from pucore.records.release_pair import ReleasePair
from pucore.records.track_record import TOP, Outcome
from pucore.tasks.leads import LEAD_NAMES, lead_kinds
from pucore.tasks.method import Settings
from pucore.tasks.ranking import Filters
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

SIZES, FEWEST_GAINED = (10, 300), 3
BANDS = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
DATA_ALONE = "data alone"
_AT_ONCE = 128


def main(dataset: Dataset, earlier: str, later: str) -> None:
    pair = ReleasePair(dataset.term_labels(earlier), dataset.term_labels(later), (earlier, later))
    terms, found = usable_terms(pair.earlier), list[tuple[pd.DataFrame, ...]]()
    terms = terms[terms["genes"].between(*SIZES)]
    for aspect, part in terms.groupby("aspect"):
        if earlier in (release_pair(dataset, earlier, aspect) or ()):
            family = family_of(Task(dataset, pair.earlier, part.index[0]), Settings(AUTO))
            found += _judged(
                family, pair, family.keys.get_indexer(part.index[pair.judged(part.index)])
            )
    aps, tops, bands = (pd.concat(parts) for parts in zip(*found, strict=True))
    _print_aps(aps)
    _print_leads(tops)
    _print_bands(bands)


def _judged(
    family: Family, pair: ReleasePair, wanted: np.ndarray
) -> Iterator[tuple[pd.DataFrame, ...]]:
    """Yield, for some terms at a time, their APs, their top lists and the totals in each band."""
    model, labels = model_of(family), family.labels
    models = [model, fit_without_record(family)] if model.record else [model]
    scored = zip(*(one.class_scores(wanted) for one in models), strict=True)
    while batch := list(islice(scored, _AT_ONCE)):
        keys = family.keys[[of[0].place for of in batch]]
        candidates, gained = pair.candidates(keys), pair.outcomes(family.dataset, keys) > 0
        electronic = labels.electronic[:, labels.classes.index.get_indexer(keys)].T.toarray()
        tested, score = np.array([(of[0].tested, of[0].score) for of in batch]).swapaxes(0, 1)
        rankings = {DATA_ALONE: tested, "data alone, IEA first": tested + 100 * electronic}
        rankings["auto"] = score
        if model.record:
            rankings["auto, stored weights"] = np.array([of[1].score for of in batch])
        aps = [
            (name, pairs, family.aspect, ap)
            for name, scores in rankings.items()
            for pairs, among in (("all", candidates), ("no IEA", candidates & ~electronic))
            for ap in term_aps(scores, gained, among)
        ]
        leads = lead_kinds(family.dataset, labels, keys, family.sources)
        record = pair.record(family.dataset, keys, score, leads)
        top = record.lists(record.known > 0, Filters())
        years = (model.record and years_between(family.dataset, *pair.names)) or HORIZON
        measure, new = "probability" if model.record else "match", candidates & ~electronic
        bands = (
            _bands(score[among], gained[among], years).assign(measure=f"{measure}, {pairs} pairs")
            for pairs, among in (("all", candidates), ("no IEA", new))
        )
        yield (
            pd.DataFrame(aps, columns=["ranking", "pairs", "aspect", "ap"]),
            pd.DataFrame({"lead": LEAD_NAMES[top.leads.ravel()], "is": top.outcomes.ravel()}),
            pd.concat(bands),
        )


def _bands(scores: np.ndarray, gained: np.ndarray, years: float) -> pd.DataFrame:
    """Return the totals in each band, with what was stated for the `years` that passed."""
    stated = special.expit(scores.astype(float))
    band = np.digitize(stated, BANDS[1:-1], right=True)
    totals = {"stated": 1 - (1 - stated) ** (years / HORIZON), "confirmed": gained, "pairs": None}
    sums = {name: np.bincount(band, of, len(BANDS) - 1) for name, of in totals.items()}
    return pd.DataFrame(sums).assign(up_to=BANDS[1:])


def term_aps(scores: np.ndarray, gained: np.ndarray, among: np.ndarray) -> list[float]:
    return [
        Metrics(truth[tested], score[tested], truth[tested]).ap
        for score, truth, tested in zip(scores, gained, among, strict=True)
        if truth[tested].sum() >= FEWEST_GAINED
    ]


def _print_aps(aps: pd.DataFrame) -> None:
    for pairs, part in aps.groupby("pairs"):
        table = part.pivot_table("ap", "ranking", "aspect")
        table["mean"] = table.mean(axis="columns")
        table["times"] = table["mean"] / table.at[DATA_ALONE, "mean"]
        terms = (part["ranking"] == DATA_ALONE).sum()
        print_table(f"Mean AP over {terms} terms, {pairs} pairs", table.reset_index())


def _print_leads(top: pd.DataFrame) -> None:
    top = pd.concat([top, top.assign(lead="any")])
    rates = top.assign(confirmed=top["is"] > 0, by_experiment=top["is"] == Outcome.EXPERIMENT)
    kinds = rates.drop(columns="is").groupby("lead")
    print_table(f"The top {TOP} new leads", kinds.mean().assign(listed=kinds.size()).reset_index())


def _print_bands(bands: pd.DataFrame) -> None:
    for measure, part in bands.groupby("measure"):
        totals = part.drop(columns="measure").groupby("up_to").sum().query("pairs > 0")
        table = totals.div(totals["pairs"], axis="index").assign(pairs=totals["pairs"])
        chance = totals["confirmed"].sum() / totals["pairs"].sum()
        print_table(f"Candidates by {measure}; any gene {chance:.2%}", table.reset_index(), 4)


if __name__ == "__main__":
    main(load(sys.argv[1]), *sys.argv[2:])
