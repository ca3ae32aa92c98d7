import json
from importlib.metadata import PathDistribution

import pytest

from pucore import installation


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
