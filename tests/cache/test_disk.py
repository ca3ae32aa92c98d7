"""Whatever happens to the cache only costs time."""

import errno
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from pucore.cache import disk
from pucore.cache.decorator import cached
from pucore.cache.disk import read_or_compute
from pucore.cache.owner import owned_by
from pucore.errors import InputError

VALUES = np.arange(5000.0)
SCRIPT = """
import os, time, numpy as np
from pucore.cache.disk import read_or_compute

def compute():
    print("computed")
    time.sleep(0.5)
    return np.arange(5000.0)

def die_halfway(file, array, **options):
    file.write(b"\\x93NUMPY half")
    file.flush()
    os._exit(9)

{}
assert read_or_compute("key", compute).sum() == np.arange(5000.0).sum()
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def was_computed(key="key"):
    calls = []
    array = read_or_compute(key, lambda: calls.append(1) or VALUES.copy())
    np.testing.assert_array_equal(array, VALUES)
    assert not array.flags.writeable
    return bool(calls)


def start(line=""):
    command = [sys.executable, "-c", SCRIPT.format(line)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_two_processes_build_a_kernel_once():
    processes = [start(), start()]
    assert "".join(process.communicate()[0] for process in processes) == "computed\n"
    assert [process.returncode for process in processes] == [0, 0]


def test_being_killed_while_writing_leaves_no_lock_and_no_half_file(cache):
    process = start("np.save = die_halfway")
    process.communicate()
    assert process.returncode == 9
    assert [was_computed(), was_computed()] == [True, False]
    assert not list(cache.rglob("*.partial"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-100],
        lambda content: b"junk" + content[4:],
        lambda content: content.replace(b"<f8", b"<i8"),
        lambda content: content[:9000] + b"\x55" + content[9001:],
    ],
)
def test_a_damaged_file_is_built_again(cache, damage):
    was_computed()
    (path,) = cache.rglob("*.npy")
    path.write_bytes(damage(path.read_bytes()))
    assert [was_computed(), was_computed()] == [True, False]


def test_a_full_disk_is_named_and_the_answer_still_comes(cache, monkeypatch, caplog):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "save", full)
    assert was_computed()
    assert "No space left" in caplog.text
    assert not [*cache.rglob("*.partial"), *cache.rglob("*.npy")]


def test_without_a_writable_home_an_array_is_still_computed_only_once(cache):
    # A file in the folder's place stops even root, whom permissions do not.
    cache.write_text("")
    calls = []
    kernel = cached(keep=1, on_disk=True)(lambda: calls.append(1) or VALUES.copy())
    np.testing.assert_array_equal([kernel(), kernel()], [VALUES, VALUES])
    assert len(calls) == 1


def test_the_least_recently_used_arrays_make_room(cache, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE_GB", str(2.5 * VALUES.nbytes / 1e9))
    assert [was_computed(key) for key in "abc"] == [True] * 3
    assert len(list(cache.rglob("*.npy"))) == 2


def test_a_visitors_arrays_stay_in_their_own_folder(cache, tmp_path):
    with owned_by(tmp_path / "visitor"):
        assert [was_computed(), was_computed()] == [True, False]
    assert not list(cache.rglob("*.npy"))
    assert was_computed()


def test_dense_and_sparse_arrays_come_back_together():
    given = {"dense": np.eye(3, dtype=np.float16), "links": sparse.eye_array(4, 5), "cut": 0.25}
    read_or_compute("key", lambda: given | {"none": sparse.csr_array((2, 2))})
    stored = read_or_compute("key", pytest.fail)
    np.testing.assert_array_equal(stored["dense"], given["dense"])
    np.testing.assert_array_equal(stored["links"].toarray(), np.eye(4, 5))
    assert (stored["none"].shape, stored["cut"]) == ((2, 2), 0.25)


@pytest.mark.parametrize("text", ["12", "12GB", " 12 gb ", "12G", "1.2e1", ""])
def test_the_size_limit_may_name_its_unit(monkeypatch, text):
    monkeypatch.setenv("PUCORE_CACHE_GB", text)
    assert disk.size_limit() == 12e9


@pytest.mark.parametrize("text", ["500MB", "-1", "nan", "lots", "1,5"])
def test_any_other_size_limit_is_refused_before_the_work(monkeypatch, text):
    monkeypatch.setenv("PUCORE_CACHE_GB", text)
    with pytest.raises(InputError, match=f"PUCORE_CACHE_GB must be a number .* not '{text}'"):
        read_or_compute("key", pytest.fail)
