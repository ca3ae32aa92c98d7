"""Five guided lessons. A lesson's text holds no result: its findings are computed from the run."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pucore.playground import lesson_findings as findings
from pucore.playground.setup import Setup


@dataclass(frozen=True)
class Part:
    #: What to look at and what to try.
    text: str
    #: Where the controls start. The visitor may move them, and `finding` follows.
    setup: Setup
    finding: Callable[[Setup], str]
    #: The step that SPE-RNE's player opens on.
    step: str = "chosen"


@dataclass(frozen=True)
class Lesson:
    title: str
    parts: tuple[Part, ...]


_FIRST = Setup(view="points", labelled=25)
_FEW = Setup(shape="rings", size=400, labelled=10, kernel="rbf", enlarge=4, m=3, stop_ratio=4)
_SPLIT = Setup(shape="clusters", size=500, kernel="rbf", enlarge=4, k=20)
_RINGS = Setup(shape="rings", kernel="rbf")
_SAMPLED = Setup(view="posonly", size=600, labelled=30, kernel="rbf")
_TESTED = Setup(view="leaks", shape="overlap", enlarge=4, k=2, gamma=16, reveal=False)

_LESSONS = (
    Lesson(
        "Why unlabeled is not negative",
        (
            Part(
                "Think of each point as a gene. Plus signs are known to have a function. Of the "
                "circles nothing is known: databases do not list what a gene fails to do. Which "
                "circles would you bet on?",
                replace(_FIRST, reveal=False),
                findings.labels_given,
            ),
            Part(
                "The points are simulated, so we can look at the truth. Ringed plus signs are "
                "positives that nobody has labelled yet. They are the very genes we want to find.",
                _FIRST,
                findings.positives_hidden,
            ),
            Part(
                "An ordinary SVM needs two classes, so on the left every unlabeled point is called "
                "negative. Hidden positives then outvote the labelled ones beside them. SPE-RNE, "
                "on the right, chooses its negatives.",
                replace(_FIRST, view="compare"),
                findings.left_against_right,
            ),
            Part(
                "The shortcut is safe only when most positives are labelled already. Drag "
                "**Positives labelled** down, and find where the left side gives up.",
                replace(_FIRST, view="compare", labelled=80),
                findings.left_against_right,
            ),
        ),
    ),
    Lesson(
        "Enlarging the positives",
        (
            Part(
                "With a handful of positives, a few stray negatives among them are enough to "
                "squeeze the boundary. Here SPE-RNE runs without enlarging.",
                replace(_FEW, enlarge=0),
                findings.with_and_without_enlarging,
                "final",
            ),
            Part(
                "SPE-RNE bets that a point between two similar positives is positive too, and adds "
                "some. Move **Enlarging times** and **Neighbours (k)**, then press Play.",
                replace(_FEW, reveal=False),
                findings.with_and_without_enlarging,
                "enlarge",
            ),
            Part(
                "The bet fails when the positives form separate clusters and k reaches across: "
                "segments then run through the negatives. Lower **Neighbours (k)** to stop it.",
                _SPLIT,
                findings.near_and_far_neighbours,
                "enlarge",
            ),
        ),
    ),
    Lesson(
        "Choosing negatives",
        (
            Part(
                "The first negatives are the outliers of a one-class SVM. Contamination is the "
                "share of the hidden positives that end up among the negatives: 100% if all "
                "unlabeled points are taken.",
                _RINGS,
                findings.first_negatives,
                "start",
            ),
            Part(
                "Far-off negatives leave the boundary loose. Each round swaps them for nearer "
                "ones, and it tightens. Drag the player back and forth, and try **Stride (m)**.",
                _RINGS,
                findings.first_and_chosen_round,
            ),
            Part(
                "With a **Stopping ratio** of 0 the rounds go on until nothing looks negative, and "
                "they eat into the hidden positives. Raise it, and watch the last round.",
                Setup(enlarge=1, stop_ratio=0),
                findings.stopping_late,
                "last",
            ),
            Part(
                "In a network, negatives can come from its shape. Where three genes form a common "
                "motif, the links that it lacks are taken as absent. Press Play. Then add "
                "**chain**, which is also how a feed-forward loop looks with one link hidden.",
                Setup(view="motifs"),
                findings.motifs_against_chance,
            ),
        ),
    ),
    Lesson(
        "Elkan and Noto's constant",
        (
            Part(
                "If every positive has the same chance c of a label, then p(positive) = "
                "p(labelled) ÷ c. So learn who is labelled, take c as the mean of that over "
                "labelled points, and divide. The ranking stays; only the cut moves.",
                _SAMPLED,
                findings.hidden_by_c,
            ),
            Part(
                "Now the positives on the right are labelled first, as well-studied genes are. The "
                "assumption is broken, yet nothing in the data says so. Switch **Labelling** and "
                "watch c.",
                replace(_SAMPLED, labelling="biased"),
                findings.hidden_by_c,
            ),
            Part(
                "The estimate also needs a region where all points are positive. Where the classes "
                "overlap, negatives dilute the labels and c errs the other way.",
                replace(_SAMPLED, shape="overlap"),
                findings.hidden_by_c,
            ),
        ),
    ),
    Lesson(
        "How leaks flatter a method",
        (
            Part(
                "Enlarge before splitting, and the test is padded with synthetic points whose "
                "parents were trained on. Lines join kin on opposite sides of the split. Set "
                "**Enlarging times** to 0 and the leak closes.",
                _TESTED,
                findings.flattery,
            ),
            Part(
                "Genes of one operon are near copies, so a fold that splits them tests memory. "
                "Lower **Locality** to make the SVM worse at remembering single points.",
                replace(_TESTED, leak="operons", labelled=50, size=600, gamma=32),
                findings.flattery,
            ),
        ),
    ),
)
#: By the number that their link gives.
LESSONS = {str(number): lesson for number, lesson in enumerate(_LESSONS, 1)}
