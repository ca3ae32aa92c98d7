"""Which two columns of a table are the ends of its links."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import combinations

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import is_missing
from pucore.formats.files import Known
from pucore.formats.identifiers import counts_rows, known_share, name_the_same
from pucore.formats.known_formats import plain_name
from pucore.formats.table import Table
from pucore.wording import examples

#: The kinds of link that stand between two genes, as in SIF.
RELATIONS = (
    r"(?i)\(?(?:p[pdrm]|gi|mp|cr|rc|gl|[-+?]|\+-|-[>|]|genetic|physical|binds?|in-complex-with"
    r"|(?:interact|regulat|activat|repress|inhibit|controls)\D*)\)?"
)
#: Cytoscape's name for a link, as in "ATG3 (pp) ATG5".
LINK_NAME = r"^(.+?) \(([^()]+)\) (.+)$"
_NO_NAME = r"(?i)true|false|yes|no|[-+]?\d*[.,]\d*[1-9]\d*(?:e[-+]?\d+)?|\S+ \S+ .+"
#: A column holds genes if this share of its ids is known.
_RECOGNISED = 0.3
_MOST_COLUMNS = 12


def format_ends(table: Table, known: Known | None) -> tuple[str, str] | None:
    """The regulator's and the target's column, as the table's format has them."""
    a, b = (_best(table, known, table.roles(role)) for role in ("regulator", "target"))
    return (a, b) if a and b else None


def pair_columns(
    table: Table, known: Known | None, first: Sequence[str], second: Sequence[str]
) -> tuple[str, str]:
    """Return the two ends of a link, by the patterns of their names or else by their cells."""
    table.check_paired("Each row should name two genes.")
    columns = _Columns(table, known)
    network = columns.network()
    a, b = (columns.named(patterns, network) for patterns in (first, second))
    if a and b and a != b:
        recognised = max(columns.share(a), columns.share(b)) > 0.05
        if network and min(map(columns.share, network)) > _RECOGNISED:
            return (a, b) if recognised and {a, b} & set(table.text) else network
        return network if network and not recognised and {a, b} <= set(table.numeric) else (a, b)
    named, text = a or b, table.text
    pairs = [pair for pair in columns.ranked_pairs() if not named or named in pair]
    if not pairs or len(table.numeric) > (20 if len(text) > 1 else 2 if text else 3):
        raise InputError("This is a table of numbers. Each row should name two genes.")
    x, y = pairs[0]
    return (y, x) if (a and a == y) or (not a and b == x) else (x, y)


def link_name_column(table: Table) -> str | None:
    """Return the column that holds both ends of each link, as Cytoscape's edge table has."""
    shares = ((c, table.peek(c).str.fullmatch(r"\S+ \([^()]+\) \S+").mean()) for c in table.text)
    return next((column for column, share in shares if share > 0.8), None)


def check_ends(table: Table, known: Known | None, ends: tuple[str, str], named: bool) -> None:
    """Refuse a guess that makes little sense. Only a `named` end may be one unknown bait."""
    columns = _Columns(table, known)
    for end, other in (ends, ends[::-1]):
        cells = table.peek(end)
        is_word = columns.share(other) > _RECOGNISED or re.fullmatch("[a-z]{4,}", cells[0])
        is_constant = not named and columns.is_constant(end) and is_word
        is_number = end in table.numeric and (counts_rows(cells) or not columns.share(end))
        is_stray_number = not named and other in table.text and is_number
        if not columns.holds_names(end) or is_constant or is_stray_number:
            problem = f"The column {end!r} holds no genes ({examples(cells[cells != ''], 3)})."
        elif columns.name_one_gene(*ends, by_ids_alone=True) and (cells != table.peek(other)).all():
            problem = f"The columns {end!r} and {other!r} are two names for one gene."
        else:
            continue
        raise InputError(
            f"{problem} Give two genes on each row, in columns named gene_a and gene_b."
        )


class _Columns:
    """What the first rows say of each column that may be an end."""

    def __init__(self, table: Table, known: Known | None) -> None:
        self._table, self._known = table, known
        self._cells = cache(table.peek)
        self.share = cache(lambda column: known_share(self._cells(column), known))
        self.holds_names = cache(self._holds_names)
        self._names = cache(lambda column: set(self._filled(column).str.lower()))
        self.ranked_pairs = cache(self._ranked_pairs)

    def named(self, patterns: Sequence[str], network: tuple[str, str] | None) -> str | None:
        """Return the column that is headed as this end. Names come before numbers."""
        found = [column for p in patterns for column in self._table.find_all(p)[:_MOST_COLUMNS]]
        # A "source" may be the database that the link is from.
        if network:
            found = [c for c in found if plain_name(c) != "source" or self._is_node(c, network)]
        found.sort(key=lambda c: (not self.holds_names(c), c in self._table.numeric))
        return _best(self._table, self._known, found)

    def network(self) -> tuple[str, str] | None:
        """Return two columns of names that are known genes, or have names in common."""
        for pair in self.ranked_pairs():
            if all(c in self._table.text and self.holds_names(c) for c in pair):
                linked = min(map(self.share, pair)) > _RECOGNISED or self._overlap(*pair)
                if linked and not self.name_one_gene(*pair):
                    return pair
        return None

    def is_constant(self, column: str) -> bool:
        """Say whether it has one value throughout, which is no known gene."""
        is_long = len(self._cells(column)) > 2
        return is_long and len(self._names(column)) == 1 and not self.share(column)

    def name_one_gene(self, a: str, b: str, by_ids_alone: bool = False) -> bool:
        """Say whether one column only translates the other, as a symbol does an id."""
        rows = pd.DataFrame({"a": self._filled(a), "b": self._filled(b)}).dropna()
        differ = rows["a"].str.lower() != rows["b"].str.lower()
        # A network may hold many links of a gene with itself.
        distinct = rows[differ].drop_duplicates()
        if distinct.empty:
            return True
        if (known := self._known) and min(self.share(a), self.share(b)) > _RECOGNISED:
            return name_the_same(distinct["a"], distinct["b"], known, in_doubt=False)
        one_to_one = distinct["a"].is_unique and distinct["b"].is_unique
        return not by_ids_alone and one_to_one and len(distinct) < 0.9 * differ.sum()

    def _ranked_pairs(self) -> list[tuple[str, str]]:
        table, text = self._table, self._table.text[:_MOST_COLUMNS]
        whole = [c for c in table.columns[:3] if self._cells(c).str.fullmatch(r"\d*").all()]
        usable = [column for column in table.columns if column in text or column in whole]
        varied = [c for c in text if 2 * len(self._names(c)) > len(self._cells(c))]
        varied = list(filter(self.holds_names, varied))

        def merit(pair: tuple[str, str]) -> tuple[int, ...]:
            # The first column may be one bait, or regulators whose names are several words.
            judged = [c for c in pair if c not in text[:1] or len(varied) > 1]
            return (
                not self.name_one_gene(*pair),
                all(c in text and self.share(c) > _RECOGNISED for c in pair),
                sum(c not in judged or self.holds_names(c) for c in pair),
                sum(c in text for c in pair),
                self._overlap(*pair),
                -sum(map(self.is_constant, judged)),
                -sum(c in whole and counts_rows(self._cells(c)) for c in pair),
            )

        pairs = list(combinations(usable, 2))
        return sorted(pairs, key=merit, reverse=True) if len(pairs) > 1 else pairs

    def _filled(self, column: str) -> pd.Series:
        return self._cells(column)[~is_missing(self._cells(column))]

    def _holds_names(self, column: str) -> bool:
        cells = self._filled(column)
        unlike = cells.str.fullmatch(_NO_NAME) | cells.str.fullmatch(RELATIONS)
        return self.share(column) > _RECOGNISED or bool(unlike.mean() <= 0.5)

    def _overlap(self, a: str, b: str) -> bool:
        """In a network, many a gene stands on both sides."""
        first, second = self._names(a), self._names(b)
        return len(first & second) > max(0.1 * min(len(first), len(second)), 1)

    def _is_node(self, column: str, network: tuple[str, str]) -> bool:
        shared = any(self._names(column) & self._names(end) for end in network)
        return shared or self.share(column) > _RECOGNISED or column in self._table.numeric


def _best(table: Table, known: Known | None, found: Sequence[str]) -> str | None:
    """Of several columns that name one end, such as an id and a symbol, the first that is known."""
    shares = {column: known_share(table.peek(column), known) for column in found}
    return next((column for column in found if shares[column] >= max(shares.values()) / 2), None)
