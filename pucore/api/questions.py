"""One function for each question that can be put to a dataset."""

import warnings
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from pucore.analysis.enrichment import FALSE_DISCOVERY_RATE, enrichment
from pucore.analysis.modules import Modules, modules_of
from pucore.api.network import PredictedNetwork, rank_network
from pucore.api.result import Result, rank
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.gene_ids import MatchReport
from pucore.formats.cut import USUAL_CUT, Cut
from pucore.methods.table import DEFAULT_METHOD, settings_for
from pucore.regulation.links import keep_share, regulator_labels, with_known_share
from pucore.regulation.regulators import regulator_task
from pucore.tasks.gene_lists import (
    list_changes,
    list_task,
    match_list,
    report_lines,
    screened_genes,
)
from pucore.tasks.method import Sources
from pucore.tasks.terms import term_task

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


def predict_function(
    dataset: DatasetLike,
    term: str,
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    release: str | None = None,
    excluded_evidence: Collection[str] | None = None,
    **settings: Any,
) -> Result:
    """Rank all of a dataset's genes for a GO term or gene set, given by name or id.

    `settings` are `seed`, `sources` and the method's own parameters. By default the labels are
    the dataset's first annotation release without IEA evidence.
    """
    checked = settings_for(method, **settings)
    dataset = load(dataset)
    return rank(term_task(dataset, dataset.term_labels(release, excluded_evidence), term), checked)


def predict_targets(
    dataset: DatasetLike,
    regulator: str,
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    **settings: Any,
) -> Result:
    """Rank all of a dataset's genes as targets of a regulator, given by name, alias or gene.

    `settings` are `seed`, `sources` and the method's own parameters. A `known_share` below 1
    withholds the rest of the known targets. If another method had to stand in, the result's
    settings name it and its first note says why.
    """
    checked = settings_for(method, **settings)
    dataset = load(dataset)
    task = regulator_task(dataset, regulator_labels(dataset), regulator)
    return rank(with_known_share(task, known_share, checked.seed), checked)


def rank_genes(
    dataset: DatasetLike,
    genes: str | Iterable[str],
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    negatives: str | Iterable[str] = (),
    cut: Cut = USUAL_CUT,
    **settings: Any,
) -> Result:
    """Rank all of a dataset's genes by how well they belong with `genes`.

    Genes are ids, names or aliases, one by one or in one text. `negatives` are known not to
    belong. Ids that match no single gene are left out, with a warning that names them.
    Of a table of results, as text, a DataFrame or a Series of scores by gene, only the rows that
    pass the `cut` count. Of several clusters or baits, the `cut` must name one as its `group`.
    `settings` are `seed`, `sources` and the method's own parameters.
    """
    checked = settings_for(method, **settings)
    dataset = load(dataset)
    reports = [match_list(dataset, genes, cut), match_list(dataset, negatives, None)]
    task = list_task(dataset, *reports)
    _warn_of(reports)
    return rank(task, checked)


def find_modules(
    dataset: DatasetLike,
    genes: str | Iterable[str],
    *,
    sources: Sources = None,
    cut: Cut = USUAL_CUT,
) -> Modules:
    """Split `genes`, given as to `rank_genes`, into modules and the genes that fit none."""
    checked = settings_for(sources=sources)
    dataset = load(dataset)
    report = match_list(dataset, genes, cut)
    task = list_task(dataset, report)
    _warn_of([report])
    return modules_of(task, checked)


def enrich(
    dataset: DatasetLike,
    genes: str | Iterable[str],
    *,
    background: str | Iterable[str] = (),
    max_q: float = FALSE_DISCOVERY_RATE,
    fold: bool = True,
    cut: Cut = USUAL_CUT,
) -> pd.DataFrame:
    """The terms and regulons that are enriched in `genes`, strongest first.

    The `background` is the genes that were screened. By default it is those of a whole table of
    test results, or else all. With `fold`, a redundant term joins a stronger one's row.
    """
    dataset = load(dataset)
    reports = [match_list(dataset, genes, cut), match_list(dataset, background, None)]
    listed = list_task(dataset, reports[0]).positive
    screened, _ = screened_genes(dataset, *reports)
    _warn_of(reports)
    return enrichment(dataset, listed, screened, max_q, fold)


def _warn_of(reports: list[MatchReport]) -> None:
    for report in reports:
        if report.problems or list_changes(report):
            warnings.warn(" ".join(report_lines(report)), stacklevel=3)


def predict_network(
    dataset: DatasetLike,
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    **settings: Any,
) -> PredictedNetwork:
    """Predict the targets of every regulator. The keywords are as in `predict_targets`."""
    checked = settings_for(method, **settings)
    dataset = load(dataset)
    labels = regulator_labels(dataset)
    kept = keep_share(labels, known_share, checked.seed, groups=dataset.operon_groups)
    return rank_network(dataset, kept, checked)
