"""The parameters of the methods: ranges and help for menus, options and links."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from pucore.errors import InputError

Value = int | float | str | None
#: The slider of a source's weight ends here.
MOST_WEIGHT = 2


@dataclass(frozen=True)
class Parameter:
    """A number between `minimum` and `maximum`, or one of `choices`.

    It is a whole number if `step` is an int. A default of None means that the method decides, as
    `automatic` says. `suggested` are the values that a page offers on a scale too wide to slide.
    """

    name: str
    label: str
    help: str
    default: Value
    minimum: float = 0
    maximum: float = 0
    step: float = 1
    choices: tuple[str, ...] = ()
    suggested: tuple[float, ...] = ()
    automatic: str = ""
    #: Any number of `choices`, joined by commas.
    several: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def whole(self) -> bool:
        return not self.choices and isinstance(self.step, int)

    def in_words(self, value: Value) -> str:
        if value is None:
            return self.automatic
        return f"{value:g}" if isinstance(value, float) else str(value)

    def checked(self, value: Any) -> Value:
        if value is None:
            return self.default
        if self.several:
            parts = str(value).split(",") if isinstance(value, str | Real) else value
            return ",".join(sorted({self._choice(part.strip()) for part in parts})) or self.default
        if self.choices:
            return self._choice(value)
        number = float(value) if isinstance(value, Real) else math.nan
        if not self.minimum <= number <= self.maximum or (self.whole and number % 1):
            raise InputError(
                f"{self.label} must be a {'whole number' if self.whole else 'number'} from "
                f"{self.minimum:.10g} to {self.maximum:.10g}, not {value!r}."
            )
        return int(number) if self.whole else number

    def _choice(self, value: Any) -> str:
        if value not in self.choices:
            options = ", ".join(self.choices)
            raise InputError(f"{self.label} must be one of {options}, not {value!r}.")
        return value


SEED = Parameter(
    "seed",
    "Seed",
    "Fixes every random choice. The same seed gives the same result.",
    0,
    0,
    2**31 - 1,
)
ENLARGE = Parameter(
    "enlarge",
    "Enlarging times",
    "Synthetic positives made for each known gene. The paper's Table 7 uses 4 under 60 known "
    "genes, 2 up to 100, 1 up to 300 and none beyond.",
    None,
    0,
    10,
    suggested=tuple(range(11)),
    automatic="by size",
)
K = Parameter(
    "k",
    "Neighbours (k)",
    "A synthetic positive lies between a known gene and one of its k most similar known genes.",
    10,
    1,
    50,
)
M = Parameter(
    "m",
    "Negatives a round (m)",
    "Each round takes at most m times as many new negatives as there are positives.",
    3.0,
    0.5,
    10,
    step=0.5,
)
STOP_RATIO = Parameter(
    "stop_ratio",
    "Stopping ratio",
    "Rounds stop once the unlabeled genes left are fewer than this many times the positives.",
    4.0,
    0,
    20,
    step=0.5,
)
ONE_CLASS_SHARE = Parameter(
    "one_class_share",
    "One-class share",
    "The share of unlabeled genes, the most outlying ones, that become the first negatives.",
    0.1,
    0.01,
    0.5,
    step=0.01,
)
C = Parameter(
    "C",
    "Error cost (C)",
    "How much the SVM minds a training gene on the wrong side. Higher fits them more tightly.",
    10.0,
    0.001,
    10_000,
    step=0.1,
    suggested=(0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
)
SEARCHED_C = replace(C, default=None, automatic="searched")
SEARCHED_GAMMA = Parameter(
    "gamma",
    "Locality (gamma)",
    "How fast similarity fades with distance in the final SVM. Higher draws a tighter boundary.",
    None,
    0.001,
    100,
    step=0.1,
    suggested=(0.015625, 0.03125, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4),
    automatic="searched",
)
LAPLACIAN = Parameter(
    "laplacian",
    "Network diffusion",
    "The paper's plain Laplacian makes nearly all genes of a dense network alike. The normalised "
    "one discounts hubs.",
    "normalised",
    choices=("normalised", "plain"),
)

BALANCED_C = replace(C, default=1.0)
SPY_SHARE = Parameter(
    "spy_share",
    "Spies",
    "The share of known genes that is hidden among the unlabeled, to see where such genes land.",
    0.15,
    0.05,
    0.5,
    step=0.05,
)
SPY_NOISE = Parameter(
    "spy_noise",
    "Spies given up",
    "The share of the spies that may score among the first negatives. Higher takes more negatives.",
    0.15,
    0,
    0.5,
    step=0.05,
)
START_SHARE = Parameter(
    "start_share",
    "Strong negatives",
    "The share of unlabeled genes, those least like the known ones, that are the first negatives.",
    0.2,
    0.05,
    0.9,
    step=0.05,
)
BAGS = Parameter(
    "bags", "Bags", "How many SVMs are averaged. More give steadier scores.", 30, 2, 200
)
BAG_SIZE = Parameter(
    "bag_size",
    "Bag size",
    "Unlabeled genes in each bag, as a multiple of the known genes.",
    3.0,
    0.5,
    20,
    step=0.5,
)

SIRENE_C = replace(C, default=1000.0)
SIGMA = Parameter(
    "sigma",
    "Kernel width (sigma)",
    "How unlike two expression profiles may be and still count as similar. It is given for 445 "
    "standardised arrays, and scaled to the dataset's number.",
    8.0,
    2,
    100,
    step=0.1,
    suggested=(4, 6, 8, 12, 16, 24, 32),
)
PAIR_SIGMA = replace(SIGMA, default=12.0)
PAIR_C = replace(C, default=1.0, maximum=10, suggested=(0.1, 0.3, 1, 3, 10))
#: The 13 connected triads, with their codes in the census of Holland and Leinhardt.
TRIAD_CODES = {
    "fan-out": "021D",
    "fan-in": "021U",
    "chain": "021C",
    "feed-forward": "030T",
    "cycle": "030C",
    "into-mutual": "111D",
    "out-of-mutual": "111U",
    "two-mutual": "201",
    "regulated-mutual": "120D",
    "regulating-mutual": "120U",
    "cycle-with-mutual": "120C",
    "semi-clique": "210",
    "clique": "300",
}
MOTIFS = Parameter(
    "motifs",
    "Motifs",
    "The three-gene patterns whose absent links become negatives. By default, those that are more "
    "common than in rewired networks.",
    None,
    choices=tuple(TRIAD_CODES),
    automatic="over-represented",
    several=True,
)
TOLERANCE = Parameter(
    "tolerance",
    "Tolerance",
    "The weakest link of a triangle is dropped only if it is weaker than the others by this share.",
    0.15,
    0,
    0.9,
    step=0.05,
)
PARENTS = Parameter(
    "parents", "Most parents", "The most regulators that one gene may have.", 3, 1, 8
)
TREES = Parameter(
    "trees",
    "Trees",
    "Trees grown for each gene. More give steadier scores and take longer; the paper grows 1,000.",
    50,
    10,
    1000,
    suggested=(10, 20, 50, 100, 200, 500, 1000),
)
#: Thins the labels, whatever the method.
KNOWN_SHARE = Parameter(
    "known_share",
    "Share of known targets to use",
    "Withhold the other known targets, in whole operons, and see whether they are found again.",
    1.0,
    0.05,
    1,
    step=0.05,
)
