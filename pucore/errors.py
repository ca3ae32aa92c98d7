"""The one error that users are meant to read."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

OUT_OF_MEMORY = (
    "There is not enough memory for this. Close other programs, or use fewer genes, samples or "
    "sources."
)


class InputError(ValueError):
    """This error says that something you gave cannot be used, and its message names the cause.

    Examples
    --------
    >>> try:
    ...     pucore.predict_function("yeast", "GO:0004672", "spe-rne", k=0)
    ... except pucore.InputError as error:
    ...     print(error)
    Neighbours (k) must be a whole number from 1 to 50, not 0.
    """


def did_you_mean(query: str, names: Iterable[str], limit: int = 4) -> str:
    """A sentence to append to an error, offering the nearest names; empty if none is near."""
    by_folded = {name.casefold(): name for name in names}
    folded = query.strip().casefold()
    containing = sorted((name for name in by_folded if folded and folded in name), key=len)
    near = get_close_matches(folded, by_folded, n=limit, cutoff=0.6)
    offers = [by_folded[name] for name in dict.fromkeys(containing[: limit // 2] + near)][:limit]
    return f" Did you mean {', '.join(map(repr, offers))}?" if offers else ""


def check_name(name: str, noun: str, names: Collection[str]) -> None:
    if name not in names:
        hint = did_you_mean(name, names) or f" Choose from {', '.join(names)}."
        raise InputError(f"There is no {noun} {name!r}.{hint}")
