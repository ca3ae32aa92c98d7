"""Building blocks of an HTML file that opens offline. Each escapes the text it is given."""

from collections.abc import Iterable
from dataclasses import asdict
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from pucore.datasets.dataset import Dataset

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 70rem; margin: 2rem auto;
       padding: 0 1rem; }
table { border-collapse: collapse; font-size: 13px; margin: 1rem 0; }
th, td { border-bottom: 1px solid #ddd; padding: 3px 8px; text-align: left; vertical-align: top; }
pre { background: #f4f5f7; padding: 0.8rem; white-space: pre-wrap; }
"""


def document(title: str, blocks: Iterable[str]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
        f"<script>{get_plotlyjs()}</script></head>"
        f"<body><h1>{escape(title)}</h1>\n" + "\n".join(blocks) + "\n</body></html>"
    )


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def code(text: str, language: str) -> str:
    return f'<pre class="{language}">{escape(text)}</pre>'


def table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format)


def figure(drawn: go.Figure) -> str:
    on_white = go.Figure(drawn).update_layout(template="plotly_white")
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    return on_white.to_html(config=config, full_html=False, include_plotlyjs=False, auto_play=False)


def data_section(dataset: Dataset) -> list[str]:
    """The dataset's digest, and each source with its release, credit and licence."""
    manifest = dataset.manifest
    kind = "simulated data" if manifest.simulated else manifest.organism or "organism not given"
    about = f"Dataset {dataset.name} ({kind}), {len(dataset):,} genes, digest {dataset.digest}."
    columns = ["kind", "name", "release", "credit", "licence"]
    sources = pd.DataFrame(map(asdict, manifest.sources), columns=columns)
    return [heading("Data"), paragraph(about), table(sources.rename(columns=str.capitalize))]
