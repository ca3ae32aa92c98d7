"""Whether the server is shared, and what belongs to one visitor if it is."""

import atexit
import os
import shutil
import tempfile
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from threading import Timer

import streamlit as st
from filelock import BaseFileLock, FileLock

from pucore.cache.owner import owned_by
from pucore.installation import saved_folder

SHARED_VARIABLE = "PUCORE_SHARED"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
#: A dropped connection often comes back. Streamlit keeps the session for as long.
_GRACE_OPTION = "server.disconnectedSessionTTL"

_PREFIX, _LOCK_FILE = "pucore-visit-", ".lock"

_own: dict[Path, BaseFileLock] = {}


def is_shared() -> bool:
    """True under `pucore --host`, and whenever Streamlit listens beyond this machine."""
    address = st.get_option("server.address")
    return bool(os.environ.get(SHARED_VARIABLE)) or (
        st.runtime.exists() and address not in LOOPBACK
    )


def datasets_folder() -> Path:
    """Where this visitor's datasets go: kept on their own machine, else only for the visit."""
    return _visit().folder / "datasets" if is_shared() else saved_folder()


def scratch_folder() -> Path:
    """For this visitor's uploads. It is deleted when they leave."""
    return _visit().folder


def private_work() -> AbstractContextManager[None]:
    """On a shared server, what is computed inside is dropped when this visitor leaves."""
    return owned_by(_visit().folder if is_shared() else None)


def keep_visit() -> None:
    """Called on every run, so that a visitor who reconnects keeps what they uploaded."""
    if "visit" in st.session_state:
        _visit()


class _Visit:
    def __init__(self) -> None:
        self.folder = new_folder()
        self._ending: Timer | None = None

    def resume(self) -> None:
        if self._ending is not None:
            self._ending.cancel()

    def end_soon(self) -> None:
        self._ending = Timer(st.get_option(_GRACE_OPTION), self._end)
        self._ending.daemon = True
        self._ending.start()

    def _end(self) -> None:
        from pucore.cache.decorator import forget

        forget(self.folder)
        remove_folder(self.folder)


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _Visit()
    visit = st.session_state["visit"]
    return _until_disconnected(str(visit.folder), visit)


@st.cache_resource(scope="session", on_release=_Visit.end_soon, show_spinner=False)
def _until_disconnected(key: str, _visit: _Visit) -> _Visit:
    _visit.resume()
    return _visit


def new_folder() -> Path:
    """It is locked while its server lives, however that one ends."""
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    _own[folder] = FileLock(folder / _LOCK_FILE, thread_local=False)
    _own[folder].acquire()
    return folder


def remove_folder(folder: Path) -> None:
    if lock := _own.pop(folder, None):
        lock.release()
    shutil.rmtree(folder, ignore_errors=True)


@atexit.register
def remove_own() -> None:
    for folder in list(_own):
        remove_folder(folder)


def remove_abandoned() -> None:
    """Those of a server that was killed outright, or lost its power."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # A running server's folder times out, and another user's cannot be opened.
        with suppress(OSError):
            if not folder.is_symlink():
                FileLock(folder / _LOCK_FILE).acquire(timeout=0).lock.release()
                remove_folder(folder)
