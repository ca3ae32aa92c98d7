"""No command writes over what it was given."""

import shlex
import shutil
from pathlib import Path

import pytest

from tests.simulated import GENES, module_term


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank d lab.txt -o lab.txt", "is an input"),
        ("rank d lab.txt -o d/../lab.txt", "is an input"),
        ("rank d lab.txt -o link.txt", "is an input"),
        ("rank d lab.txt --negatives other.txt -o other.txt", "is an input"),
        ("function d --terms terms.txt -o terms.txt", "is an input"),
        ("evaluate function d --terms terms.txt --save terms.txt", "is an input"),
        ("evaluate function d --folds other.txt -o other.txt", "is an input"),
        ("evaluate function d --later other.txt -o other.txt", "is an input"),
        ("evaluate function d -o new.tsv --save new.tsv", "different files"),
        ("targets d -o d/dataset.toml", "part of a dataset"),
        ("assign d -o {table}", "part of a dataset"),
    ],
)
def test_an_output_that_is_an_input_is_refused(
    run_cli, toy, tmp_path, monkeypatch, command, message
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toy.folder, "d")
    Path("lab.txt").write_text("\n".join(GENES[:10]))
    Path("other.txt").write_text("\n".join(GENES[50:55]))
    Path("terms.txt").write_text(module_term(1))
    Path("link.txt").symlink_to("lab.txt")
    before, table = everything(), next(Path("d").glob("genes.*")).as_posix()
    code, _, error = run_cli(*shlex.split(command.format(table=table)))
    assert (code, everything()) == (2, before)
    assert message in error
