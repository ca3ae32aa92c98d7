"""A result as one offline HTML file."""

from collections.abc import Sequence

import pandas as pd

from pucore.analysis.comparison import described
from pucore.api.reproduction import command_lines, python_lines
from pucore.api.result import Result
from pucore.errors import InputError
from pucore.evaluation.held_out import UNDERESTIMATE, held_out
from pucore.figures import html
from pucore.figures.iteration import SLICE_NOTE
from pucore.figures.plots import pr_figure
from pucore.figures.ranking import rounds_figure
from pucore.figures.rounds import trace_panels
from pucore.regulation.predict import SIGN_WORDS
from pucore.sources.registry import chosen_sources
from pucore.wording import count

TOP = 100

_QUESTIONS = {
    "term": "genes with the term {}",
    "regulator": "targets of {}",
    "list": "genes like {}",
}


def result_report(result: Result) -> str:
    task = result.task
    question = _QUESTIONS[task.kind].format(task.title)
    shown = result.table(TOP)
    shown = shown.drop(columns=[task.kind, "known"], errors="ignore")
    shown.insert(0, "rank", shown.pop("rank"))
    if "sign" in shown:
        shown["sign"] = shown["sign"].map(SIGN_WORDS)
    choices = pd.DataFrame(described(result).items(), columns=["Choice", "Value"])
    return html.document(
        f"Candidate {question}{' (simulated data)' if task.dataset.manifest.simulated else ''}",
        [
            *_trust(result),
            html.heading("Candidates"),
            html.paragraph(_listed_in_words(result)),
            html.table(shown.rename(columns=lambda name: name.replace("_", " ").capitalize())),
            *_learning(result),
            html.heading("Methods"),
            html.paragraph(_methods_paragraph(result, question)),
            html.table(choices),
            *html.data_section(task.dataset),
            html.heading("Citations"),
            *map(html.paragraph, _citations(result)),
            html.heading("To reproduce this"),
            html.code(command_lines(result, TOP), "shell"),
            html.code(python_lines(result, TOP), "python"),
        ],
    )


def _listed_in_words(result: Result) -> str:
    total = len(result.candidates)
    listed = f"{f'The best {TOP} of' if total > TOP else 'All'} {count(total, 'candidate')}"
    filters = result.filters.in_words()
    return f"{listed}, after these filters: {filters}." if filters else f"{listed}."


def _trust(result: Result) -> list[str]:
    title = html.heading("How far to trust it")
    try:
        test = held_out(result)
    except InputError as error:
        return [title, html.paragraph(str(error))]
    at_cut = f"At the cut, recall was {test.recall:.0%} and F1 {test.f1:.2f}."
    return [
        title,
        html.paragraph(" ".join([test.summary, at_cut, test.protocol, UNDERESTIMATE])),
        html.figure(pr_figure({"Held out": test}, 340)),
    ]


def _learning(result: Result) -> list[str]:
    if (model := result.scores.learner) is None:
        return []
    blocks = [html.heading("How it learned"), html.figure(rounds_figure(result, model))]
    blocks.append(html.paragraph(f"{SLICE_NOTE} {model.trace_.stop_reason}"))
    for title, figure in trace_panels(model).values():
        blocks += [html.paragraph(title), html.figure(figure)]
    return blocks


def _methods_paragraph(result: Result, question: str) -> str:
    task, method = result.task, result.settings.method
    sources = described(result).get("Sources", "expression")
    return " ".join(
        [
            f"The {len(task.dataset):,} genes of the dataset {task.dataset.name} were ranked as "
            f"candidate {question} with pucore {result.version}, by the method {method.title} "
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
