"""Picking a lesson, and the card that leads through it."""

from collections.abc import Callable

import streamlit as st

from pucore.playground.lessons import LESSONS, Part
from pucore.ui import link, url
from pucore.ui.playground.controls import KEYS


def pick_lesson() -> tuple[str, int] | None:
    """The lesson's number and the index of its part, or None in free play."""
    number = url.read("lesson", "", url.one_of("the lesson", list(LESSONS)))
    titles = {key: f"Lesson {key}: {lesson.title}" for key, lesson in LESSONS.items()}
    url.control(
        st.selectbox,
        "Guided lesson",
        "lesson",
        number,
        _go,
        options=["", *titles],
        format_func=lambda key: titles.get(key, "Free play" if number else "Take a guided lesson…"),
        label_visibility="collapsed",
        width=330,
    )
    if not number:
        return None
    parts = [str(at + 1) for at in range(len(LESSONS[number].parts))]
    return number, int(url.read("part", "1", url.one_of("the lesson's part", parts))) - 1


def lesson_card(number: str, at: int) -> tuple[Part, Callable[[str], object]]:
    """The part, and a function that writes its finding once the run is in."""
    parts = LESSONS[number].parts
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = st.container(gap=None)
        text.markdown(parts[at].text)
        with st.container(horizontal=True, width="content", vertical_alignment="center"):
            places = [(key, i) for key, one in LESSONS.items() for i in range(len(one.parts))]
            before = places.index((number, at)) - 1
            st.button("Back", on_click=_go, args=places[before], disabled=before < 0)
            st.caption(f"{at + 1} of {len(parts)}", width="content")
            following = str(int(number) + 1)
            if at + 1 < len(parts):
                st.button("Next", on_click=_go, args=(number, at + 1), type="primary")
            elif following in LESSONS:
                st.button("Next lesson", on_click=_go, args=(following,), type="primary")
            else:
                st.button("Free play", on_click=_go, args=("",), type="primary")
    return parts[at], lambda finding: text.markdown(f":primary[**{finding}**]")


def _go(number: str, at: int = 0) -> None:
    """Every part starts from its own settings. Only the seed is carried along."""
    link.write(**{key: None for key in KEYS if key != "seed"})
    link.write(lesson=number or None, part=at + 1 if at else None)
