"""`auto` on new leads, beside its released self, other methods, and how well studied a gene is.

    python -m benchmarks.rivals DATASET EARLIER LATER ASPECT... [--sample TERMS]

Every ranking sees only the annotations and papers of the release EARLIER or before. A new lead is a
gene that did not have the term then, not even electronically. The slow rankings are run on a random
sample of the terms.
"""

from collections.abc import Callable, Iterator
from functools import partial

import click
import numpy as np
import pandas as pd

from benchmarks.back_then import as_of
from benchmarks.discovery import FEWEST_GAINED, SIZES
from benchmarks.geneplexus_rival import geneplexus
from benchmarks.measuring import print_table
from benchmarks.released import released_scores
from pucore import load
from pucore.auto.scoring import AUTO, scores_of_many
from pucore.datasets.dataset import Dataset
from pucore.learners.validation import average_precision
from pucore.methods.run import method_scores
from pucore.methods.table import settings_for
from pucore.records.release_pair import ReleasePair
from pucore.records.track_record import TOP, Outcome
from pucore.sources.literature import LITERATURE, literature_for
from pucore.tasks.gene_lists import task_of_masks
from pucore.tasks.method import OF_CANDIDATES, Settings
from pucore.tasks.popularity import little_studied, popularity
from pucore.tasks.task import Task

RELEASED = "auto as released"
Ranker = Callable[[list[Task]], Iterator[tuple[Task, np.ndarray]]]


def one_by_one(score: Callable[[Task], np.ndarray]) -> Ranker:
    return lambda tasks: ((task, score(task)) for task in tasks)


def auto_without(left_out: tuple[str, ...], tasks: list[Task]) -> Iterator[tuple[Task, np.ndarray]]:
    sources = [name for name in Settings(AUTO).all_sources(tasks[0]) if name not in left_out]
    found = scores_of_many(tasks, settings_for(sources=sources))
    return ((task, scores.score) for task, scores in found)


def as_list(task: Task) -> np.ndarray:
    listed = task_of_masks(task.dataset, task.positive, np.zeros_like(task.positive))
    return AUTO.score(listed, Settings(AUTO)).score


def rankers(first: Task, released: pd.DataFrame) -> tuple[dict[str, Ranker], dict[str, Ranker]]:
    """Return the quick rankings and the slow ones, for the terms of the same aspect as `first`."""
    dataset, labels, aspect = first.dataset, first.labels, first.aspect
    closeness = literature_for(dataset, labels, aspect).closeness
    quick: dict[str, Ranker] = {
        "auto": partial(auto_without, ()),
        RELEASED: one_by_one(lambda task: released.loc[task.key].to_numpy()),
        "auto without literature": partial(auto_without, (LITERATURE,)),
        "auto on the data alone": partial(auto_without, OF_CANDIDATES),
        "co-citation alone": one_by_one(lambda task: task.positive @ closeness),
    }
    for measure, counts in popularity(dataset, labels, aspect, of_candidates=True).items():
        quick[f"number of {measure}"] = one_by_one(partial(lambda own, _: own, counts))
    propagation = settings_for("label-propagation")
    return quick, {
        "auto, given the genes as a list": one_by_one(as_list),
        "label propagation": one_by_one(lambda task: method_scores(propagation, task).score),
        "PyGenePlexus": one_by_one(geneplexus(dataset, labels, aspect)),
    }


def judged(task: Task, score: np.ndarray, outcomes: np.ndarray, new: np.ndarray) -> pd.Series:
    """Return a list's figures. An AP is NaN if none of its genes gained the term."""
    gained, by_experiment = outcomes > 0, outcomes == Outcome.EXPERIMENT
    among = {
        "AP": new,
        "by experiment": new & (by_experiment | ~gained),
        "few papers": new & little_studied(task.dataset, task.labels, task.aspect),
        "no known function": new & ~task.labels.annotated(task.aspect),
    }
    figures = {
        name: average_precision(gained[own], score[own]) if gained[own].any() else np.nan
        for name, own in among.items()
    }
    top = np.flatnonzero(new)[np.argsort(-score[new], kind="stable")[:TOP]]
    rates = {f"top {TOP}": gained[top].mean(), "top, by experiment": by_experiment[top].mean()}
    return pd.Series(figures | rates)


def new_leads(pair: ReleasePair, keys: pd.Index) -> np.ndarray:
    columns = pair.earlier.classes.index.get_indexer(keys)
    return pair.candidates(keys) & ~pair.earlier.electronic[:, columns].T.toarray()


def gaining_terms(pair: ReleasePair, aspect: str) -> pd.Index:
    then = pair.earlier
    keys = then.sizes.index[(then.classes["aspect"] == aspect) & then.sizes.between(*SIZES)]
    return keys[(pair.later.members(keys) & new_leads(pair, keys)).sum(axis=1) >= FEWEST_GAINED]


def compare(
    dataset: Dataset, pair: ReleasePair, tasks: list[Task], released: pd.DataFrame, sample: int
) -> None:
    keys = pd.Index([task.key for task in tasks])
    outcomes, new = pair.outcomes(dataset, keys), new_leads(pair, keys)
    some = [tasks[at] for at in np.random.default_rng(0).permutation(len(tasks))[:sample]]
    figures = {}
    for group, asked in zip(rankers(tasks[0], released), (tasks, some), strict=True):
        for name, rank in group.items():
            for task, score in rank(asked):
                at = keys.get_loc(task.key)
                figures[name, task.key] = judged(task, score, outcomes[at], new[at])
        table = pd.DataFrame(figures).T.rename_axis(["ranking", "term"])
        _print(table.loc[:, [task.key for task in asked], :], tasks[0].aspect, pair)


def _print(figures: pd.DataFrame, aspect: str, pair: ReleasePair) -> None:
    means, aps = figures.groupby("ranking").mean(), figures["AP"].unstack("ranking")
    means["times released"] = means["AP"] / means.at[RELEASED, "AP"]
    means["auto is ahead"] = aps.lt(aps["auto"], axis="index").mean()
    counts = figures.xs("auto").count().iloc[:4]
    title = "{} to {}, ".format(*pair.names) + f"{aspect}; terms: {counts.to_dict()}"
    print_table(title, means.sort_values("AP", ascending=False).reset_index(), 4)


@click.command()
@click.argument("name")
@click.argument("releases", nargs=2)
@click.argument("aspects", nargs=-1, required=True)
@click.option("--sample", default=200, show_default=True, help="Terms for the slow rankings.")
def main(name: str, releases: tuple[str, str], aspects: tuple[str, ...], sample: int) -> None:
    dataset = load(name)
    pair = ReleasePair(dataset.term_labels(releases[0]), dataset.term_labels(releases[1]), releases)
    then, terms = as_of(dataset, releases[0]), [gaining_terms(pair, one) for one in aspects]
    released, labels = released_scores(then, terms[0].append(terms[1:])), then.term_labels()
    for keys in terms:
        compare(dataset, pair, [Task(then, labels, key) for key in keys], released, sample)


if __name__ == "__main__":
    main()
