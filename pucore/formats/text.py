"""Any file as text: plain or compressed, in any usual encoding, or one sheet of a workbook."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

import chardet
from xopen import xopen

from pucore.errors import InputError
from pucore.formats import workbook
from pucore.formats.reading import MAX_BYTES, MAX_GENES, MAX_SAMPLES, examples

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
#: With a code fence left from copying, and the line that tells Excel the separator.
COMMENT_MARKS = ("#", "!", "```", "sep=")
BLOCK = 2**20
#: Enough for a gene table to pick the protein-coding genes out of a whole genome's features.
MAX_FEATURES = 3 * MAX_GENES

#: chardet needs twice the memory of what it is shown.
_DETECTED_BYTES = 32 * BLOCK
LONGEST_LINE = 16 * BLOCK
_FEWEST_HEAD_LINES, _MOST_HEAD_LINES = 12, 1000
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class TextFile:
    """Opening checks the size limit and that an archive is whole, holding one block at a time.

    `head` holds the first lines: enough to see the layout, and fewer where they are long.
    """

    def __init__(self, path: Path, sheet: str | None = None) -> None:
        self.path = path
        self.notes: tuple[str, ...] = ()
        try:
            with path.open("rb") as file:
                signature = file.read(4)
            self._is_zip = signature == _ZIP
            _check_size(_unzipped_size(path) if self._is_zip else path.stat().st_size)
            # Many a published ".xls" is tab-separated text.
            named = path.suffix.lower() in workbook.SUFFIXES
            self.is_workbook = named and signature in (_ZIP, _OLD_WORKBOOK)
            if self.is_workbook:
                self._sheet = workbook.read_sheet(path, sheet)
                self.notes = self._sheet.notes
            else:
                with self._bytes() as stream:
                    start = stream.read(_DETECTED_BYTES)
                    while stream.read(BLOCK):
                        _check_size(stream.tell())
                    _check_size(stream.tell())
                found = chardet.detect(start, max_bytes=len(start) + 1, include_encodings=ENCODINGS)
                if found["encoding"] is None:
                    raise InputError(
                        "This is not a text file. Save it as CSV, TSV or an .xlsx workbook."
                    )
                self._encoding = found["encoding"]
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
            raise InputError(f"The file cannot be read: {cause}.") from error
        self.head = self._first_lines()
        if not any(line.strip() for line in self.head):
            raise InputError("The file is empty.")
        start = "".join(line[:100] for line in self.head[:20]).lstrip().lower()
        if start.startswith(("<!doctype", "<html", "<head", "<?xml")):
            raise InputError("This is a web page or XML, not data. Download the file itself.")

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        if self.is_workbook:
            yield io.StringIO(self._sheet.data)
            return
        with (
            self._bytes() as stream,
            io.TextIOWrapper(stream, self._encoding, "backslashreplace") as text,
        ):
            yield text

    def _first_lines(self) -> list[str]:
        lines: list[str] = []
        rows = size = whole_size = 0
        with self.open() as stream:
            while rows < _MOST_HEAD_LINES and (line := stream.readline(LONGEST_LINE)):
                if len(line) == LONGEST_LINE or max(map(line.count, "\t,;")) > MAX_FEATURES:
                    raise InputError(
                        f"Line {len(lines) + 1} is too long. The limits are {MAX_GENES:,} genes "
                        f"and {MAX_SAMPLES:,} samples."
                    )
                lines.append(line)
                whole_size += len(line)
                if not line.startswith(COMMENT_MARKS):
                    rows, size = rows + 1, size + len(line)
                if (size > BLOCK and rows >= _FEWEST_HEAD_LINES) or whole_size > 64 * BLOCK:
                    break
        return lines

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        if self._is_zip:
            with zipfile.ZipFile(self.path) as archive, _only_member(archive) as member:
                yield member
            return
        # Given no name, xopen goes by content: browsers unpack a download and keep its ".gz".
        with (
            self.path.open("rb") as file,
            open(file.fileno(), "rb", closefd=False) as nameless,
            xopen(nameless, "rb", threads=0) as stream,
        ):
            yield stream


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is over the limit of {MAX_BYTES / 1e9:g} GB once unzipped.")


def _unzipped_size(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _only_member(archive: zipfile.ZipFile) -> IO[bytes]:
    names = [n for n in archive.namelist() if not (n.endswith("/") or Path(n).name[:1] == ".")]
    if len(names) != 1 or names[0].lower().endswith((*workbook.SUFFIXES, ".gz", ".zip")):
        raise InputError(
            f"The zip holds {examples(names) or 'nothing'}. Unzip it and give the file to read."
        )
    try:
        return archive.open(names[0])
    except RuntimeError as error:
        raise InputError("The zip has a password or an unusual method. Unzip it.") from error
