"""Downloading one file, and keeping it until the fetch that it belongs to has succeeded."""

import json
import re
import shutil
import time
import zipfile
import zlib
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import pooch
import requests

from pucore import progress
from pucore.cache.keys import digest
from pucore.datasets.addresses import Address
from pucore.datasets.building.plan import Input
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.formats.files import BLOCK, MAX_BYTES, TextFile
from pucore.installation import VERSION
from pucore.wording import examples

RETRIES = 3
TIMEOUT_SECONDS = 60
#: Some publishers turn away the default of Python's requests.
_HEADERS = {"User-Agent": f"pucore/{VERSION}"}
#: An older download may no longer be current.
KEPT_SECONDS = 24 * 3600

# OBO's header, then GAF's.
_STATED_RELEASE = re.compile(
    r"^(?:data-version: *(?:releases/)?(\S+)|!\W*(?:date.)?generated\W*(\d{4})-?(\d\d)-?(\d\d))",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED_RELEASE = re.compile(r"[-.](v\d+\.\d+|\d+\.\d+\.\d+)\.")


def download_folder(address: Address, downloads: Path) -> Path:
    return downloads / digest(address.url, address.sha256, address.member)[:16]


def downloaded(address: Address, downloads: Path) -> Input:
    """The file as an input. One that arrived whole a short while ago is not asked for again."""
    folder = download_folder(address, downloads)
    receipt = folder / ".receipt"
    try:
        name, checksum, modified, day = json.loads(receipt.read_text())
        is_fresh = time.time() - receipt.stat().st_mtime < KEPT_SECONDS
        is_kept = is_fresh and pooch.file_hash(str(folder / name)) == checksum
    except (OSError, ValueError):
        is_kept = False
    if not is_kept:
        shutil.rmtree(folder, ignore_errors=True)
        (name, modified), day = _download(address, folder), str(date.today())
        checksum = pooch.file_hash(str(folder / name))
        receipt.write_text(json.dumps([name, checksum, modified, day]))
    path, note = folder / name, f"Downloaded on {day}."
    if address.member:
        try:
            path = _extract(path, address)
        except InputError:
            shutil.rmtree(folder)
            raise
        note += f" The checksum is that of {path.name}; the zip's is {checksum}."
    release = address.release or _release(path) or modified or day
    credits = (address.licence, address.credit, address.url)
    source = Source(address.kind, address.name, release, *credits, note=note)
    label = release if address.kind == "annotations" else address.name
    return Input(address.kind, path, label, address.options, source)


def _download(address: Address, folder: Path) -> tuple[str, str]:
    """The file's name, and the day that it last changed. A failed or wrong reply is tried again."""
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(urlsplit(address.url).path).name).strip(".")
    name = name or "download"
    attempt = _Attempt(address)
    store = pooch.create(
        folder, "", registry={name: None}, urls={name: address.url}, retry_if_failed=RETRIES
    )
    pooch.get_logger().setLevel("WARNING")
    try:
        store.fetch(name, downloader=attempt)
    except (ValueError, requests.RequestException, _Hopeless) as error:
        raise InputError(
            f"Could not get {address.name} from {address.url}: {_cause(error)} Nothing was "
            "written. If the file has moved, give its new address in an address table."
        ) from error
    return name, attempt.modified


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
        with requests.get(url, headers=_HEADERS, stream=True, timeout=TIMEOUT_SECONDS) as reply:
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
