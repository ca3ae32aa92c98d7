"""Saving a dataset under a name of the visitor's choice, from a build, a zip or its publishers."""

import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path, PureWindowsPath

import pandas as pd
import streamlit as st

from pucore.api.preparing import prepare
from pucore.datasets.addresses import ORGANISMS, addresses
from pucore.datasets.archive import import_zip
from pucore.datasets.catalogue import BUNDLED, load, named_folders
from pucore.datasets.dataset import Dataset
from pucore.datasets.fetch import fetch
from pucore.errors import InputError
from pucore.ui.runtime import link, visitor
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import LONG_JOBS, Queue, compute
from pucore.ui.widgets.pickers import dataset_folders, use_dataset

#: On a shared server, so that no visitor fills its disk.
MOST_DATASETS = 5
_LONGEST_NAME = 40


def is_own(dataset: Dataset) -> bool:
    """Whether this visitor saved the dataset, and so may delete it."""
    return (
        dataset.folder is not None and dataset.folder.parent == visitor.datasets_folder().resolve()
    )


def destination(text: str) -> Path:
    """The folder for a dataset of this name. Whatever is typed, it lies in the visitor's own."""
    name = re.sub(r"\W+", "-", text).strip("-")[:_LONGEST_NAME]
    if not name:
        raise InputError("Give the dataset a name, with a letter or a digit in it.")
    reserved = named_folders() if visitor.is_shared() else BUNDLED
    if name.casefold() in map(str.casefold, reserved):
        raise InputError(f"The name {name} is taken by a dataset that cannot be replaced.")
    folder = visitor.datasets_folder() / name
    own = dataset_folders().keys() - set(reserved)
    if visitor.is_shared() and name not in own and len(own) >= MOST_DATASETS:
        raise InputError(f"This server keeps {MOST_DATASETS} datasets a visitor. Delete one first.")
    return folder


def pick_destination(suggestion: str, key: str) -> Path | None:
    """The folder to save in. None while the name is unusable, or would replace one unasked."""
    text = st.text_input(
        "Name of the dataset", suggestion, max_chars=_LONGEST_NAME, key=key, persist_state="session"
    )
    try:
        folder = destination(text)
    except InputError as error:
        st.warning(message(error))
        return None
    question = plain(f"Replace the saved dataset {folder.name}")
    if folder.exists() and not st.checkbox(question, key=f"{key} replace {folder.name}"):
        return None
    return folder


def free_name(stem: str) -> str:
    taken = {name.casefold() for name in dataset_folders()}
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name.casefold() not in taken)


def make_and_open(label: str, make: Callable[[], Dataset], queue: Queue = LONG_JOBS) -> None:
    """Save a dataset with progress, ready it for a first question, and switch to it."""

    def work() -> Dataset:
        dataset = make()
        prepare(dataset)
        return dataset

    dataset = compute(label, work, queue)
    use_dataset(dataset.reference)
    link.write(view=None)
    st.session_state["just_saved"] = dataset.reference


def show_import() -> None:
    file = st.file_uploader("A dataset that was downloaded as a zip, on any computer", type="zip")
    if file is None:
        return
    suggestion = free_name(PureWindowsPath(file.name).stem)
    folder = pick_destination(suggestion, f"import_name {file.file_id}")
    if st.button("Open the dataset", type="primary", disabled=not folder) and folder:
        make_and_open("Opening the zip", lambda: import_zip(file, folder))
        st.rerun()


def show_fetch() -> None:
    """Not for a shared server, whose visitors must not start downloads."""
    st.write(
        "Build a dataset from today's annotations and the other files below, with the rest of "
        "the bundled data. Nothing else in the dashboard uses the network."
    )
    organism = st.selectbox(
        "Organism",
        list(ORGANISMS),
        format_func=lambda name: load(name).manifest.organism,
        width=330,
    )
    wanted = addresses(organism)
    columns = {"name": "File", "licence": "Licence", "credit": "Credit", "url": "Address"}
    table = pd.DataFrame(map(asdict, wanted))[list(columns)]
    st.dataframe(table, column_config=columns, hide_index=True, height="content")
    proteins = [address.key for address in wanted if address.kind == "proteins"]
    skip = proteins and st.checkbox("Leave out the proteins, whose alignment is the slow part")
    with st.columns(2)[0]:
        folder = pick_destination(free_name(f"{organism}-current"), f"fetch_name {organism}")
    if st.button("Download and build", type="primary", disabled=not folder) and folder:
        without = proteins if skip else []
        make_and_open("Fetching", lambda: fetch(organism, folder, without=without))
        st.rerun()
