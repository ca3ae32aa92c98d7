"""Visitors' temporary folders. Each is locked while its server lives, however that one ends."""

import atexit
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

_PREFIX, _LOCK_FILE = "pucore-visit-", ".lock"

_own: dict[Path, BaseFileLock] = {}


def new_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    _own[folder] = FileLock(folder / _LOCK_FILE, thread_local=False)
    _own[folder].acquire()
    return folder


def remove(folder: Path) -> None:
    if lock := _own.pop(folder, None):
        lock.release()
    shutil.rmtree(folder, ignore_errors=True)


@atexit.register
def remove_own() -> None:
    for folder in list(_own):
        remove(folder)


def remove_abandoned() -> None:
    """Those of a server that was killed outright, or lost its power."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # A running server's folder times out, and another user's cannot be opened.
        with suppress(OSError):
            if not folder.is_symlink():
                FileLock(folder / _LOCK_FILE).acquire(timeout=0).lock.release()
                remove(folder)
