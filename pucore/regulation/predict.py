"""A regulator's predicted targets as a table, with whether it would switch each on or off."""

import numpy as np
import pandas as pd

from pucore.regulation.links import known_signs, one_sided_links, withheld_targets
from pucore.regulation.profiles import gene_profiles, regulator_profiles
from pucore.regulation.regulators import regulator_rows
from pucore.sources.positions import operon_names
from pucore.tasks.ranking import EXPLAINED, Ranking, gene_table
from pucore.tasks.task import Task

SIGN_WORDS = {1: "activated", -1: "repressed", 0: ""}
#: Without signed targets, a weaker correlation with the regulator gives no sign.
_WEAKEST_CORRELATION = 0.2
#: Weighs the votes as SIRENE's default kernel does.
_SHARPNESS = 7


def target_table(
    result: Ranking,
    top: int | None = None,
    *,
    include_known: bool = False,
    explained: int = EXPLAINED,
) -> pd.DataFrame:
    """The common columns, each gene's likely `sign`, `operon` and `shares_operon`, and `method`.

    If some known targets were not used, `withheld` marks them.
    """
    task, dataset = result.task, result.task.dataset
    more = {
        "sign": likely_signs(task),
        "operon": operon_names(dataset),
        "shares_operon": task.operon_mates.astype(int),
        "method": np.full(len(dataset), result.settings.method_name, object),
    }
    if "known_share" in task.labels.origin:
        more["withheld"] = withheld_targets(task).astype(int)
    return gene_table([result], top, include_known, explained, more)


def likely_signs(task: Task, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Return 1 (activated), -1 (repressed) or 0 (cannot tell) for all genes, or those in `rows`.

    Known signs stand. The known targets with a sign vote, those most correlated with the gene
    counting most. Most regulators are switched by a ligand and not by their own transcript, so the
    regulator's profile decides only where no sign is known.

    Links whose source tells only repression would tilt the vote. They take part only if most of
    them repress, which then holds whatever the others do.
    """
    dataset = task.dataset
    column = task.column
    known = known_signs(dataset, task.labels)[:, [column]].toarray().ravel()
    if not dataset.has("expression"):
        return known[rows]
    profiles = gene_profiles(dataset)
    one_sided = one_sided_links(dataset, task.labels)[:, [column]].toarray().ravel()
    mostly_repress = 2 * (known[one_sided] < 0).sum() > one_sided.sum()
    voters = np.flatnonzero((known != 0) & (~one_sided | mostly_repress))
    if len(voters) or one_sided.any():
        votes = np.exp(_SHARPNESS * profiles[rows] @ profiles[voters].T) @ known[voters]
    else:
        votes = profiles @ regulator_profiles(dataset)[column]
        votes[np.abs(votes) < _WEAKEST_CORRELATION] = 0
        votes[regulator_rows(dataset)[task.key]] = 0
        votes = votes[rows]
    return np.where(task.positive[rows], known[rows], np.sign(votes)).astype(np.int8)
