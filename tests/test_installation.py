import json
import subprocess
import sys
from importlib.metadata import PathDistribution

import pytest

from pucore import installation
from tests.simulated import module_term


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        ({"url": "file:///src/pucore", "dir_info": {}}, "pucore[embed] @ file:///src/pucore"),
        (
            {"url": "https://example.org/pucore.git", "vcs_info": {"vcs": "git"}},
            "pucore[embed] @ git+https://example.org/pucore.git",
        ),
    ],
)
def test_an_installed_copy_names_where_it_came_from(tmp_path, monkeypatch, origin, requirement):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(installation, "APP_FOLDER", tmp_path)
    monkeypatch.setattr(installation, "distributions", lambda name: [PathDistribution(tmp_path)])
    assert installation.install_command("embed").endswith(f'-m pip install "{requirement}"')


def test_a_stored_answer_of_auto_does_not_wait_for_scikit_learn(toy):
    command = [sys.executable, "-X", "importtime", "-m", "pucore", "function", toy.folder]
    command += ["--term", module_term(0), "--brief"]
    first, second = (subprocess.run(command, capture_output=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout
    assert b" sklearn" not in second.stderr
