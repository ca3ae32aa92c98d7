"""Learn about genes from positive examples alone."""

from importlib import import_module
from typing import TYPE_CHECKING

from pucore.installation import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from pucore.analysis.assignments import assign_terms as assign_terms
    from pucore.analysis.binding_sites import binding_sites as binding_sites
    from pucore.analysis.gene import predict_terms as predict_terms
    from pucore.analysis.shortlist import shortlist as shortlist
    from pucore.api.question import Question as Question
    from pucore.api.questions import enrich as enrich
    from pucore.api.questions import find_modules as find_modules
    from pucore.api.questions import predict_function as predict_function
    from pucore.api.questions import predict_network as predict_network
    from pucore.api.questions import predict_targets as predict_targets
    from pucore.api.questions import rank_genes as rank_genes
    from pucore.api.result import Result as Result
    from pucore.datasets.build import make_dataset as make_dataset
    from pucore.datasets.catalogue import load as load
    from pucore.datasets.dataset import Dataset as Dataset
    from pucore.errors import InputError as InputError
    from pucore.evaluation.experiments.table import run_experiment as run_experiment
    from pucore.evaluation.held_out import held_out as held_out
    from pucore.evaluation.track_record import track_record as track_record
    from pucore.formats.cut import Cut as Cut
    from pucore.learners.bagging_sirene import Bagging as Bagging
    from pucore.learners.bagging_sirene import Sirene as Sirene
    from pucore.learners.posonly import PosOnly as PosOnly
    from pucore.learners.psol import Psol as Psol
    from pucore.learners.spe_rne import SpeRne as SpeRne
    from pucore.learners.spy_pebl import Pebl as Pebl
    from pucore.learners.spy_pebl import Spy as Spy
    from pucore.learners.twoclass import TwoClass as TwoClass
    from pucore.learners.twoclass import TwoClassBalanced as TwoClassBalanced
    from pucore.sources.registry import combined_kernel as combined_kernel
else:
    # Imported on first use: scikit-learn and pandas would triple the dashboard's first paint.
    _NAMES_IN = {
        "analysis.assignments": ["assign_terms"],
        "analysis.binding_sites": ["binding_sites"],
        "analysis.gene": ["predict_terms"],
        "analysis.shortlist": ["shortlist"],
        "api.question": ["Question"],
        "api.questions": [
            *("predict_function", "predict_network", "predict_targets"),
            *("rank_genes", "find_modules", "enrich"),
        ],
        "api.result": ["Result"],
        "datasets.build": ["make_dataset"],
        "datasets.catalogue": ["load"],
        "datasets.dataset": ["Dataset"],
        "errors": ["InputError"],
        "evaluation.experiments.table": ["run_experiment"],
        "evaluation.held_out": ["held_out"],
        "evaluation.track_record": ["track_record"],
        "formats.cut": ["Cut"],
        "learners.bagging_sirene": ["Bagging", "Sirene"],
        "learners.posonly": ["PosOnly"],
        "learners.psol": ["Psol"],
        "learners.spe_rne": ["SpeRne"],
        "learners.spy_pebl": ["Spy", "Pebl"],
        "learners.twoclass": ["TwoClass", "TwoClassBalanced"],
        "sources.registry": ["combined_kernel"],
    }
    _MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'pucore' has no attribute {name!r}")
        return getattr(import_module(f"pucore.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
