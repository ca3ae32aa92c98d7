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
from pucore.methods.table import DEFAULT_METHOD, METHODS, settings_for
from pucore.regulation.links import keep_share, regulator_labels, with_known_share
from pucore.regulation.regulators import regulator_task
from pucore.tasks.gene_lists import (
    list_changes,
    list_task,
    match_list,
    report_lines,
    screened_genes,
)
from pucore.tasks.method import Settings, Sources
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
    seed: int = 0,
    sources: Sources = None,
    enlarge: int | None = None,
    k: int | None = None,
    m: float | None = None,
    stop_ratio: float | None = None,
    one_class_share: float | None = None,
    C: float | None = None,
    gamma: float | None = None,
    spy_share: float | None = None,
    spy_noise: float | None = None,
    start_share: float | None = None,
    bags: int | None = None,
    bag_size: float | None = None,
    laplacian: str | None = None,
) -> Result:
    """Rank all of a dataset's genes for a GO term, phenotype, pathway or gene set.

    The keywords from `enlarge` on are the methods' own parameters. One that is left out has the
    method's default, and one that the method does not have is refused.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    term : str
        This is the term's name or id.
    method : str or estimator, default "auto"
        This is the name of a method, or a scikit-learn classifier.
    release : str, optional
        The known genes come from this annotation release, by default the dataset's first.
    excluded_evidence : collection of str, optional
        Annotations with these evidence codes are left out, as are those with IEA. An empty list,
        or "none" among the codes, lets IEA in.
    seed : int, default 0
        The seed fixes every random choice.
    sources : list of str or dict of str to float, optional
        Genes are compared by these data sources, to which a dict gives weights. By default the
        method chooses them.
    enlarge : int, optional
        "spe-rne" makes this many synthetic positives for each known gene.
    k : int, optional
        In "spe-rne", a synthetic positive lies towards one of a gene's k most similar known genes.
    m : float, optional
        A round of "spe-rne" or "psol" takes at most m new negatives for each positive.
    stop_ratio : float, optional
        The rounds of "spe-rne" or "psol" stop below this many unlabeled genes for each positive.
    one_class_share : float, optional
        "spe-rne" takes this share of the unlabeled genes as its first negatives.
    C : float, optional
        This is the cost of a training error, in every method that trains an SVM.
    gamma : float, optional
        This is how fast similarity fades with distance in the final SVM of "spe-rne".
    spy_share : float, optional
        "spy" hides this share of the known genes among the unlabeled ones.
    spy_noise : float, optional
        "spy" lets this share of its spies score among the first negatives.
    start_share : float, optional
        "pebl" takes this share of the unlabeled genes as its first negatives.
    bags : int, optional
        "bagging" averages this many SVMs.
    bag_size : float, optional
        Each bag of "bagging" holds this many unlabeled genes for each known one.
    laplacian : {"normalised", "plain"}, optional
        The learners' kernel diffuses over the interaction network by this Laplacian.

    Returns
    -------
    Result
        The result holds every gene's score, and its `table` lists the candidates.

    Examples
    --------
    >>> result = pucore.predict_function("yeast", "protein kinase activity")
    >>> result.table(10)[["name", "probability", "evidence"]].shape
    (10, 3)
    """
    checked = _settings_among(locals())
    dataset = load(dataset)
    return rank(term_task(dataset, dataset.term_labels(release, excluded_evidence), term), checked)


def predict_targets(
    dataset: DatasetLike,
    regulator: str,
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    seed: int = 0,
    sources: Sources = None,
    enlarge: int | None = None,
    k: int | None = None,
    m: float | None = None,
    stop_ratio: float | None = None,
    one_class_share: float | None = None,
    C: float | None = None,
    gamma: float | None = None,
    spy_share: float | None = None,
    spy_noise: float | None = None,
    start_share: float | None = None,
    bags: int | None = None,
    bag_size: float | None = None,
    laplacian: str | None = None,
    sigma: float | None = None,
    motifs: str | Iterable[str] | None = None,
    tolerance: float | None = None,
    parents: int | None = None,
    trees: int | None = None,
) -> Result:
    """Rank all of a dataset's genes as targets of a regulator.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    regulator : str
        This is the regulator's name, an alias, or the gene that encodes it.
    method : str or estimator, default "auto"
        This is the name of a method, or a scikit-learn classifier.
    known_share : float, default 1
        Only this share of the known targets is used. The rest are withheld, in whole operons.
    seed, sources : optional
        These are as in `predict_function`.
    enlarge, k, m, stop_ratio, one_class_share, C, gamma : optional
        These are as in `predict_function`.
    spy_share, spy_noise, start_share, bags, bag_size, laplacian : optional
        These are as in `predict_function`.
    sigma : float, optional
        This is the width of the expression kernel of "sirene", "posonly-pairs" and "motif".
    motifs : str or list of str, optional
        "motif" takes the links that these three-gene patterns lack as negatives.
    tolerance : float, optional
        "aracne" drops a triangle's weakest link only if it is weaker by this share.
    parents : int, optional
        "bayesian-network" gives a gene at most this many regulators.
    trees : int, optional
        "genie3" grows this many trees for each gene.

    Returns
    -------
    Result
        The result holds every gene's score. If another method had to stand in, its settings name
        that method and its `caveat` says why.

    Examples
    --------
    >>> pucore.predict_targets("ecoli", "LexA", "sirene", sigma=12)
    <Result of sirene for LexA>
    """
    checked = _settings_among(locals())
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
    seed: int = 0,
    sources: Sources = None,
    enlarge: int | None = None,
    k: int | None = None,
    m: float | None = None,
    stop_ratio: float | None = None,
    one_class_share: float | None = None,
    C: float | None = None,
    gamma: float | None = None,
    spy_share: float | None = None,
    spy_noise: float | None = None,
    start_share: float | None = None,
    bags: int | None = None,
    bag_size: float | None = None,
    laplacian: str | None = None,
) -> Result:
    """Rank all of a dataset's genes by how well they belong with those of a list.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    genes : str, iterable of str, DataFrame or Series
        These are ids, names or aliases, one by one or in one text, or else a table of test
        results. An id that matches no single gene is left out, with a warning that names it.
    method : str or estimator, default "auto"
        This is the name of a method, or a scikit-learn classifier.
    negatives : str or iterable of str, optional
        These genes are known not to belong.
    cut : Cut, optional
        Of a table of results, only the rows that pass this cut are listed. Of several clusters or
        baits, the cut must name one as its `group`.
    seed, sources : optional
        These are as in `predict_function`.
    enlarge, k, m, stop_ratio, one_class_share, C, gamma : optional
        These are as in `predict_function`.
    spy_share, spy_noise, start_share, bags, bag_size, laplacian : optional
        These are as in `predict_function`.

    Returns
    -------
    Result
        The result holds every gene's score, and its `table` lists the candidates.

    Examples
    --------
    >>> pucore.rank_genes("ecoli", "recA recN lexA sulA umuD dinB", negatives="hisC")
    <Result of auto for a list of 6 genes>
    """
    checked = _settings_among(locals())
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
    """Split a list into modules of genes that belong together, and the genes that fit none.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    genes : str, iterable of str, DataFrame or Series
        This is the list, as `rank_genes` takes it.
    sources : list of str, optional
        Genes are compared by these data sources, and by default by all.
    cut : Cut, optional
        Of a table of results, only the rows that pass this cut are listed.

    Returns
    -------
    Modules
        Its `table` gives each gene's module, which is 0 for none, and its `summary` names them.

    Examples
    --------
    >>> modules = pucore.find_modules("ecoli", "recA recN lexA sulA fliC fliD flgB flgC")
    >>> len(modules.table())
    8
    """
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
    """Find the terms and regulons that are enriched in a list, by a hypergeometric test.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    genes : str, iterable of str, DataFrame or Series
        This is the list, as `rank_genes` takes it.
    background : str or iterable of str, optional
        These are the genes that were screened. By default they are those of a whole table of test
        results, or else all genes.
    max_q : float, default 0.05
        A term is kept up to this false discovery rate.
    fold : bool, default True
        If true, a redundant term joins the row of a stronger one.
    cut : Cut, optional
        Of a table of results, only the rows that pass this cut are listed.

    Returns
    -------
    DataFrame
        It has a row for each enriched term or regulon, strongest first.

    Examples
    --------
    >>> table = pucore.enrich("ecoli", "recA recN lexA sulA umuD dinB", fold=False)
    >>> "LexA" in table["term"].tolist()
    True
    """
    dataset = load(dataset)
    reports = [match_list(dataset, genes, cut), match_list(dataset, background, None)]
    listed = list_task(dataset, reports[0]).positive
    screened, _ = screened_genes(dataset, *reports)
    _warn_of(reports)
    return enrichment(dataset, listed, screened, max_q, fold)


def _settings_among(arguments: dict[str, Any]) -> Settings:
    """Return the settings that a public call's arguments give. None leaves a default in place."""
    names = {parameter.name for method in METHODS.values() for parameter in method.parameters}
    given = {
        name: value for name, value in arguments.items() if name in names and value is not None
    }
    return settings_for(
        arguments["method"], seed=arguments["seed"], sources=arguments["sources"], **given
    )


def _warn_of(reports: list[MatchReport]) -> None:
    for report in reports:
        if report.problems or list_changes(report):
            warnings.warn(" ".join(report_lines(report)), stacklevel=3)


def predict_network(
    dataset: DatasetLike,
    method: "str | BaseEstimator" = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    seed: int = 0,
    sources: Sources = None,
    enlarge: int | None = None,
    k: int | None = None,
    m: float | None = None,
    stop_ratio: float | None = None,
    one_class_share: float | None = None,
    C: float | None = None,
    gamma: float | None = None,
    spy_share: float | None = None,
    spy_noise: float | None = None,
    start_share: float | None = None,
    bags: int | None = None,
    bag_size: float | None = None,
    laplacian: str | None = None,
    sigma: float | None = None,
    motifs: str | Iterable[str] | None = None,
    tolerance: float | None = None,
    parents: int | None = None,
    trees: int | None = None,
) -> PredictedNetwork:
    """Predict the targets of every regulator, with scores that can be compared between them.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    method : str or estimator, default "auto"
        This is the name of a method, or a scikit-learn classifier.
    known_share : float, default 1
        Only this share of all known links is used. The rest are withheld, in whole operons.
    seed, sources : optional
        These are as in `predict_function`.
    enlarge, k, m, stop_ratio, one_class_share, C, gamma : optional
        These are as in `predict_function`.
    spy_share, spy_noise, start_share, bags, bag_size, laplacian : optional
        These are as in `predict_function`.
    sigma, motifs, tolerance, parents, trees : optional
        These are as in `predict_targets`.

    Returns
    -------
    PredictedNetwork
        Its `results` hold a `Result` for each regulator, and its `links` merges their tables.

    Examples
    --------
    >>> network = pucore.predict_network("ecoli", "clr")
    >>> links = network.links(5, regulators=["LexA"])
    >>> int((links["known"] == 0).sum())
    5
    """
    checked = _settings_among(locals())
    dataset = load(dataset)
    labels = regulator_labels(dataset)
    kept = keep_share(labels, known_share, checked.seed, groups=dataset.operon_groups)
    return rank_network(dataset, kept, checked)
