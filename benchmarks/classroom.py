"""A class on one shared server: answer times, errors, crossed results and memory."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import click
import numpy as np
import pandas as pd

import pucore
from benchmarks.measuring import print_table, watching_memory
from benchmarks.visitor import Answer, visiting
from pucore.api.result import Result
from tests.browser.driving import running_server

PAUSE_SECONDS = 10
#: Visitors take these in turn. Each keeps to their own terms, regulators or lists.
ACTIVITIES = ("GO terms", "SPE-RNE controls", "regulators", "own lists", "Playground")
_CONTROLS = {
    "k": range(2, 21),
    "m": (1, 2, 3, 4, 5),
    "stop_ratio": (1, 2, 4, 8),
    "enlarge": range(5),
}


@dataclass(frozen=True)
class Question:
    activity: str
    page: str
    link: dict[str, Any]
    #: Computes the same answer away from the server.
    alone: Callable[[], Result] | None = None


def questions(activity: str, rng: Random) -> Iterator[Question]:
    yeast = pucore.load("yeast")
    labels = yeast.term_labels()
    terms = labels.sizes.index[labels.sizes.between(15, 150)].tolist()
    regulators = pucore.load("ecoli").table("regulations")["regulator"].value_counts().index[:60]
    own_term = rng.choice(terms)
    controls: dict[str, Any] = {}
    while True:
        term, name = rng.choice(terms), rng.choice(list(_CONTROLS))
        controls = controls | {name: rng.choice(_CONTROLS[name])}
        if activity == "GO terms":
            alone = partial(pucore.predict_function, yeast, term)
            yield Question(activity, "gene_function", {"term": term}, alone)
        elif activity == "SPE-RNE controls":
            link = {"term": own_term, "method": "spe-rne", **controls}
            alone = partial(pucore.predict_function, yeast, **link)
            yield Question(activity, "gene_function", link, alone)
        elif activity == "regulators":
            link = {"dataset": "ecoli", "regulator": rng.choice(regulators.tolist())}
            yield Question(activity, "regulation", link, partial(pucore.predict_targets, **link))
        elif activity == "own lists":
            genes = " ".join(rng.sample(yeast.genes.index[labels.positives(term)].tolist(), 15))
            alone = partial(pucore.rank_genes, yeast, genes)
            yield Question(activity, "gene_list", {"pasted": genes}, alone)
        else:
            yield Question(activity, "playground", {"seed": rng.randrange(1000), **controls})


def attend(
    address: str, turns: int, pause: float, seat: int
) -> tuple[list[tuple[Question, Answer]], int]:
    """One visitor's questions with their answers, and the number of errors they saw."""
    rng, answers = Random(seat), []
    asked = questions(ACTIVITIES[seat % len(ACTIVITIES)], rng)
    planned = [next(asked) for _ in range(turns)]
    began = time.monotonic() + rng.uniform(0, pause)
    with visiting(address) as visitor:
        for turn, question in enumerate(planned):
            time.sleep(max(0, began + turn * pause - time.monotonic()))
            if turn == 0 and question.page == "gene_list":
                # The box must be on the page before a list can be pasted into it.
                question = Question(question.activity, question.page, {})
            answers.append((question, visitor.ask(question.page, **question.link)))
    return answers, len(visitor.errors)


def crossed(answered: list[tuple[Question, Answer]]) -> list[bool]:
    """For a sample of the answers, whether each differs from the same question's asked alone."""
    checked = [(q.alone, answer) for q, answer in answered if q.alone is not None]
    sample = Random(0).sample(checked, min(80, len(checked)))
    as_on_pages = [alone().filtered(fold_copies=True).table(10) for alone, _ in sample]
    pairs = zip(as_on_pages, sample, strict=True)
    return [tuple(table["gene"]) != answer.genes for table, (_, answer) in pairs]


def times(name: str, seconds: np.ndarray) -> dict[str, Any]:
    return {
        "Activity": name,
        "Answers": len(seconds),
        "Median (s)": np.median(seconds),
        "95% (s)": np.quantile(seconds, 0.95),
        "Within 3 s": f"{np.mean(seconds <= 3):.1%}",
    }


@click.command()
@click.option("--visitors", default=20)
@click.option("--seconds", default=300)
def main(visitors: int, seconds: int) -> None:
    turns = seconds // PAUSE_SECONDS
    with (
        running_server("--host", "127.0.0.1") as (address, server),
        watching_memory(server.pid) as gb,
    ):
        seats = range(visitors, visitors + len(ACTIVITIES))
        baseline = [a for seat in seats for _, a in attend(address, 3, 0, seat)[0]]
        with ThreadPoolExecutor(visitors) as room:
            visits = list(room.map(partial(attend, address, turns, PAUSE_SECONDS), range(visitors)))
        fifths = [part.max() for part in np.array_split(np.array(gb), 5)]
    answered = [pair for answers, _ in visits for pair in answers]
    waits = pd.Series([a.seconds for _, a in answered], [q.activity for q, _ in answered])
    rows = [times(activity, waits[[activity]].to_numpy()) for activity in waits.index.unique()]
    rows.append(times("all", waits.to_numpy()))
    rows.append(times("one visitor alone (baseline)", np.array([a.seconds for a in baseline])))
    print_table(f"{visitors} visitors for {seconds} s", pd.DataFrame(rows), 2)
    differing = crossed(answered)
    print(f"\nErrors: {sum(errors for _, errors in visits)}")
    print(f"Answers that differ from the same question alone: {sum(differing)} of {len(differing)}")
    print("Peak GB in each fifth of the run:", *(f"{peak:.2f}" for peak in fifths))


if __name__ == "__main__":
    main()
