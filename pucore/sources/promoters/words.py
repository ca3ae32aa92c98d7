"""Each operon's promoter, and the words that are too common before a regulator's known targets.

A word is two runs of four bases with a gap between them, on either strand, since most bacterial
regulators bind as dimers.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse, special

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.sources.positions import operon_numbers, operon_places
from pucore.sources.promoters.weight_matrix import BASES, Seed, Sequences

PROMOTERS = "promoters"
#: Only this many bases next to the gene are read.
_LENGTH = 300
_RUN, _GAPS = 4, 13
_PLAIN_WORDS = 4 ** (2 * _RUN)
#: The log-likelihood ratio that a word must pass to count at all.
_CHANCE = 4.0
#: So many words start a free weight matrix, and so many of the commonest start a palindrome.
_SEEDS, _CONSIDERED = 5, 300
#: Two promoters overlap if they share so many stretches of this length.
_SHARED, _STRETCH = 30, 24


class Enriched(NamedTuple):
    """Words with their surprise, as seen by an unlabeled operon and by a known one."""

    words: np.ndarray
    for_unlabeled: np.ndarray
    for_known: np.ndarray
    #: Mask of the operons with a known target.
    known: np.ndarray


class Site(NamedTuple):
    """A word in a gene's promoter, and the number of other known operons that have it."""

    word: str
    operons: int
    #: A known target in the one of these operons whose promoter is most like the gene's.
    row: int


class Promoters:
    """`operons` has each gene's number, and most other arrays run over those."""

    def __init__(self, dataset: Dataset) -> None:
        self.operons = operon_numbers(dataset)
        table = dataset.table(PROMOTERS)
        rows = dataset.rows(table["gene"])
        sequences = [""] * (self.operons.max() + 1)
        leaders, self._room = np.zeros(0, int), np.full(len(sequences), _LENGTH)
        if dataset.has("positions"):
            places = operon_places(dataset)
            leaders = places["leader"].to_numpy()
            self._room[self.operons[leaders]] = places["upstream"]
        #: By operon, the row of the gene that its promoter stands before.
        self.genes = np.full(len(sequences), -1)
        for at in np.argsort(np.isin(rows, leaders), kind="stable"):
            sequences[self.operons[rows[at]]] = table["sequence"].array[at]
            self.genes[self.operons[rows[at]]] = rows[at]
        self.present = self.genes >= 0
        self._bases = _bases(sequences)
        self._leads = np.isin(np.arange(len(dataset)), leaders)
        self._by_operon = _word_matrix(self._bases)
        self._by_word = sparse.csc_array(self._by_operon)
        self._frequency = np.diff(self._by_word.indptr) / sum(map(bool, sequences))

    @staticmethod
    @cached(keep=2)
    def of(dataset: Dataset) -> "Promoters":
        return Promoters(dataset)

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self._bases, self._room)

    @cached_property
    def overlaps(self) -> sparse.csr_array:
        """Operons by operons: mask of those whose promoters are partly the same DNA."""
        windows, digits = sliding_window_view(self._bases, _STRETCH, 1), 4 ** np.arange(_STRETCH)
        plain = windows.min(axis=2) >= 0
        along, against = windows @ digits, 4**_STRETCH - 1 - windows @ digits[::-1]
        stretches = np.unique(np.minimum(along, against)[plain], return_inverse=True)[1]
        shape = len(plain), stretches.max(initial=0) + 1
        having = sparse.csr_array((np.ones(len(stretches)), (plain.nonzero()[0], stretches)), shape)
        return having @ having.T >= _SHARED

    def seeds(self, operons: np.ndarray) -> list[Seed]:
        """The words to start a weight matrix from. For a palindrome, symmetry counts too."""
        words, counts = np.unique(self._by_operon[operons].indices, return_counts=True)
        words, counts = words[counts >= 2], counts[counts >= 2]
        expected = len(operons) * self._frequency[words]
        surprises = special.kl_div(counts, expected) * (counts > expected)
        best = np.argsort(-surprises, kind="stable")[:_CONSIDERED]
        bases = words[best, None] // 4 ** np.arange(2 * _RUN) % 4
        paired = (bases + bases[:, ::-1] == 3).sum(axis=1) / 2
        symmetric = best[np.argsort(-surprises[best] - paired, kind="stable")]
        chosen = (False, best[:_SEEDS]), (True, symmetric[:_SEEDS])
        return [Seed(_spelled(word), tied) for tied, some in chosen for word in words[some]]

    def enriched(self, targets: np.ndarray) -> Enriched:
        """`targets` are gene rows. A known operon's promoter never counts for itself."""
        known = np.isin(np.arange(self._by_operon.shape[0]), self.operons[targets])
        words, counts = np.unique(self._by_operon[known].indices, return_counts=True)
        words, counts = words[counts >= 2], counts[counts >= 2]
        surprises = [
            _surprise(counts - own, (known.sum() - own) * self._frequency[words]) for own in (0, 1)
        ]
        kept = sum(surprises) > 0
        return Enriched(words[kept], surprises[0][kept], surprises[1][kept], known)

    def scores(self, found: Enriched) -> np.ndarray:
        """For each gene, the summed surprise of the words before its operon."""
        having = self._by_word[:, found.words]
        sums = np.where(found.known, having @ found.for_known, having @ found.for_unlabeled)
        return sums[self.operons]

    def shared_site(self, found: Enriched, row: int, targets: np.ndarray) -> Site | None:
        """The most surprising word before a gene's operon. `targets` masks the known genes."""
        operon = self.operons[row]
        surprises = found.for_known if found.known[operon] else found.for_unlabeled
        surprises = surprises * self._has(operon, found.words)
        if not surprises.any():
            return None
        word = found.words[surprises.argmax()]
        having = self._by_word.indices[slice(*self._by_word.indptr[word : word + 2])]
        others = having[found.known[having] & (having != operon)]
        words, weights = found.words[surprises > 0], surprises[surprises > 0]
        closest = max(others, key=lambda other: weights @ self._has(other, words))
        genes = np.flatnonzero(targets & (self.operons == closest))
        # The promoter stands before the operon's first gene.
        return Site(_spelled(word), len(others), genes[self._leads[genes].argmax()])

    def _has(self, operon: int, words: np.ndarray) -> np.ndarray:
        own = self._by_operon.indices[slice(*self._by_operon.indptr[operon : operon + 2])]
        return own.searchsorted(words, "right") > own.searchsorted(words)


def _surprise(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The Poisson log-likelihood ratio of an excess, beyond what chance gives."""
    excess = (counts > expected) & (counts >= 2)
    return np.where(excess, special.kl_div(counts, expected) - _CHANCE, 0).clip(min=0)


def _bases(sequences: list[str]) -> np.ndarray:
    text = "".join(sequence[-_LENGTH:].upper().rjust(_LENGTH) for sequence in sequences)
    code = np.full(256, -1, np.int32)
    code[list(BASES.encode())] = range(4)
    return code[np.frombuffer(text.encode("ascii", "replace"), np.uint8)].reshape(-1, _LENGTH)


def _word_matrix(bases: np.ndarray) -> sparse.csr_array:
    runs = sliding_window_view(bases, _RUN, axis=1)
    digits = 4 ** np.arange(_RUN, dtype=np.int32)
    forward, reverse, plain = runs @ digits[::-1], (3 - runs) @ digits, runs.min(axis=2) >= 0
    words = []
    for gap in range(_GAPS):
        left, right = np.s_[:, : -_RUN - gap], np.s_[:, _RUN + gap :]
        word = np.minimum(
            forward[left] * 4**_RUN + forward[right], reverse[right] * 4**_RUN + reverse[left]
        )
        words.append(np.where(plain[left] & plain[right], word + gap * _PLAIN_WORDS, -1))
    ordered = np.sort(np.hstack(words))
    new = np.diff(ordered, prepend=-1) > 0
    starts = np.concatenate([[0], new.sum(axis=1).cumsum()]).astype(np.int32)
    shape = len(bases), _GAPS * _PLAIN_WORDS
    return sparse.csr_array((np.ones(starts[-1], bool), ordered[new], starts), shape)


def _spelled(word: int) -> str:
    gap, word = divmod(word, _PLAIN_WORDS)
    letters = np.base_repr(word, 4).zfill(2 * _RUN).translate(str.maketrans("0123", BASES))
    return letters[:_RUN] + "n" * gap + letters[_RUN:]
