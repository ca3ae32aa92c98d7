"""One gene's terms and regulators, known and predicted, and its terms on the ontology's graph."""

import networkx as nx
import numpy as np
import pandas as pd

from pucore.analysis.assignments import most_specific
from pucore.analysis.graph import Role, new_graph, present
from pucore.auto.candidates import likely_for_gene
from pucore.auto.scoring import families_of
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.ontology import NO_DATA
from pucore.regulation.links import known_signs
from pucore.regulation.predict import likely_signs
from pucore.tasks.method import SHARES, Settings, strength_of
from pucore.tasks.predictable import is_predictable
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

_EFFECTS = {1: "activates", -1: "represses", 0: "unknown"}
_MOST_REGULATORS = 30
#: To predict a broader term, such as "Phenotypic abnormality", says next to nothing.
MOST_GENES = 2000
_BANDS = (0.3, 0.6)

#: Of the known terms, and again of the predicted ones.
MOST_TERMS = 4
_MOST_FORKS = 6
_ROOMY = 10
_ROLES: dict[Role, str] = {"known": "Known term", "predicted": "Predicted term", "other": "Root"}


def gene_terms(
    dataset: Dataset,
    labels: Labels,
    row: int,
    least: float,
    settings: Settings | None = None,
    least_match: float | None = None,
) -> pd.DataFrame:
    """By term, the known ones and those with a probability of `least` or more.

    A term without a probability needs a match of `least_match`, which by default is `least`.

    A term is `specific` if no narrower one is likewise known, or about as likely, unless it
    is predicted and has over `MOST_GENES`. It is `learnable` with enough genes to be predicted.
    """
    usable = usable_terms(labels).index
    limits = least, least_match or least
    table = _known_and_predicted(dataset, labels, row, limits, settings, scored=len(usable) > 0)
    table = table[table["known"] | is_predictable(dataset, table.index)]
    columns = labels.classes.index.get_indexer(table.index)
    # A long shot must not hide its likely parent, so terms compete only within a band.
    bands = np.where(table["known"], 0, 1 + np.digitize(table["match"], _BANDS))
    vague = ~table["known"] & (table["genes"] > MOST_GENES)
    return table.assign(
        specific=most_specific(dataset, labels.classes.index, columns, bands) & ~vague,
        learnable=usable.get_indexer(table.index) >= 0,
    )


def gene_regulators(
    dataset: Dataset, labels: Labels, row: int, least: float, settings: Settings | None = None
) -> pd.DataFrame:
    """Like `gene_terms`, with each regulator's known or likely `effect` and `shares_operon`."""
    table = _known_and_predicted(
        dataset, labels, row, (least, least), settings, scored=labels.positive.nnz > 0
    )
    table = table[table["known"] | ((~table["known"]).cumsum() <= _MOST_REGULATORS)]
    stated = known_signs(dataset, labels)[[row]].toarray()[0]
    effects, mates = [], []
    for regulator, known in table["known"].items():
        task = Task(dataset, labels, regulator)
        sign = stated[labels.classes.index.get_loc(regulator)] if known else likely_signs(task)[row]
        effects.append(_EFFECTS[sign])
        mates.append(task.operon_mates[row])
    return table.assign(effect=effects, shares_operon=mates)


def evidence_codes(task: Task, row: int) -> list[str]:
    """The GO evidence codes by which the gene is known to have the task's term."""
    dataset, origin = task.dataset, task.labels.origin
    rows = dataset.table("annotations")
    rows = rows[rows["gene"] == dataset.genes.index[row]]
    rows = rows[
        rows["release"].isin(dataset.manifest.releases_with(origin["release"])) & ~rows["negated"]
    ]
    codes = {
        code
        for term, code in zip(rows["term"], rows["evidence"], strict=True)
        if (current := dataset.ontology.current_id(term))
        and task.key in dataset.ontology.ancestors(current)
    }
    return sorted(codes - {"", NO_DATA, *origin["excluded_evidence"]})


def _known_and_predicted(
    dataset: Dataset,
    labels: Labels,
    row: int,
    limits: tuple[float, float],
    settings: Settings | None,
    scored: bool,
) -> pd.DataFrame:
    """Predictions first, best first, then known classes, smallest first."""
    known, denied = (matrix[[row]].toarray()[0] for matrix in (labels.positive, labels.negative))
    numbers = [*SHARES, "score"]
    table = labels.classes.assign(genes=labels.sizes, known=known, **dict.fromkeys(numbers, np.nan))
    likely = np.zeros(len(table), bool)
    if scored:
        families = families_of(dataset, labels, settings)
        parts = ((one.labels.classes.index, likely_for_gene(one, row)) for one in families)
        found = pd.concat(pairs.set_index(keys[pairs["column"]]) for keys, pairs in parts)
        table[numbers] = scores = found[numbers].reindex(table.index)
        above_cut = scores["match"].isna() & scores["score"].notna()
        least = np.where(scores["probability"].notna(), *limits)
        likely = ((strength_of(scores) >= least) | above_cut).to_numpy()
    predicted = table[likely & ~known & ~denied]
    return pd.concat(
        [
            predicted.sort_values(["probability", "match", "score"], ascending=False),
            table[known].sort_values("genes", kind="stable"),
        ]
    )


def term_graph(dataset: Dataset, terms: pd.DataFrame, title: str) -> nx.DiGraph:
    """The most specific of `terms`, a table from `gene_terms`, under their ancestors.

    Where that would be crowded, only the narrowest ancestors at which paths part are drawn.
    """
    ontology = dataset.ontology
    specific = terms[terms["specific"]]
    chosen = set(specific.groupby("known").head(MOST_TERMS).index)
    drawn = set().union(*map(ontology.ancestors, chosen))
    if len(drawn) > _ROOMY:
        below = {term: {c for c in chosen if term in ontology.ancestors(c)} for term in drawn}
        # Of the ancestors over the same chosen terms, the lowest says most.
        passing = {p for term in drawn for p in ontology.parents(term) if below[p] == below[term]}

        forks = [term for term in drawn - passing - chosen if len(below[term]) > 1]
        forks.sort(key=lambda term: (terms["genes"].get(term, len(dataset)), term))
        drawn = {*chosen, *forks[:_MOST_FORKS]} | {
            term for term in drawn if not ontology.parents(term)
        }
    order = nx.DiGraph()
    order.add_nodes_from(sorted(drawn))
    order.add_edges_from((a, t) for t in order for a in order if ontology.is_below(t, a))

    graph = new_graph(dataset, title, _ROLES)
    for layer, generation in enumerate(nx.topological_generations(order), 1):
        for term in sorted(generation):
            graph.add_node(term, term=term, name=ontology[term].name, layer=layer, role="other")
            if term in terms.index:
                graph.nodes[term].update(_state(terms.loc[term]))
    for above, term in sorted(nx.transitive_reduction(order).edges):
        status = "predicted" if graph.nodes[term]["role"] == "predicted" else "known"
        graph.add_edge(above, term, kind="includes", status=status)
    return graph


def _state(term: pd.Series) -> dict[str, object]:
    state: dict[str, object] = {
        "role": "known" if term["known"] else "predicted",
        "learnable": bool(term["learnable"]),
    }
    return (
        state if term["known"] else state | present(**{name: float(term[name]) for name in SHARES})
    )
