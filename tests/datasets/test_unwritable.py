"""A folder that cannot be written is named at once, also as Windows refuses it."""

import os

import pytest

from pucore.datasets.folder import check_destination, delete_dataset
from pucore.errors import InputError


@pytest.mark.parametrize("act", [check_destination, delete_dataset])
def test_a_refusal_is_not_tried_again(tmp_path, monkeypatch, act):
    tried = []

    def refuse(path, *_, **__):
        tried.append(path)
        assert len(tried) < 10
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patched:
        patched.setattr(os, "open", refuse)
        # With this, `tempfile` would go on to another name.
        patched.setattr("tempfile._os", type("Windows", (), vars(os) | {"name": "nt"}))
        with pytest.raises(InputError, match=r"Cannot write to .*Access is denied"):
            act(tmp_path)
    assert len(tried) == 1


def test_the_check_leaves_nothing_behind(tmp_path):
    check_destination(tmp_path / "new" / "deeper")
    assert not list(tmp_path.iterdir())
