"""Opening a file as text, whatever its compression and encoding, within the size limits."""

import io
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import IO, Concatenate, Generic, NamedTuple, ParamSpec, TextIO, TypeVar

import chardet
import pandas as pd
from xopen import xopen

from pucore.errors import InputError
from pucore.formats import workbook
from pucore.formats.known_formats import Format, format_of_file
from pucore.formats.options import Unused
from pucore.wording import examples

MAX_GENES = 60_000
MAX_SAMPLES = 20_000
MAX_BYTES = 2 * 10**9

#: Of the genes that the caller knows, those that have a text as their id, name or alias.
Known = Callable[[str], Sequence[str]]

T = TypeVar("T")
P = ParamSpec("P")

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
#: With a code fence left from copying, and the line that tells Excel the separator.
COMMENT_MARKS = ("#", "!", "```", "sep=")
BLOCK = 2**20
#: Enough for a gene table to pick the protein-coding genes out of a whole genome's features,
#: and, down the side of a table, out of its transcripts.
MAX_FEATURES, MAX_TRANSCRIPTS = 4 * MAX_GENES, 20 * MAX_GENES

LONGEST_LINE = 16 * BLOCK
_FEWEST_HEAD_LINES, _MOST_HEAD_LINES = 12, 1000
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_KEEP_CODING = (
    "Keep one row for each protein-coding gene, or add a gene table that says which those are."
)


class TooManyGenes(InputError):
    """No dataset can come of these files, so a build reads no more of them."""


class InMemory(NamedTuple):
    """Text in UTF-8. That of a DataFrame has tabs, one header row and no comments."""

    name: str
    content: bytes
    is_frame: bool = True


File = Path | InMemory


@dataclass(frozen=True, eq=False)
class Reading(Generic[T]):
    """A file's data, sentences on how it was read, and the column names that overrides accept."""

    data: T
    notes: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    format: Format | None = None
    #: A gene table, where a file of another kind also names or describes its genes.
    genes: pd.DataFrame | None = None
    #: The values are log2(x + 1) of counts whose depth may not be that of another file.
    own_depth: bool = False


def reader(read: Callable[Concatenate[File, P], T]) -> Callable[Concatenate[File | str, P], T]:
    """Make a reader's errors name the file, and let it read a pipe, which opens only once."""

    @wraps(read)
    def named(path: File | str, /, *args: P.args, **kwargs: P.kwargs) -> T:
        path = path if isinstance(path, InMemory) else Path(path)
        with naming_errors(path):
            if isinstance(path, InMemory) or not path.is_fifo():
                return read(path, *args, **kwargs)
            with tempfile.TemporaryDirectory() as folder:
                with path.open("rb") as pipe, Path(folder, path.name).open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
                return read(Path(folder, path.name), *args, **kwargs)

    return named


@contextmanager
def naming_errors(path: File | str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        name = Path(path).name if isinstance(path, str) else path.name
        kind = TooManyGenes if isinstance(error, TooManyGenes) else InputError
        raise kind(f"{name}: {error}") from error


def check_genes(number: int, advice: str = _KEEP_CODING, *, so_far: bool = False) -> None:
    """Refuse more genes than the limit. With `so_far`, the rest of the file was not counted."""
    if number > MAX_GENES:
        raise TooManyGenes(
            f"There are {'at least ' * so_far}{number:,} genes, and the limit is {MAX_GENES:,} "
            f"genes. {advice}"
        )


def check_samples(number: int) -> None:
    if number > MAX_SAMPLES:
        raise InputError(f"There are more than {MAX_SAMPLES:,} samples, which is the limit.")


class TextFile:
    """Opening checks the size limit and that an archive is whole, without holding all of it.

    `head` holds the first lines: enough to see the layout, and fewer where they are long.
    A known `format` that cannot be read as `kind` is refused.
    """

    def __init__(self, path: File, sheet: str | None = None, kind: str | None = None) -> None:
        self.name = path.name
        self.notes: tuple[str, ...] = ()
        self.is_frame, self.is_workbook = isinstance(path, InMemory) and path.is_frame, False
        self._source = path.content if isinstance(path, InMemory) else path
        self._encoding = "utf-8"
        try:
            if isinstance(path, Path):
                self._inspect(path, sheet, kind)
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
            raise InputError(f"The file cannot be read: {cause}.") from error
        self.head = self._first_lines()
        if not any(line.strip() for line in self.head):
            raise InputError("The file is empty.")
        self.format = None if self.is_frame else format_of_file(self.name, b"", "".join(self.head))
        if self.format:
            self.format.check(kind)
        top = "".join(line[:100] for line in self.head[:20]).lstrip().lower()
        if not self.format and top.startswith(("<!doctype", "<html", "<head", "<?xml")):
            raise InputError(
                "This is a web page or XML, not a table. Download the file itself, or export it "
                "as CSV or TSV."
            )
        if not self.is_workbook:
            self.notes += (*Unused.of("this is no workbook", sheet=sheet),)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with (
            self._bytes() as stream,
            io.TextIOWrapper(stream, self._encoding, "backslashreplace") as text,
        ):
            yield text

    def _inspect(self, path: Path, sheet: str | None, kind: str | None) -> None:
        with path.open("rb") as file:
            signature = file.read(4)
        self._is_zip = signature == _ZIP
        check_size(_unzipped_size(path) if self._is_zip else path.stat().st_size)
        # Many a published ".xls" is tab-separated text.
        if path.suffix.lower() in workbook.SUFFIXES and signature in (_ZIP, _OLD_WORKBOOK):
            self.is_workbook = True
            self._source, self.notes = workbook.read_sheet(path, sheet)
            return
        with self._bytes() as stream:
            binary = format_of_file(self.name, stream.read(16), "")
        if binary and (binary.magic or not binary.kinds):
            binary.check(kind or "a table")
        # The only accent in a table may lie far down, so the first block with one is the sample.
        sample = min(self._blocks(), key=bytes.isascii, default=b"")
        found = chardet.detect(sample, max_bytes=2 * BLOCK, include_encodings=ENCODINGS)
        if found["encoding"] is None:
            raise InputError("This is not a text file. Save it as CSV, TSV or an .xlsx workbook.")
        self._encoding = found["encoding"]

    def _blocks(self) -> Iterator[bytes]:
        size = 0
        with self._bytes() as stream:
            while block := stream.read(BLOCK) + stream.readline(BLOCK):
                check_size(size := size + len(block))
                yield block

    def _first_lines(self) -> list[str]:
        lines: list[str] = []
        rows = size = whole_size = 0
        with self.open() as stream:
            while rows < _MOST_HEAD_LINES and (line := stream.readline(LONGEST_LINE)):
                cells = max(map(line.count, "\t,;"))
                if len(line) == LONGEST_LINE or cells > MAX_FEATURES:
                    width = f", with over {cells:,} columns" * (cells > MAX_FEATURES)
                    raise InputError(
                        f"Line {len(lines) + 1} is too long{width}. The limits are {MAX_GENES:,} "
                        f"genes and {MAX_SAMPLES:,} samples."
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
        if isinstance(self._source, bytes):
            yield io.BytesIO(self._source)
        elif self._is_zip:
            with zipfile.ZipFile(self._source) as archive, _only_member(archive) as member:
                yield member
        else:
            # Given no name, xopen goes by content: browsers unpack a download and keep its ".gz".
            with (
                self._source.open("rb") as file,
                open(file.fileno(), "rb", closefd=False) as nameless,
                xopen(nameless, "rb", threads=0) as stream,
            ):
                yield stream


def binary_format(path: File) -> Format | None:
    """The format of a file that is no text, by its first bytes."""
    if isinstance(path, InMemory) or not path.is_file():
        return None
    with suppress(OSError), path.open("rb") as file:
        found = format_of_file(path.name, file.read(16), "")
        return found if found and found.magic else None
    return None


def check_size(size: int) -> None:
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
