"""Refusing an option that would do nothing, since its user expects it to do something."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from pucore.datasets.building.plan import KINDS, Input
from pucore.errors import InputError
from pucore.formats.layout import AUTO
from pucore.formats.options import Unused

#: With nothing to keep or to scale, these have had their way.
_MET_BY_DEFAULT = ("genetic", "depth")


def check_offered(options: Mapping[str, Any], kinds: Collection[str]) -> None:
    """Refuse an option that no file of these `kinds` takes."""
    for option, value in _given(options).items():
        # What is switched off is not done, whatever the files.
        if value is False:
            continue
        name = "layout" if hasattr(AUTO, option) else option
        takers = [kind for kind in KINDS if KINDS[kind].accepts(name)]
        if not set(takers) & set(kinds):
            what = "a table" if name == "layout" else " or ".join(takers)
            raise InputError(
                Unused.of(f"it is only for {what}, and none is given", **{option: value})[0]
            )


def useless_options(
    read: Sequence[tuple[Input, Sequence[str]]],
) -> Iterator[tuple[Input, InputError]]:
    """From each file and its notes, yield the files whose option had no effect on any file."""
    unused = [{n.option: n for n in notes if isinstance(n, Unused)} for _, notes in read]
    used = set(_MET_BY_DEFAULT)
    for (given, _), idle in zip(read, unused, strict=True):
        used.update(_given(given.options).keys() - idle.keys())
    for (given, _), idle in zip(read, unused, strict=True):
        for option in idle.keys() - used:
            yield given, InputError(f"{given.path.name}: {idle[option]} Do without it.")


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that have a value, with those of the layout among them."""
    flat = {**options, **vars(options.get("layout", AUTO))}
    return {name: value for name, value in flat.items() if value is not None and name != "layout"}
