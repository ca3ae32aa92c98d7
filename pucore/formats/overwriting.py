"""Which files must not be written over: an edited shortlist, and any that may be one.

A saved shortlist carries the checksum of its own file, so that every later change shows, even a
cell's colour. Files are searched as bytes, since an edited one may have any layout and encoding.
"""

import hashlib
import io
import lzma
import re
import zipfile
import zlib
from pathlib import Path

from xopen import xopen

from pucore.errors import InputError
from pucore.formats import workbook

#: A shortlist's last column, and what it holds until the file is made.
CHECKSUM, UNSEALED = "checksum", "pucore-" + "0" * 12
_SEAL = re.compile(rb"pucore-[0-9a-f]{12}")
#: So much of a text file is searched. A shortlist is far shorter.
_MOST_BYTES = 2**23
#: It holds the time of writing.
_PROPERTIES = "docProps/core.xml"
_CONTROL = re.compile(rb'(?m)^"?(?:positive|negative) control"?[\t,;]')


def checksum(content: bytes) -> str:
    """Return the checksum of a table's file, leaving aside any that is written in it."""
    unsealed = _SEAL.sub(UNSEALED.encode(), _unzipped(content))
    return f"pucore-{hashlib.sha256(unsealed).hexdigest()[:12]}"


def check_replaceable(path: Path) -> None:
    """Refuse to replace a file that holds, or may hold, someone's results from the bench."""
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        content = _content(path)
        if content.startswith(workbook.SIGNATURES) or path.suffix.lower() in workbook.SUFFIXES:
            texts = list(workbook.read_sheets(content)[0].values())
        else:
            texts = [content.replace(b"\0", b"")]
        is_edited = any(map(_is_bench_sheet, texts)) and not _is_untouched(content)
    except (InputError, OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} cannot be read, and may hold results, so it was left as it is. Save under "
            "another name, or delete it first."
        ) from error
    if is_edited:
        raise InputError(
            f"{path} has outcomes filled in, or is a shortlist that may have been edited, so it "
            "was left as it is. Save under another name, or delete it first."
        )


def _content(path: Path) -> bytes:
    # Given no name, xopen tells a compressed file by its content.
    with (
        path.open("rb") as file,
        open(file.fileno(), "rb", closefd=False) as nameless,
        xopen(nameless, "rb", threads=0) as stream,
    ):
        start = stream.read(_MOST_BYTES)
        return start + stream.read() if start.startswith(workbook.SIGNATURES) else start


def _is_bench_sheet(text: bytes) -> bool:
    """Return whether any sign is left of a shortlist, or of a table with outcomes."""
    text = text.lower().replace(b"\r", b"\n")
    if _SEAL.search(text) or _CONTROL.search(text):
        return True
    for line in text.splitlines():
        if b"outcome" in line or b"result" in line or b"reason" in line:
            cells = {cell.strip(b" \"'") for cell in re.split(rb"[\t,;|]", line)}
            if {b"role", b"reason"} <= cells or _are_headings(cells, line):
                return True
    return False


def _are_headings(cells: set[bytes], line: bytes) -> bool:
    """Return whether a line heads a column of outcomes. A gene's description may use the word."""
    if len(cells) == 1:
        return {b"gene", b"outcome"} <= set(line.split())
    short = (cell for cell in cells if len(cell.split()) <= 3)
    named = any(re.search(rb"(?<![a-z])(outcome|result)s?(?![a-z]| in| from)", c) for c in short)
    return named and not any(re.fullmatch(rb"-?\d+\.\d+", cell) for cell in cells)


def _is_untouched(content: bytes) -> bool:
    return set(_SEAL.findall(_unzipped(content))) == {checksum(content).encode()}


def _unzipped(content: bytes) -> bytes:
    if not content.startswith(workbook.ZIP):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(archive.read(name) for name in archive.namelist() if name != _PROPERTIES)
