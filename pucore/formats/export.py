"""Tables out, as TSV, CSV or a workbook. Text stays text in a spreadsheet."""

import gzip
import io
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import pandas as pd

from pucore.errors import InputError

FORMATS = ("tsv", "csv", "xlsx")
MEDIA_TYPES = {
    "tsv": "text/tab-separated-values",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
MAX_SHEET_ROWS = 2**20 - 1


def table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    """`frame` without its index.

    In TSV and CSV, text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a table format; choose from {', '.join(FORMATS)}.")
    if format == "xlsx":
        return _workbook(frame)
    safe = frame.rename(columns=_as_text)
    for at, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(at, frame.iloc[:, at].map(_as_text))
    text = safe.to_csv(sep="," if format == "csv" else "\t", index=False, lineterminator="\n")
    # Without a byte-order mark, Excel takes accents in a CSV for Windows-1252.
    return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")


def write_table_file(frame: pd.DataFrame, path: Path | str) -> None:
    """Write in the format that the suffix names, TSV by default, and compressed for ".gz"."""
    name = Path(path).name.lower()
    suffix = name.removesuffix(".gz").rpartition(".")[2]
    content = table_bytes(frame, suffix if suffix in FORMATS else "tsv")
    write_whole(gzip.compress(content, mtime=0) if name.endswith(".gz") else content, path)


def write_whole(content: bytes, path: Path | str) -> None:
    """Replace a file at once or not at all. A pipe or a device is simply written to."""
    path = Path(path)
    try:
        # Redirected, /dev/stdout looks like an ordinary file, but is not ours to replace.
        is_stream = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
        if is_stream or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                stream.write(content)
            return
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only, so it was left as it is.")
        path = path.resolve()
        replace_file(path, content, path.with_name(f".{uuid.uuid4().hex}.partial"), like=path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def replace_file(path: Path, content: bytes, partial: Path, like: Path) -> None:
    """Write `partial` and rename it, with the mode and owner of `like` if there is such a file."""
    try:
        partial.unlink(missing_ok=True)
        with partial.open("xb") as file:
            if like.exists():
                if hasattr(os, "chown"):
                    # Anyone may keep a group of theirs, but only root another user's ownership.
                    with suppress(PermissionError):
                        os.chown(partial, -1, like.stat().st_gid)
                        os.chown(partial, like.stat().st_uid, -1)
                shutil.copymode(like, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def _workbook(frame: pd.DataFrame) -> bytes:
    if len(frame) > MAX_SHEET_ROWS:
        raise InputError(f"A sheet holds {MAX_SHEET_ROWS:,} rows, not {len(frame):,}. Use TSV.")
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as book:
        sheet = book.book.add_worksheet("pucore")
        # Left to itself the writer turns some text into formulas and links.
        sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else None)
        frame.to_excel(book, sheet_name="pucore", index=False, freeze_panes=(1, 0))
    return content.getvalue()
