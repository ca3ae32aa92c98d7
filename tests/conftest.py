import gc
import os
import shutil
import sys
from functools import partial

import pytest

import pucore
from pucore.cli.main import main
from pucore.datasets.catalogue import load
from tests.simulated import GENES, module_term, write_simulated


def pytest_collection_finish():
    """Or every full collection would walk through all the libraries and thousands of tests."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def user_folders(tmp_path_factory):
    """Keep tests out of the user's folders. Parallel workers share one cache."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUCORE_CACHE", os.environ.get("PUCORE_TEST_CACHE", str(shared / "cache")))
        patch.setenv("PUCORE_DATA", str(base / "saved"))
        yield


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A small simulated dataset with every source."""
    folder = tmp_path_factory.mktemp("toy")
    write_simulated(folder)
    return load(folder)


@pytest.fixture(params=["term", "regulator", "list"])
def each_question(request, toy):
    """Gives a method's result for the toy dataset's module 2, asked in each of the three ways."""
    return {
        "term": partial(pucore.predict_function, toy, module_term(2)),
        "regulator": partial(pucore.predict_targets, toy, "Reg2"),
        "list": partial(pucore.rank_genes, toy, GENES[50:62]),
    }[request.param]


@pytest.fixture
def run_cli(capsys):
    """Run `pucore ARGS` and return its exit code, output and error output."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def saved_toy(toy, tmp_path, monkeypatch):
    """The toy dataset among the saved ones, so that pages offer it as "toy"."""
    shutil.copytree(toy.folder, tmp_path / "saved" / "toy")
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path / "saved"))
    return toy
