"""One gene's terms on the ontology's graph."""

import networkx as nx
import pandas as pd

from pucore.analysis.graph import Role, new_graph, present
from pucore.datasets.dataset import Dataset
from pucore.tasks.method import SHARES

#: Of the known terms, and again of the predicted ones.
MOST_TERMS = 4
_MOST_FORKS = 6
_ROOMY = 10
_ROLES: dict[Role, str] = {
    "known": "Known term",
    "predicted": "Predicted term",
    "other": "Broader term",
}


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
                graph.nodes[term].update(_state(terms.loc[term], terms.attrs["horizon"]))
    for above, term in sorted(nx.transitive_reduction(order).edges):
        status = "predicted" if graph.nodes[term]["role"] == "predicted" else "known"
        graph.add_edge(above, term, kind="includes", status=status)
    return graph


def _state(term: pd.Series, horizon: str) -> dict[str, object]:
    state: dict[str, object] = {
        "role": "known" if term["known"] else "predicted",
        "learnable": bool(term["learnable"]),
    }
    if term["known"]:
        return state
    shares = present(**{name: float(term[name]) for name in SHARES})
    return state | shares | ({"horizon": horizon} if "probability" in shares else {})
