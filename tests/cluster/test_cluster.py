"""A real cluster on the loopback address, whose workers have a cache of their own."""

import os
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pucore import InputError, load
from pucore.cache import disk
from pucore.cache.decorator import forget
from pucore.cluster.client import cluster
from pucore.datasets.alignment import protein_hits
from pucore.evaluation.contenders import Contender
from pucore.evaluation.protocols import cross_validation
from pucore.evaluation.run import evaluate
from pucore.parallel import parallel_map
from tests.simulated import module_term, write_simulated

distributed = pytest.importorskip("distributed")
TERMS = [module_term(module) for module in range(3)]


@pytest.fixture(scope="module")
def workers_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("workers")


@pytest.fixture(scope="module")
def address(workers_cache):
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        env={"PUCORE_CACHE": str(workers_cache)},
        silence_logs=50,
    ) as local:
        yield local.scheduler_address


@pytest.fixture(autouse=True)
def only_these_kernels(monkeypatch):
    """Or the kernels of every earlier test would be sent too."""
    monkeypatch.setattr(disk, "_used", set())


def assert_same_scores(one, other):
    for method, by_class in one.metrics.items():
        for key, quality in by_class.items():
            np.testing.assert_allclose(other.metrics[method][key].score, quality.score, atol=1e-9)


def test_results_equal_one_machines_and_no_worker_computes_a_kernel(
    address, workers_cache, tmp_path
):
    write_simulated(tmp_path, without=["promoters"])

    def planned():
        dataset = load(tmp_path)
        return cross_validation(dataset, dataset.term_labels(), TERMS, 3)

    alone = evaluate(planned(), ["spe-rne", "twoclass"], resume=False)
    # Start as a second run does, since a first one also sends what its kernels were made from.
    forget(None)
    disk._used.clear()
    protocol = planned()
    with cluster(address), distributed.Client(address, set_as_default=False) as watcher:
        spread = [evaluate(protocol, ["spe-rne", "twoclass"], resume=False) for _ in range(2)]
        held = watcher.run(lambda dask_worker: [n for n in dask_worker.plugins if ".npy" in n])
    assert_same_scores(alone, spread[1])
    sent = [
        *["DataSource._stored_kernel"] * 3,
        "names",
        "networks",
        "partners",
        "stored_labels",
        "stored_papers",
        "varies",
    ]
    assert [sorted(name.split("-")[2] for name in names) for names in held.values()] == [sent] * 2
    # Computing an array leaves a lock file beside it.
    assert [path.suffix for path in (workers_cache / "arrays").iterdir()] == [".npy"] * len(sent)


def test_the_command_line_writes_the_same_tables(address, toy, run_cli):
    for command in (
        ["function", toy.folder, "--method", "twoclass", *(f"--term={term}" for term in TERMS)],
        ["evaluate", "sweep", toy.folder, "--sample=2", "--seeds=1", "--vary=k=2,5", "--fresh"],
    ):
        code, output, _ = run_cli(*command, "--scheduler", address)
        assert (code, output) == (0, run_cli(*command)[1])


def test_alignment_is_the_same(address, toy):
    pytest.importorskip("pyopal")
    proteins = toy.table("proteins").head(80)
    with cluster(address):
        spread = protein_hits(proteins)
    pd.testing.assert_frame_equal(spread, protein_hits(proteins))


def test_a_jobs_error_reaches_the_user(address):
    def refuse(item):
        raise InputError(f"No good: {item}")

    with cluster(address), pytest.raises(InputError, match="No good"):
        list(parallel_map(refuse, [1, 2], "Refusing"))


def test_losing_a_worker_changes_nothing(address, toy, tmp_path):
    protocol = cross_validation(toy, toy.term_labels(), TERMS, 3)
    usual, home, fuse = Contender.of("twoclass"), os.getpid(), tmp_path / "fuse"
    fuse.touch()

    def fragile(task):
        if os.getpid() != home and task.key == TERMS[2]:
            try:
                Path(fuse).unlink()
                os._exit(1)
            except FileNotFoundError:
                pass
        return usual.score(task)

    with cluster(address):
        spread = evaluate(protocol, [Contender("twoclass", fragile)])
    assert not fuse.exists()
    assert_same_scores(evaluate(protocol, [usual]), spread)


def test_an_address_where_nothing_answers(toy, run_cli, monkeypatch):
    monkeypatch.setattr("pucore.cluster.client.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        code, output, error = run_cli("evaluate", "function", toy.folder, "--scheduler", address)
    assert (code, output) == (2, "")
    assert f"No Dask scheduler answers at {address}" in error
