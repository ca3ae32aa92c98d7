"""Counts and lists of names, as messages and reports give them."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def examples(names: Iterable[object], limit: int = 5) -> str:
    listed = [str(name) for name in dict.fromkeys(names)]
    shown = ", ".join(name if len(name) <= 40 else f"{name[:40]}…" for name in listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def left_out(number: int, noun: str, why: str) -> list[str]:
    """A note on what was dropped; none if nothing was."""
    return [f"Left out {count(int(number), noun)} {why}."] if number else []
