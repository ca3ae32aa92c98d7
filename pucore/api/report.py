"""A result as one HTML file that opens offline. Each block escapes the text it is given."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from pucore.analysis.comparison import described
from pucore.api.question import Question
from pucore.api.result import Result
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.evaluation.track_record import MATCH, NOT_WRONG, track_record
from pucore.figures.iteration import RoundsMap
from pucore.figures.plots import pr_figure
from pucore.figures.ranking import trace_panels
from pucore.figures.track_record import record_figure
from pucore.regulation.predict import SIGN_WORDS
from pucore.sources.registry import chosen_sources
from pucore.tasks.ranking import about_left_out
from pucore.wording import count, probability_in_words

REPORTED = 100

_SOUGHT = {
    "term": "genes with the term {}",
    "regulator": "targets of {}",
    "list": "genes like {}",
}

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


def result_report(result: Result) -> str:
    task = result.task
    sought = _SOUGHT[task.kind].format(task.title)
    shown = result.table(REPORTED)
    shown = shown.drop(columns=[task.kind, "known"], errors="ignore")
    shown = shown.dropna(axis="columns", how="all") if len(shown) else shown
    shown.insert(0, "rank", shown.pop("rank"))
    if "sign" in shown:
        shown["sign"] = shown["sign"].map(SIGN_WORDS)
    shown = shown.rename(columns={"probability": f"probability {result.scores.horizon}"})
    if "gain" in shown:
        shown["gain"] = shown["gain"].map("{:,.0f}×".format)
    choices = pd.DataFrame(described(result).items(), columns=["Choice", "Value"])
    return _document(
        f"Candidate {sought}{' (simulated data)' if task.dataset.manifest.simulated else ''}",
        [
            *_track_record(result),
            *_hidden_genes(result),
            _heading("Candidates"),
            _paragraph(_listed_in_words(result)),
            _table(shown.rename(columns=lambda name: name.replace("_", " ").capitalize())),
            *_learning(result),
            _heading("Methods"),
            _paragraph(_methods_paragraph(result, sought)),
            _table(choices),
            *_data_section(task.dataset),
            _heading("Citations"),
            *map(_paragraph, _citations(result)),
            *_reproduction(result.question),
        ],
    )


def _reproduction(question: Question) -> list[str]:
    private = " It holds no list, pins or outcomes, so give those again on the page."
    is_private = bool(question.genes or question.outcomes or question.pins or question.strikes)
    return [
        _heading("To reproduce this"),
        _code(question.command(REPORTED), "shell"),
        _code(question.python(REPORTED), "python"),
        _paragraph("This link opens it in a dashboard on your own machine." + private * is_private),
        _code(question.link(), "link"),
    ]


def _listed_in_words(result: Result) -> str:
    total = len(result.candidates)
    which = f"The best {REPORTED} of" if total > REPORTED else "All"
    listed = f"{which} {count(total, 'candidate')}"
    filters = result.filters.in_words(result.task)
    listed += f", after these filters: {filters}." if filters else "."
    return f"{listed} {about_left_out(result.electronic_left_out)}".strip()


def _track_record(result: Result) -> list[str]:
    record = track_record(result)
    blocks = [_heading("How far to trust it: its track record"), _paragraph(record.summary)]
    if record.tallies:
        blocks += [_figure(record_figure(record)), _paragraph(NOT_WRONG)]
    if result.scores.probability is not None:
        meaning = (
            f"{probability_in_words(result.scores.horizon)} It is learned from equally strong "
            f"candidates of the past, and gain is how many times that of any gene it is. {MATCH}"
        )
        blocks.append(_paragraph(meaning))
    return [*blocks, _paragraph(record.remarks(result))]


def _hidden_genes(result: Result) -> list[str]:
    title = _heading("Finding hidden known genes")
    try:
        test = held_out(result)
    except InputError as error:
        return [title, _paragraph(str(error))]
    at_cut = f"At the cut, recall was {test.recall:.0%} and F1 {test.f1:.2f}."
    return [
        title,
        _paragraph(" ".join([test.summary, at_cut, test.protocol, test.caveat])),
        _figure(pr_figure({"Held out": test}, 340)),
    ]


def _learning(result: Result) -> list[str]:
    if (model := result.scores.learner) is None:
        return []
    rounds = RoundsMap(result, model)
    blocks = [_heading("How it learned"), _figure(go.Figure(rounds.played()))]
    blocks.append(_paragraph(f"{rounds.note} {model.trace_.stop_reason}"))
    for title, figure in trace_panels(model).values():
        blocks += [_paragraph(title), _figure(figure)]
    return blocks


def _methods_paragraph(result: Result, sought: str) -> str:
    task, method = result.task, result.settings.method
    sources = described(result).get("Sources", "expression")
    return " ".join(
        [
            f"The {len(task.dataset):,} genes of the dataset {task.dataset.name} were ranked as "
            f"candidate {sought} with pucore {result.version}, by the method {method.title} "
            f"({method.citation}) with seed {result.settings.seed}.",
            f"This method {method.idea[0].lower()}{method.idea[1:]}",
            f"It had {task.positive.sum():,} known and {task.unlabeled.sum():,} unlabeled genes, "
            f"and compared them by {sources}.",
            f"Its assumption: {method.assumption}",
            *result.scores.notes,
        ]
    )


def _citations(result: Result) -> Sequence[str]:
    method = result.settings.method
    used = chosen_sources(result.task.dataset, result.settings.source_weights(result.task))
    return [
        f"pucore {result.version}: learning about genes from positive examples alone",
        f"{method.title}: {method.citation}",
        *dict.fromkeys(source.citation for source in used if source.citation),
    ]


def _document(title: str, blocks: Iterable[str]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
        f"<script>{get_plotlyjs()}</script></head>"
        f"<body><h1>{escape(title)}</h1>\n" + "\n".join(blocks) + "\n</body></html>"
    )


def _heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _code(text: str, language: str) -> str:
    return f'<pre class="{language}">{escape(text)}</pre>'


def _table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format)


def _figure(drawn: go.Figure) -> str:
    on_white = go.Figure(drawn).update_layout(template="plotly_white")
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    return on_white.to_html(config=config, full_html=False, include_plotlyjs=False, auto_play=False)


def _data_section(dataset: Dataset) -> list[str]:
    """The dataset's digest, and each source with its release, credit and licence."""
    manifest = dataset.manifest
    kind = "simulated data" if manifest.simulated else manifest.organism or "organism not given"
    about = f"Dataset {dataset.name} ({kind}), {len(dataset):,} genes, digest {dataset.digest}."
    columns = ["kind", "name", "release", "credit", "licence"]
    sources = pd.DataFrame(map(asdict, manifest.sources), columns=columns)
    about = " ".join([about, *manifest.notices])
    return [_heading("Data"), _paragraph(about), _table(sources.rename(columns=str.capitalize))]
