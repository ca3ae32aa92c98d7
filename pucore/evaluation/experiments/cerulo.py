"""Cerulo 2010: SIRENE against the unsupervised methods, on all links ranked together."""

import pandas as pd

from pucore.evaluation.contenders import Contender
from pucore.evaluation.experiments import published
from pucore.evaluation.experiments.comparison import pooled_sections, pooled_tables
from pucore.evaluation.experiments.findings import (
    LEAK,
    Explanation,
    Findings,
    Section,
    beside_printed,
    scope_words,
    title_of,
)
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import ALL, WITHOUT_SIGMA, Evaluation
from pucore.methods.table import METHODS

SIRENE_BIAS = f"SIRENE-Bias{LEAK}"
_RECALLS = {"recall_at_60": "At 60% precision", "recall_at_80": "At 80% precision"}
_DEPTHS = (50, 100, 200, 400)


def plan(study: Study) -> list[Comparison]:
    comparisons = [study.against_baselines(study.cross_validation())]
    if "sirene" in study.request.method and study.dataset.has("operons"):
        biased = Contender.of(study.settings("sirene"), SIRENE_BIAS)
        comparisons.append((study.cross_validation(splitting_operons=True), [biased]))
    return comparisons


def tabulate(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    data = published.cerulo_data(study.dataset, study.labels, evaluations[0].protocol.keys)
    return pooled_tables(evaluations) | {"data": data}


def explain(findings: Findings) -> Explanation:
    pooled, top = findings.tables["pooled"], findings.tables["top"]
    recalls = pooled[pooled["scope"] == ALL].set_index("method")[list(_RECALLS)]
    caption = published.IN_BRACKETS
    if SIRENE_BIAS in recalls.index:
        caption += " SIRENE-Bias is SIRENE on folds that split operons: a leak, not a method."
    scope = pooled["scope"].iloc[-1]
    right = top[(top["scope"] == scope) & top["depth"].isin(_DEPTHS)]
    right = right.pivot_table("right", "method", "depth", sort=False).add_prefix("Top ")
    recall = beside_printed(recalls, published.RECALL_AT_PRECISION, ".1%").rename(columns=_RECALLS)
    sections = [
        Section("Recall of the known links", recall, caption),
        *pooled_sections(pooled),
        Section(
            f"Known links among the top N: {scope_words(pooled['classes'].iloc[-1], scope)}",
            beside_printed(right, pd.DataFrame(), ".0f"),
            "The slides draw this for the human regulator MYC, and give no figures.",
        ),
        published.data_section(findings.tables["data"], published.CERULO),
    ]
    return Explanation(_verdict(pooled), sections)


def _verdict(pooled: pd.DataFrame) -> str:
    recall = pooled.set_index(["scope", "method"])["recall_at_60"]
    first = pooled["method"].iloc[0]
    text = f"At 60% precision {title_of(first)} recalls {recall[ALL, first]:.1%} of the known links"
    if first in published.RECALL_AT_PRECISION.index:
        text += f", against {published.RECALL_AT_PRECISION.at[first, 'recall_at_60']:.1%} in print"
    if (WITHOUT_SIGMA, first) in recall:
        text += f", and {recall[WITHOUT_SIGMA, first]:.1%} without sigma factors"
    others = recall[ALL].drop(first)
    unsupervised = others[[m in METHODS and not METHODS[m].supervised for m in others.index]]
    if len(unsupervised):
        text += f". The best unsupervised method recalls {unsupervised.max():.1%}"
    return f"{text}. The size of each regulon alone gives {recall[ALL, 'regulon-size']:.1%}."
