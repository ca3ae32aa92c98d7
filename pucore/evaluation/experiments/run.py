"""Running an experiment, and reading the stored findings that the Evaluate page opens on."""

import gzip
import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.evaluation.experiments.findings import Explanation, Findings
from pucore.evaluation.experiments.study import Request, Study
from pucore.evaluation.experiments.table import EXPERIMENTS, Experiment, request_for
from pucore.evaluation.protocols import Protocol
from pucore.evaluation.run import evaluate_all
from pucore.installation import BUNDLED_FOLDER
from pucore.wording import examples, left_out


def run_experiment(
    dataset: str | Path | Dataset, experiment: str, *, resume: bool = True, **options: Any
) -> Findings:
    """What `pucore evaluate EXPERIMENT` finds. `options` are named like that command's."""
    return run_request(load(dataset), request_for(experiment, **options), resume)


def run_request(dataset: Dataset, request: Request, resume: bool = True) -> Findings:
    experiment = EXPERIMENTS[request.experiment_name]
    if gap := lacking(dataset, experiment):
        raise InputError(
            f"The dataset {dataset.name} has {gap}, which this experiment needs. Add them on the "
            "Data page or with `pucore build`."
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


def repeat_sample(dataset: Dataset, findings: Findings) -> pd.DataFrame:
    """The findings' `sample` table, fitted afresh. If the two differ, the findings are stale."""
    plan = EXPERIMENTS[findings.request.experiment_name].plan
    protocol, contenders = plan(Study(dataset, findings.request))[-1]
    sample = protocol.sample(findings.tables["sample"]["key"].iloc[0])
    return evaluate_all([(sample, contenders)], resume=False)[0].sample_table()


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
