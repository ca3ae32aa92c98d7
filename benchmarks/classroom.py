"""A class on one shared server: answer times, errors, crossed results and memory."""

import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from random import Random
from typing import Any

import click
import numpy as np
import pandas as pd

import pucore
from benchmarks.later_answers import wait_until_idle
from benchmarks.measuring import print_table, watching_memory
from benchmarks.visitor import Answer, visiting
from pucore.api.result import Result
from pucore.auto.scoring import AUTO
from tests.browser.driving import running_server

PAUSE_SECONDS = 10
#: Visitors take these in turn. Each keeps to their own terms, regulators or lists.
ACTIVITIES = (
    *("GO terms", "SPE-RNE controls", "human terms"),
    *("regulators", "own lists", "human lists"),
    *("Playground", "GO terms", "human regulators"),
    *("SPE-RNE controls", "yeast sources", "human sources"),
    *("regulators", "own lists", "human genes"),
)
#: Those who change sources leave out another one, or none, at every fifth question.
_TURNS_A_CHANGE = 5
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
    name = "human" if activity.startswith("human") else "yeast"
    dataset, of_links = pucore.load(name), "human" if name == "human" else "ecoli"
    labels, offered = dataset.term_labels(), AUTO.default_sources(dataset, "term")
    terms = labels.sizes.index[labels.sizes.between(15, 150)].tolist()
    regulators = pucore.load(of_links).table("regulations")["regulator"].value_counts().index[:60]
    own_term = rng.choice(terms)
    own_aspect = [t for t in terms if labels.classes.at[t, "aspect"] == "molecular_function"]
    controls: dict[str, Any] = {}
    link: dict[str, Any]
    for turn in count():
        term, control = rng.choice(terms), rng.choice(list(_CONTROLS))
        controls = controls | {control: rng.choice(_CONTROLS[control])}
        if activity.endswith("terms"):
            link = {"dataset": name, "term": term}
            yield Question(
                activity, "gene_function", link, partial(pucore.predict_function, **link)
            )
        elif activity.endswith("sources"):
            if turn % _TURNS_A_CHANGE == 0:
                without = rng.choice(["", *offered]) if turn else ""
                sources = [source for source in offered if source != without]
            link = {"dataset": name, "term": rng.choice(own_aspect)}
            yield Question(activity, "gene_function", link | {"sources": "|".join(sources)})
        elif activity == "SPE-RNE controls":
            link = {"term": own_term, "method": "spe-rne", **controls}
            alone = partial(pucore.predict_function, dataset, **link)
            yield Question(activity, "gene_function", link, alone)
        elif activity.endswith("regulators"):
            link = {"dataset": of_links, "regulator": rng.choice(regulators.tolist())}
            yield Question(activity, "regulation", link, partial(pucore.predict_targets, **link))
        elif activity.endswith("lists"):
            genes = " ".join(rng.sample(dataset.genes.index[labels.positives(term)].tolist(), 15))
            alone = partial(pucore.rank_genes, dataset, genes)
            yield Question(activity, "gene_list", {"dataset": name, "pasted": genes}, alone)
        elif activity.endswith("genes"):
            yield Question(
                activity, "gene", {"dataset": name, "gene": rng.choice(dataset.genes.index)}
            )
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
            visitor.look_until(began + turn * pause)
            if turn == 0 and question.page == "gene_list":
                # The box must be on the page before a list can be pasted into it.
                question = Question(
                    question.activity, question.page, {"dataset": question.link["dataset"]}
                )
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
@click.option("--visitors", default=30)
@click.option("--seconds", default=300)
def main(visitors: int, seconds: int) -> None:
    turns = seconds // PAUSE_SECONDS
    with (
        tempfile.TemporaryDirectory() as cache,
        running_server("--host", "127.0.0.1", PUCORE_CACHE=cache) as (address, server),
        watching_memory(server.pid) as gb,
    ):
        wait_until_idle(server.pid)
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
