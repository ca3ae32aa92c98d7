"""One gene's terms and regulators, known and predicted."""

import numpy as np
import pandas as pd

from pucore.analysis.assignments import most_specific
from pucore.auto.scoring import score_gene
from pucore.datasets.annotations import NO_DATA
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.regulation.links import known_signs
from pucore.regulation.predict import likely_signs
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

_EFFECTS = {1: "activates", -1: "represses", 0: "unknown"}
_MOST_REGULATORS = 30
_BANDS = (0.3, 0.6)


def gene_terms(
    dataset: Dataset, labels: Labels, row: int, least: float, settings: Settings | None = None
) -> pd.DataFrame:
    """By term, the known ones and those predicted with a probability of `least` or more.

    A term is `specific` if no narrower one is likewise known, or about as likely, and
    `learnable` if it has enough genes to be predicted.
    """
    usable = usable_terms(labels).index
    table = _known_and_predicted(dataset, labels, row, least, settings, scored=len(usable) > 0)
    columns = labels.classes.index.get_indexer(table.index)
    # A long shot must not hide its likely parent, so terms compete only within a band.
    bands = np.where(table["known"], 0, 1 + np.digitize(table["probability"], _BANDS))
    return table.assign(
        specific=most_specific(dataset, labels.classes.index, columns, bands),
        learnable=table.index.isin(usable),
    )


def gene_regulators(
    dataset: Dataset, labels: Labels, row: int, least: float, settings: Settings | None = None
) -> pd.DataFrame:
    """Like `gene_terms`, with each regulator's known or likely `effect` and `shares_operon`."""
    table = _known_and_predicted(
        dataset, labels, row, least, settings, scored=labels.positive.nnz > 0
    )
    table = table[table["known"] | ((~table["known"]).cumsum() <= _MOST_REGULATORS)]
    stated = known_signs(dataset, labels)[[row]].toarray()[0]
    effects, mates = [], []
    for regulator, known in table["known"].items():
        task = Task(dataset, labels, regulator)
        sign = stated[labels.classes.index.get_loc(regulator)] if known else likely_signs(task)[row]
        effects.append(_EFFECTS[sign])
        mates.append(task.operon_mates[row])
    return table.assign(effect=effects, shares_operon=mates)


def evidence_codes(task: Task, row: int) -> list[str]:
    """The GO evidence codes by which the gene is known to have the task's term."""
    dataset, origin = task.dataset, task.labels.origin
    rows = dataset.table("annotations")
    rows = rows[rows["gene"] == dataset.genes.index[row]]
    rows = rows[(rows["release"] == origin["release"]) & ~rows["negated"]]
    codes = {
        code
        for term, code in zip(rows["term"], rows["evidence"], strict=True)
        if (current := dataset.ontology.current_id(term))
        and task.key in dataset.ontology.ancestors(current)
    }
    return sorted(codes - {"", NO_DATA, *origin["excluded_evidence"]})


def _known_and_predicted(
    dataset: Dataset,
    labels: Labels,
    row: int,
    least: float,
    settings: Settings | None,
    scored: bool,
) -> pd.DataFrame:
    """Predictions first, best first, then known classes, smallest first."""
    known, denied = (matrix[[row]].toarray()[0] for matrix in (labels.positive, labels.negative))
    table = labels.classes.assign(genes=labels.sizes, known=known, probability=np.nan, score=np.nan)
    likely = np.zeros(len(table), bool)
    if scored:
        scores = score_gene(dataset, labels, row, settings).reindex(table.index)
        table = table.assign(probability=scores["probability"], score=scores["score"])
        above_cut = scores["probability"].isna() & scores["predicted"].eq(True)
        likely = ((scores["probability"] >= least) | above_cut).to_numpy()
    predicted = table[likely & ~known & ~denied]
    return pd.concat(
        [
            predicted.sort_values(["probability", "score"], ascending=False),
            table[known].sort_values("genes", kind="stable"),
        ]
    )
