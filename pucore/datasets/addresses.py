"""Where each organism's current files are published."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pucore.datasets.building.plan import KINDS
from pucore.errors import InputError, did_you_mean

BUILT_IN = Path(__file__).with_name("addresses.toml")


#: By organism, how the names begin of the bundled networks, ontologies and their sources that no
#: download makes up for.
ORGANISMS: dict[str, tuple[str, ...]] = {
    "yeast": (),
    "ecoli": (),
    "human": ("IntAct", "HPO", "Reactome"),
}


@dataclass(frozen=True)
class Address:
    """One file to download. `key` is its entry's name in the table."""

    key: str
    kind: str
    name: str
    url: str
    licence: str = ""
    credit: str = ""
    #: A pattern for the one file to take from a zip of many.
    member: str = ""
    #: In place of the release that the file or its server states.
    release: str = ""
    #: If given, a download with another SHA-256 is refused.
    sha256: str = ""
    #: Arguments for the kind's reader.
    options: dict[str, Any] = field(default_factory=dict)


def addresses(
    organism: str, table: Path | str | None = None, without: Collection[str] = ()
) -> list[Address]:
    """What would be downloaded, less the entries named in `without`.

    `table`, or else `PUCORE_ADDRESSES`, names a file of changes to the built-in table.
    """
    if organism not in ORGANISMS:
        offer = did_you_mean(organism, ORGANISMS) or f" Choose from {', '.join(ORGANISMS)}."
        raise InputError(f"There are no addresses for {organism!r}.{offer}")
    entries = _read(BUILT_IN)[organism]
    path = Path(table or os.environ.get("PUCORE_ADDRESSES") or BUILT_IN)
    for key, changes in _read(path).get(organism, {}).items():
        entries[key] = entries.get(key, {}) | changes
    if unknown := [key for key in without if key not in entries]:
        raise InputError(f"There is no {unknown[0]!r} to skip. There are {', '.join(entries)}.")
    wanted = (key for key in entries if key not in without and entries[key].get("url") != "")
    return [_address(organism, key, entries[key]) for key in wanted]


def _read(path: Path) -> dict[str, dict[str, dict[str, Any]]]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"The address table {path} cannot be read: {error}") from error
    for organism, entries in table.items():
        nested = isinstance(entries, dict) and all(isinstance(e, dict) for e in entries.values())
        if organism not in ORGANISMS or not nested:
            raise InputError(
                f"{path.name}: {organism!r} is out of place. Put each address under a heading such "
                f"as [yeast.ontology], for one of {', '.join(ORGANISMS)}."
            )
    return table


def _address(organism: str, key: str, entry: dict[str, Any]) -> Address:
    where = f"[{organism}.{key}] in the address table"
    fields: dict[str, Any] = {"kind": key, "name": key, "url": ""} | entry
    for name, value in fields.items():
        if name == "key" or name not in Address.__annotations__:
            offer = did_you_mean(name, Address.__annotations__)
            raise InputError(f"{where} cannot have {name!r}.{offer}")
        if not isinstance(value, dict if name == "options" else str):
            raise InputError(f"{where} has the wrong type of value for {name!r}.")
    address = Address(key, **fields)
    if address.kind not in KINDS:
        raise InputError(f"{where} needs a kind: one of {', '.join(KINDS)}.")
    if not address.url.startswith(("https://", "http://")):
        raise InputError(f"{where} needs a url that starts with https:// or http://.")
    if unknown := [name for name in address.options if not KINDS[address.kind].accepts(name)]:
        raise InputError(f"{where} has the option {unknown[0]!r}, which its reader lacks.")
    return address
