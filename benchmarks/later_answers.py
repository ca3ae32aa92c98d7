"""New questions to a dashboard that has prepared its dataset, and its memory from an empty cache.

    python -m benchmarks.later_answers [PUCORE]

PUCORE is the command of an installed copy. By default it is the one beside this Python.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from random import Random

import numpy as np
import pandas as pd
import psutil

from benchmarks.measuring import command_of, print_table, timed, watching_memory
from benchmarks.visitor import visiting
from pucore import load
from pucore.datasets.dataset import Dataset
from pucore.regulation.links import regulator_labels
from pucore.tasks.terms import usable_terms
from tests.browser.driving import running_server

QUESTIONS = 40
#: As long as it takes the last answer's held-out figures to follow.
PAUSE_SECONDS = 0.5


def questions(dataset: Dataset) -> Iterator[tuple[str, str, list[dict[str, str]]]]:
    """Each kind with its page, and the links to ask it by."""
    rng, labels = Random(0), dataset.term_labels()
    terms, genes = usable_terms(labels), dataset.genes.index
    yield "term", "gene_function", [{"term": t} for t in rng.sample(list(terms.index), QUESTIONS)]
    if dataset.has("regulations"):
        names = rng.sample(list(regulator_labels(dataset).classes.index), QUESTIONS)
        yield "regulator", "regulation", [{"regulator": name} for name in names]
    sets = rng.sample(list(terms.index[terms["genes"].between(15, 150)]), QUESTIONS)
    yield "list", "gene_list", [{"pasted": " ".join(genes[labels.positives(t)])} for t in sets]
    yield "gene", "gene", [{"gene": gene} for gene in rng.sample(list(genes), QUESTIONS)]


def wait_until_idle(pid: int) -> None:
    while psutil.Process(pid).cpu_percent(interval=5) > 10:
        pass


def main() -> None:
    rows, totals = [], []
    for name in ("human", "yeast"):
        with (
            tempfile.TemporaryDirectory() as cache,
            running_server(
                command=[command_of(sys.argv)], cwd=cache, PUCORE_CACHE=cache
            ) as started,
            watching_memory(started[1].pid) as gb,
            visiting(started[0]) as visitor,
        ):
            first = visitor.ask("gene_function", dataset=name).seconds
            prepared, _ = timed(lambda: wait_until_idle(started[1].pid))
            for kind, page, links in questions(load(name)):
                visitor.ask(page, dataset=name)
                seconds = []
                for link in links:
                    time.sleep(PAUSE_SECONDS)
                    seconds.append(visitor.ask(page, dataset=name, **link).seconds)
                rows.append((name, kind, *np.quantile(seconds, [0.5, 0.95, 1])))
            totals.append((name, first, prepared, max(gb), len(visitor.errors)))
    columns = ["Dataset", "Question", "Median (s)", "95% (s)", "Slowest (s)"]
    print_table("Later answers", pd.DataFrame(rows, columns=columns), 2)
    columns = ["Dataset", "First answer (s)", "Then prepared in (s)", "Peak GB", "Errors"]
    print_table("From an empty cache", pd.DataFrame(totals, columns=columns), 2)


if __name__ == "__main__":
    main()
