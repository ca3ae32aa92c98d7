"""The one table of experiments, which the command and the page follow, and running one."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError, check_name
from pucore.evaluation.experiments import cerulo, chen, comparison, known_positives, leaks, sweep
from pucore.evaluation.experiments.findings import Explanation, Findings
from pucore.evaluation.experiments.study import Request, Study
from pucore.evaluation.protocols import Protocol
from pucore.evaluation.run import Comparison, evaluate_all
from pucore.evaluation.tables import Evaluation
from pucore.installation import BUNDLED_FOLDER
from pucore.methods.table import DEFAULT_METHOD
from pucore.wording import examples, left_out


@dataclass(frozen=True)
class Experiment:
    name: str
    question: str
    kind: str
    #: What to compare, the tables to keep of that, and those tables in words.
    plan: Callable[[Study], list[Comparison]]
    tabulate: Callable[[Study, list[Evaluation]], dict[str, pd.DataFrame]]
    explain: Callable[[Findings], Explanation]
    #: The tables that a dataset must have.
    needs: tuple[str, ...]
    #: The fields of a `Request` that it reads.
    options: tuple[str, ...]
    defaults: Mapping[str, Any]


_TERMS = ("term", "terms", "sample", "release", "exclude_evidence", "seed")
_REGULATORS = ("regulator", "terms", "sample", "seed")
_CHEN = {"method": ("twoclass", "twoclassbal", "psol", "spe-rne"), "sample": 99}

_ROWS = (
    Experiment(
        "function",
        "Which method finds a GO term's held-out genes best?",
        "term",
        comparison.plan,
        comparison.tabulate,
        comparison.explain,
        ("annotations",),
        ("method", *_TERMS, "folds", "later"),
        {"method": (DEFAULT_METHOD,)},
    ),
    Experiment(
        "targets",
        "Which method finds a regulator's held-out targets best?",
        "regulator",
        comparison.plan,
        comparison.tabulate,
        comparison.explain,
        ("regulations",),
        ("method", *_REGULATORS, "folds"),
        {"method": (DEFAULT_METHOD,)},
    ),
    Experiment(
        "sweep",
        "How much do one or two of a method's parameters matter?",
        "term",
        sweep.plan,
        sweep.tabulate,
        sweep.explain,
        ("annotations",),
        ("method", "vary", *_TERMS, "seeds"),
        {"method": ("spe-rne",), "vary": ("enlarge",), "sample": 10, "seeds": 3},
    ),
    Experiment(
        "chen",
        "Chen 2010, Tables 1-4: does SPE-RNE have the best F1 on known genes?",
        "term",
        chen.plan,
        chen.tabulate,
        chen.explain,
        ("annotations",),
        ("method", *_TERMS),
        _CHEN,
    ),
    Experiment(
        "chen-later",
        "Chen 2010, Tables 5-6 and Fig. 1: were its predictions confirmed later?",
        "term",
        chen.plan_later,
        chen.tabulate_later,
        chen.explain_later,
        ("annotations",),
        ("method", *_TERMS, "later"),
        _CHEN,
    ),
    Experiment(
        "cerulo",
        "Cerulo 2010: does learning from known targets beat unsupervised methods?",
        "regulator",
        cerulo.plan,
        cerulo.tabulate,
        cerulo.explain,
        ("regulations", "expression"),
        ("method", *_REGULATORS, "folds"),
        {"method": ("sirene", "clr", "relevance", "aracne", "bayesian-network")},
    ),
    Experiment(
        "known-positives",
        "Cerulo 2010: what does it cost to know only some of the links?",
        "regulator",
        known_positives.plan,
        known_positives.tabulate,
        known_positives.explain,
        ("regulations", "expression"),
        ("share", *_REGULATORS, "folds"),
        {"share": tuple(range(10, 101, 10)), "sample": 20},
    ),
    Experiment(
        "leak-enlarging",
        "A leak, shown on purpose: enlarging the positives before the split.",
        "term",
        leaks.plan_enlarging,
        comparison.tabulate,
        leaks.explain_enlarging,
        ("annotations",),
        _TERMS,
        {"sample": 20},
    ),
    Experiment(
        "leak-operons",
        "A leak, shown on purpose: folds that split operons.",
        "regulator",
        leaks.plan_operons,
        comparison.tabulate,
        leaks.explain_operons,
        ("regulations", "operons"),
        ("method", *_REGULATORS),
        {"method": ("sirene",)},
    ),
)

EXPERIMENTS = {experiment.name: experiment for experiment in _ROWS}
_OPTIONS = {option for experiment in _ROWS for option in experiment.options}


def request_for(experiment: str, **options: Any) -> Request:
    """What is not given takes the experiment's default."""
    check_name(experiment, "experiment", EXPERIMENTS)
    spec = EXPERIMENTS[experiment]
    given = {name: value for name, value in options.items() if value not in (None, (), [])}
    for name in given.keys() - set(spec.options):
        raise InputError(f"{experiment} takes no {name}; it takes {', '.join(spec.options)}.")
    defaults = dict(spec.defaults)
    if given.keys() & {"term", "regulator", "terms"}:
        if "sample" in given:
            raise InputError(f"Either name the {spec.kind}s or ask for a sample, not both.")
        defaults.pop("sample", None)
    values = {name: _typed(name, value) for name, value in (defaults | given).items()}
    usual = vars(Request(experiment, spec.kind, ())) | dict(spec.defaults)
    changed = tuple(
        (name, values[name]) for name in usual if values.get(name, usual[name]) != usual[name]
    )
    return Request(experiment, spec.kind, changed, **values)


def _typed(name: str, value: Any) -> Any:
    """Python users give one method as a string, a file as a path, and folds as a number."""
    default = next(field.default for field in fields(Request) if field.name == name)
    if default == ():
        several = isinstance(value, Iterable) and not isinstance(value, str)
        values = tuple(dict.fromkeys(value if several else [value]))
        if name == "method" and not all(isinstance(one, str) for one in values):
            raise InputError(
                'An experiment takes methods as text, such as "spe-rne:k=5". Test an estimator '
                "with held_out, or with pucore.evaluation.run.evaluate."
            )
        return values
    return value if name in ("sample", "seed", "seeds") else str(value)


def run_experiment(
    dataset: DatasetLike,
    experiment: str,
    *,
    method: str | Iterable[str] | None = None,
    term: str | Iterable[str] | None = None,
    regulator: str | Iterable[str] | None = None,
    terms: str | Path | None = None,
    sample: int | None = None,
    folds: int | str | Path | None = None,
    later: str | Path | None = None,
    release: str | None = None,
    exclude_evidence: str | None = None,
    vary: str | Iterable[str] | None = None,
    share: int | Iterable[int] | None = None,
    seed: int | None = None,
    seeds: int | None = None,
    resume: bool = True,
) -> Findings:
    """Test methods on held-out genes or rerun a published experiment, as `pucore evaluate` does.

    A keyword that is left out has the experiment's default, and one that the experiment does not
    read is refused.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is a dataset, or the name or folder of one.
    experiment : str
        This names the experiment, such as "function", "targets", "sweep" or "chen".
    method : str or iterable of str, optional
        These methods are tested. Each is a name, or that with settings, as in "spe-rne:k=5".
    term : str or iterable of str, optional
        These terms are tested, by name or id.
    regulator : str or iterable of str, optional
        These regulators are tested.
    terms : str or Path, optional
        This file names the terms or regulators to test.
    sample : int, optional
        A sample of this many terms or regulators is tested, in place of named ones.
    folds : int, str or Path, optional
        This is a number of folds, a table of genes and their folds, or "leave-one-out".
    later : str or Path, optional
        The candidates are judged by this later release, or by this annotation file.
    release : str, optional
        The methods learn from this annotation release, by default the dataset's first.
    exclude_evidence : str, optional
        These evidence codes, separated by commas, are left out as well as IEA. "none" lets IEA in.
    vary : str or iterable of str, optional
        A sweep varies these one or two parameters, each given as in "enlarge=0,2,4".
    share : int or iterable of int, optional
        The methods are told these percentages of the known links.
    seed : int, optional
        The seed fixes the folds and the methods' random choices. It is 0 by default.
    seeds : int, optional
        A sweep tries this many seeds.
    resume : bool, default True
        If true, the fits that an earlier run finished are used again.

    Returns
    -------
    Findings
        Its `table` has the measurements, and its `notes` say how they were made.

    Examples
    --------
    >>> findings = pucore.run_experiment("ecoli", "targets", method="clr", regulator="LexA")
    >>> findings.table()[["method", "regulator"]].to_numpy().tolist()
    [['clr', 'LexA']]
    """
    options = {name: value for name, value in locals().items() if name in _OPTIONS}
    return run_request(load(dataset), request_for(experiment, **options), resume)


def run_request(dataset: Dataset, request: Request, resume: bool = True) -> Findings:
    experiment = EXPERIMENTS[request.experiment_name]
    if gap := lacking(dataset, experiment):
        raise InputError(
            f"The dataset {dataset.name} has {gap}, which this experiment needs. Add them on the "
            "Data page (pucore build)."
        )
    study = Study(dataset, request)
    evaluations = evaluate_all(experiment.plan(study), resume=resume)
    protocol = evaluations[0].protocol
    return Findings(
        request,
        dataset.name,
        dataset.digest,
        dataset.manifest.simulated,
        (protocol.description, *study.notes, *_left_out(protocol)),
        experiment.tabulate(study, evaluations) | {"sample": evaluations[-1].sample_table()},
    )


def explain(findings: Findings) -> Explanation:
    return EXPERIMENTS[findings.request.experiment_name].explain(findings)


def lacking(dataset: Dataset, experiment: Experiment) -> str:
    """What the dataset lacks for the experiment, as in "no operons"; empty if nothing."""
    return " and ".join(f"no {table}" for table in experiment.needs if not dataset.has(table))


def read_findings(path: Path) -> Findings:
    content = json.loads(gzip.decompress(path.read_bytes()))
    content["request"] = request_for(**content["request"])
    content["notes"] = tuple(content["notes"])
    content["tables"] = {name: pd.DataFrame(**t) for name, t in content["tables"].items()}
    return Findings(**content)


def _left_out(protocol: Protocol) -> list[str]:
    by_reason = defaultdict(list)
    for key, reason in protocol.left_out.items():
        by_reason[reason].append(key)
    return [
        note
        for reason, keys in by_reason.items()
        for note in left_out(len(keys), protocol.labels.kind, f"with {reason}: {examples(keys)}")
    ]


def stored_path(experiment: str) -> Path:
    return BUNDLED_FOLDER / "results" / f"{experiment}.json.gz"


@cache
def stored_findings(experiment: str) -> Findings:
    return read_findings(stored_path(experiment))
