"""A dataset's `embeddings` table, which holds one or more tables of features side by side.

A column of a named table is labelled "NAME|NUMBER". Any other belongs to the unnamed table.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd


def feature_tables(embeddings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By name, in their order, each with only the genes that it has values for."""
    names = table_names(embeddings.columns)
    return {
        name: embeddings.loc[:, names == name].dropna(how="all")
        for name in dict.fromkeys(names.tolist())
    }


def joined_features(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    names = [name for name, table in tables.items() for _ in table.columns]
    joined = pd.concat(tables.values(), axis="columns").sort_index()
    return joined.set_axis(column_labels(names), axis="columns")


def table_names(labels: pd.Index) -> np.ndarray:
    return np.array([str(label).rpartition("|")[0] for label in labels], str)


def column_labels(names: Sequence[str]) -> list[str | int]:
    return [f"{name}|{at}" if name else at for at, name in enumerate(names)]
