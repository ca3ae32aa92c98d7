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
from pucore.sources.registry import source_types
from pucore.wording import count, strength_in_words

_INK, _BELOW_CUT = style.INK, "below the cut"
#: By role: fill, border and text.
_NODE_COLOURS = {
    "focus": ("#2F3B4A", "#AEB8C4", "#FFFFFF"),
    "regulator": ("#C9D6E6", "#4A5B70", _INK),
    "known": ("#FBE3D0", style.KNOWN, _INK),
    "predicted": ("#CDF2E4", style.PREDICTED, _INK),
    _BELOW_CUT: ("#FFFFFF", style.PREDICTED, "#59616A"),
    "other": ("#EEF0F2", style.UNLABELED, _INK),
}
#: By kind: its name in the legend, its colour and its head.
_LINK_STYLES = {
    "activates": ("Activates", style.SERIES[4], "arrow"),
    "represses": ("Represses", style.SERIES[3], "bar"),
    "regulates": ("Unknown or dual", style.UNLABELED, "circle"),
    **{
        kind: (one.legend or f"Similar {kind}", one.colour, None)
        for kind, one in source_types().items()
    },
    "member": ("Belongs to the module", "#E8B48F", None),
    "includes": ("Leads to a narrower term", style.UNLABELED, "arrow"),
}
_DASHES = [6, 5]

_HERE = Path(__file__).parent
STYLE = (_HERE / "view.css").read_text("utf-8")
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def drawing(graph: nx.Graph) -> dict[str, Any]:
    """All that `view.js` needs, with a `digest` of it."""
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
        network.add_node(node, x=x, y=y, **text, **_node_style(_look(about)))
    edges = [
        {"from": source, "to": target, "title": link_in_words(graph, source, target)}
        | {"mutual": graph.is_directed() and graph.has_edge(target, source)}
        | _link_style(link["kind"], link["status"])
        for source, target, link in graph.edges(data=True)
    ]
    undrawn = graph.graph.get("left_out", {}).items()
    return {
        "title": graph.graph["title"],
        "height": _height([node["y"] for node in network.nodes]),
        "nodes": network.nodes,
        "edges": edges,
        "legend": _legend(graph),
        "undrawn": sorted(undrawn, key=lambda pair: pair[1].casefold()),
    }


def role_in_words(graph: nx.Graph, node: str) -> str:
    return _meanings(graph)[_look(graph.nodes[node])]


def _look(about: dict[str, Any]) -> str:
    weak = about["role"] == "predicted" and not about.get("above_cut", True)
    return _BELOW_CUT if weak else about["role"]


def _meanings(graph: nx.Graph) -> dict[str, str]:
    roles = graph.graph["roles"]
    return roles | {_BELOW_CUT: f"{roles.get('predicted')}, below the cut"}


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
            "borderDashes": {"predicted": [4, 3], _BELOW_CUT: [1.5, 3.5]}.get(role, False),
            "borderRadius": 3 if role in ("focus", "regulator") else 11,
        },
    }


def _link_style(kind: str, status: str) -> dict[str, Any]:
    _, colour, head = _LINK_STYLES[kind]
    return {"color": colour, "dashes": status == "predicted" and _DASHES, "head": head}


def _tooltip(graph: nx.Graph, node: str) -> str:
    about = graph.nodes[node]
    facts = [about["name"], node, role_in_words(graph, node)]
    if strength := strength_in_words(about):
        facts.append(strength)
    facts.append(f"{count(len(links_of(graph, node)), 'link')} here")
    return f"{' · '.join(dict.fromkeys(facts))}\n{about.get('description', '')}".strip()


def _legend(graph: nx.Graph) -> list[dict[str, Any]]:
    """Only what the graph holds."""
    roles = {_look(about) for _, about in graph.nodes(data=True)}
    kinds = {kind for *_, kind in graph.edges(data="kind")}
    statuses = {status for *_, status in graph.edges(data="status")}
    words = ("Observed", "Reason for a prediction")
    if graph.is_directed():
        words = ("Known", "Predicted")
    return [
        *(
            {"label": meaning, "node": _node_style(role)}
            for role, meaning in _meanings(graph).items()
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
    return _link_style("embeddings", status) | {"color": style.GUIDE}


@cache
def script() -> str:
    """Defines `showNetwork`. pyvis's own template is not used: it loads files from outside."""
    pyvis = Path(find_spec("pyvis").origin).parent  # type: ignore[union-attr, arg-type]
    own = (_HERE / f"{name}.js" for name in ("routes", "picture", "view"))
    files = (pyvis / "lib/vis-9.1.2/vis-network.min.js", *own)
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
