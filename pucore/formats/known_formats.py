"""The table of the field's formats: what tells each apart, and what its columns mean."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd

from pucore.errors import InputError

#: A column's name, with * for any text, or its number from 1.
Column = str | int

#: The files in signatures/, in the order in which their formats are tried.
_TOPICS = (
    "expression",
    "test_results",
    "genomes",
    "annotations",
    "interactions",
    "regulations",
    "refused",
)

_KINDS = {"genes": "gene names", "embeddings": "features", "genome": "a genome"}
_KINDS |= {"ontology": "an ontology", "gene list": "a gene list"}


@dataclass(frozen=True)
class Format:
    key: str
    name: str
    #: What it can be read as, the usual first. With none it is refused.
    kinds: Sequence[str] = ()
    #: What to give, or to do, where it is refused.
    instead: str = ""
    #: By role, its column, or several in order of preference.
    roles: Mapping[str, Column | list[Column]] = field(default_factory=dict)

    # The signature. `columns` may have alternatives parted by "|", and the rest are patterns.
    magic: str = ""
    file_name: str = ""
    opening: str = ""
    columns: Sequence[str] = ()
    #: By column number, what most of its cells look like.
    cells: Mapping[str, str] = field(default_factory=dict)
    headerless: bool = False
    #: The signature in words, unless `columns` is all of it.
    told_by: str = ""

    #: The line where `opening` is found is the header, or the next line is.
    header_opens: bool = False
    header_follows: bool = False
    #: Its content is a program's predictions.
    predicted: bool = False
    #: As a gene list it is not cut by its scores, which say nothing of hits or have had their cut.
    unscored: bool = False
    #: Its values are counts, though they are not whole.
    estimates_counts: bool = False
    #: The rows of one gene are its transcripts, whose values add up.
    sums_rows: bool = False
    #: The part of a file's name that the program writes, and so is not the sample's.
    usual_name: str = ""

    def columns_for(self, role: str) -> list[Column]:
        listed = self.roles.get(role, [])
        return listed if isinstance(listed, list) else [listed]

    def check(self, kind: str | None) -> None:
        """Refuse to be read as `kind`, if it cannot be."""
        if kind is None or kind in self.kinds:
            return
        if not self.kinds:
            raise InputError(f"Its format is {self.name}, which cannot be used. {self.instead}")
        raise InputError(
            f"Its format is {self.name}, which cannot be read as {_in_words([kind])}. Give it as "
            f"{_in_words(self.kinds)}. {self.instead}".strip()
        )


@cache
def formats() -> tuple[Format, ...]:
    """Return every format in order. A file has the first one whose whole signature fits it."""
    files = (Path(__file__).with_name("signatures") / f"{topic}.toml" for topic in _TOPICS)
    rows = tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))
    return tuple(Format(key, **row) for key, row in rows.items())


def plain_name(column: str) -> str:
    """Without case, punctuation, or the number that RegulonDB puts before it."""
    return re.sub(r"^\d+\)|[^a-z0-9*]", "", column.lower())


def columns_like(pattern: str, plain_names: Mapping[str, str]) -> list[str]:
    wanted = re.compile("|".join(map(plain_name, pattern.split("|"))).replace("*", ".*"))
    return [column for column, plain in plain_names.items() if wanted.fullmatch(plain)]


def format_of_file(name: str, first_bytes: bytes, first_lines: str) -> Format | None:
    """Among the formats that can be told before a table's columns are found."""
    start = first_bytes.decode("latin-1")
    for one in formats():
        if (
            not (one.columns or one.cells)
            and re.match(one.magic, start)
            and re.search(one.file_name, name, re.IGNORECASE)
            and re.search(one.opening, first_lines, re.MULTILINE)
        ):
            return one
    return None


def format_of_header(cells: Iterable[str]) -> Format | None:
    names = {cell: plain_name(cell) for cell in cells}
    fitting = (f for f in formats() if f.columns and all(columns_like(c, names) for c in f.columns))
    return next(fitting, None)


def format_of_cells(
    cells_at: Callable[[int], pd.Series], width: int, has_header: bool
) -> Format | None:
    """`cells_at` gives the first cells of a column, by its number from 1."""

    def fits(one: Format) -> bool:
        return not (one.headerless and has_header) and all(
            int(at) <= width and cells_at(int(at)).str.fullmatch(pattern).mean() >= 0.5
            for at, pattern in one.cells.items()
        )

    return next((one for one in formats() if one.cells and fits(one)), None)


def _in_words(kinds: Iterable[str]) -> str:
    *others, last = (_KINDS.get(kind, kind) for kind in kinds)
    return f"{', '.join(others)} or {last}" if others else last


def as_markdown() -> str:
    """The manual's tables of formats."""

    def listed(columns: Iterable[Column]) -> str:
        names = (str(c) if isinstance(c, int) else f"`{c}`" for c in columns)
        return " or ".join(names).replace("|", "` or `")

    def told(one: Format) -> str:
        return one.told_by or ", ".join(listed([column]) for column in one.columns)

    lines = ["## Read", "", "| Format | Told by | Read as | Columns |", "|---|---|---|---|"]
    for one in (one for one in formats() if one.kinds):
        roles = "; ".join(f"{role}: {listed(one.columns_for(role))}" for role in one.roles)
        kinds = _in_words(one.kinds) + " (predictions)" * one.predicted
        lines.append(f"| {one.name} | {told(one)} | {kinds} | {roles} |")
    lines += ["", "## Refused", "", "| Format | Told by | Instead |", "|---|---|---|"]
    lines += [f"| {o.name} | {told(o)} | {o.instead} |" for o in formats() if not o.kinds]
    return "\n".join(lines)


if __name__ == "__main__":
    print(as_markdown())
