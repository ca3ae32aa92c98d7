"""If one of these fails, run `python -m benchmarks.stored_results NAME` and commit the result."""

import numpy as np
import pytest

from pucore import __version__, load
from pucore.evaluation.experiments.study import Study
from pucore.evaluation.experiments.table import EXPERIMENTS, stored_findings
from pucore.evaluation.run import evaluate_all


def repeat_sample(dataset, findings):
    """The findings' `sample` table, fitted afresh. If the two differ, the findings are stale."""
    plan = EXPERIMENTS[findings.request.experiment_name].plan
    protocol, contenders = plan(Study(dataset, findings.request))[-1]
    sample = protocol.sample(findings.tables["sample"]["key"].iloc[0])
    return evaluate_all([(sample, contenders)], resume=False)[0].sample_table()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_stored_findings_are_current(name):
    findings = stored_findings(name)
    dataset = load(findings.dataset_name)
    assert (findings.version, findings.dataset_digest) == (__version__, dataset.digest)

    stored, fresh = findings.tables["sample"], repeat_sample(dataset, findings)
    assert fresh[["method", "key"]].equals(stored[["method", "key"]])
    moved = (fresh[["mean", "spread"]] - stored[["mean", "spread"]]).abs().max(axis="columns")
    moved /= stored["spread"] + 1e-4
    # Another processor's rounding moves most scores by under 0.01 of their spread. It can also
    # change SPE-RNE's negatives, and so a single fit of it by 0.06.
    spe_rne = stored["method"].str.startswith("spe-rne") | (name == "sweep")
    assert (moved < np.where(spe_rne, 0.25, 0.03)).all()
    assert moved.median() < 0.05
    assert ((fresh["ap"] - stored["ap"]).abs() < np.where(spe_rne, 0.15, 0.05)).all()
