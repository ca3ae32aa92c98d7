"""This copy of pucore: its version, its own and the user's folders, and its optional libraries."""

import gc
import json
import os
import pkgutil
import sys
from importlib import import_module
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

import platformdirs

from pucore.errors import InputError

VERSION = "0.2.0"

_importing = RLock()
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/ and data/ inside the package; a checkout has them beside it.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
BUNDLED_FOLDER = APP_FOLDER / "data"
BUNDLED = ("yeast", "ecoli", "human")


def cache_folder() -> Path:
    """Derived files, safe to delete. `PUCORE_CACHE` moves it."""
    return Path(os.environ.get("PUCORE_CACHE") or platformdirs.user_cache_path("pucore"))


def saved_folder() -> Path:
    """Datasets saved from the dashboard. `PUCORE_DATA` moves it."""
    return Path(os.environ.get("PUCORE_DATA") or platformdirs.user_data_path("pucore") / "datasets")


def reference_of(folder: Path) -> str:
    """A dataset folder's name, marked if a bundled dataset would otherwise hide a saved one."""
    hidden = folder.name in BUNDLED and folder.parent.resolve() == saved_folder().resolve()
    return f"{folder.name} (saved)" if hidden else folder.name


def imported(module: str) -> ModuleType:
    """A module that takes long to load, for those who may not need it.

    One thread at a time: scikit-learn fails if two start to import it by different modules.
    """
    with _importing:
        if module in sys.modules:
            return import_module(module)
        # Collecting garbage among all that is being loaded would take a fifth of the time.
        was_on = gc.isenabled()
        gc.disable()
        try:
            return import_module(module)
        finally:
            if was_on:
                gc.enable()


def subclasses_in(package: str | None, base: type) -> list[Any]:
    """Return the subclasses of `base` that the files of a package define, by their names."""
    folder = import_module(str(package)).__path__
    modules = [import_module(f"{package}.{file.name}") for file in pkgutil.iter_modules(folder)]
    found = {one for module in modules for one in vars(module).values() if isinstance(one, type)}
    subclasses = (one for one in found if issubclass(one, base) and one is not base)
    return sorted(subclasses, key=lambda one: one.__name__)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Stop with the install command if any of `modules`, which `extra` brings, is missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"{purpose} needs {' and '.join(missing)}. Install pucore's optional part "
            f"{extra!r}, as its manual says (run: {install_command(extra)})."
        )


def install_command(extra: str) -> str:
    """Names the place this copy came from: the bare name could be a stranger's package."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (APP_FOLDER / "pyproject.toml").is_file():
        return f'{python} -m pip install -e "{APP_FOLDER}[{extra}]"'
    for installed in distributions(name="pucore"):
        if origin := json.loads(installed.read_text("direct_url.json") or "{}"):
            scheme = f"{origin['vcs_info']['vcs']}+" if "vcs_info" in origin else ""
            return f'{python} -m pip install "pucore[{extra}] @ {scheme}{origin["url"]}"'
    return f'{python} -m pip install "PATH/TO/pucore[{extra}]"'
