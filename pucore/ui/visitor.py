"""Whether the server is shared, and what belongs to one visitor if it is."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Timer

import streamlit as st

from pucore.ownership import owned_by
from pucore.paths import saved_folder
from pucore.ui import visit_folders

SHARED_VARIABLE = "PUCORE_SHARED"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
#: A dropped connection often comes back. Streamlit keeps the session for as long.
_GRACE_OPTION = "server.disconnectedSessionTTL"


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
        self.folder = visit_folders.new_folder()
        self._ending: Timer | None = None

    def resume(self) -> None:
        if self._ending is not None:
            self._ending.cancel()

    def end_soon(self) -> None:
        self._ending = Timer(st.get_option(_GRACE_OPTION), self._end)
        self._ending.daemon = True
        self._ending.start()

    def _end(self) -> None:
        from pucore.memo import forget_everywhere

        forget_everywhere(self.folder)
        visit_folders.remove(self.folder)


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _Visit()
    visit = st.session_state["visit"]
    return _until_disconnected(str(visit.folder), visit)


@st.cache_resource(scope="session", on_release=_Visit.end_soon, show_spinner=False)
def _until_disconnected(key: str, _visit: _Visit) -> _Visit:
    _visit.resume()
    return _visit
