"""The one table of methods. Menus, `--help`, the docs and the contract test all read it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from pucore.auto.scoring import AUTO
from pucore.errors import InputError, check_name
from pucore.installation import imported
from pucore.regulation.profiles import gene_kernel
from pucore.tasks.method import Method, Settings
from pucore.tasks.parameters import (
    BAG_SIZE,
    BAGS,
    BALANCED_C,
    ENLARGE,
    LAPLACIAN,
    MOTIFS,
    ONE_CLASS_SHARE,
    PAIR_C,
    PAIR_SIGMA,
    PARENTS,
    SEARCHED_C,
    SEARCHED_GAMMA,
    SIGMA,
    SIRENE_C,
    SPY_NOISE,
    SPY_SHARE,
    START_SHARE,
    STOP_RATIO,
    TOLERANCE,
    TREES,
    C,
    K,
    M,
    Parameter,
)

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

DEFAULT_METHOD = "auto"

_CHEN = "Chen et al. 2010, BMC Genomics 11(Suppl 2):S11"
_CERULO = "Cerulo, Elkan and Ceccarelli 2010, BMC Bioinformatics 11:228"
_RANDOM_SAMPLE = "The known ones are a random sample of all that are true."
_OWN_TRANSCRIPT = "A regulator's activity shows in its own transcript."


@dataclass(frozen=True)
class _Code:
    """A function or class of pucore, imported when called: scikit-learn takes a second to load."""

    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        module, _, name = self.name.partition(":")
        return getattr(imported(f"pucore.{module}"), name)(*args, **kwargs)


def _network(infer: str, **options: Any) -> Callable[..., Any]:
    scores, inferring = (_Code(f"regulation.unsupervised:{n}") for n in ("network_scores", infer))
    return partial(scores, inferring, **options)


_estimator_scores = _Code("methods.estimators:estimator_scores")
_on_expression = partial(Method, kinds=("regulator",), expression_only=True)
_unsupervised = partial(_on_expression, supervised=False)


def _learner(
    name: str,
    title: str,
    idea: str,
    assumption: str,
    citation: str,
    learner: str,
    *parameters: Parameter,
) -> Method:
    """A PU learner on the combined kernel. The Playground offers it too."""
    about = (name, title, idea, assumption, citation)
    make = partial(_Code(f"learners.{learner}"), kernel="precomputed")
    return Method(*about, _estimator_scores, (*parameters, LAPLACIAN), learner=make)


_ROWS = (
    AUTO,
    _learner(
        "spe-rne",
        "SPE-RNE",
        "Adds synthetic positives, then moves an SVM's boundary round by round to find "
        "representative negatives.",
        "A point between two similar positives is positive too.",
        _CHEN,
        "spe_rne:SpeRne",
        ENLARGE,
        K,
        M,
        STOP_RATIO,
        ONE_CLASS_SHARE,
        SEARCHED_C,
        SEARCHED_GAMMA,
    ),
    _learner(
        "psol",
        "PSoL",
        "Starts from negatives far from the positives and from each other, and grows them by SVM.",
        "Genes far from every positive are negative.",
        "Wang et al. 2006, Bioinformatics 22:2590",
        "psol:Psol",
        M,
        STOP_RATIO,
        C,
    ),
    _learner(
        "twoclass",
        "Two-class SVM",
        "Takes every unlabeled gene as a negative.",
        "Hardly any positive is still unlabeled.",
        _CHEN,
        "twoclass:TwoClass",
        C,
    ),
    _learner(
        "twoclassbal",
        "Balanced two-class SVM",
        "Takes as many random unlabeled genes as negatives as there are positives.",
        "A small random sample stands for all negatives.",
        _CHEN,
        "twoclass:TwoClassBalanced",
        C,
    ),
    _learner(
        "spy",
        "Spy",
        "Hides a few known genes among the unlabeled, and starts from the genes that score below "
        "these spies.",
        "Unknown positives score as the spies do.",
        "Liu et al. 2003, IEEE International Conference on Data Mining, p. 179",
        "spy_pebl:Spy",
        SPY_SHARE,
        SPY_NOISE,
        C,
    ),
    _learner(
        "pebl",
        "PEBL",
        "Starts from the genes least like the known ones, and adds all that an SVM rejects until "
        "it rejects no more.",
        "A gap lies between the positives and the rest.",
        "Yu, Han and Chang 2002, ACM Conference on Knowledge Discovery and Data Mining, p. 239",
        "spy_pebl:Pebl",
        START_SHARE,
        C,
    ),
    _learner(
        "bagging",
        "Bagging SVM",
        "Averages many SVMs, each trained against a small random bag of unlabeled genes.",
        "A small bag seldom holds an unknown positive.",
        "Mordelet and Vert 2014, Pattern Recognition Letters 37:201",
        "bagging_sirene:Bagging",
        BAGS,
        BAG_SIZE,
        BALANCED_C,
    ),
    _learner(
        "posonly",
        "PosOnly",
        "Learns the chance that a gene is known, and divides it by c, the share of positives that "
        "are known.",
        _RANDOM_SAMPLE,
        "Elkan and Noto 2008, ACM Conference on Knowledge Discovery and Data Mining, p. 213",
        "posonly:PosOnly",
        BALANCED_C,
    ),
    Method(
        "label-propagation",
        "Label propagation",
        "Lets the known genes' labels spread over a network of each gene's nearest neighbours.",
        "Close neighbours share their labels.",
        "Mostafavi et al. 2008, Genome Biology 9(Suppl 1):S4",
        _Code("methods.label_propagation:propagation_scores"),
    ),
    _on_expression(
        "sirene",
        "SIRENE",
        "Trains an SVM on the expression profiles of the regulator's known targets.",
        "Genes with the same regulator are expressed alike.",
        "Mordelet and Vert 2008, Bioinformatics 24:i76",
        _estimator_scores,
        (SIGMA, SIRENE_C),
        learner=partial(_Code("learners.bagging_sirene:Sirene"), kernel="precomputed"),
        kernel=gene_kernel,
    ),
    _on_expression(
        "posonly-pairs",
        "PosOnly on pairs",
        "Learns from the links of all regulators at once, and estimates one c for the network.",
        _RANDOM_SAMPLE,
        _CERULO,
        _Code("regulation.pairs:posonly_scores"),
        (PAIR_SIGMA, PAIR_C),
        slow=True,
    ),
    _on_expression(
        "motif",
        "Motif negatives",
        "Learns from the links of all regulators, against those that the network's motifs lack.",
        "A three-gene pattern that matches a motif is complete.",
        "Cerulo and Ceccarelli 2010, On learning gene regulatory networks with only positive "
        "examples (talk)",
        _Code("regulation.pairs:motif_scores"),
        (MOTIFS, PAIR_SIGMA, PAIR_C),
        slow=True,
    ),
    _unsupervised(
        "relevance",
        "Relevance network",
        "Ranks genes by the mutual information of their expression with the regulator's.",
        _OWN_TRANSCRIPT,
        "Butte and Kohane 2000, Pacific Symposium on Biocomputing 5:418",
        _network("relevance"),
    ),
    _unsupervised(
        "clr",
        "CLR",
        "Ranks genes by how far their mutual information with the regulator stands out for both.",
        _OWN_TRANSCRIPT,
        "Faith et al. 2007, PLoS Biology 5:e8",
        _network("clr"),
    ),
    _unsupervised(
        "aracne",
        "ARACNe",
        "Ranks by mutual information, after dropping links that another regulator explains better.",
        _OWN_TRANSCRIPT,
        "Margolin et al. 2006, BMC Bioinformatics 7(Suppl 1):S7",
        _network("aracne"),
        (TOLERANCE,),
    ),
    _unsupervised(
        "bayesian-network",
        "Bayesian network",
        "Gives each gene the few regulators that best explain its expression, without cycles.",
        "Expression depends linearly on the regulators' own transcripts.",
        "Friedman et al. 2000, Journal of Computational Biology 7:601",
        _network("bayesian_network", cut=0),
        (PARENTS,),
        slow=True,
    ),
    _unsupervised(
        "genie3",
        "GENIE3",
        "Predicts each gene's expression from all regulators with trees, and credits those that "
        "help.",
        _OWN_TRANSCRIPT,
        "Huynh-Thu et al. 2010, PLoS ONE 5:e12776",
        _network("genie3", seeded=True),
        (TREES,),
        slow=True,
    ),
)

METHODS = {method.name: method for method in _ROWS}


def method_named(name: str) -> Method:
    check_name(name, "method", METHODS)
    return METHODS[name]


def methods_for(kind: str) -> list[Method]:
    """The methods that can rank genes for a "term", a "regulator" or a "list"."""
    return [method for method in METHODS.values() if kind in method.kinds]


def settings_for(method: "str | BaseEstimator" = DEFAULT_METHOD, **settings: Any) -> Settings:
    """`method` is a name or an estimator. The rest is `seed`, `sources` and its own parameters."""
    found = (method_named if isinstance(method, str) else _Code("methods.estimators:method_of"))(
        method
    )
    return Settings.of(found, **settings)


def check_kind(method: Method, kind: str) -> None:
    if kind not in method.kinds:
        others = ", ".join(other.name for other in methods_for(kind))
        raise InputError(f"{method.name} cannot rank genes for a {kind}; choose from {others}.")
