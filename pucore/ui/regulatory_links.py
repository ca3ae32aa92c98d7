"""The Networks page's sidebar: which method predicts links, and which of them count."""

import pandas as pd
import streamlit as st

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.memo import Memo
from pucore.methods.spec import Parameter
from pucore.networks.links import link_table, within_cut
from pucore.ranking.settings import Settings
from pucore.regulation.links import regulator_labels
from pucore.regulation.network import run_network
from pucore.regulation.regulators import sigma_factors
from pucore.ui import url
from pucore.ui.controls import method_controls
from pucore.ui.network import TOP
from pucore.ui.work import ANSWERS, LONG_JOBS, compute

_CUT = Parameter(
    "cut", "Lowest probability", "Less likely links are left out.", 0.2, 0.0, 1.0, 0.05
)
#: Enough to fill the largest `TOP` after operon mates are hidden.
_CANDIDATES_KEPT = 300

_tables = Memo(4)


def chosen_links(dataset: Dataset, whole: bool) -> pd.DataFrame:
    """The links that pass the controls. Views of the `whole` network may drop sigma factors."""
    labels = regulator_labels(dataset)
    cut_controls = st.sidebar.container()
    settings = method_controls(
        dataset, "regulator", also_reset=("cut", "top", "above", "new_operons", "sigma_factors")
    )
    links = _all_links(dataset, labels, settings)
    with cut_controls:
        if links["probability"].notna().any():
            least = url.parameter(_CUT)
        else:
            least = None if url.toggle("Only above the method's cut", "above", True) else 0
        top = url.parameter(TOP)
        hide_mates = dataset.has("operons") and url.toggle(
            "Hide operon mates",
            "new_operons",
            help="Leave out a candidate that lies in an operon with a known target.",
        )
        sigma = sigma_factors(dataset) if whole else frozenset()
        about = "They have so many targets that they hide the rest of the network."
        if sigma and not url.toggle("Include sigma factors", "sigma_factors", help=about):
            links = links[~links["regulator"].isin(sigma)]
    return within_cut(links, top, least, operon_mates=not hide_mates)


def _all_links(dataset: Dataset, labels: Labels, settings: Settings) -> pd.DataFrame:
    def predict() -> pd.DataFrame:
        results = run_network(dataset, labels, settings).results.values()
        return link_table(dataset, labels, {r: r.candidates[:_CANDIDATES_KEPT] for r in results})

    key = (dataset.digest, labels.digest, settings)
    queue = ANSWERS if settings.method_name == "auto" else LONG_JOBS
    label = "Predicting all regulators' targets"
    return compute(label, lambda: _tables.get(key, predict), queue, ready=key in _tables)
