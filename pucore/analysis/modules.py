"""A gene list's modules, with their names, and the genes that fit none."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pucore.auto.known_sets import NARROW, known_sets
from pucore.auto.modules import binomial_tail, module_finder
from pucore.auto.scoring import AUTO
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import SEQUENCE
from pucore.errors import InputError
from pucore.sources.neighbours import neighbours_of
from pucore.sources.registry import check_variation, sources_of
from pucore.tasks.gene_lists import task_of_masks
from pucore.tasks.method import ANNOTATIONS, OF_CANDIDATES, Settings
from pucore.tasks.task import Task
from pucore.wording import count

HAS_TERM, ALIKE = "has its term", "like its genes"
MISFIT, TOO_LITTLE_DATA = "fits no module", "too little data"
_NAMING_P = 0.05
#: A process says more than a place or a symptom, so its evidence counts this many times.
_FOR_PROCESSES = 1.3


@dataclass(frozen=True, eq=False, repr=False)
class Modules:
    task: Task
    sources: tuple[str, ...]
    #: The rows of the listed genes, and each one's module from 1, largest first, or 0.
    rows: np.ndarray
    numbers: np.ndarray

    def __repr__(self) -> str:
        return f"<Modules: {self.summary}>"

    @property
    def names(self) -> dict[int, str]:
        """By number: the term or regulon that each is most enriched for, if there is one."""
        return {number: name for number, (name, _) in self._named.items()}

    @property
    def is_whole(self) -> bool:
        return bool((self.numbers == 1).all())

    @property
    def summary(self) -> str:
        if not self.names:
            return "The list has no module: no genes in it are more alike than chance would give."
        if self.is_whole:
            return f"The list is one module: {self.names[1]}."
        parts = [f"{name} ({count(len(self.genes(n)), 'gene')})" for n, name in self.names.items()]
        fits = self.table()["fit"].value_counts()
        misfits, thin = fits.get(MISFIT, 0), fits.get(TOO_LITTLE_DATA, 0)
        return (
            f"The list has {count(len(parts), 'module')}: {'; '.join(parts)}."
            + f" {count(misfits, 'gene')} {'fit' if misfits > 1 else 'fits'} none." * bool(misfits)
            + f" {count(thin, 'gene')} {'have' if thin > 1 else 'has'} too little data to tell."
            * bool(thin)
        )

    def genes(self, number: int) -> list[str]:
        """The ids of a module's genes, or for 0 of those in none."""
        if number and number not in self.names:
            raise InputError(f"There is no module {number}. {self.summary}")
        return self.task.dataset.genes.index[self.rows[self.numbers == number]].tolist()

    def task_of(self, number: int) -> Task:
        """The list cut down to one module."""
        dataset = self.task.dataset
        members = dataset.genes.index.isin(self.genes(number))
        return task_of_masks(dataset, members, self.task.known_negative, number)

    def table(self) -> pd.DataFrame:
        """`gene`, `module`, `name`, `module_name`, `fit` and `description`, module by module."""
        dataset = self.task.dataset
        fit = np.where(_too_little_data(dataset, self.sources)[self.rows], TOO_LITTLE_DATA, MISFIT)
        fit = np.where(self.numbers > 0, ALIKE, fit)
        for _, having in self._named.values():
            fit[having] = HAS_TERM
        genes = dataset.genes.iloc[self.rows]
        columns = {
            "gene": genes.index.array,
            "module": self.numbers,
            "name": genes["name"].array,
            "module_name": [self.names.get(number, "") for number in self.numbers],
            "fit": fit,
            "description": genes["description"].array,
        }
        order = np.lexsort((genes["name"], fit, self.numbers, self.numbers == 0))
        return pd.DataFrame(columns, self.rows).iloc[order]

    @cached_property
    def _named(self) -> dict[int, tuple[str, np.ndarray]]:
        """Each name, and the mask of the module's genes that have the term."""
        dataset, named = self.task.dataset, {}
        sets = known_sets(dataset)
        weights = np.where(sets.classes["aspect"] == "biological_process", _FOR_PROCESSES, 1)
        for number in range(1, self.numbers.max() + 1):
            members = self.numbers == number
            held = sets.members[self.rows[members]].sum(axis=0)
            chances = sets.chances(self.rows[members], np.arange(len(held)))
            p = binomial_tail(held, members.sum(), chances) * len(held)
            if p.min(initial=1) > _NAMING_P:
                some = ", ".join(dataset.genes["name"].iloc[self.rows[members][:2]])
                named[number] = f"{some} and others", np.zeros_like(members)
                continue
            # With a larger share for each, "autophagy" beats one narrow kind of it.
            fair = binomial_tail(held, members.sum(), sets.shares + NARROW) + 1e-300
            best = np.argmin(np.where(p <= _NAMING_P, np.log(fair) * weights, np.inf))
            having = sets.members[self.rows][:, [best]].toarray()[:, 0]
            named[number] = sets.classes["name"].iloc[best], members & having
        return named


def modules_of(task: Task, settings: Settings) -> Modules:
    """By the sources of `auto`, which are its defaults where another method is chosen."""
    return _modules(task, replace(settings, seed=0) if settings.method == AUTO else Settings(AUTO))


@cached(keep=32)
def _modules(task: Task, settings: Settings) -> Modules:
    check_variation(task.dataset, settings.source_weights(task))
    sources, rows = tuple(sorted(settings.all_sources(task))), np.flatnonzero(task.positive)
    return Modules(task, sources, rows, module_finder(task.dataset, rows, sources).numbers)


@cached(keep=6)
def _too_little_data(dataset: Dataset, sources: tuple[str, ...]) -> np.ndarray:
    """Mask of the genes that a source has not measured, and that have no narrow term."""
    compared_by = [name for name in sources if name not in OF_CANDIDATES]
    measured = [name for name in compared_by if sources_of(dataset)[name].group != SEQUENCE]
    views = (neighbours_of(dataset, [name])[0] for name in measured or compared_by)
    lacking = np.any([view.closeness.sum(axis=0) == 0 for view in views], axis=0)
    if ANNOTATIONS not in sources:
        return lacking
    sets = known_sets(dataset)
    return lacking & (sets.members @ (sets.shares <= NARROW) == 0)
