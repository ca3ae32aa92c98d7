"""Building a dataset from its publishers' current files."""

import os
import re
import tempfile
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from email.utils import parsedate_to_datetime
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import pooch
import requests

from pucore import progress
from pucore.datasets.build import Draft, preview, write
from pucore.datasets.building.plan import KINDS, Input, Plan
from pucore.datasets.catalogue import BUNDLED, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import check_destination
from pucore.datasets.manifest import Source
from pucore.datasets.tables import TABLES
from pucore.errors import InputError, did_you_mean
from pucore.formats.files import BLOCK, MAX_BYTES, TextFile
from pucore.wording import examples

BUILT_IN = Path(__file__).with_name("addresses.toml")
RETRIES = 3
TIMEOUT_SECONDS = 60

# OBO's header, then GAF's.
_STATED_RELEASE = re.compile(
    r"^(?:data-version: *(?:releases/)?(\S+)|!\W*(?:date.)?generated\W*(\d{4})-?(\d\d)-?(\d\d))",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED_RELEASE = re.compile(r"[-.](v\d+\.\d+|\d+\.\d+\.\d+)\.")


class Organism(NamedTuple):
    species: str
    gene_url: str


ORGANISMS = {
    "yeast": Organism("Saccharomyces cerevisiae", "https://www.yeastgenome.org/locus/{id}"),
    "ecoli": Organism("Escherichia coli K-12", "https://www.ncbi.nlm.nih.gov/gene/?term={id}"),
    "human": Organism("Homo sapiens", "https://www.genenames.org/tools/search/#!/?query={id}"),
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


def fetch(
    organism: str,
    folder: Path | str,
    table: Path | str | None = None,
    *,
    without: Collection[str] = (),
    on_read: Callable[[Draft], None] | None = None,
) -> Dataset:
    """Build a dataset in `folder`, which changes only once every file has arrived and been read.

    `table` and `without` are as for `addresses`. `on_read` is shown how the files were read,
    before the proteins are aligned.
    """
    folder = Path(folder)
    wanted = addresses(organism, table, without)
    check_destination(folder)
    base = load(organism) if organism in BUNDLED else None
    fetched = {address.kind for address in wanted}
    fetched |= {"hits"} if "proteins" in fetched else set()
    with tempfile.TemporaryDirectory(prefix="pucore-fetch-") as scratch:
        plan = Plan(
            name=folder.resolve().name,
            inputs=tuple(_download(a, Path(scratch, str(at))) for at, a in enumerate(wanted)),
            organism="" if base else ORGANISMS[organism].species,
            gene_url="" if base else ORGANISMS[organism].gene_url,
            base=base,
            base_tables=[name for name in TABLES if name not in fetched],
        )
        draft = preview(plan)
    draft.check()
    if on_read:
        on_read(draft)
    return write(folder, draft)


def _download(address: Address, folder: Path) -> Input:
    """Download into an empty folder, trying again after a failed, cut-off or wrong reply."""
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(urlsplit(address.url).path).name).strip(".")
    name = name or "download"
    attempt = _Attempt(address)
    store = pooch.create(
        folder, "", registry={name: None}, urls={name: address.url}, retry_if_failed=RETRIES
    )
    pooch.get_logger().setLevel("WARNING")
    try:
        path = Path(store.fetch(name, downloader=attempt))
    except (ValueError, requests.RequestException, _Hopeless) as error:
        raise InputError(
            f"Could not get {address.name} from {address.url}: {_cause(error)} Nothing was "
            "written. If the file has moved, give its new address in an address table."
        ) from error
    note = f"Downloaded on {date.today()}."
    if address.member:
        whole, path = pooch.file_hash(str(path)), _extract(path, address)
        note += f" The checksum is that of {path.name}; the zip's is {whole}."
    release = address.release or _release(path) or attempt.modified or str(date.today())
    credits = (address.licence, address.credit, address.url)
    source = Source(address.kind, address.name, release, *credits, note=note)
    label = release if address.kind == "annotations" else address.name
    return Input(address.kind, path, label, address.options, source)


class _Hopeless(Exception):
    """A failure that another try would only repeat. pooch tries again after a ValueError."""


class _Attempt:
    """A downloader for pooch that reports progress and checks what arrived."""

    def __init__(self, address: Address) -> None:
        self._address = address
        #: The day on which the server says that the file last changed.
        self.modified = ""

    def __call__(self, url: str, output_file: str, _: pooch.Pooch) -> None:
        step = f"Downloading {self._address.name} (MB)"
        progress.report(step)
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            if not reply.ok:
                lasting = reply.status_code < 500 and reply.status_code not in (408, 429)
                answer = f"The server answered {reply.status_code} ({reply.reason})."
                raise (_Hopeless if lasting else InputError)(answer)
            with suppress(ValueError):
                changed = parsedate_to_datetime(reply.headers.get("Last-Modified", ""))
                self.modified = str(changed.date())
            size = int(reply.headers.get("Content-Length", 0))
            with Path(output_file).open("wb") as file:
                for block in reply.iter_content(BLOCK):
                    file.write(block)
                    if max(size, file.tell()) > MAX_BYTES:
                        raise _Hopeless(f"It is over the limit of {MAX_BYTES / 1e9:g} GB.")
                    progress.report(step, reply.raw.tell() // BLOCK, size // BLOCK)
            # With neither, a dropped connection looks like the end of the file.
            delimited = bool(size) or "Transfer-Encoding" in reply.headers
        self._check(Path(output_file), delimited)

    def _check(self, path: Path, delimited: bool) -> None:
        if not (self._address.member and zipfile.is_zipfile(path)):
            file = TextFile(path)
            if self._address.member:
                raise InputError("It is not a zip.")
            if not (delimited or _ends_with_whole_line(file)):
                raise InputError("The download was cut off.")
        pinned = self._address.sha256.lower()
        if pinned and (found := pooch.file_hash(str(path))) != pinned:
            raise InputError(f"Its SHA-256 is {found}, not the {pinned} in the address table.")


def _ends_with_whole_line(file: TextFile) -> bool:
    with file.open() as stream:
        return all(line.endswith("\n") for line in stream)


def _cause(error: Exception) -> str:
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "The download was cut off."
    if isinstance(error, requests.exceptions.SSLError):
        return "The server's certificate could not be verified."
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "The server could not be reached, or stopped answering."
    return f"{str(error).rstrip('.')}."


def _extract(path: Path, address: Address) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            found = [item for item in archive.infolist() if fnmatch(item.filename, address.member)]
            if len(found) != 1:
                raise InputError(
                    f"{address.url} should hold one file like {address.member!r}, but holds "
                    f"{examples(item.filename for item in found or archive.infolist())}."
                )
            if found[0].file_size > MAX_BYTES:
                raise InputError(f"{found[0].filename} is over {MAX_BYTES / 1e9:g} GB, the limit.")
            return Path(archive.extract(found[0], path.parent / "unzipped"))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The zip from {address.url} is damaged: {error}.") from error


def _release(path: Path) -> str:
    if stated := _STATED_RELEASE.search("".join(TextFile(path).head[:100])):
        return stated[1] or "-".join(stated.groups()[1:])
    named = _NAMED_RELEASE.search(path.name)
    return named[1] if named else ""
