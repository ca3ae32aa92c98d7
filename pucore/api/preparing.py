"""Doing ahead of time what a dataset's first questions would wait for."""

from contextlib import suppress

from pucore.api.questions import rank_genes
from pucore.api.result import rank
from pucore.auto.candidates import likely
from pucore.auto.scoring import families_of
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.sources.neighbours import neighbours_of
from pucore.sources.registry import available_sources
from pucore.tasks.gene_lists import example_list
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms


def prepare(dataset: Dataset) -> None:
    """Find a large genome's neighbours, which every first question would wait long for."""
    if dataset.is_large:
        neighbours_of(dataset, available_sources(dataset))


def prepare_all(dataset: Dataset) -> None:
    """For `auto` with its defaults. The quickest steps that serve most questions come first."""
    settings, families, tasks = settings_for(), [], []
    if dataset.manifest.releases:
        families.append(labels := dataset.term_labels())
        smallest = usable_terms(labels).sort_values("genes").drop_duplicates("aspect").index
        tasks += [Task(dataset, labels, key) for key in smallest]
    if dataset.has("regulations"):
        families.append(labels := regulator_labels(dataset))
        # Another method stands in for the regulator with the fewest targets.
        tasks += [Task(dataset, labels, k) for k in (labels.sizes.idxmax(), labels.sizes.idxmin())]
    # Whatever is refused here is refused again, with its reason, when a user asks for it.
    for task in tasks:
        with suppress(InputError):
            rank(task, settings).table(1)
    with suppress(InputError):
        rank_genes(dataset, example_list(dataset).names)
    with suppress(InputError):
        for labels in families:
            for family in families_of(dataset, labels, settings):
                likely(family)
