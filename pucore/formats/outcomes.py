"""A shortlist that has come back from the bench, with its outcome column filled in."""

import re

import pandas as pd

from pucore.errors import InputError
from pucore.formats.bench_tables import bench_tables
from pucore.formats.files import File, Known, Reading, reader
from pucore.formats.identifiers import gene_column
from pucore.formats.known_formats import plain_name
from pucore.formats.overwriting import CHECKSUM
from pucore.formats.table import Table
from pucore.wording import examples, left_out

CANDIDATE, POSITIVE_CONTROL, NEGATIVE_CONTROL = "candidate", "positive control", "negative control"
_ROLES = (CANDIDATE, POSITIVE_CONTROL, NEGATIVE_CONTROL)
#: The columns that pucore fills, by their plain names.
_FILLED = {
    *("role", "gene", "name", "reason", "rank", "probability", "lead", "closeparalogues"),
    *("operon", "description", "term", "regulator", "list", CHECKSUM),
}
_CONFIRMED = "confirmed|yes|y|true|positive|pos|hit|1|1[.,]0|[✓✔]"
_REFUTED = "refuted|notconfirmed|no|n|false|negative|neg|nohit|0|0[.,]0|[✗✘]"
_OPEN = r"|\?+|#?n/?a|nan|n\.?d|unclear|inconclusive|untested|nottested|pending"
_MINUS = "[-−–—]"
_ANY_OUTCOME = rf"{_CONFIRMED}|{_REFUTED}|{_MINUS}|\+"


@reader
def read_outcomes(path: File, known: Known) -> Reading[list[pd.DataFrame]]:
    """Return a table for each round that has an outcome, with a row for each of its genes.

    `confirmed` is true, false or missing. `gene`, `role`, `reason`, `question` and `list` are
    text, and empty where the sheet has no such column.
    """
    tables, notes = bench_tables(path, known)
    has_shortlist = any(_is_shortlist(table) for _, table in tables)
    rounds, has_column = [], False
    for sheet, table in tables:
        try:
            is_other = has_shortlist and _is_other_data(table, known)
            if not is_other and (outcome := _outcome_column(table, len(tables) == 1, notes)):
                has_column = True
                rounds.append(_rows(table, outcome, known, notes))
            else:
                what = f"the sheet {sheet}" if sheet else "a table"
                notes.append(f"Did not read {what}, which has no columns gene and outcome.")
        except InputError as error:
            raise InputError(f"Sheet {sheet}: " * bool(sheet) + str(error)) from error
    if not has_column:
        raise InputError(
            "There is no column named outcome. Write confirmed or refuted in one beside each gene."
        )
    if not (rounds := [rows for rows in rounds if rows["confirmed"].notna().any()]):
        raise InputError("The outcome column is empty. Write confirmed or refuted beside a gene.")
    return Reading(rounds, tuple(dict.fromkeys(notes)))


def _role_column(table: Table) -> str | None:
    holding = (name for name in table.text if table.peek(name).isin(_ROLES).mean() > 0.5)
    return table.find("role") or next(holding, None)


def _is_shortlist(table: Table) -> bool:
    """Return whether it is one, and not only its genes copied beside some measurements."""
    return bool(table.find(CHECKSUM) or (table.find("reason") and _role_column(table)))


def _is_other_data(table: Table, known: Known) -> bool:
    """Return whether a table beside a shortlist holds measurements, sums or remarks."""
    if _is_shortlist(table):
        return False
    has_genes = table.find("gene|name") or any(any(map(known, table.peek(c))) for c in table.text)
    named = (name for name in table.columns if "outcome" in plain_name(name))
    has_outcomes = table.find("outcomes?") or any(_holds_outcomes(table, name) for name in named)
    return not (has_genes and (has_outcomes or _in_plain_words(table)))


def _words(cells: pd.Series) -> pd.Series:
    return cells.str.lower().str.replace("^'|\\s|\ufe0f|[.!]$", "", regex=True)


def _holds_outcomes(table: Table, column: str) -> bool:
    words = _words(table.peek(column))
    words = words[~words.str.fullmatch(_OPEN)]
    return bool(words.str.fullmatch(_ANY_OUTCOME).sum() > len(words) / 2)


def _in_plain_words(table: Table) -> list[str]:
    """Return the columns that say confirmed or refuted, whatever their headings."""
    saying = (c for c in table.text if _words(table.peek(c)).isin(["confirmed", "refuted"]).any())
    return [column for column in saying if _holds_outcomes(table, column)]


def _outcome_column(table: Table, is_alone: bool, notes: list[str]) -> str | None:
    """Return the column of outcomes. In a shortlist it may have been given any name."""
    own = [name for name in table.columns if plain_name(name) not in _FILLED]
    holding = [name for name in own if _holds_outcomes(table, name)]
    numbered = [n for n in holding if re.fullmatch(r"outcomes?(round|r)?\d*", plain_name(n))]
    usual = table.find("outcomes?", "results?")
    if usual and (table.peek(usual) != "").any() and len(numbered) < 2:
        return usual
    named = [n for n in holding if re.match("(?!expected).*(outcome|result)", plain_name(n))]
    if usual:
        found = numbered or named
    elif _is_shortlist(table) or (is_alone and _role_column(table)):
        placed = _in_its_place(table, own)
        found = numbered or [n for n in placed if n in holding] or named or placed[-1:] or holding
    else:
        found = named or _in_plain_words(table)
    if len(found) > 1:
        raise InputError(
            f"More than one column may hold the outcomes: {examples(found)}. Name one of them "
            "outcome, and no other. Another round goes in a sheet of its own."
        )
    column = found[0] if found else usual
    if column and (table.peek(column) != "").any():
        notes.append(f"Took the outcomes from the column {column}.")
    elif column and holding and is_alone:
        raise InputError(
            f"The outcome column is empty. If {examples(holding)} holds your results, name it "
            "outcome."
        )
    elif column and holding:
        notes.append(f"Did not read {examples(holding)}, beside an empty outcome column.")
    return column


def _in_its_place(table: Table, columns: list[str]) -> list[str]:
    """Return those of the columns that stand where the outcome column was saved."""
    left, right = table.find("name", "gene"), table.find("reason")
    places = range(table.position(left), table.position(right)) if left and right else ()
    return [name for name in columns if table.position(name) in places]


def _rows(table: Table, outcome: str, known: Known, notes: list[str]) -> pd.DataFrame:
    more = {"role": _role_column(table), "question": table.find("term|regulator")}
    is_shortlist = bool(more["role"]) or _is_shortlist(table)
    more |= {name: table.find(name) if is_shortlist else None for name in ("reason", "list")}
    others = [column for column in table.columns if column not in (outcome, *more.values())]
    if not others:
        raise InputError("There is no column of genes beside the outcomes.")
    gene = table.find("gene") or gene_column(table, known, others)
    name = table.find("name") or gene
    cells = table.read(list(dict.fromkeys([gene, name, outcome, *filter(None, more.values())])))
    # A row that was added by hand may have only a name.
    genes = cells[gene].mask(cells[gene] == "", cells[name])
    rows = pd.DataFrame({"gene": genes} | {k: cells[c] if c else "" for k, c in more.items()})
    rows["role"] = rows["role"].str.lower().str.strip(". ")
    written, words = cells[outcome], _words(cells[outcome])

    # A remark or a sum under the table belongs to no gene.
    is_outcome = words.str.fullmatch(_ANY_OUTCOME)
    stray = ~rows["role"].isin(_ROLES) & ~genes.map(lambda text: bool(known(text))).astype(bool)
    stray &= ~is_outcome | ((genes == "") & is_shortlist)
    notes += left_out(written[stray & (written != "")], "cell", "beside no gene")
    rows, words = rows[~stray], words[~stray]
    if ((rows["gene"] == "") & is_outcome[~stray]).any():
        raise InputError("A row has an outcome but no gene.")

    confirmed, refuted = words.str.fullmatch(_CONFIRMED), words.str.fullmatch(_REFUTED)
    # Among words, a dash may as well mean that the gene was not tested.
    if (words == "+").any() or not (confirmed | refuted).any():
        confirmed, refuted = confirmed | (words == "+"), refuted | words.str.fullmatch(_MINUS)
    for at in words.index[~confirmed & ~refuted & ~words.str.fullmatch(_OPEN)]:
        raise InputError(
            f"The outcome of {genes[at] or 'a row'} is {written[at]!r}. Write confirmed or "
            "refuted, or leave it empty."
        )
    return rows.assign(confirmed=confirmed.astype("boolean").where(confirmed | refuted))
