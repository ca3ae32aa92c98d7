"""How `auto` ranks the genes that are annotated later, beside its ranking from the data alone.

python -m benchmarks.discovery DATASET EARLIER LATER
"""

import sys

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.measuring import print_table
from pucore import load
from pucore.auto.discovery import discovery_model, matching_model
from pucore.auto.scoring import AUTO, family_of
from pucore.datasets.dataset import Dataset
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
    terms = usable_terms(pair.earlier)
    aps, tops, shares = [], [], []
    for aspect, part in terms[terms["genes"].between(*SIZES)].groupby("aspect"):
        family = family_of(Task(dataset, pair.earlier, part.index[0]), Settings(AUTO))
        assert family
        matching, final = matching_model(family), discovery_model(family)
        assert matching and final and matching.data_score is not None
        keys = part.index[pair.judged(part.index)]
        at, columns = final.keys.get_indexer(keys), pair.earlier.classes.index.get_indexer(keys)
        candidates, gained = pair.candidates(keys), pair.outcomes(dataset, keys) > 0
        electronic = pair.earlier.electronic[:, columns].T.toarray()
        rankings = {
            DATA_ALONE: matching.data_score[at],
            "data alone, IEA first": matching.data_score[at] + 100 * electronic,
            "auto": final.score[at],
        }
        if final.match is not None:
            rankings["auto, uncorrected"] = matching.score[at]
        for name, scores in rankings.items():
            for pairs, among in (("all", candidates), ("no IEA", candidates & ~electronic)):
                aps.append((name, pairs, aspect, *mean_ap(scores, gained, among)))
        record = pair.record(dataset, keys, final.score[at], family.leads(keys))
        listed = {
            "lead": LEAD_NAMES[record.leads.ravel()],
            "is": record.outcomes.ravel(),
        }
        tops.append(pd.DataFrame(listed))
        measure = "match" if final.match is None else "probability"
        stated = special.expit(final.score[at][candidates])
        shares.append(pd.DataFrame({measure: stated, "confirmed": gained[candidates]}))
    _print_aps(pd.DataFrame(aps, columns=["ranking", "pairs", "aspect", "ap", "terms"]))
    _print_leads(pd.concat(tops))
    _print_bands(pd.concat(shares))


def mean_ap(scores: np.ndarray, gained: np.ndarray, among: np.ndarray) -> tuple[float, int]:
    found = [
        Metrics(truth[tested], score[tested], truth[tested]).ap
        for score, truth, tested in zip(scores, gained, among, strict=True)
        if truth[tested].sum() >= FEWEST_GAINED
    ]
    return float(np.mean(found)), len(found)


def _print_aps(aps: pd.DataFrame) -> None:
    for pairs, part in aps.groupby("pairs"):
        table = part.pivot(index="ranking", columns="aspect", values="ap")
        table["mean"] = table.mean(axis="columns")
        table["times"] = table["mean"] / table.at[DATA_ALONE, "mean"]
        terms = part.drop_duplicates("aspect")["terms"].sum()
        print_table(f"Mean AP over {terms} terms, {pairs} pairs", table.reset_index())


def _print_leads(top: pd.DataFrame) -> None:
    top = pd.concat([top, top.assign(lead="any")])
    rates = top.assign(confirmed=top["is"] > 0, by_experiment=top["is"] == Outcome.EXPERIMENT)
    kinds = rates.drop(columns="is").groupby("lead")
    print_table(f"The top {TOP}", kinds.mean().assign(listed=kinds.size()).reset_index())


def _print_bands(pairs: pd.DataFrame) -> None:
    for measure in pairs.columns.drop("confirmed"):
        band = pd.cut(pairs[measure], BANDS).rename("band")
        bands = pairs[[measure, "confirmed"]].groupby(band, observed=True)
        table = bands.mean().assign(pairs=bands.size()).reset_index().astype({"band": str})
        print_table(f"Candidates by {measure}; any gene {pairs['confirmed'].mean():.2%}", table)


if __name__ == "__main__":
    main(load(sys.argv[1]), *sys.argv[2:])
