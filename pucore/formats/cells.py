"""Text split into cells by pyarrow, and held as Arrow arrays so that none is a Python object."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

#: ASCII's record separator. It follows the last cell of each row.
_ROW_END = "\x1e"
#: Includes the invisible characters that come along when text is copied from a web page.
PADDING = " \t\r\n\xa0\u200b\u2009\u202f\ufeff\x1a\0" + _ROW_END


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
        cells = self.flat([column]).str.replace("\xa0", " ", regex=False)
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
