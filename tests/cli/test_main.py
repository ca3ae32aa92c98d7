import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from pucore.cli.main import COMMANDS
from pucore.methods.table import METHODS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run_cli, command):
    code, out, _ = run_cli(command, "--help")
    assert code == 0
    assert f"Usage: pucore {command}" in out


def test_a_port_in_use_is_named(run_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, error = run_cli("--no-browser", "--port", port)
    assert code == 2
    assert f"port {port}" in error
    assert "in use" in error


def test_an_unknown_dataset_lists_the_known_ones(run_cli):
    code, _, error = run_cli("function", "mouse")
    assert code == 2
    assert "yeast, ecoli" in error


def loaded_by(imports):
    script = f"import sys, {imports}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_first_paint_needs_no_heavy_library():
    assert not loaded_by("pucore.cli.main, pucore.ui.runtime.shell") & {
        "sklearn",
        "scipy",
        "pandas",
    }


def test_the_commands_are_listed_without_loading_them():
    printed = loaded_by("pucore.cli.main as cli; cli.pucore(['--help'], standalone_mode=False)")
    assert printed >= set(COMMANDS)
    assert not printed & {"numpy", "pandas"}


def test_optional_libraries_load_only_when_used():
    modules = ", ".join(
        [*(f"pucore.cli.{name}" for name, _ in COMMANDS.values()), "pucore.datasets.build"]
    )
    assert not loaded_by(f"{modules}, pucore.ui.answer.tabs") & {"pyopal", "torch", "distributed"}


def test_running_out_of_memory_is_one_message(run_cli, toy, monkeypatch):
    monkeypatch.setitem(
        METHODS, "auto", replace(METHODS["auto"], score=lambda *_: bytearray(2**60))
    )
    code, output, message = run_cli("function", toy.folder, "--term", "GO:1000001")
    assert (code, output) == (2, "")
    assert message.startswith("Error: There is not enough memory")
