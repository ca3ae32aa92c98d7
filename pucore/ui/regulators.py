"""Choosing a regulator, and which of its candidates to see."""

import streamlit as st

from pucore.datasets.dataset import Dataset
from pucore.formats.reading import count
from pucore.ranking.task import Task
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_table, regulator_task
from pucore.ui import url

_OPENING_REGULATOR = "fur"


def pick_regulator(dataset: Dataset) -> Task:
    """A searchable menu of the regulators. A link may give one by alias or by gene too."""
    labels = regulator_labels(dataset)
    menu = {
        name: _entry(name, genes, targets)
        for name, targets, _, genes in regulator_table(dataset, labels).itertuples()
    }
    opening = (name for name in menu if name.casefold() == _OPENING_REGULATOR)
    regulator = url.bound(
        st.selectbox,
        "Regulator",
        "regulator",
        next(opening, labels.sizes.idxmax()),
        lambda text: regulator_task(dataset, labels, text).key,
        options=list(menu),
        format_func=menu.__getitem__,
        help="Type part of a regulator's name, or of its gene's.",
    )
    return Task(dataset, labels, regulator)


def operon_toggle(dataset: Dataset) -> bool:
    return dataset.has("operons") and url.toggle(
        "Hide operon mates of known targets",
        "new_operons",
        help="A gene that is transcribed together with a known target is no new discovery.",
    )


def _entry(name: str, genes: str, targets: int) -> str:
    encoded = f" ({genes})" if genes and genes.casefold() != name.casefold() else ""
    return f"{name}{encoded} · {count(targets, 'known target')}"
