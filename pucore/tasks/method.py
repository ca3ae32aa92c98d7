"""What a method is, the settings that it is run with, and the scores that it gives."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Kind
from pucore.datasets.manifest import SEQUENCE
from pucore.errors import InputError
from pucore.sources.literature import LITERATURE
from pucore.sources.registry import available_sources, known_by, sources_of
from pucore.tasks.parameters import SEED, Parameter, Value
from pucore.tasks.task import Task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

    from pucore.learners.base import PULearner

Sources = Mapping[str, float] | Iterable[str] | None
ANNOTATIONS = "annotations"
#: These sources compare no genes. They are what is recorded of a candidate, namely its own terms
#: and its papers, which only `auto` reads. Of a known gene they would give the label away.
OF_CANDIDATES = (ANNOTATIONS, LITERATURE)
SHARES = ("probability", "gain", "match")


def strength_of(table: pd.DataFrame) -> pd.Series:
    """Return what cuts and filters go by: the probability, and where there is none the match."""
    return table["probability"].fillna(table["match"])


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores are a method's output. Each array runs over all of the dataset's genes."""

    score: np.ndarray
    predicted: np.ndarray
    #: The method's own estimate, from 0 to 1, of how well a gene fits the class.
    match: np.ndarray | None = None
    #: The share of equally strong candidates that a later release confirmed, and of all genes.
    probability: np.ndarray | None = None
    chance: float = math.nan
    #: The time that the probability is for, in words that follow "confirmed".
    horizon: str = ""
    #: Mask of the genes scored by a model that trained on them as negatives.
    took_as_negative: np.ndarray | None = None
    #: True if no gene's score has seen its own label, so that they measure quality as they are.
    held_out: bool = False
    #: The same scores from the data alone, where the answer uses operon mates or annotations.
    tested: "Scores | None" = None
    #: Plain sentences for the user.
    notes: tuple[str, ...] = ()
    #: The fitted estimator, or whatever else the method learned.
    model: Any = None
    #: The keys of the classes that were scored along with it, whose leads are quicker told at once.
    batch: tuple[str, ...] = ()

    def shares(self) -> dict[str, np.ndarray]:
        """Return `probability`, its `gain` over chance, and `match`, if the method gives a match.

        Without a track record the first two are NaN.
        """
        if self.match is None:
            return {}
        probability = self.match * np.nan if self.probability is None else self.probability
        return dict(zip(SHARES, (probability, probability / self.chance, self.match), strict=True))

    @property
    def learner(self) -> "PULearner | None":
        """This is the model, if it is one of the PU learners, whose rounds can be drawn."""
        return self.model if hasattr(self.model, "trace_") else None


@dataclass(frozen=True)
class Method:
    """A method is one way to rank genes: a row of the table of methods, or a user's estimator."""

    name: str
    title: str
    idea: str
    assumption: str
    citation: str
    score: Callable[[Task, "Settings"], Scores] = field(compare=False)
    parameters: tuple[Parameter, ...] = ()
    kinds: tuple[Kind, ...] = ("term", "regulator", "list")
    #: Makes the `estimator`, if `score` fits one.
    learner: "Callable[[], BaseEstimator] | None" = field(default=None, compare=False)
    #: What the estimator is given, if not the sources' combined kernel.
    kernel: Callable[[Dataset, "Settings"], np.ndarray] | None = None
    #: For the genes in some rows, why each scored as it did.
    evidence: Callable[[Task, Scores, Iterable[int]], list[str]] | None = None
    #: It takes no other source.
    expression_only: bool = False
    #: It takes every source by default, and no weights.
    learns_weights: bool = False
    #: With one model for all classes, this scores many tasks at once, in an order of its own.
    score_many: Callable[[Iterable[Task], "Settings"], Iterator[tuple[Task, Scores]]] | None = None
    #: False if it ranks without using the known genes.
    supervised: bool = True
    #: For a regulator with fewer known targets, an unsupervised method stands in.
    fewest_targets: int = 3
    #: A first answer can take minutes, so a server must not let it block others.
    slow: bool = False

    @property
    def fits_all_classes(self) -> bool:
        return self.score_many is not None

    @cached_property
    def estimator(self) -> "BaseEstimator | None":
        """This is the method's estimator, not yet fitted."""
        return self.learner() if self.learner else None

    @property
    def cache_key(self) -> object:
        own = {} if self.estimator is None else self.estimator.get_params()
        return self.name, self.score, self.estimator is not None and type(self.estimator), own

    def offered_sources(self, dataset: Dataset, kind: Kind) -> tuple[str, ...]:
        names = available_sources(dataset)
        has_sets = dataset.has("annotations") or dataset.has("regulations")
        reads = {
            ANNOTATIONS: kind == "term" or (kind == "list" and has_sets),
            LITERATURE: kind != "regulator" and dataset.has(LITERATURE),
        }
        return (*names, *filter(reads.get, reads)) if names and self.learns_weights else names

    def default_sources(
        self, dataset: Dataset, kind: Kind, labels_from_sequence: bool = False
    ) -> tuple[str, ...]:
        """Return every source that applies if it learns their weights, and else the papers' own."""
        names, sources = available_sources(dataset), sources_of(dataset)
        if labels_from_sequence:
            names = tuple(name for name in names if sources[name].group != SEQUENCE) or names
        if self.learns_weights:
            offered = self.offered_sources(dataset, kind)
            return tuple(name for name in offered if name in (*names, *OF_CANDIDATES))
        if self.expression_only or (kind == "regulator" and "expression" in names):
            return ("expression",)
        return tuple(name for name in names if not sources[name].optional) or names


@dataclass(frozen=True)
class Settings:
    """Settings are a method with its parameters, sources and seed. `Settings.of` checks them."""

    method: Method
    seed: int = 0
    #: Source and weight pairs; None leaves the choice to the method.
    sources: tuple[tuple[str, float], ...] | None = None
    values: tuple[tuple[str, Value], ...] = ()

    @classmethod
    def of(
        cls, method: Method, *, seed: int = 0, sources: Sources = None, **given: Any
    ) -> "Settings":
        """Return checked settings.

        `sources` is a list of names or a mapping to weights, and the other keywords are the
        method's own.
        """
        known = [parameter.name for parameter in method.parameters]
        for name in given.keys() - set(known):
            offer = f"it takes {', '.join(known)}" if known else "it takes none"
            raise InputError(f"The method {method.name} has no parameter {name}; {offer}.")
        if sources is not None and method.expression_only:
            raise InputError(
                f"The method {method.name} uses expression alone, so give it no sources."
            )
        values = tuple((p.name, p.checked(given.get(p.name))) for p in method.parameters)
        return cls(method, int(SEED.checked(seed) or 0), _checked_sources(sources), values)

    @property
    def method_name(self) -> str:
        return self.method.name

    @property
    def parameters(self) -> dict[str, Any]:
        """These are all of the method's parameters, with their defaults where none was given."""
        return dict(self.values)

    @property
    def changed(self) -> dict[str, Any]:
        """These are the parameters that differ from their defaults."""
        defaults = {parameter.name: parameter.default for parameter in self.method.parameters}
        return {name: value for name, value in self.values if value != defaults[name]}

    def source_weights(self, task: Task) -> dict[str, float]:
        """Return the weight of each chosen source that compares genes."""
        weights = self.all_sources(task)
        for name in (chosen := [name for name in OF_CANDIDATES if weights.pop(name, None)]):
            if name not in self.method.offered_sources(task.dataset, task.kind):
                raise InputError(
                    f"The source {name} is only for the method auto, on a term or on a list, in a "
                    f"dataset that has {name}."
                )
        if chosen and not weights:
            raise InputError(
                "Annotations and literature refine what the data say, so select a data source "
                "beside them."
            )
        return weights

    def all_sources(self, task: Task) -> dict[str, float]:
        if self.sources is not None:
            return dict(self.sources)
        sources = self.method.default_sources(task.dataset, task.kind, task.labels_from_sequence)
        if not sources:
            raise InputError(
                f"The dataset {task.dataset.name} has nothing to compare genes by. Add "
                "expression, proteins, interactions or embeddings."
            )
        return dict.fromkeys(known_by(task.dataset, sources, task.earlier_date), 1.0)


def _checked_sources(sources: Sources) -> tuple[tuple[str, float], ...] | None:
    if sources is None:
        return None
    if not isinstance(sources, Mapping):
        sources = dict.fromkeys([sources] if isinstance(sources, str) else sources, 1.0)
    for source, weight in sources.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise InputError(f"The weight of {source} must be 0 or more, not {weight!r}.")
    used = tuple(sorted((name, float(weight)) for name, weight in sources.items() if weight > 0))
    if not used:
        raise InputError("Select at least one data source, with a weight above 0.")
    return used
