"""A result as one offline HTML file."""

from collections.abc import Callable, Sequence

import pandas as pd

from pucore.auto.tables import with_evidence
from pucore.errors import InputError
from pucore.evaluation.held_out import HeldOut
from pucore.evaluation.wording import UNDERESTIMATE, at_chance, top_counts
from pucore.figures import document as html
from pucore.figures.curves import pr_figure
from pucore.figures.iteration import SLICE_NOTE, iteration_figure
from pucore.figures.rounds import trace_panels
from pucore.formats.reading import count
from pucore.ranking.comparison import described
from pucore.ranking.reproduction import command_lines, python_lines
from pucore.ranking.result import Result
from pucore.ranking.run import kernel_of

TOP = 100

_QUESTIONS = {
    "term": "genes with the term {}",
    "regulator": "targets of {}",
    "list": "genes like {}",
}
_SOURCE_CITATIONS = {
    "sequence": "Sequence: Smith and Waterman 1981, J Mol Biol 147:195",
    "expression": "Expression gaps: Troyanskaya et al. 2001, Bioinformatics 17:520",
    "interactions": "Network diffusion: Kondor and Lafferty 2002, ICML",
}


def result_report(
    result: Result, test: Callable[[], HeldOut], table: pd.DataFrame | None = None
) -> str:
    """`test` gives the held-out test. `table` stands in for `result.table()`."""
    task = result.task
    question = _QUESTIONS[task.kind].format(task.title)
    shown = with_evidence(result, (result.table() if table is None else table).head(TOP))
    shown = shown.drop(columns=task.kind, errors="ignore").drop(columns="known")
    choices = pd.DataFrame(described(result).items(), columns=["Choice", "Value"])
    return html.document(
        f"Candidate {question}{' (simulated data)' if task.dataset.manifest.simulated else ''}",
        [
            *_trust(result, test),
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


def _trust(result: Result, make_test: Callable[[], HeldOut]) -> list[str]:
    title = html.heading("How far to trust it")
    try:
        test = make_test()
    except InputError as error:
        return [title, html.paragraph(str(error))]
    verdict = "" if test.beats_chance else at_chance(test, result.task.kind)
    measures = (
        f"Average precision was {test.ap:.2f}, against {test.chance:.2g} by chance. At the cut, "
        f"recall was {test.recall:.0%} and F1 {test.f1:.2f}."
    )
    sentences = [verdict, top_counts(test), measures, test.protocol, UNDERESTIMATE]
    return [
        title,
        html.paragraph(" ".join(sentences).strip()),
        html.figure(pr_figure({"Held out": test}, 340)),
    ]


def _learning(result: Result) -> list[str]:
    model = result.scores.model
    if not hasattr(model, "trace_"):
        return []
    names = result.task.dataset.genes["name"].to_numpy()
    rounds = iteration_figure(model.trace_, kernel_of(result.task, result.settings), names)
    blocks = [html.heading("How it learned"), html.figure(rounds)]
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
    used = described(result).get("Sources", "")
    return [
        f"pucore {result.version}: learning about genes from positive examples alone",
        f"{method.title}: {method.citation}",
        *(citation for source, citation in _SOURCE_CITATIONS.items() if source in used),
    ]
