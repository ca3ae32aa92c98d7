"""How fast a changed SPE-RNE control is answered, beside a plain scikit-learn transcription."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

import pucore
from benchmarks.measuring import print_table, timed, watching_memory
from benchmarks.plain_spe_rne import plain_spe_rne
from benchmarks.visitor import visiting
from pucore.api.result import Result
from pucore.formats.terms import read_terms
from pucore.learners.problem import Problem, drawn_seed
from pucore.learners.svm.space import enlarging_times
from pucore.methods.estimators import kernel_of
from tests.browser.driving import running_server

CHANGES = ("k", "m", "stop_ratio", "enlarge")


def series(dataset: Path, term: str) -> list[dict[str, Any]]:
    """Each change on top of the last. Enlarging moves one step from the term's default."""
    default = enlarging_times(pucore.load(dataset).term_labels().sizes[term])
    changes = list(zip(CHANGES, (5, 2, 2, abs(default - 1)), strict=True))
    return [dict(changes[: count + 1]) for count in range(len(changes))]


def redraws(dataset: Path, terms: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as saved:
        shutil.copytree(dataset, Path(saved, "benchmark"))
        with (
            running_server(PUCORE_DATA=saved) as (address, server),
            watching_memory(server.pid) as gb,
            visiting(address) as visitor,
        ):
            for term in terms:
                link = {"dataset": "benchmark", "term": term, "method": "spe-rne"}
                for changed in [{}, *series(dataset, term)]:
                    seconds = visitor.ask("gene_function", **link, **changed).seconds
                    rows.append((["a new term", *changed][-1], seconds))
    times = pd.DataFrame(rows, columns=["Change", "seconds"])
    times = pd.concat([times, times[times["Change"].isin(CHANGES)].assign(Change="all four")])
    by_change = times.groupby("Change", sort=False)["seconds"]
    table = pd.DataFrame({"Median (s)": by_change.median(), "90% (s)": by_change.quantile(0.9)})
    title = f"Request to candidates, {len(terms)} terms; server peak {max(gb):.2f} GB"
    print_table(title, table.reset_index(), 2)


def transcribed(result: Result) -> tuple[float, bool]:
    """The transcription's seconds for the same fit, and whether it chose the same negatives."""
    task, model = result.task, result.scores.model
    rows = np.flatnonzero(task.positive), np.flatnonzero(task.unlabeled)
    problem = Problem(kernel_of(task, result.settings), *rows, task.groups, drawn_seed(0))
    seconds, (negatives, _) = timed(
        lambda: plain_spe_rne(problem, model.enlarge_, model.k, model.m, model.stop_ratio)
    )
    return seconds, np.array_equal(negatives, model.negatives_)


def beside_transcription(dataset: Path, terms: list[str]) -> None:
    def fit(term: str, changed: dict[str, Any]) -> tuple[float, Result]:
        return timed(lambda: pucore.predict_function(dataset, term, "spe-rne", **changed))

    rows = []
    for term in terms:
        fit(term, {})
        for changed in series(dataset, term):
            seconds, result = fit(term, changed)
            rows.append((1, seconds, *transcribed(result)))
    columns = ["Changes", "pucore (s)", "Transcription (s)", "Same negatives"]
    total = pd.DataFrame(rows, columns=columns).agg(["sum"])
    total["Times faster"] = total["Transcription (s)"] / total["pucore (s)"]
    print_table(f"The series of changes on {len(terms)} terms", total, 1)


@click.command()
@click.argument("dataset", type=click.Path(exists=True, path_type=Path))
@click.argument("terms_file", type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Time every Nth term.")
@click.option("--baseline-every", default=34, help="Run the transcription on every Nth term.")
def main(dataset: Path, terms_file: Path, every: int, baseline_every: int) -> None:
    terms = list(read_terms(terms_file).data)
    redraws(dataset, terms[::every])
    beside_transcription(dataset, terms[::baseline_every])


if __name__ == "__main__":
    main()
