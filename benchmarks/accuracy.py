"""`auto` against the other methods and the trivial baselines.

python -m benchmarks.accuracy function|later|aspects DATASET FOLDER
python -m benchmarks.accuracy targets DATASET

FOLDER holds terms.tsv and folds.tsv. The DATASET of `later` has the releases 2012 and 2015.
"""

import sys
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import special

from benchmarks.logistic import logistic_contender
from benchmarks.measuring import print_table
from pucore import load
from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.evaluation.contenders import Contender
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.experiments.table import request_for
from pucore.evaluation.protocols import cross_validation
from pucore.evaluation.run import evaluate
from pucore.evaluation.tables import (
    Evaluation,
    by_size,
    differences,
    method_means,
)
from pucore.methods.table import settings_for
from pucore.sources.registry import available_sources
from pucore.tasks.terms import usable_terms

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
ASPECT_TERMS, FEWEST_ASPECT_GENES = 40, 20


def function(dataset: Dataset, folder: str) -> None:
    study = _study(dataset, folder, folds=str(Path(folder, "folds.tsv")))
    evaluation = evaluate(study.cross_validation(), _contenders(dataset))
    _print_means("The given terms and folds", evaluation)
    print_table("Mean F1 by known genes", by_size(evaluation.table).reset_index())
    print_table("AP, each minus auto", differences(evaluation.table, "auto"))
    _print_calibration(evaluation)


def later(dataset: Dataset, folder: str) -> None:
    protocol = _study(dataset, folder, release="2012", later="2015").later_release()
    evaluation = evaluate(protocol, _contenders(dataset))
    _print_means("The genes unknown in 2012, judged by 2015", evaluation)
    for measure in ("auroc", "ap"):
        gaps = differences(evaluation.table, "auto", measure)
        print_table(f"{measure.upper()}, each minus auto", gaps)


def aspects(dataset: Dataset, _folder: str) -> None:
    labels = dataset.term_labels()
    terms = usable_terms(labels).query(f"genes >= {FEWEST_ASPECT_GENES}")
    for aspect in ("biological_process", "cellular_component"):
        keys = sorted(terms.index[terms["aspect"] == aspect], key=digest)[:ASPECT_TERMS]
        methods: list[str | Contender] = [
            "auto",
            "label-propagation",
            logistic_contender(),
            "twoclass",
        ]
        evaluation = evaluate(cross_validation(dataset, labels, keys), methods)
        _print_means(aspect, evaluation)
        _print_calibration(evaluation)


def targets(dataset: Dataset) -> None:
    methods: list[str | Contender] = ["auto", "sirene", "label-propagation", "clr"]
    if len(available_sources(dataset)) > 1:
        alone = settings_for("auto", sources=["expression"])
        methods.insert(1, Contender.of(alone, "auto, expression alone"))
    evaluation = evaluate(Study(dataset, request_for("targets")).cross_validation(), methods)
    measures = ["method", "mean_ap", "pooled_ap", "recall_at_60", "recall_at_80"]
    for (scope, count), part in evaluation.pooled_table().groupby(["scope", "classes"], sort=False):
        print_table(f"{dataset.name}, {count} regulators ({scope})", part[measures])
    _print_calibration(evaluation)


def _study(dataset: Dataset, folder: str, **options: Any) -> Study:
    return Study(dataset, request_for("function", terms=Path(folder, "terms.tsv"), **options))


def _contenders(dataset: Dataset) -> list[str | Contender]:
    every = available_sources(dataset)
    plain = [source for source in every if source != "embeddings"]
    return [
        "auto",
        Contender.of(settings_for("auto", sources=plain), "auto, no embeddings or annotations"),
        "label-propagation",
        Contender.of(settings_for("label-propagation", sources=every), "the same, with embeddings"),
        logistic_contender(),
        "twoclass",
        "spe-rne",
    ]


def _print_means(title: str, evaluation: Evaluation) -> None:
    means = method_means(evaluation.table)
    title = f"{title}: means over {means['classes'].max()} terms"
    print_table(title, means[["method", "ap", "ap_low", "ap_high", "auroc", "f1"]])


def _print_calibration(evaluation: Evaluation) -> None:
    pooled = evaluation.pooled("auto")
    pairs = pd.DataFrame({"match": special.expit(pooled.score), "right": pooled.truth})
    bands = pairs.groupby(pd.cut(pairs["match"], BANDS).rename("band"), observed=True)
    table = bands.mean().assign(pairs=bands.size()).reset_index().astype({"band": str})
    print_table("Calibration of auto", table)


if __name__ == "__main__":
    parts: dict[str, Any] = {part.__name__: part for part in (function, later, aspects, targets)}
    parts[sys.argv[1]](load(sys.argv[2]), *sys.argv[3:])
