"""Evidence as a column of a result's table."""

import pandas as pd

from pucore.auto.evidence import evidence_lines
from pucore.ranking.result import Result

#: Far down a list there is nothing to explain, and a line for every gene would take seconds.
_MOST_EXPLAINED = 500


def has_evidence(result: Result) -> bool:
    return result.settings.method_name == "auto" and result.scores.model is not None


def with_evidence(result: Result, table: pd.DataFrame, most: int = _MOST_EXPLAINED) -> pd.DataFrame:
    """`table`, made from `result.table()`, with `evidence` for its first rows if there is any."""
    if not has_evidence(result):
        return table
    lines = evidence_lines(result, table.index[:most])
    explained = table.assign(evidence=lines + [""] * (len(table) - len(lines)))
    return explained[[*explained.columns.drop("description"), "description"]]
