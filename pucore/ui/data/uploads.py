"""The files a visitor has dropped in. They outlast a page switch, which an uploader's do not."""

import re
import shutil
import tempfile
from pathlib import Path, PureWindowsPath

import streamlit as st

from pucore.datasets.building.plan import GENE_LIST, Input, guess_kind
from pucore.errors import InputError
from pucore.formats.lists import read_gene_list
from pucore.ui.runtime import visitor

#: What one visitor of a shared server may have uploaded at a time.
MOST_FILES, MOST_BYTES = 20, 300 * 10**6


def uploads() -> dict[str, Input]:
    """Each file and how it is to be read, by a key that its widgets use."""
    return st.session_state.setdefault("uploads", {})


def add_file(name: str, content: bytes | memoryview) -> None:
    """Keep a file for the build, or leave a line in `upload_messages` on what became of it."""
    messages = st.session_state.setdefault("upload_messages", [])
    sizes = [len(content), *(given.path.stat().st_size for given in uploads().values())]
    if visitor.is_shared() and (len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES):
        messages.append(
            f"{name} was not taken: this server holds {MOST_FILES} files and "
            f"{MOST_BYTES // 10**6} MB at a time. For more, run pucore on your own computer."
        )
        return
    folder = Path(tempfile.mkdtemp(dir=visitor.scratch_folder()))
    path = folder / _file_name(name)
    path.write_bytes(content)
    kind = guess_kind(path)
    if kind != GENE_LIST:
        uploads()[folder.name] = Input(kind, path)
        return
    try:
        st.session_state["list_genes"] = " ".join(read_gene_list(path).data)
        messages.append(f"{name} is a gene list. It is waiting on the Gene list page.")
    except InputError as error:
        messages.append(str(error))
    shutil.rmtree(folder)


def remove_file(key: str) -> None:
    if given := uploads().pop(key, None):
        shutil.rmtree(given.path.parent, ignore_errors=True)


def remove_all() -> None:
    for key in list(uploads()):
        remove_file(key)


def _file_name(name: str) -> str:
    """The browser's name for the file, without any folder. Readers go by its ending."""
    return re.sub(r"[^\w .()-]", "_", PureWindowsPath(name).name)[-60:].strip(". ") or "file"
