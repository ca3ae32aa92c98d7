"""How `auto` ranks the genes that are annotated later, beside its ranking from the data alone.

python -m benchmarks.discovery DATASET EARLIER LATER
"""

import sys

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.measuring import print_table
from pucore import load
from pucore.auto.discovery import discovery_rows, walk
from pucore.auto.family import Family, Rows
from pucore.auto.scoring import AUTO, family_of
from pucore.datasets.dataset import Dataset
from pucore.datasets.releases import release_pair
from pucore.evaluation.metrics import Metrics
from pucore.tasks.leads import LEAD_NAMES
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.tasks.track_record import TOP, Hindsight, Outcome

SIZES, FEWEST_GAINED = (10, 300), 3
BANDS = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
DATA_ALONE = "data alone"


def main(dataset: Dataset, earlier: str, later: str) -> None:
    pair = Hindsight(dataset.term_labels(earlier), dataset.term_labels(later), (earlier, later))
    terms, found = usable_terms(pair.earlier), []
    terms = terms[terms["genes"].between(*SIZES)]
    for aspect, part in terms.groupby("aspect"):
        if earlier in (release_pair(dataset, earlier, aspect) or ()):
            family = family_of(Task(dataset, pair.earlier, part.index[0]), Settings(AUTO))
            assert family
            wanted = family.keys.get_indexer(part.index[pair.judged(part.index)])
            for rows in walk(family, family.hierarchy.under(wanted), discovery_rows):
                chosen = np.isin(rows["classes"], wanted)
                if chosen.any():
                    found.append(_judged(family, pair, {n: of[chosen] for n, of in rows.items()}))
    aps, tops, bands = (pd.concat(parts) for parts in zip(*found, strict=True))
    _print_aps(aps)
    _print_leads(tops)
    _print_bands(bands)


def _judged(family: Family, pair: Hindsight, rows: Rows) -> tuple[pd.DataFrame, ...]:
    """Each term's AP, its top list, and the totals in each band of probability or match."""
    keys, labels = family.keys[rows["classes"]], family.labels
    candidates, gained = pair.candidates(keys), pair.outcomes(family.dataset, keys) > 0
    electronic = labels.electronic[:, labels.classes.index.get_indexer(keys)].T.toarray()
    rankings = {
        DATA_ALONE: rows["data_score"],
        "data alone, IEA first": rows["data_score"] + 100 * electronic,
        "auto": rows["score"],
        **({"auto, uncorrected": rows["match"]} if "match" in rows else {}),
    }
    aps = [
        (name, pairs, family.aspect, ap)
        for name, scores in rankings.items()
        for pairs, among in (("all", candidates), ("no IEA", candidates & ~electronic))
        for ap in term_aps(scores, gained, among)
    ]
    record = pair.record(family.dataset, keys, rows["score"], family.leads(rows["classes"]))
    stated = special.expit(rows["score"][candidates])
    band = np.digitize(stated, BANDS[1:-1], right=True)
    totals = {"stated": stated, "confirmed": gained[candidates], "pairs": None}
    bands = {name: np.bincount(band, values, len(BANDS) - 1) for name, values in totals.items()}
    return (
        pd.DataFrame(aps, columns=["ranking", "pairs", "aspect", "ap"]),
        pd.DataFrame({"lead": LEAD_NAMES[record.leads.ravel()], "is": record.outcomes.ravel()}),
        pd.DataFrame(bands).assign(
            measure="probability" if "match" in rows else "match", up_to=BANDS[1:]
        ),
    )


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
    print_table(f"The top {TOP}", kinds.mean().assign(listed=kinds.size()).reset_index())


def _print_bands(bands: pd.DataFrame) -> None:
    for measure, part in bands.groupby("measure"):
        totals = part.drop(columns="measure").groupby("up_to").sum().query("pairs > 0")
        table = totals.div(totals["pairs"], axis="index").assign(pairs=totals["pairs"])
        chance = totals["confirmed"].sum() / totals["pairs"].sum()
        print_table(f"Candidates by {measure}; any gene {chance:.2%}", table.reset_index())


if __name__ == "__main__":
    main(load(sys.argv[1]), *sys.argv[2:])
