"""Chen 2010: F1 on a fifth of the known genes (Tables 1-4), and a later release (5, 6, Fig. 1)."""

from collections import defaultdict

import numpy as np
import pandas as pd

from pucore.evaluation.contenders import BASELINES
from pucore.evaluation.experiments import published
from pucore.evaluation.experiments.findings import (
    NONE,
    Explanation,
    Findings,
    Section,
    beside_printed,
    title_of,
)
from pucore.evaluation.experiments.study import CHEN_GROUP_SIZES, Study
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import GROUPS, Evaluation, by_size

GAINED = "Gained the term"
_GENES = 10


def plan(study: Study) -> list[Comparison]:
    return [study.against_baselines(study.single_split())]


def tabulate(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    (evaluation,) = evaluations
    data = published.chen_data(study.dataset, study.labels, evaluation.protocol.keys)
    return {"rows": evaluation.table, "data": data}


def explain(findings: Findings) -> Explanation:
    rows = findings.rows.assign(missed=findings.rows["right"] == 0)
    f1 = by_size(rows)
    sections = [
        group_section("Table 1. Terms by their number of known genes", rows),
        Section(
            "Table 2. Terms with nothing recalled",
            beside_printed(by_size(rows, "missed", "sum"), published.NOTHING_RECALLED, ".0f"),
            "No held-out gene of the term was predicted. Its F1 is then 0, as in the paper.",
        ),
        Section(
            "Table 3. Mean F1", beside_printed(f1, published.MEAN_F1, ".3f"), published.IN_BRACKETS
        ),
        Section(
            "Table 4. Variance of F1",
            beside_printed(by_size(rows, "f1", "var"), published.F1_VARIANCE, ".3f"),
        ),
        Section(
            "Mean average precision",
            beside_printed(by_size(rows, "ap"), pd.DataFrame(), ".3f"),
            "Not in the paper. Unlike F1, it does not depend on where a method puts its cut.",
        ),
        published.data_section(findings.tables["data"], published.CHEN),
    ]
    return Explanation(claim_verdict(f1, published.MEAN_F1, "mean F1"), sections)


def group_section(title: str, rows: pd.DataFrame) -> Section:
    sizes = by_size(rows, "f1", "size").head(1).fillna(0).set_axis(["Terms"])
    table = beside_printed(sizes, pd.DataFrame(CHEN_GROUP_SIZES, ["Terms"]), ".0f")
    return Section(title, table.rename(columns={"Method": "Known genes"}), published.IN_BRACKETS)


def claim_verdict(measured: pd.DataFrame, in_print: pd.DataFrame, measure: str) -> str:
    """What became of the claim that SPE-RNE leads in every group, and most on small terms."""
    measured = measured[~measured.index.isin(BASELINES)].dropna(axis="columns")
    smallest = measured.columns[0]
    terms = f"terms with {smallest.replace('<', 'under ').replace('>', 'over ')} known genes"
    ranked = measured[smallest].sort_values(ascending=False)
    leader = f"{title_of(ranked.index[0])} leads there with {ranked.iloc[0]:.2f}."
    if "spe-rne" not in measured.index:
        return f"The paper's claim is about the {measure} of {terms}. {leader}"
    here, there = ranked["spe-rne"], in_print.at["spe-rne", smallest]
    relation = "falls short of" if here < there else "reaches"
    text = f"On {terms}, SPE-RNE's {measure} of {here:.2f} {relation} the printed {there:.2f}."
    if len(ranked) > 1:
        led = (measured.loc["spe-rne"] == measured.max()).sum()
        text += "" if here == ranked.iloc[0] else f" {leader}"
        text += (
            f" In print SPE-RNE is best in all {len(GROUPS)} size groups; here, in {led} of "
            f"{len(measured.columns)}."
        )
    return text


def plan_later(study: Study) -> list[Comparison]:
    return [study.against_baselines(study.later_release())]


def tabulate_later(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    (evaluation,) = evaluations
    protocol, methods = evaluation.protocol, study.request.method
    later = str(protocol.truth.origin["release"])
    return {
        "rows": evaluation.table,
        "genes": _most_predicted(evaluation, "spe-rne" if "spe-rne" in methods else methods[0]),
        "data": published.chen_data(study.dataset, study.labels, protocol.keys, later),
    }


def found_by_size(rows: pd.DataFrame) -> pd.DataFrame:
    """Fig. 1: how many genes a term were rightly predicted, and how many there were to find."""
    methods = rows[~rows["method"].isin(BASELINES)]
    gained = by_size(methods, "positives").head(1).set_axis([GAINED])
    return pd.concat([by_size(methods, "right"), gained])


def explain_later(findings: Findings) -> Explanation:
    rows, nothing = findings.rows, pd.DataFrame()
    auroc = by_size(rows, "auroc")
    predicted = by_size(rows[~rows["method"].isin(BASELINES)], "predicted")
    sections = [
        group_section("Terms that some unknown gene later gained", rows),
        Section(
            "Table 5. Mean area under the ROC curve",
            beside_printed(auroc, published.LATER_AUROC, ".3f"),
        ),
        Section(
            "Fig. 1. Rightly predicted genes, on average a term",
            beside_printed(found_by_size(rows), nothing, ".1f"),
            "The paper draws these as bars and gives no figures.",
        ),
        Section(
            "All predicted genes, on average a term",
            beside_printed(predicted, nothing, ".1f"),
            "Not in the paper. A method can do well in Fig. 1 just by predicting many genes.",
        ),
        _gene_section(findings.tables["genes"]),
        published.data_section(findings.tables["data"], published.CHEN),
    ]
    return Explanation(claim_verdict(auroc, published.LATER_AUROC, "mean ROC area"), sections)


def _most_predicted(evaluation: Evaluation, method: str) -> pd.DataFrame:
    """As in the paper, among the genes that had some term of the aspect by the later release."""
    protocol = evaluation.protocol
    terms: dict[int, dict[str, bool]] = defaultdict(dict)
    for key, found in evaluation.metrics[method].items():
        rows = np.flatnonzero(protocol.tested[key])
        studied = protocol.truth.annotated(protocol.labels.classes.at[key, "aspect"])
        for at in np.flatnonzero(found.predicted & studied[rows]):
            terms[rows[at]][key] = bool(found.truth[at])
    genes = protocol.dataset.genes
    records = [
        (method, genes.index[row], genes["name"].iloc[row], key, confirmed)
        for row in sorted(terms, key=lambda row: (-len(terms[row]), row))[:_GENES]
        for key, confirmed in terms[row].items()
    ]
    return pd.DataFrame(records, columns=["method", "gene", "name", "term", "confirmed"])


def _gene_section(predictions: pd.DataFrame) -> Section:
    records = [
        (
            gene if name == gene else f"{name} ({gene})",
            f"{part['confirmed'].sum()} of {len(part)}",
            ", ".join(part.loc[part["confirmed"], "term"]) or NONE,
            ", ".join(part.loc[~part["confirmed"], "term"]) or NONE,
        )
        for (gene, name), part in predictions.groupby(["gene", "name"], sort=False)
    ]
    by = f" by {title_of(predictions['method'].iloc[0])}" if records else ""
    in_print = ", ".join(f"{gene} ({terms})" for gene, terms in published.MOST_CONFIRMED.items())
    return Section(
        f"Table 6. The genes with the most terms predicted{by}",
        pd.DataFrame(records, columns=["Gene", "Confirmed", "Confirmed terms", "Not confirmed"]),
        "Among genes that were unknown and have since been annotated, and over the terms tested "
        f"above. The paper lists only confirmed terms, for {in_print}.",
    )
