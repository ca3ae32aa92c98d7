"""Widgets whose value lives in the page's address, so that a link reproduces the page.

Streamlit's own binding writes a choice's label rather than its id, and drops a bad value without
a word. Here links hold ids, and a bad value is named.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.api.question import link_text
from pucore.errors import InputError, did_you_mean
from pucore.tasks.parameters import Parameter
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import message

T = TypeVar("T")


def read(key: str, default: T, parse: Callable[[str], T]) -> T:
    """The link's value for `key`. If `parse` refuses it, says why and falls back on `default`."""
    if (text := link.current().get(key)) is None:
        return default
    try:
        return parse(text)
    except InputError as error:
        st.warning(message(f"Part of the link was left out. {error}"[:400]))
        link.write(**{key: None})
        return default


def control(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: T,
    on_change: Callable[[T], object],
    **options: Any,
) -> None:
    """Any Streamlit input that shows `value`. `on_change` puts a new one in the link."""
    labels = list(map(options.get("format_func", str), options.get("options", ())))
    # As the widget's default: setting its state would overwrite a change that is on its way here.
    takes = signature(widget).parameters
    if "index" in takes:
        options["index"] = options["options"].index(value)
    else:
        options["default" if "default" in takes else "value"] = value
    widget(label, key=link.widget_key(key, value, labels, on_change), **options)


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    default: T,
    parse: Callable[[str], T],
    **options: Any,
) -> T:
    """Any Streamlit input, kept in the link under `key`. The default is left out of the link."""
    value = read(key, default, parse)
    control(widget, label, key, value, partial(_write_unless, default, key), **options)
    return value


def choice(
    label: str,
    key: str,
    labels: Mapping[str, str],
    default: str | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **options: Any,
) -> str:
    """One of `labels`, which maps ids to what is shown. The default default is the first."""
    chosen = default if default is not None and default in labels else next(iter(labels))
    parse = one_of(label, list(labels))
    options |= {"options": list(labels), "format_func": labels.__getitem__}
    return bound(widget, label, key, chosen, parse, **options)


def choices(
    label: str,
    key: str,
    labels: Mapping[str, str],
    default: Sequence[str] = (),
    widget: Callable[..., Any] = st.multiselect,
    passed_over: Sequence[str] = (),
    **options: Any,
) -> list[str]:
    """Any number of `labels`. The link may also hold those `passed_over`, to no effect."""
    one = one_of(label, list(labels))

    def parse(text: str) -> list[str]:
        idle = {"", *passed_over} - labels.keys()
        return [one(part) for part in dict.fromkeys(text.split("|")) if part not in idle]

    options |= {"options": list(labels), "format_func": labels.__getitem__}
    return bound(widget, label, key, list(default), parse, **options)


def search_box(label: str, key: str, placeholder: str, **options: Any) -> str:
    options |= {"placeholder": placeholder, "label_visibility": "collapsed"}
    return bound(st.text_input, label, key, "", str, **options).strip()


def toggle(label: str, key: str, default: bool = False, **options: Any) -> bool:
    return bound(st.toggle, label, key, default, flag(label), **options)


def flag(label: str) -> Callable[[str], bool]:
    return lambda text: one_of(label, ["0", "1"])(text) == "1"


def parameter(spec: Parameter, widget: Callable[..., Any] = st.slider, **options: Any) -> Any:
    """The control that suits a `Parameter`, under its own name."""
    options = {"help": spec.help, **options}
    if spec.choices:
        labels = {option: option.replace("-", " ") for option in spec.choices}
        if spec.several:
            chosen = choices(spec.label, spec.name, labels, placeholder=spec.automatic, **options)
            return spec.checked(chosen)
        return choice(spec.label, spec.name, labels, str(spec.default), **options)

    def parse(text: str) -> Any:
        value: Any = text
        with suppress(ValueError):
            value = float(text)
        return spec.checked(value)

    if spec.suggested:
        return _from_suggested(spec, parse, options)
    number = int if spec.whole else float
    limits = {"min_value": spec.minimum, "max_value": spec.maximum, "step": spec.step}
    options = {"format": "%d" if spec.whole else "%g", **options}
    options |= {name: number(limit) for name, limit in limits.items()}
    return bound(widget, spec.label, spec.name, spec.checked(spec.default), parse, **options)


def say_if_lost(key: str, held: bool, what: str) -> None:
    """The link notes only that something private is held, so a reload can say it is gone."""
    if key in link.current() and not held and not st.session_state.get(f"had {key}"):
        st.info(f"{what} A reload or a link does not carry private data, so give it again.")
    st.session_state[f"had {key}"] = held or st.session_state.get(f"had {key}", False)
    link.write(**{key: "yours" if held else None})
    link.publish()


def open_tab(titles: Mapping[str, str], key: str = "view") -> tuple[str, DeltaGenerator]:
    """Tabs of which only the open one is drawn: its id among `titles`, and its container."""
    ids = list(titles)
    opened = read(key, ids[0], one_of("the tab", ids))
    by_title = dict(zip(titles.values(), ids, strict=True))

    def changed(title: str) -> None:
        _write_unless(ids[0], key, by_title[title])

    state_key = link.widget_key(key, titles[opened], by_title, changed)
    tabs = st.tabs(list(by_title), default=titles[opened], key=state_key, on_change="rerun")
    return opened, tabs[ids.index(opened)]


def one_of(label: str, allowed: Sequence[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in allowed:
            raise InputError(f"{text!r} is not a choice for {label}.{did_you_mean(text, allowed)}")
        return text

    return parse


def _from_suggested(spec: Parameter, parse: Callable[[str], Any], options: dict[str, Any]) -> Any:
    linked = read(spec.name, spec.default, parse)
    numbers = sorted(map(float, {*spec.suggested, linked} - {None}))  # type: ignore[arg-type]
    steps = [spec.automatic] * (spec.default is None) + [link_text(number) for number in numbers]
    default, value = (spec.automatic if v is None else link_text(v) for v in (spec.default, linked))
    bound(
        st.select_slider, spec.label, spec.name, default, lambda _: value, options=steps, **options
    )
    return linked


def _write_unless(default: object, key: str, value: object) -> None:
    link.write(**{key: None if value == default else value})
