"""A network as the data that `view.js` draws, and as one offline HTML file.

Nodes are light with dark text and links have middle tones, so one drawing serves both themes.
"""

import json
from functools import cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import networkx as nx

from pucore.analysis.graph import links_of
from pucore.cache.decorator import cached
from pucore.cache.keys import digest
from pucore.figures import style
from pucore.figures.network.layout import label, places
from pucore.sources.registry import SOURCE_TYPES
from pucore.wording import count, strength_in_words

_INK = "#1B1F24"
#: By role: fill, border and text.
_NODE_COLOURS = {
    "focus": ("#2F3B4A", "#AEB8C4", "#FFFFFF"),
    "regulator": ("#C9D6E6", "#4A5B70", _INK),
    "known": ("#FBE3D0", style.KNOWN, _INK),
    "predicted": ("#CDF2E4", style.PREDICTED, _INK),
    "other": ("#EEF0F2", style.UNLABELED, _INK),
}
#: By kind: its name in the legend, its colour and its head.
_LINK_STYLES = {
    "activates": ("Activates", style.SERIES[4], "arrow"),
    "represses": ("Represses", style.SERIES[3], "bar"),
    "regulates": ("Unknown or dual", style.UNLABELED, "circle"),
    **{
        kind: (one.legend or f"Similar {kind}", one.colour, None)
        for kind, one in SOURCE_TYPES.items()
    },
    "member": ("Belongs to the module", "#E8B48F", None),
    "includes": ("Leads to a narrower term", style.UNLABELED, "arrow"),
}
_DASHES = [6, 5]

_HERE = Path(__file__).parent
STYLE = (_HERE / "view.css").read_text("utf-8")
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def drawing(graph: nx.Graph) -> dict[str, Any]:
    """`nodes` and `edges` for vis-network, a `legend`, `title` and `height`, and a `digest`."""
    content = (graph.graph, list(graph.nodes(data=True)), list(graph.edges(data=True)))
    return _drawing(graph.is_directed(), *content)


@cached(keep=32)
def _drawing(directed: bool, about: dict, nodes: list, links: list) -> dict[str, Any]:
    graph = (nx.DiGraph if directed else nx.Graph)(**about)
    graph.update(links, nodes)
    return _draw(graph) | {"digest": digest(about, nodes, links)}


def link_in_words(graph: nx.Graph, source: str, target: str) -> str:
    link = graph.edges[source, target]
    first, second = graph.nodes[source]["name"], graph.nodes[target]["name"]
    if "evidence" in link:
        return f"{first} and {second}: {link['evidence']}"
    facts = [link["status"]]
    if strength := strength_in_words(link):
        facts.append(strength)
    elif "rank" in link:
        facts.append(f"rank {link['rank']}")
    if link.get("shares_operon"):
        facts.append("in a known target's operon")
    return f"{first} {link['kind']} {second} ({', '.join(facts)})"


def _draw(graph: nx.Graph) -> dict[str, Any]:
    # pyvis imports IPython, which would slow every page that shows no network.
    from pyvis.network import Network

    network = Network(directed=True)
    for node, (x, y) in places(graph).items():
        about = graph.nodes[node]
        text = {"label": label(about), "name": about["name"], "title": _tooltip(graph, node)}
        network.add_node(node, x=x, y=y, **text, **_node_style(about["role"]))
    for source, target, link in graph.edges(data=True):
        network.add_edge(
            source,
            target,
            title=link_in_words(graph, source, target),
            smooth=_is_bent(graph, source, target) and {"type": "curvedCW", "roundness": 0.15},
            **_link_style(link["kind"], link["status"]),
        )
    return {
        "title": graph.graph["title"],
        "height": _height([node["y"] for node in network.nodes]),
        "nodes": network.nodes,
        "edges": network.edges,
        "legend": _legend(graph),
    }


def _height(levels: list[float]) -> int:
    """In pixels: tall enough for the labels to stay legible."""
    return round(min(max(0.8 * (max(levels) - min(levels)) + 45, 360), 720))


def _node_style(role: str) -> dict[str, Any]:
    fill, border, ink = _NODE_COLOURS[role]
    colours = {"background": fill, "border": border}
    return {
        "shape": "box",
        "color": colours | {"highlight": colours, "hover": colours},
        "font": {"color": ink, "size": 17 if role == "focus" else 14},
        "shapeProperties": {
            "borderDashes": role == "predicted" and [4, 3],
            "borderRadius": 3 if role in ("focus", "regulator") else 11,
        },
    }


def _link_style(kind: str, status: str) -> dict[str, Any]:
    _, colour, head = _LINK_STYLES[kind]
    size = {"arrow": 0.65, "bar": 0.7, "circle": 0.35, None: 0}[head]
    return {
        "color": {"color": colour, "highlight": colour, "hover": colour},
        "dashes": status == "predicted" and _DASHES,
        # Only an arrow's head is long enough to cover the end of its line.
        "arrowStrikethrough": head != "arrow",
        "arrows": {"to": {"enabled": bool(head), "type": head or "arrow", "scaleFactor": size}},
    }


def _is_bent(graph: nx.Graph, source: str, target: str) -> bool:
    """A straight link would hide its reverse, or run through the other nodes of its layer."""
    layer = graph.nodes[source].get("layer")
    mutual = graph.is_directed() and graph.has_edge(target, source)
    return mutual or (layer is not None and layer == graph.nodes[target]["layer"])


def _tooltip(graph: nx.Graph, node: str) -> str:
    about = graph.nodes[node]
    facts = [about["name"], node, graph.graph["roles"][about["role"]]]
    if strength := strength_in_words(about):
        facts.append(strength)
    facts.append(f"{count(len(links_of(graph, node)), 'link')} here")
    return f"{' · '.join(dict.fromkeys(facts))}\n{about.get('description', '')}".strip()


def _legend(graph: nx.Graph) -> list[dict[str, Any]]:
    """Only what the graph holds."""
    roles = {role for _, role in graph.nodes(data="role")}
    kinds = {kind for *_, kind in graph.edges(data="kind")}
    statuses = {status for *_, status in graph.edges(data="status")}
    words = ("Observed", "Reason for a prediction")
    if graph.is_directed():
        words = ("Known", "Predicted")
    return [
        *(
            {"label": meaning, "node": _node_style(role)}
            for role, meaning in graph.graph["roles"].items()
            if role in roles
        ),
        *(
            {"label": meaning, "edge": _link_style(kind, "known")}
            for kind, (meaning, *_) in _LINK_STYLES.items()
            if kind in kinds
        ),
        *(
            {"label": meaning, "edge": _line(status)}
            for status, meaning in zip(("known", "predicted"), words, strict=True)
            if "predicted" in statuses
        ),
    ]


def _line(status: str) -> dict[str, Any]:
    return _link_style("embeddings", status) | {"color": {"color": style.GUIDE}}


@cache
def script() -> str:
    """Defines `showNetwork`. pyvis's own template is not used: it loads files from outside."""
    pyvis = Path(find_spec("pyvis").origin).parent  # type: ignore[union-attr, arg-type]
    files = (pyvis / "lib/vis-9.1.2/vis-network.min.js", _HERE / "picture.js", _HERE / "view.js")
    return "\n".join(file.read_text("utf-8") for file in files)


def standalone_html(graph: nx.Graph) -> str:
    # With no "<" in the data, no name can close the script or open a comment.
    data = json.dumps(drawing(graph)).replace("<", "\\u003c")
    title = escape(graph.graph["title"])
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<style>body {{ font: 15px system-ui, sans-serif; margin: 1rem; }}\n{STYLE}</style></head>"
        f'<body><h2>{title}</h2><div id="network" style="--height: 74vh"></div><p id="about"></p>'
        f"<script>{script()}\n"
        f'showNetwork(document.getElementById("network"), {data}, '
        '{ select: (node) => (document.getElementById("about").innerText = node?.title ?? "") });'
        "</script></body></html>"
    )
