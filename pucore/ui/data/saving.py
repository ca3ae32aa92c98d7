"""Saving a new dataset under a name of the visitor's choice."""

import re
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pucore.auto.single import prepare
from pucore.datasets.catalogue import BUNDLED, named_folders
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.ui import link, visitor
from pucore.ui.dataset_picker import dataset_folders, use_dataset
from pucore.ui.text import plain
from pucore.ui.work import LONG_JOBS, Queue, compute

#: On a shared server, so that no visitor fills its disk.
MOST_DATASETS = 5
_LONGEST_NAME = 40


def is_own(dataset: Dataset) -> bool:
    """Whether this visitor saved the dataset, and so may delete it."""
    return dataset.folder.parent == visitor.datasets_folder().resolve()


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
    text = st.text_input("Name of the dataset", suggestion, max_chars=_LONGEST_NAME, key=key)
    try:
        folder = destination(text)
    except InputError as error:
        st.warning(plain(error))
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
    use_dataset(dataset.folder.name)
    link.write(view=None)
    st.session_state["just_saved"] = dataset.folder.name
