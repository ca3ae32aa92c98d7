"""Regulatory links as one table, from which every view of the regulatory network is made.

A row has `regulator`, its node `source`, the gene `target`, its `operon`, `known` and `sign`. A
predicted link also has `rank` among its regulator's candidates, `score`, `probability` (NaN where
the method gives none), `predicted` (above the method's own cut) and `shares_operon`.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.ranking.result import Result
from pucore.regulation.links import known_signs
from pucore.regulation.regulators import regulator_rows
from pucore.regulation.signs import likely_signs


def regulator_nodes(dataset: Dataset) -> dict[str, str]:
    """Each regulator's node. It is its gene, where the two stand only for each other."""
    ids = dataset.genes.index
    own = {name: ids[rows[0]] for name, rows in regulator_rows(dataset).items() if len(rows) == 1}
    claims = Counter([*own.values(), *(n for n in regulator_rows(dataset) if own.get(n) != n)])
    sole = {name: gene for name, gene in own.items() if claims[gene] == 1}
    return {name: sole.get(name, name) for name in regulator_rows(dataset)}


def link_table(
    dataset: Dataset, labels: Labels, candidates: Mapping[Result, np.ndarray]
) -> pd.DataFrame:
    """All links known to `labels`, then for each result those to the genes in the rows given."""
    rows, columns = labels.positive.nonzero()
    known = {
        "regulator": labels.classes.index[columns],
        "row": rows,
        "known": 1,
        "sign": known_signs(dataset, labels).toarray()[rows, columns],
        **{"rank": 0, "score": np.nan, "probability": np.nan, "predicted": 0, "shares_operon": 0},
    }
    predicted = (_predicted(result, rows) for result, rows in candidates.items())
    links = pd.concat([pd.DataFrame(known), *predicted], ignore_index=True)
    targets = dataset.genes.index[links.pop("row")]
    operons = dataset.table("operons").set_index("gene")["operon"]
    return links.assign(
        source=links["regulator"].map(regulator_nodes(dataset)),
        target=targets,
        operon=operons.reindex(targets, fill_value="").array,
    )


def within_cut(
    links: pd.DataFrame, top: int, least: float | None, operon_mates: bool = True
) -> pd.DataFrame:
    """The known links, and each regulator's `top` candidates with a probability of `least` or more.

    If `least` is None, those above the method's own cut.
    """
    known, guesses = links[links["known"] == 1], links[links["known"] == 0]
    if least is None:
        guesses = guesses[guesses["predicted"] == 1]
    elif least > 0:
        guesses = guesses[guesses["probability"] >= least]
    if not operon_mates:
        guesses = guesses[guesses["shares_operon"] == 0]
    return pd.concat([known, guesses.groupby("regulator").head(top)])


def _predicted(result: Result, rows: np.ndarray) -> pd.DataFrame:
    task, scores = result.task, result.scores
    ranks = np.zeros(len(task.dataset), int)
    ranks[result.candidates] = np.arange(len(result.candidates)) + 1
    return pd.DataFrame(
        {
            "regulator": task.key,
            "row": rows,
            "known": 0,
            "sign": likely_signs(task)[rows],
            "rank": ranks[rows],
            "score": scores.score[rows],
            "probability": np.nan if scores.probability is None else scores.probability[rows],
            "predicted": scores.predicted[rows].astype(int),
            "shares_operon": task.operon_mates[rows].astype(int),
        }
    )
