"""The candidates of all of a family's classes, for the tables that span many classes."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.auto.fitting import model_of
from pucore.cache.decorator import cached
from pucore.features.base import ALL_GENES
from pucore.features.family import Family
from pucore.tasks.leads import lead_kinds

LOWEST_PROBABILITY = 0.01


@cached(keep=24)
def likely(family: Family) -> pd.DataFrame:
    """Return a table of the pairs of a class and a candidate that could be listed.

    It has the gene's `row`, the class's `column` in the labels, the `score`, `match`,
    `probability` and `gain`, and the kind of `lead` as a number. A pair has a match or a
    probability of `LOWEST_PROBABILITY` or more. Where it has neither, it is above the cut.
    """
    return pd.DataFrame(_stored_pairs(family, None, family.dataset.digest), copy=False)


@cached(keep=24)
def pairs_of_genes(family: Family, rows: tuple[int, ...]) -> pd.DataFrame:
    """Return such a table for these genes alone, perhaps without the `lead`.

    It has every term, however unlikely. Regulators, and terms that are too few to have a match,
    are only the likely ones.
    """
    if family.labels.kind != "term" or not family.can_calibrate:
        return (table := likely(family))[table["row"].isin(rows)]
    return pd.DataFrame(_pairs(family, rows))


def _pairs(
    family: Family, rows: tuple[int, ...] | None, *_also_read: object
) -> dict[str, np.ndarray]:
    model, labels, parts = model_of(family), family.labels, []
    genes = slice(rows[0], rows[0] + 1) if rows and len(rows) == 1 else ALL_GENES
    order, scored_rows = model.hierarchy.under(), np.arange(len(family.dataset))[genes]
    least = special.logit(LOWEST_PROBABILITY) - 1e-3
    limits = np.array([[np.interp(least, *one.knots[::-1])] for one in model.calibrations])
    batches = (
        (classes, levels[:, 1:], limits) for classes, levels, _ in model.batches(order, genes)
    )
    if not family.can_calibrate:
        scored = model.class_scores(order)
        batches = ((np.array([s.place]), s.score[None, None], np.array(s.cut)) for s in scored)
    settled = sparse.csr_array((labels.positive + labels.negative)[genes][:, family.columns].T)
    for classes, strengths, limit in batches:
        wanted = (strengths >= limit).any(axis=1) if rows is None else np.isin(scored_rows, rows)
        at = np.nonzero(wanted & ~settled[classes].toarray())
        match, score = (model.calibrations[n].log_odds(strengths[:, n][at]) for n in (0, -1))
        places = np.array([scored_rows[at[1]], family.columns[classes[at[0]]]], np.int32)
        part = {"row": places[0], "column": places[1], "score": score}
        part["match"] = special.expit(match) if family.can_calibrate else match * np.nan
        part["probability"] = special.expit(score) if model.record else score * np.nan
        part["gain"] = part["probability"] / model.chances[classes[at[0]]]
        if rows is None:
            leads = lead_kinds(family.dataset, labels, family.keys[classes], family.sources)
            part["lead"] = leads[at]
        parts.append(part)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


_stored_pairs = cached(keep=1, on_disk=True)(_pairs)
