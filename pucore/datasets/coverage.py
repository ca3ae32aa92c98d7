"""How much of a dataset each of its sources covers."""

import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.ontology import ELECTRONIC, term_labels
from pucore.datasets.tables import PREDICTED, genes_in
from pucore.wording import count

_SIMILARITIES = ("proteins", "embeddings", "expression", "interactions", "promoters")
_STATEMENTS = ("literature", "annotations", "regulators", "regulations", "operons", "positions")
_KINDS = (*_SIMILARITIES, *_STATEMENTS)


def coverage(dataset: Dataset) -> pd.DataFrame:
    """A row for each source: `source`, the `genes` it has data on, their `share`, a `detail`."""
    rows = [row for kind in _KINDS if dataset.has(kind) for row in _source_rows(dataset, kind)]
    table = pd.DataFrame(rows, columns=["source", "genes", "detail"])
    table.insert(2, "share", table["genes"] / len(dataset))
    return table


def _source_rows(dataset: Dataset, kind: str) -> list[tuple[str, int, str]]:
    table = dataset.table(kind)
    if kind == "interactions":
        return [
            (_titled(kind, name), len(genes_in(kind, pairs)), count(len(pairs), "pair"))
            for name, pairs in table.groupby("network")
        ]
    if kind == "embeddings":
        return [
            (_titled(kind, source.partition(":")[2] or kind), len(t), count(t.shape[1], "feature"))
            for source, t in dataset.features.items()
        ]
    if kind == "regulators":
        genes = table["genes"].str.split("|").explode()
        row = ("Regulators", genes[genes != ""].nunique(), f"{len(table):,}, with no known targets")
        return [] if dataset.has("regulations") else [row]
    if kind == "annotations":
        return [_release_row(dataset, release) for release in dataset.manifest.releases]
    label = PREDICTED if kind == "operons" and dataset.has_predicted_operons else ""
    return [(kind.capitalize() + label, len(genes_in(kind, table)), _detail(kind, table))]


def _release_row(dataset: Dataset, release: str) -> tuple[str, int, str]:
    rows = dataset.table("annotations")
    labels = term_labels(
        rows[rows["release"] == release], dataset.genes.index, dataset.ontology, [ELECTRONIC]
    )
    annotated = int((labels.positive.sum(axis=1) > 0).sum())
    detail = f"{count((labels.sizes >= 5).sum(), 'term')} with 5 or more genes"
    return _titled("annotations", release), annotated, detail


def _titled(kind: str, name: str) -> str:
    return kind.capitalize() + ("" if name.lower() == kind else f": {name}")


def _detail(kind: str, table: pd.DataFrame) -> str:
    if kind == "expression":
        missing = table.isna().to_numpy().mean()
        return count(table.shape[1], "sample") + (f", {missing:.0%} missing" if missing else "")
    if kind == "regulations":
        return (
            f"{count(len(table), 'link')} from {count(table['regulator'].nunique(), 'regulator')}"
        )
    if kind == "literature":
        return f"{count(len(table), 'link')} to {count(table['paper'].nunique(), 'paper')}"
    if kind == "operons":
        return count(table["operon"].nunique(), "operon")
    if "sequence" in table:
        return f"median length {table['sequence'].str.len().median():,.0f}"
    return ""
