from pathlib import Path

import pytest

from pucore.datasets.build import preview
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.dataset import Dataset


@pytest.fixture
def drafted(tmp_path):
    """The checked draft of files given as `kind={name: text}`. In text, → stands for a tab."""

    def draft(base=None, options=None, **files):
        inputs = []
        for kind, named in files.items():
            for name, content in named.items():
                path = content if isinstance(content, Path) else tmp_path / name
                if isinstance(content, str):
                    path.parent.mkdir(exist_ok=True)
                    path.write_text(content.replace("→", "\t"), encoding="utf-8")
                inputs.append(Input(kind, path, options=(options or {}).get(kind, {})))
        made = preview(Plan("made", tuple(inputs), base=base))
        made.check()
        return made

    return draft


@pytest.fixture
def made(drafted):
    """The same as a dataset in memory, with unaligned proteins."""

    def make(**files):
        draft = drafted(**files)
        return Dataset.in_memory(draft.manifest, draft.tables)

    return make
