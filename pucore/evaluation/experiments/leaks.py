"""Two leaks, shown on purpose: enlarging positives before the split, and folds that split operons.

These are no methods. They need the held-out genes' labels, which only an experiment has.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pucore.datasets.labels import Labels
from pucore.evaluation.contenders import Contender
from pucore.evaluation.experiments import published
from pucore.evaluation.experiments.chen import group_section
from pucore.evaluation.experiments.comparison import pooled_sections
from pucore.evaluation.experiments.findings import (
    LEAK,
    Explanation,
    Findings,
    Section,
    beside_printed,
    title_of,
)
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import ALL, by_size
from pucore.learners.spe_rne import SpeRne
from pucore.learners.svm.space import enlarge, enlarging_times
from pucore.methods.estimators import kernel_of
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

CLEAN, LEAKY = "spe-rne", f"spe-rne{LEAK}"
_TRAINING_SHARE = 0.8


def plan_enlarging(study: Study) -> list[Comparison]:
    clean = Contender.of(study.settings(CLEAN))
    score = partial(_enlarged_first, study.settings(CLEAN), study.labels)
    leaky = Contender(LEAKY, score)
    return [(study.single_split(), [clean, leaky])]


def explain_enlarging(findings: Findings) -> Explanation:
    rows = findings.rows
    f1 = by_size(rows)
    smallest = f1.dropna(axis="columns").iloc[:, 0]
    verdict = (
        "Enlarging before the split puts points made from the held-out genes into the training "
        f"set. On the smallest terms that takes SPE-RNE's mean F1 from {smallest[CLEAN]:.2f} to "
        f"{smallest[LEAKY]:.2f} without making one prediction better. The paper's order of steps "
        "allows this leak, so it is a likely cause of its high figures for small terms, though "
        "not a proven one."
    )
    sections = [
        Section(
            "Mean F1",
            beside_printed(f1, published.MEAN_F1, ".3f"),
            f"{published.IN_BRACKETS} Both rows are tested on the same real genes. Nothing leaks "
            "for terms over 300 genes, which the paper does not enlarge. The rows can still differ "
            "there, since the clean run goes by its training genes, which may be under 300.",
        ),
        Section(
            "Mean average precision", beside_printed(by_size(rows, "ap"), pd.DataFrame(), ".3f")
        ),
        group_section("Terms by their number of known genes", rows),
    ]
    return Explanation(verdict, sections)


def _enlarged_first(settings: Settings, truth: Labels, task: Task) -> Scores:
    """Synthetic points are made from all positives, and four fifths of them are trained on."""
    gram, rng = kernel_of(task, settings), np.random.default_rng(settings.seed)
    positives = np.flatnonzero(truth.positives(task.key))
    times, k = enlarging_times(len(positives)), settings.parameters["k"]
    synthetic = enlarge(gram, positives, times, k, rng)
    to_real = synthetic.mix(gram).astype(gram.dtype)
    among = synthetic.mix(to_real.T).astype(gram.dtype)
    trained_on = rng.random(len(synthetic)) < _TRAINING_SHARE
    learner = SpeRne(enlarge=0, kernel="precomputed", random_state=settings.seed).fit(
        np.block([[gram, to_real.T], [to_real, among]]),
        np.r_[task.positive, trained_on],
        train=np.r_[task.positive | task.unlabeled, trained_on],
    )
    score = learner.scores_[: len(gram)]
    return Scores(score, score > 0)


def plan_operons(study: Study) -> list[Comparison]:
    leaky = [replace(one, name=one.name + LEAK) for one in study.contenders()]
    return [
        study.against_baselines(study.cross_validation()),
        (study.cross_validation(splitting_operons=True), leaky),
    ]


def explain_operons(findings: Findings) -> Explanation:
    pooled, method = findings.tables["pooled"], findings.request.method[0]
    recall = pooled[pooled["scope"] == ALL].set_index("method")["recall_at_60"]
    verdict = (
        "The genes of an operon share their regulators and much of their expression, so a "
        "held-out gene is given away by a mate left in training. Folds that split operons take "
        f"{title_of(method)}'s recall at 60% precision from {recall[method]:.0%} to "
        f"{recall[method + LEAK]:.0%}, though it finds new operons no better."
    )
    return Explanation(verdict, pooled_sections(pooled))
