"""Any methods on the same held-out genes: class by class, and with all links in one ranking."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pucore.evaluation.contenders import BASELINES
from pucore.evaluation.experiments.findings import (
    Explanation,
    Findings,
    Section,
    number,
    scope_words,
    title_of,
    with_interval,
)
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.metrics import Metrics
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import MEASURES, Evaluation, by_size, differences, method_means
from pucore.wording import count

_UNDERESTIMATE = (
    "Precision is an underestimate: some genes counted as wrong are just not known yet."
)

#: Finest near 0, where the methods differ most.
_ALONG = np.linspace(0, 1, 81) ** 2
_DEPTHS = (0, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400)
_SINGLE_REGULATORS = 4


def plan(study: Study) -> list[Comparison]:
    protocol = study.later_release() if study.request.later else study.cross_validation()
    return [study.against_baselines(protocol)]


def tabulate(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    if study.kind == "regulator":
        return pooled_tables(evaluations)
    return {"rows": evaluations[0].table}


def explain(findings: Findings) -> Explanation:
    rows, kind = findings.rows, findings.kind
    means = method_means(rows)
    sections = [_means(means, kind)]
    if len(means) > 1:
        sections.append(_differences(rows, means["method"].iloc[0], kind))
    if kind == "regulator":
        sections += pooled_sections(findings.tables["pooled"])
    else:
        f1 = by_size(rows).map(number).rename_axis(index="Method", columns=None)
        sections.append(Section("Mean F1 by the term's known genes", f1.reset_index()))
    return Explanation(_verdict(rows, means, kind), sections)


def _means(means: pd.DataFrame, kind: str) -> Section:
    table = {"Method": means["method"]}
    for measure in MEASURES:
        columns = means[[measure, f"{measure}_low", f"{measure}_high"]]
        table[measure.upper()] = [with_interval(*row) for row in columns.to_numpy()]
    return Section(
        f"Mean over {count(means['classes'].iloc[0], kind)}",
        pd.DataFrame(table),
        f"In brackets, a 95% bootstrap interval over {kind}s. AP is average precision: 1 if all "
        "held-out genes come first.",
    )


def _differences(rows: pd.DataFrame, reference: str, kind: str) -> Section:
    gaps = differences(rows, reference)
    columns = gaps[["difference", "low", "high"]]
    table = {
        "Method": gaps["method"],
        "Difference in AP": [with_interval(*row, form="+.3f") for row in columns.to_numpy()],
        "Better on": gaps["better"].astype(str),
        "Worse on": gaps["worse"].astype(str),
    }
    return Section(
        f"Against {title_of(reference)}, {kind} by {kind}",
        pd.DataFrame(table),
        "Where the interval holds 0, this data cannot tell the two apart.",
    )


def _verdict(rows: pd.DataFrame, means: pd.DataFrame, kind: str) -> str:
    ranked = means.set_index("method")["ap"].sort_values(ascending=False)
    best, *others = ranked.index[~ranked.index.isin(BASELINES)]
    text = (
        f"{title_of(best)} {'ranks held-out genes best, with' if others else 'has'} a mean average "
        f"precision of {ranked[best]:.2f} over {count(means['classes'].iloc[0], kind)}, where "
        f"chance is {rows['chance'].mean():.2g}."
    )
    if others:
        gap = differences(rows, best).set_index("method").loc[others[0]]
        clear = "clearly behind" if gap["high"] < 0 else "too close to tell apart"
        text += f" {title_of(others[0])} is next at {ranked[others[0]]:.2f}, {clear}."
    if len(trivial := ranked[ranked.index.isin(BASELINES)]):
        text += f" The best trivial baseline gets {trivial.iloc[0]:.2f}."
    return text


def pooled_tables(evaluations: Sequence[Evaluation]) -> dict[str, pd.DataFrame]:
    """`rows`, and by scope `pooled`, `curves` and `top`, which also has the largest regulons."""
    first = evaluations[0]
    sizes = first.protocol.labels.sizes[list(first.scopes.values())[-1]]
    rankings = {at: one for each in evaluations for at, one in each.pooled_by_scope.items()}
    alone = {
        (key, method): by_class[key]
        for key in sizes.nlargest(_SINGLE_REGULATORS).index
        for each in evaluations
        for method, by_class in each.metrics.items()
        if key in by_class
    }
    top = [
        (scope, method, depth, ranking.right_in_top(depth))
        for (scope, method), ranking in (rankings | alone).items()
        for depth in _DEPTHS
    ]
    curves = [_curves(one).assign(scope=at[0], method=at[1]) for at, one in rankings.items()]
    return {
        "rows": pd.concat([each.table for each in evaluations], ignore_index=True),
        "pooled": pd.concat([each.pooled_table() for each in evaluations], ignore_index=True),
        "curves": pd.concat(curves, ignore_index=True),
        "top": pd.DataFrame(top, columns=["scope", "method", "depth", "right"]),
    }


def pooled_sections(pooled: pd.DataFrame) -> list[Section]:
    sections: list[Section] = []
    for scope, part in pooled.groupby("scope", sort=False):
        table = {
            "Method": part["method"],
            "Mean AP": part["mean_ap"].map(number),
            "Pooled AP": part["pooled_ap"].map(number),
            "Pooled AUROC": part["pooled_auroc"].map(number),
            "Recall at 60% precision": part["recall_at_60"].map("{:.1%}".format),
            "Recall at 80% precision": part["recall_at_80"].map("{:.1%}".format),
        }
        title = f"All links in one ranking: {scope_words(part['classes'].iloc[0], scope)}"
        sections.append(Section(title, pd.DataFrame(table), "" if sections else _UNDERESTIMATE))
    return sections


def _curves(ranking: Metrics) -> pd.DataFrame:
    """The `precision` at a recall of `x`, and the `true_rate` at a false positive rate of `x`."""
    recall, precision = ranking.pr_curve
    reached = np.searchsorted(recall, _ALONG.clip(min=1e-12))
    true_rate = np.interp(_ALONG, *ranking.roc_curve)
    return pd.DataFrame({"x": _ALONG, "precision": precision[reached], "true_rate": true_rate})
