"""`auto` beside PyGenePlexus's model, label propagation and how well studied a gene is.

    python -m benchmarks.rivals DATASET EARLIER LATER ASPECT [TERMS]

On a random sample of the terms that `benchmarks.discovery` judges.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression

from benchmarks.discovery import FEWEST_GAINED, SIZES
from benchmarks.measuring import print_table
from pucore import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.evaluation.contenders import Contender
from pucore.learners.validation import average_precision
from pucore.methods.table import settings_for
from pucore.parallel import each, serial_blas
from pucore.records.release_pair import ReleasePair
from pucore.records.track_record import TOP
from pucore.sources.registry import available_sources, sources_of
from pucore.tasks.popularity import popularity
from pucore.tasks.task import Task

#: PyGenePlexus's gene sets have so many genes, and one this enriched in the positives is neutral.
SET_SIZES, NEUTRAL_P = (10, 200), 0.05
PLEXUS = "PyGenePlexus's model"


def geneplexus(dataset: Dataset, labels: Labels, aspect: str) -> Callable[[Task], np.ndarray]:
    """Logistic regression on BioGRID's adjacency rows, with the defaults of its version 3.0.1."""
    links = sources_of(dataset)["interactions:BioGRID"].links  # type: ignore[attr-defined]
    adjacency = sparse.csr_array(links > 0, dtype=float)
    present = adjacency.sum(axis=1) > 0
    chosen = (labels.classes["aspect"] == aspect) & labels.sizes.between(*SET_SIZES)
    sets = sparse.csc_array(labels.positive[:, chosen.to_numpy()] * present[:, None], dtype=int)
    universe, sizes = sets.sum(axis=1) > 0, sets.sum(axis=0)

    def score(task: Task) -> np.ndarray:
        known = task.positive & present
        p = stats.hypergeom.sf(known @ sets - 1, universe.sum(), sizes, known.sum())
        train = known | (universe & (sets @ (p < NEUTRAL_P) == 0))
        model = LogisticRegression(C=1, max_iter=10_000).fit(adjacency[train], known[train])
        return np.where(present, model.decision_function(adjacency), -1e9)

    return score


def main(name: str, earlier: str, later: str, aspect: str, terms: str = "300") -> None:
    dataset = load(name)
    then = dataset.term_labels(earlier)
    pair = ReleasePair(then, dataset.term_labels(later), (earlier, later))
    keys = then.sizes.index[(then.classes["aspect"] == aspect) & then.sizes.between(*SIZES)]
    gains = (pair.later.members(keys) & pair.candidates(keys)).sum(axis=1)
    keys = keys[gains >= FEWEST_GAINED].to_series()
    keys = keys.sample(min(int(terms), len(keys)), random_state=0).index
    contenders = [
        Contender.of("auto"),
        Contender.of(settings_for(sources=available_sources(dataset)), "auto, data alone"),
        Contender(PLEXUS, geneplexus(dataset, then, aspect)),
        Contender.of("label-propagation"),
        *(
            Contender(f"number of {measure}", lambda _, counts=counts: counts)  # type: ignore[misc]
            for measure, counts in popularity(dataset, then, aspect, of_candidates=True).items()
        ),
    ]

    def judged(key: str) -> list[tuple[object, ...]]:
        task, gained = Task(dataset, then, key), pair.later.positives(key)
        free = ~task.positive & ~task.known_negative
        new = free & ~then.electronic[:, [task.column]].toarray()[:, 0]
        rows: list[tuple[object, ...]] = []
        for contender in contenders:
            score = contender.scores(task).score
            ap, unhinted = (
                average_precision(gained[among], score[among]) if gained[among].any() else np.nan
                for among in (free, new)
            )
            top = gained[free][np.argsort(-score[free], kind="stable")[:TOP]].mean()
            rows.append((key, contender.name, ap, unhinted, top))
        return rows

    with serial_blas():
        found = [judged(keys[0]), *each(judged, list(keys[1:]), "")]
    columns = ["term", "ranking", "AP", "without IEA pairs", f"top {TOP} confirmed"]
    table = pd.DataFrame([row for rows in found for row in rows], columns=columns)
    aps = table.pivot(index="term", columns="ranking", values="AP")
    means = table.drop(columns="term").groupby("ranking", sort=False).mean()
    means["times PyGenePlexus's"] = means["AP"] / means.at[PLEXUS, "AP"]
    means["terms where auto is ahead"] = aps.lt(aps["auto"], axis="index").mean()
    print_table(f"{len(keys)} terms of {aspect}, {earlier} to {later}", means.reset_index())


if __name__ == "__main__":
    main(*sys.argv[1:])
