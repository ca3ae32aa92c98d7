"""The sidebar of an experiment. Its defaults are those of the stored findings."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.evaluation.experiments.study import Request, testable_regulators
from pucore.evaluation.experiments.sweep import USUAL_VALUES, axes
from pucore.evaluation.experiments.table import EXPERIMENTS, request_for
from pucore.evaluation.protocols import FOLDS
from pucore.methods.table import METHODS, methods_for
from pucore.regulation.links import regulator_labels
from pucore.tasks.parameters import SEED, Parameter
from pucore.tasks.terms import usable_terms
from pucore.ui.runtime import link
from pucore.ui.widgets import url

_MOST_SAMPLED = 300


def request_controls(dataset: Dataset, usual: Request) -> Request:
    """Link keys start with the experiment's name, so that each tab keeps its own settings."""
    name, reads = usual.experiment_name, EXPERIMENTS[usual.experiment_name].options
    options: dict[str, Any] = {}
    with st.sidebar:
        if name == "sweep":
            options["vary"] = _varied(usual)
        elif "method" in reads:
            options["method"] = _methods(usual)
        if name == "chen-later":
            options |= _releases(dataset)
        options |= _classes(dataset, usual, options.get("release"))
        if "share" in reads:
            options["share"] = _shares(usual)
        if "folds" in reads:
            default = FOLDS[usual.kind]
            help_text = "The genes are split in this many parts, and each is held out in turn."
            folds = _number(usual, Parameter("folds", "Folds", help_text, default, 2, 10))
            options["folds"] = None if folds == default else folds
        if "seeds" in reads:
            help_text = "Each seed draws another split. Their spread shows what is only luck."
            options["seeds"] = _number(
                usual, Parameter("seeds", "Number of seeds", help_text, usual.seeds, 1, 10)
            )
        options["seed"] = _number(usual, SEED, st.number_input)
        st.button("Reset", on_click=partial(_reset, name), icon=":material/restart_alt:")
    for option, noun in (("method", "method"), ("share", "share of known links")):
        if options.get(option) == []:
            raise InputError(f"Choose at least one {noun} in the sidebar.")
    if name == "sweep" and not 1 <= len(options["vary"]) <= 2:
        raise InputError("Choose one or two parameters to vary in the sidebar.")
    request = request_for(name, **options)
    if name == "sweep":
        # Names a bad value now, and not only once the run has waited for its turn.
        axes(request)
    return request


def _key(usual: Request, control: str) -> str:
    return f"{usual.experiment_name}.{control}"


def _number(usual: Request, spec: Parameter, widget: Any = st.slider) -> int:
    return url.parameter(replace(spec, name=_key(usual, spec.name)), widget)


def _methods(usual: Request) -> list[str]:
    titles = {method.name: method.title for method in methods_for(usual.kind)}
    help_text = "The others are compared with the first."
    return url.choices("Methods", _key(usual, "methods"), titles, usual.method, help=help_text)


def _classes(dataset: Dataset, usual: Request, release: str | None) -> dict[str, Any]:
    kind = usual.kind
    if url.toggle(f"Choose the {kind}s myself", _key(usual, "own")):
        if kind == "term":
            terms = usable_terms(dataset.term_labels(release)).sort_values("name")
            menu = {key: f"{name} · {genes:,} genes" for key, name, _, genes in terms.itertuples()}
        else:
            menu = {key: key for key in testable_regulators(dataset, regulator_labels(dataset))}
        if chosen := url.choices(
            f"{kind.capitalize()}s", _key(usual, f"{kind}s"), menu, filter_mode="contains"
        ):
            return {kind: chosen}
    elif usual.sample:
        help_text = {
            "term": "Molecular functions where there are enough, in the mix of sizes of Chen 2010.",
            "regulator": "Those with known targets in the most operons.",
        }[kind]
        spec = Parameter("sample", f"Number of {kind}s", help_text, usual.sample, 1, _MOST_SAMPLED)
        return {"sample": _number(usual, spec, st.number_input)}
    return {"sample": usual.sample}


def _varied(usual: Request) -> list[str]:
    parameters = {p.name: p for p in METHODS["spe-rne"].parameters if p.name in USUAL_VALUES}
    usual_values = {name: text for name, _, text in (one.partition("=") for one in usual.vary)}
    chosen = url.choices(
        "Parameters of SPE-RNE to vary",
        _key(usual, "vary"),
        {name: parameter.label for name, parameter in parameters.items()},
        list(usual_values),
        help="One gives a curve, and two a heat map.",
    )
    varied = []
    for name in chosen:
        default = usual_values.get(name) or ",".join(map(str, USUAL_VALUES[name]))
        label, help_text = f"{parameters[name].label}: values", parameters[name].help
        text = url.bound(st.text_input, label, _key(usual, name), default, str, help=help_text)
        varied.append(f"{name}={','.join(text.replace(',', ' ').split())}")
    return varied


def _shares(usual: Request) -> list[int]:
    menu = {str(share): f"{share}%" for share in range(10, 101, 10)}
    default = [str(share) for share in usual.share]
    key = _key(usual, "shares")
    chosen = url.choices("Links known", key, menu, default, st.pills, selection_mode="multi")
    return sorted(map(int, chosen))


def _releases(dataset: Dataset) -> dict[str, str]:
    menu = {release: release for release in sorted(dataset.manifest.rival_releases)}
    return {
        "release": url.choice("Learn from the release", "chen-later.release", menu),
        "later": url.choice("Judge by the release", "chen-later.later", menu, list(menu)[-1]),
    }


def _reset(experiment: str) -> None:
    keys = [key for key in link.current() if key.startswith(f"{experiment}.")]
    link.write(**dict.fromkeys(keys))
