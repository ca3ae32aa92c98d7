"""Text into cells, and cells into numbers, as Arrow arrays so that none is a Python object."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pucore.errors import InputError

#: ASCII's record separator. It follows the last cell of each row.
_ROW_END = "\x1e"
#: Includes the invisible characters that come along when text is copied from a web page.
PADDING = " \t\r\n\xa0\u200b\u2009\u202f\ufeff\x1a\0" + _ROW_END
_WORDS = ("na", "n/a", "n.a.", "nan", "null", "none", "nd", "n.d.", "missing", "<na>")
_INFINITE = ("inf", "-inf", "+inf", "infinity", "-infinity")
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#REF!", "#NULL!", "#NV")
MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "NaN", "\\N", *_SPREADSHEET_ERRORS}
    | {case(word) for word in _WORDS + _INFINITE for case in (str.lower, str.upper, str.title)}
)
_GROUPING = "[ '’\xa0\u202f\u2009]"
_DIGITS = rf"(?:\d+|\d{{1,3}}(?:(?:[.,]|{_GROUPING})\d{{3}})+)(?:[.,]\d*)?|[.,]\d+"
#: Also (1.5), <0.1 and 2*: those are reported as wrong, not taken for a column of words.
_NUMBER = rf"[(<>~]?[-+−–]?(?:{_DIGITS})(?:[eE][-+−]?\d+)?[-)*%]?"
_PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


@dataclass(frozen=True, eq=False)
class Cells:
    """Rows of any length. A cell past the end of its row reads as empty."""

    values: pa.Array
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def split(cls, text: str, separator: str) -> "Cells":
        # pyarrow refuses ragged rows and is slow on thousands of columns: give it a cell a line.
        text = _as_csv(text, separator).removesuffix("\n") + "\n"
        content = text.encode().replace(b"\n", f"{_ROW_END}\n".encode())
        content = content.replace(separator.encode(), b"\n")
        cells = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(use_threads=False, block_size=len(content), column_names=["cell"]),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(check_utf8=False, column_types={"cell": pa.large_string()}),
        )["cell"].combine_chunks()
        ends = pc.indices_nonzero(pc.ends_with(cells, _ROW_END)).to_numpy().astype(np.int64) + 1
        if '"' in text and len(cells) < content.count(b"\n"):
            # Undone within quoted cells.
            cells = pc.replace_substring(cells, "\n", separator)
            cells = pc.replace_substring(cells, _ROW_END + separator, "\n")
        lengths = np.diff(ends, prepend=0)
        return cls(cells, ends - lengths, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: np.ndarray | slice) -> "Cells":
        return Cells(self.values, self.starts[rows], self.lengths[rows])

    def flat(self, columns: Sequence[int]) -> pd.Series:
        """The cells of `columns`, row after row, without padding."""
        at = np.asarray(columns, dtype=np.int64)
        beyond = at >= self.lengths[:, None]
        cells = self.values.take(pa.array((self.starts[:, None] + at).ravel(), mask=beyond.ravel()))
        return pd.Series(pc.utf8_trim(cells, PADDING).fill_null(""), dtype="str")

    def column(self, column: int) -> pd.Series:
        """As `flat`, and without the marks that keep a spreadsheet from converting a name."""
        cells = self.flat([column])
        if not cells.str.isascii().all():
            cells = cells.str.replace("\xa0", " ", regex=False)
        if cells.str.startswith(("=", "'")).any():
            return cells.str.replace(r"""^="(.*)"$|^'([-+=@].*)""", r"\1\2", regex=True)
        return cells

    def rows(self) -> list[list[str]]:
        cells = pc.utf8_trim(self.values, PADDING)
        return [
            cells.slice(*row).to_pylist() for row in zip(self.starts, self.lengths, strict=True)
        ]


def _as_csv(text: str, separator: str) -> str:
    """Mend what pyarrow would misread: aligned columns, padded quotes and stray quotes."""
    if separator == " " and (text[:1] == " " or any(s in text for s in ("  ", "\t", " \n", "\n "))):
        text = _replace(text, r'(?m)("[^"\n]*"|[^ \t\n]+)(?:[ \t]+|$)', r"\1 ")
        text = _replace(text, r"(?m)^[ \t]+| $", "")
    if '"' not in text:
        return text
    mark = f"\\x{ord(separator):02x}"
    if separator != " " and ' "' in text:
        text = _replace(text, rf'(?m)(^|{mark}) +("[^"]|""(?:{mark}|$))', r"\1\2")
    quoted, plain = '"(?:[^"]|"")*"', rf'(?:[^"\n{mark}][^\n{mark}]*)?'
    if pc.match_substring_regex(text, rf"^(?:(?:{quoted}|{plain})(?:[\n{mark}]|$))*$").as_py():
        return text
    # An unclosed quote would swallow the rows below, so in its line quotes are plain text.
    lines = pd.Series(text.split("\n"), dtype="str")
    stray = ~lines.str.fullmatch(rf"(?:(?:{quoted})?{plain}(?:{mark}|$))*")
    literal = lines[stray].str.replace('"', '""').str.replace(separator, f'"{separator}"')
    return "\n".join(lines.mask(stray, '"' + literal + '"'))


def _replace(text: str, pattern: str, replacement: str) -> str:
    return pc.replace_substring_regex(text, pattern, replacement).as_py()


def is_missing(cells: pd.Series) -> np.ndarray:
    return cells.isin(MISSING).to_numpy()


def is_number(cells: pd.Series) -> np.ndarray:
    return cells.str.fullmatch(_NUMBER).to_numpy()


def find_decimal(cells: pd.Series, separator: str) -> str:
    """The decimal mark of a sample of cells. Refuses where 1,234 could be meant either way."""
    numbers = cells[is_number(cells)].str.lstrip("-+−–")
    grouped = numbers.str.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:\.\d{3})+")
    certain = numbers[~grouped].str.replace(r"^.*([.,]).*$|^[^.,]*$", r"\1", regex=True)
    if (certain != "").any():
        return certain[certain != ""].mode().iloc[0]
    doubtful = numbers[grouped]
    if doubtful.empty:
        return "."
    mark = doubtful.iloc[0][-4]
    other = "," if mark == "." else "."
    if (doubtful.str.len() > 7).any():
        return other
    # Small whole numbers beside 1,234 are what a table of counts looks like.
    among_counts = (numbers[~grouped] != "0").sum() > len(numbers) / 10
    if mark == "." and not (among_counts and separator == ";"):
        return "."
    # Hundreds of counts would not all reach a thousand.
    if len(doubtful) >= 200 and (numbers[~grouped] == "0").all():
        return mark
    if mark == "," and among_counts != (separator == ";"):
        return "." if among_counts else ","
    raise InputError(
        f"{doubtful.iloc[0]} could have a decimal mark or a thousands mark. Choose the decimal "
        "mark, or save the file with decimal points and without thousands marks."
    )


def parse_numbers(cells: pd.Series, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """Values, NaN where missing, and the positions of the cells that are no number."""
    missing = is_missing(cells)
    text = cells.mask(missing) if missing.any() else cells
    if decimal == ",":
        # Swapped, so that a stray decimal point is reported and not dropped as a thousands mark.
        for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
            text = text.str.replace(old, new, regex=False)
    try:
        return _cast(text), np.empty(0, int)
    except pa.ArrowInvalid:
        text = text.str.replace("[−–]", "-", regex=True).str.replace(_GROUPING, ",", regex=True)
    percent = text.str.endswith("%").to_numpy()
    text = text.str.replace(",?%$", "", regex=True)
    grouped = text.str.fullmatch(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
    text = text.mask(grouped, text.str.replace(",", "", regex=False))
    plain = text.str.fullmatch(_PLAIN)
    values = _cast(text.where(plain))
    return np.where(percent, values / 100, values), np.flatnonzero(text.notna() & ~plain)


def _cast(text: pd.Series) -> np.ndarray:
    return pc.cast(pa.array(text), pa.float64()).to_numpy(zero_copy_only=False)
