"""Cerulo 2010: quality against the share of links that are known, for ways to choose negatives.

In each fold the methods are told only a share of the training links. The rest are the hidden
positives. The held-out genes are always judged by all of theirs.
"""

from functools import partial

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.evaluation.contenders import REGULON_SIZE, Contender, baseline, regulon_size
from pucore.evaluation.experiments import published
from pucore.evaluation.experiments.findings import (
    Explanation,
    Findings,
    Section,
    number,
    scope_words,
)
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import ALL, Evaluation
from pucore.learners.contamination import contamination
from pucore.learners.svm.machine import train_on_many
from pucore.learners.svm.space import Space
from pucore.methods.estimators import kernel_of
from pucore.methods.run import method_scores
from pucore.regulation.links import unlabeled_pairs
from pucore.regulation.motifs import motif_negatives
from pucore.regulation.pairs import pair_decisions
from pucore.regulation.profiles import gene_profiles
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

PLAIN, PERFECT = "plain PU learning", "perfect negatives"
#: The share of the hidden positives that each leaves among the negatives.
CONTAMINATIONS = {PLAIN: 1.0, "contamination 0.5": 0.5, "contamination 0.25": 0.25, PERFECT: 0.0}
#: What `motif` and `posonly-pairs` set out to improve on.
PLAIN_PAIRS = "plain PU on pairs"
_COMPARED = ("motif", "posonly-pairs", "psol")
MEASURES = {"pooled_auroc": "AUROC", "pooled_f1": "F-measure", "mean_ap": "Mean AP"}


def plan(study: Study) -> list[Comparison]:
    protocol, seed = study.cross_validation(), study.request.seed
    # They lend their kernels and costs.
    single, pairs = study.settings("sirene"), study.settings("motif")
    comparisons: list[Comparison] = []
    for share in _shares(study):
        contenders = [
            *(
                Contender(name, partial(_contaminated, single, level, share))
                for name, level in CONTAMINATIONS.items()
            ),
            Contender(PLAIN_PAIRS, partial(_plain_pairs, pairs, share)),
            *(Contender(name, partial(_method, study.settings(name), share)) for name in _COMPARED),
            baseline(REGULON_SIZE, partial(_size, share, seed)),
        ]
        comparisons.append((protocol, contenders))
    return comparisons


def tabulate(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    protocol, shares, seed = evaluations[0].protocol, _shares(study), study.request.seed
    rows = [e.pooled_table().assign(known=s) for s, e in zip(shares, evaluations, strict=True)]
    training = protocol.task(protocol.splits[0], protocol.keys[0]).labels
    chosen = []
    for share in sorted(shares):
        told = keep_links(training, share, seed)
        hidden = (training.positive > told.positive).toarray()
        if hidden.any():
            negatives = motif_negatives(study.dataset, told, seed=seed)
            chosen.append((share, int(negatives.sum()), contamination(negatives, hidden)))
    return {
        "rows": pd.concat(rows, ignore_index=True),
        "motif": pd.DataFrame(chosen, columns=["known", "negatives", "contamination"]),
        "data": published.cerulo_data(study.dataset, study.labels, protocol.keys),
    }


def explain(findings: Findings) -> Explanation:
    rows, motif = findings.rows, findings.tables["motif"]
    sections = []
    for measure, title in MEASURES.items():
        for scope, part in rows.groupby("scope", sort=False):
            table = part.pivot_table(measure, "method", "known", sort=False)
            table = table.sort_index(axis="columns").map(number, form=".2f")
            table = table.add_suffix("%").rename_axis(index="Method", columns=None).reset_index()
            regulators = scope_words(part["classes"].iloc[0], scope)
            sections.append(Section(f"{title} by known links: {regulators}", table))
    chosen = {
        "Known links": motif["known"].map("{}%".format),
        "Negatives chosen": motif["negatives"].map("{:,}".format),
        "Contamination": motif["contamination"].map(number),
    }
    sections += [
        Section(
            "The motif heuristic's negatives, in the first fold",
            pd.DataFrame(chosen),
            "Contamination is the share of the hidden links that were chosen as negatives: 1 for "
            "plain PU learning and 0 for a perfect choice, which only an experiment can make. "
            "Those levels and PSoL fit an SVM for each regulator. The other three fit one SVM on "
            "pairs, with a sample of negatives; where motifs give too few, random pairs fill up.",
        ),
        published.data_section(findings.tables["data"], "the slides, which give only curves"),
    ]
    return Explanation(_verdict(rows), sections)


@cached(keep=4)
def keep_links(labels: Labels, percent: int, seed: int) -> Labels:
    """A random share of each regulator's links, at least one. A larger share holds a smaller."""
    kept, rng = labels.positive.copy(), np.random.default_rng(seed)
    for links in np.split(kept.data, kept.indptr[1:-1]):
        links[:] = rng.permutation(len(links)) < max(1, round(len(links) * percent / 100))
    return labels.with_positive(kept)


def contaminated_negatives(task: Task, told: Task, level: float, seed: int) -> np.ndarray:
    """Mask of the unlabeled genes, with only the share `level` of the hidden targets left in."""
    hidden = np.random.default_rng(seed).permutation(np.flatnonzero(task.positive & ~told.positive))
    negatives = told.unlabeled.copy()
    negatives[hidden[round(level * len(hidden)) :]] = False
    return negatives


def _contaminated(settings: Settings, level: float, share: int, task: Task) -> Scores:
    """One SVM on all of these negatives. A sample of them would hold next to no hidden target."""
    told = _knowing(task, share, settings.seed)
    negatives = contaminated_negatives(task, told, level, settings.seed)
    negatives &= gene_profiles(task.dataset).any(axis=1)
    rows = np.flatnonzero(told.positive), np.flatnonzero(negatives)
    score = train_on_many(
        Space(kernel_of(task, settings)), *rows, settings.parameters["C"]
    ).decision
    return Scores(score, score > 0)


def _plain_pairs(settings: Settings, share: int, task: Task) -> Scores:
    told = keep_links(task.labels, share, settings.seed)
    score = pair_decisions(task.dataset, told, unlabeled_pairs(told), settings)[:, task.column]
    return Scores(score, score > 0)


def _knowing(task: Task, share: int, seed: int) -> Task:
    return Task(task.dataset, keep_links(task.labels, share, seed), task.key)


def _method(settings: Settings, share: int, task: Task) -> Scores:
    """Cut at 0, so that `motif` differs from plain PU on pairs only in its negatives."""
    score = method_scores(settings, _knowing(task, share, settings.seed)).score
    return Scores(score, score > 0)


def _size(share: int, seed: int, task: Task) -> np.ndarray:
    return regulon_size(_knowing(task, share, seed))


def _shares(study: Study) -> list[int]:
    if not all(0 < share <= 100 for share in study.request.share):
        raise InputError("A share of known links is a percentage from 1 to 100.")
    # The fewest come last, so that the findings' sample is of the quickest fits.
    return sorted(study.request.share, reverse=True)


def _verdict(rows: pd.DataFrame) -> str:
    fewest = rows["known"].min()
    part = rows[(rows["scope"] == ALL) & (rows["known"] == fewest)].set_index("method")

    def got(name: str) -> str:
        return f"{part.at[name, 'pooled_auroc']:.2f} and {part.at[name, 'pooled_f1']:.2f}"

    return (
        f"With {fewest}% of the links known, on {scope_words(part['classes'].iloc[0], ALL)}, "
        f"plain PU learning has an AUROC and F-measure of {got(PLAIN)}. Perfect negatives would "
        f"give {got(PERFECT)}, and PSoL gives {got('psol')}. One model for all pairs gives "
        f"{got(PLAIN_PAIRS)} with random negatives, {got('motif')} with motif negatives, and "
        f"{got('posonly-pairs')} with PosOnly."
    )
