"""Drawing the pairs of a class and a gene that a head learns from, and logistic regression."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from pucore.parallel import each, row_blocks

#: So many pairs are scored at once, which keeps their features in the processor's cache.
PAIRS_AT_ONCE = 400_000
#: Each class's quota of hits lies within these bounds, and so many classes are drawn at most.
_QUOTA, _MOST_CLASSES = (25, 400), 500
#: Newton's steps move no log odds further than this, and end when one gains less than that.
_MOST_STEPS, _LONGEST_STEP, _CLOSE_ENOUGH = 60, 8, 0.5

#: Features by name, each of which broadcasts to some classes by the genes.
Values = dict[str, np.ndarray]
#: For some classes: their features, the masks of their hits and of the other pairs that count, and
#: how like a hit each pair looks.
Described = tuple[Values, np.ndarray, np.ndarray, np.ndarray]


class Sample(NamedTuple):
    """Each array has an entry for each pair that was drawn."""

    classes: np.ndarray
    genes: np.ndarray
    is_hit: np.ndarray
    #: The number of its class's pairs that it stands for.
    stands_for: np.ndarray
    #: This is below 1 for a class with more hits than its quota, so that it counts no more.
    class_weight: np.ndarray
    values: Values

    @classmethod
    def joined(cls, parts: Iterable["Sample"]) -> "Sample":
        *arrays, values = zip(*parts, strict=True)
        joined = {name: np.concatenate([part[name] for part in values]) for name in values[0]}
        return cls._make([*map(np.concatenate, arrays), joined])

    def only(self, kept: np.ndarray) -> "Sample":
        """Return the pairs in a mask."""
        values = {name: of[kept] for name, of in self.values.items()}
        return Sample._make([*(np.asarray(array)[kept] for array in self[:-1]), values])


def draw_pairs(
    classes: np.ndarray,
    describe: Callable[[np.ndarray], Described],
    genes: int,
    wanted: tuple[int, int],
    rng: np.random.Generator,
) -> Sample:
    """Draw pairs of these classes. `wanted` is the most hits, and the other pairs for each hit.

    Most pairs are plainly no hit, so half of the others are drawn by how like one they look.
    """
    classes, seed = np.sort(rng.permutation(classes)[:_MOST_CLASSES]), rng.integers(2**63)
    quota, others = np.clip(wanted[0] / len(classes), *_QUOTA), wanted[1]

    def draw(block: slice) -> Sample:
        values, hits, rest, likeness = describe(classes[block])
        found = hits.sum(axis=1, keepdims=True).clip(min=1)
        weight = np.minimum(1, quota / found)
        shares = (of / (of.sum(axis=1, keepdims=True) + 1e-30) for of in (likeness * rest, rest))
        chance = (others * (weight * found + quota) / 2 * sum(shares)).clip(max=1) + hits * weight
        at = np.nonzero(np.random.default_rng([seed, block.start]).random(hits.shape) < chance)
        drawn = {name: np.broadcast_to(of, hits.shape)[at] for name, of in values.items()}
        return Sample(
            classes[block][at[0]], at[1], hits[at], 1 / chance[at], weight[at[0], 0], drawn
        )

    blocks = row_blocks(len(classes), genes, PAIRS_AT_ONCE)
    return Sample.joined(each(draw, blocks, "Learning from the known genes"))


def logistic(
    design: np.ndarray,
    is_hit: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    prior: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """Return the w that minimises the weighted log loss plus penalties @ (w - prior)**2 / 2.

    It takes Newton's steps from `start`. scikit-learn can shrink a coefficient only towards 0.
    """
    found, weights, kind = start.astype(float), weights.astype(design.dtype), design.dtype
    for _ in range(_MOST_STEPS):
        chance = special.expit(design @ found.astype(kind))
        slope = (weights * (is_hit - chance)) @ design - penalties * (found - prior)
        scaled = design * np.sqrt(weights * chance * (1 - chance))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), slope)
        # Far from the optimum, a whole step would overshoot.
        found += step / max(1, abs(design @ step.astype(kind)).max(initial=0) / _LONGEST_STEP)
        if step @ slope < _CLOSE_ENOUGH:
            break
    return found
