"""One question to a dataset: which other genes belong to this class?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Kind, Labels
from pucore.datasets.releases import date_of_earlier, predicted_from_sequence

#: A term that covers nearly every annotated gene leaves too few others to learn against.
_FEWEST_UNLABELED = 20


@dataclass(frozen=True, eq=False)
class Task:
    """A task is the class `key` of `labels`. Its masks run over the dataset's genes."""

    dataset: Dataset
    labels: Labels
    key: str
    #: Where `labels` hold a user's own outcomes, the same task without them.
    before: "Task | None" = None

    @property
    def without_outcomes(self) -> "Task":
        return self.before or self

    @property
    def confirmed(self) -> np.ndarray:
        return self.positive & ~self.without_outcomes.positive

    @property
    def refuted(self) -> np.ndarray:
        return self.known_negative & ~self.without_outcomes.known_negative

    @property
    def kind(self) -> Kind:
        return self.labels.kind

    @property
    def title(self) -> str:
        return self.labels.classes.at[self.key, "name"]

    @property
    def column(self) -> int:
        return self.labels.classes.index.get_loc(self.key)

    @cached_property
    def aspect(self) -> str:
        return self.labels.classes.at[self.key, "aspect"]

    @cached_property
    def labels_from_sequence(self) -> bool:
        """This is true if known genes were predicted from sequence, which only repeats them."""
        return predicted_from_sequence(self.dataset, self.labels, self.aspect)

    @cached_property
    def earlier_date(self) -> str | None:
        """This is the date of the labels if the dataset has later ones, and otherwise None."""
        return date_of_earlier(self.dataset, self.labels, self.aspect)

    @cached_property
    def digest(self) -> str:
        return digest(self.dataset.digest, self.labels.digest, self.key)

    @cached_property
    def positive(self) -> np.ndarray:
        return self.labels.positives(self.key)

    @cached_property
    def known_negative(self) -> np.ndarray:
        return self.labels.negatives(self.key)

    @cached_property
    def electronic(self) -> np.ndarray:
        """This masks the genes that have the class only by an electronic annotation."""
        having = self.labels.electronic[:, [self.column]].toarray()[:, 0]
        return having & ~self.positive & ~self.known_negative

    @cached_property
    def unlabeled(self) -> np.ndarray:
        """This is the mask of the genes to learn against.

        For a GO term those with some other term in its aspect, so that genes of unknown function
        are only scored. Otherwise every other gene that is not held out.
        """
        others = ~self.positive & ~self.labels.hidden
        if self.aspect:
            annotated = others & (self.labels.annotated(self.aspect) | self.known_negative)
            if annotated.sum() >= _FEWEST_UNLABELED:
                return annotated
        return others

    @property
    def groups(self) -> np.ndarray | None:
        """Genes of one operon share a number, and stay together in every split."""
        return self.dataset.operon_groups

    @cached_property
    def operon_mates(self) -> np.ndarray:
        """This masks the genes that are not known, but lie in an operon with one that is."""
        if self.groups is None:
            return np.zeros(len(self.dataset), bool)
        return np.isin(self.groups, self.groups[self.positive]) & ~self.positive
