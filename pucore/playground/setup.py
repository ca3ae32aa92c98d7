"""Everything that a Playground picture depends on. A link holds one `Setup`."""

from dataclasses import dataclass, replace

from pucore.errors import InputError
from pucore.methods.table import METHODS
from pucore.playground.shapes import SHAPES
from pucore.tasks.parameters import ENLARGE, SEARCHED_GAMMA, SEED, STOP_RATIO, K, M, Parameter

MOST_POINTS = 1000
#: The rows of the table of methods that can learn from bare points.
LEARNERS = {
    name: type(method.estimator)
    for name, method in METHODS.items()
    if method.estimator is not None and not method.kernel
}


@dataclass(frozen=True)
class Setup:
    """The defaults give SPE-RNE several rounds to watch; they are not the paper's."""

    shape: str = "blobs"
    size: int = 300
    noise: float = 0.1
    labelled: int = 20
    labelling: str = "random"
    seed: int = 0
    #: Points, by number, whose label the visitor has set or removed.
    label: frozenset[int] = frozenset()
    unlabel: frozenset[int] = frozenset()

    kernel: str = "linear"
    gamma: float = 1.0
    enlarge: int = 2
    k: int = 5
    m: float = 1.0
    stop_ratio: float = 1.5

    view: str = "steps"
    reveal: bool = True
    left: str = "twoclass"
    right: str = "spe-rne"
    leak: str = "enlarging"
    top: int = 20
    known_links: int = 80
    motifs: tuple[str, ...] = ("feed-forward",)

    @property
    def in_operons(self) -> bool:
        """Whether the points on show are clumps of near copies."""
        return (self.view, self.leak) == ("leaks", "operons")

    def __post_init__(self) -> None:
        for name, spec in CONTROLS.items():
            spec.checked(getattr(self, name))
        if strays := [n for n in self.label | self.unlabel if not 0 <= n < MOST_POINTS]:
            raise InputError(f"Points are numbered 0 to {MOST_POINTS - 1}, not {min(strays)}.")


_CONTROLS = (
    Parameter("shape", "Shape", "Where the two classes lie.", None, choices=tuple(SHAPES)),
    Parameter("size", "Points", "One in four is truly positive.", None, 100, MOST_POINTS, 20),
    Parameter("noise", "Noise", "How far each point strays from its shape.", None, 0, 0.6, 0.05),
    Parameter(
        "labelled",
        "Positives labelled",
        "The rest of the positives hide among the unlabeled points.",
        None,
        5,
        100,
        5,
    ),
    Parameter(
        "labelling",
        "Labelling",
        "Random gives every positive the same chance of a label. Biased favours those on the "
        "right, as research favours some genes.",
        None,
        choices=("random", "biased"),
    ),
    SEED,
    Parameter(
        "kernel",
        "Kernel",
        "A linear SVM draws a straight boundary and an RBF one a curved boundary. SPE-RNE's "
        "final SVM is always RBF, as in the paper.",
        None,
        choices=("linear", "rbf"),
    ),
    replace(
        SEARCHED_GAMMA,
        label="Locality (γ)",
        help="How fast similarity fades with distance in an RBF SVM. Higher draws a tighter "
        "boundary.",
        default=1.0,
        suggested=(0.25, 0.5, 1, 2, 4, 8, 16, 32),
    ),
    replace(ENLARGE, help="Synthetic positives for each labelled one.", suggested=(), maximum=6),
    replace(
        K,
        help="A synthetic positive lies between a labelled one and one of its k nearest.",
        maximum=20,
    ),
    replace(M, label="Stride (m)", help=f"{M.help} The paper uses 3.", maximum=5),
    replace(
        STOP_RATIO,
        help="Rounds stop once the unlabeled points left are fewer than this many times the "
        "positives, synthetic ones included. The paper uses 4.",
        maximum=8,
    ),
    Parameter(
        "top", "Top of the list", "How many of the best-scored points count.", None, 5, 50, 5
    ),
    Parameter(
        "known_links", "Links known", "The rest hide among the unlabeled pairs.", None, 30, 100, 5
    ),
)
#: The range and help of each setting that has a control. The defaults come from a `Setup`.
CONTROLS = {spec.name: spec for spec in _CONTROLS}
