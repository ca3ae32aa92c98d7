"""Counts and lists of names, as messages and reports give them."""

from collections.abc import Iterable, Mapping
from typing import Any, Self


class Note(str):
    """A sentence of a report. It may give only a few of the `names` that it speaks of."""

    names: tuple[str, ...]

    def __new__(cls, sentence: str, names: Iterable[object] = ()) -> Self:
        note = super().__new__(cls, sentence)
        note.names = tuple(map(str, names))
        return note

    @property
    def lead(self) -> str:
        """The sentence without its examples."""
        return self.partition(f": {examples(self.names[:1])}")[0] if self.names else str(self)

    @classmethod
    def about(cls, names: Iterable[object], noun: str, form: str, limit: int = 5) -> list[str]:
        """`form`, with the count in place of {}, and then the first names. None without names."""
        listed = names.tolist() if hasattr(names, "tolist") else list(names)
        sentence = f"{form.replace('{}', count(len(listed), noun), 1)}: {examples(listed, limit)}."
        return [cls(sentence, listed)] if listed else []


class Change(Note):
    """A note on data that was left out, merged or altered, which a user should see."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """With one more digit where it is small, so that a rate above 0 never reads as 0%."""
    return f"{share:.0%}" if share >= 0.095 else f"{float(f'{100 * share:.2g}'):g}%"


def strength_in_words(about: Mapping[str, Any]) -> str:
    """Word a link's or a node's `probability`, `horizon` and `gain`, or else any `match`."""
    if "probability" in about:
        chance = f"{about['probability']:.2f} of being confirmed {about['horizon']}"
        return f"probability {chance}, {about['gain']:,.0f} times chance"
    return f"match {about['match']:.2f}" if "match" in about else ""


def probability_in_words(horizon: str) -> str:
    return f"A probability is that of being confirmed {horizon}."


def examples(names: Iterable[object], limit: int = 5) -> str:
    listed = [str(name) for name in dict.fromkeys(names)]
    shown = ", ".join(name if len(name) <= 40 else f"{name[:40]}…" for name in listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def left_out(what: int | Iterable[object], noun: str, why: str = "") -> list[str]:
    """A note on what was dropped, by its names or only its number. None if nothing was."""
    if isinstance(what, Iterable):
        return Change.about(what, noun, f"Left out {{}} {why}".strip())
    return [Change(f"Left out {count(int(what), noun)} {why}.")] if what else []
