"""Held-out scores of several methods as tables, with means, intervals and paired differences."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pucore.evaluation.metrics import Metrics
from pucore.evaluation.protocols import Protocol
from pucore.learners.validation import average_precision
from pucore.regulation.regulators import sigma_factors

ALL, WITHOUT_SIGMA = "all", "without sigma factors"

MEASURES = ("ap", "auroc", "f1")
#: The size groups of Chen 2010, by known genes.
GROUPS = ("<60", "60-100", "100-300", ">300")
_RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Evaluation:
    protocol: Protocol
    #: By method, then by class. Its arrays run over the genes of `protocol.tested[key]`.
    metrics: Mapping[str, Mapping[str, Metrics]]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each method and class.

        `genes` counts the known genes, `positives` the true ones among those tested, and `right`
        the true ones among those `predicted`.
        """
        labels = self.protocol.labels
        names, sizes = labels.classes["name"].to_dict(), labels.sizes.to_dict()
        return pd.DataFrame(
            {
                "method": method,
                labels.kind: key,
                "name": names[key],
                "genes": sizes[key],
                "ap": found.ap,
                "auroc": found.auroc,
                "f1": found.f1,
                "chance": found.chance,
                "positives": int(found.truth.sum()),
                "predicted": int(found.predicted.sum()),
                "right": int(found.truth[found.predicted].sum()),
            }
            for method, by_class in self.metrics.items()
            for key, found in by_class.items()
        )

    def pooled(self, method: str, keys: Iterable[str] | None = None) -> Metrics:
        """One ranking of all pairs of a class and a gene, over `keys` or all classes."""
        by_class = self.metrics[method]
        parts = [by_class[key] for key in (by_class if keys is None else keys)]
        return Metrics(
            np.concatenate([part.truth for part in parts]),
            np.concatenate([part.score for part in parts]),
            np.concatenate([part.predicted for part in parts]),
        )

    @cached_property
    def scopes(self) -> dict[str, list[str]]:
        """All classes, and if some are sigma factors, whose regulons swamp the rest, the others."""
        keys = others = self.protocol.keys
        if self.protocol.labels.kind == "regulator":
            sigma = sigma_factors(self.protocol.dataset)
            others = [key for key in keys if key not in sigma]
        return {ALL: keys, **({WITHOUT_SIGMA: others} if 0 < len(others) < len(keys) else {})}

    @cached_property
    def pooled_by_scope(self) -> dict[tuple[str, str], Metrics]:
        """By scope and method."""
        return {
            (scope, method): self.pooled(method, keys)
            for scope, keys in self.scopes.items()
            for method in self.metrics
        }

    def pooled_table(self) -> pd.DataFrame:
        """Mean and pooled measures for each method and scope."""
        return pd.DataFrame(
            {
                "method": method,
                "scope": scope,
                "classes": len(self.scopes[scope]),
                "mean_ap": np.mean([self.metrics[method][key].ap for key in self.scopes[scope]]),
                "pooled_ap": pooled.ap,
                "pooled_auroc": pooled.auroc,
                "pooled_f1": pooled.f1,
                "recall_at_60": pooled.recall_at(0.6),
                "recall_at_80": pooled.recall_at(0.8),
            }
            for (scope, method), pooled in self.pooled_by_scope.items()
        )

    def sample_table(self) -> pd.DataFrame:
        """What each method gave in the one fit of `Protocol.sample`, to check it again later."""
        ((key, rows),) = self.protocol.sample().tested.items()
        part = rows[self.protocol.tested[key]]
        records = []
        for method, by_class in self.metrics.items():
            truth, score = by_class[key].truth[part], by_class[key].score[part]
            records.append(
                (method, key, average_precision(truth, score), score.mean(), score.std())
            )
        return pd.DataFrame(records, columns=["method", "key", "ap", "mean", "spread"])


def class_column(table: pd.DataFrame) -> str:
    return "term" if "term" in table else "regulator"


def size_groups(genes: pd.Series) -> pd.Series:
    return pd.cut(genes, [0, 59, 100, 300, np.inf], labels=GROUPS).rename("group")


def interval(values: np.ndarray) -> tuple[float, float]:
    """A 95% percentile bootstrap interval for the mean. NaN for fewer than three values."""
    if len(values) < 3:
        return np.nan, np.nan
    rng = np.random.default_rng(0)
    resampled = np.sort(values)[rng.integers(len(values), size=(_RESAMPLES, len(values)))]
    low, high = np.quantile(resampled.mean(axis=1), [0.025, 0.975])
    return float(low), float(high)


def method_means(table: pd.DataFrame) -> pd.DataFrame:
    """For each method, the mean of each measure over classes, with `_low` and `_high` bounds."""
    rows = []
    for method, part in table.groupby("method", sort=False):
        row = {"method": method, "classes": len(part)}
        for measure in MEASURES:
            low, high = interval(part[measure].to_numpy())
            row |= {measure: part[measure].mean(), f"{measure}_low": low, f"{measure}_high": high}
        rows.append(row)
    return pd.DataFrame(rows)


def differences(table: pd.DataFrame, reference: str, measure: str = "ap") -> pd.DataFrame:
    """Each other method minus `reference`, class by class: mean, interval and tally."""
    wide = table.pivot(index=class_column(table), columns="method", values=measure)
    rows = []
    for method in table["method"].unique():
        if method != reference:
            gap = (wide[method] - wide[reference]).dropna().to_numpy()
            rows.append((method, gap.mean(), *interval(gap), (gap > 0).sum(), (gap < 0).sum()))
    return pd.DataFrame(rows, columns=["method", "difference", "low", "high", "better", "worse"])


def by_size(table: pd.DataFrame, column: str = "f1", how: str = "mean") -> pd.DataFrame:
    """Methods by size groups: `how`, a pandas reduction, of `column`. NaN for an empty group."""
    grouped = table.groupby(["method", size_groups(table["genes"])], observed=True)[column]
    wide = grouped.agg(how).unstack().rename(columns=str)
    return wide.reindex(index=table["method"].unique(), columns=list(GROUPS))
