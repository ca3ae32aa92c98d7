"""Counts and lists of names, as messages and reports give them."""

from collections.abc import Iterable, Mapping
from typing import Any


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """With one more digit where it is small, so that a rate above 0 never reads as 0%."""
    return f"{share:.0%}" if share >= 0.095 else f"{float(f'{100 * share:.2g}'):g}%"


def strength_in_words(about: Mapping[str, Any]) -> str:
    """From a link's or a node's `probability` and `gain`, or else its `match`, if it has them."""
    if "probability" in about:
        return f"probability ≥ {about['probability']:.2f}, {about['gain']:,.0f} times chance"
    return f"match {about['match']:.2f}" if "match" in about else ""


def examples(names: Iterable[object], limit: int = 5) -> str:
    listed = [str(name) for name in dict.fromkeys(names)]
    shown = ", ".join(name if len(name) <= 40 else f"{name[:40]}…" for name in listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def left_out(number: int, noun: str, why: str) -> list[str]:
    """A note on what was dropped; none if nothing was."""
    return [f"Left out {count(int(number), noun)} {why}."] if number else []
