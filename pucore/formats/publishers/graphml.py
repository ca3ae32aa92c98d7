"""GraphML, as Cytoscape, igraph, Gephi, networkx and pucore write it, turned into an edge list."""

from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import InMemory, Known, TextFile
from pucore.formats.frames import frame_as_tsv
from pucore.formats.identifiers import known_share
from pucore.formats.known_formats import plain_name
from pucore.wording import left_out

#: The whole document is held in memory, at many times its size.
_MOST_CHARACTERS = 200 * 10**6
#: Attributes that may name a node, the best first. Its own id may be only a number, such as n0.
_NAMES = ("gene", "genesymbol", "symbol", "genename", "displayname", "name", "sharedname", "label")
_ID = "id"


def edge_list(file: TextFile, known: Known | None, directed: bool) -> TextFile:
    """Return a table of `source`, `target` and each link's attributes, which keeps the format."""
    graph = _parsed(file)
    if not graph.number_of_edges():
        raise InputError("The network has no links.")
    if directed and not graph.is_directed():
        raise InputError(
            "The network is undirected, so it does not say which end regulates. Give it as "
            "interactions."
        )
    nodes = pd.DataFrame([about for _, about in graph.nodes(data=True)], list(graph), dtype=object)
    nodes = nodes.rename(columns=plain_name).fillna("").astype("str")
    nodes = nodes.loc[:, ~nodes.columns.duplicated()].assign(**{_ID: nodes.index})
    attribute = _naming_attribute(nodes, known)
    targets = nodes[attribute]
    # In pucore's own networks a regulator has a name of its own, and need not be a gene.
    regulators = nodes["regulator"] if directed and "regulator" in nodes else targets
    sources = regulators.mask(regulators == "", targets)
    a, b, attributes = zip(*graph.edges(data=True), strict=True)
    links = pd.DataFrame(list(attributes)).drop(columns=["source", "target"], errors="ignore")
    links.insert(0, "source", sources[list(a)].to_numpy())
    links.insert(1, "target", targets[list(b)].to_numpy())
    notes = [f"Nodes go by their {attribute!r}."]
    alone = [node for node, partners in graph.degree if not partners]
    notes += left_out(targets[alone], "gene", "with no partner")
    table = TextFile(InMemory(file.name, frame_as_tsv(links, is_matrix=False)))
    table.format, table.notes = file.format, (*file.notes, *notes)
    return table


def _parsed(file: TextFile) -> Any:
    # Slow to import, and few builds need it.
    import networkx as nx

    with file.open() as stream:
        text = stream.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise InputError("GraphML is read up to 200 MB. Export the network as an edge list.")
    try:
        return nx.parse_graphml(text.lstrip())
    except (ParseError, nx.NetworkXError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"This GraphML cannot be read ({error}). Export the network again, or as SIF or an "
            "edge list."
        ) from error


def _naming_attribute(nodes: pd.DataFrame, known: Known | None) -> str:
    """Return the first attribute whose names are about as well known as any."""
    offered = [name for name in _NAMES if name in nodes and (nodes[name] != "").mean() > 0.5]
    offered = [name for name in offered if nodes[name].nunique() > len(nodes) / 3]
    # Small numbers are Entrez ids too, so they count only where there is nothing else.
    names = [c for c in (*offered, _ID) if not nodes[c].str.fullmatch(r"n?\d*").all()]
    shares = {name: known_share(nodes[name], known) for name in names or [*offered, _ID]}
    return next(name for name, share in shares.items() if share >= 0.9 * max(shares.values()))
