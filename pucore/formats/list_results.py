"""The hits of a list that is a tool's table, with tests, scores, grades or groups."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cut import USUAL_CUT, Cut, Selection
from pucore.formats.files import InMemory, Known
from pucore.formats.groups import Groups, groups_in, groups_side_by_side
from pucore.formats.hits import Hits
from pucore.formats.identifiers import naming_share
from pucore.formats.layout import Layout, find_separator
from pucore.formats.list_tables import (
    MOST_COLUMNS,
    NO_GENES,
    Block,
    gene_blocks,
    headed_as_genes,
    listed_cells,
)
from pucore.formats.statistics import p_value_columns
from pucore.formats.table import Table
from pucore.wording import Change, left_out


class Results(NamedTuple):
    #: The cells that name the hits.
    cells: list[str]
    notes: tuple[str, ...]
    selection: Selection | None
    #: The id in every row, if those are all that could have been hits.
    screened: tuple[str, ...]
    #: Whether the table is only a list with something beside it, of which no row was left out.
    is_plain: bool


def read_results(lines: list[str], known: Known | None, cut: Cut) -> Results | None:
    """Return None unless the lines are a table that says more than which genes it lists."""
    if not (table := _as_table(lines, known)):
        return None
    named = [cut.p_column, cut.fc_column, cut.score_column, cut.group_column]
    for column in filter(None, [*named, cut.gene_column]):
        table.position(column)
    cells = table.peek_all(table.columns)
    header = _could_name_genes(table, cut)
    body = cells[header].set_axis(range(len(header)), axis="columns")
    titles = [name if table.has_header else "" for name in header]
    blocks = [[0]] if cut.gene_column else gene_blocks(titles, body, known)
    if not (blocks or cut.given or p_value_columns(table.numeric)):
        return None
    if not blocks:
        raise InputError(NO_GENES)
    if not headed_as_genes(titles) and not any(
        naming_share(body[b[0]][:200], known) for b in blocks
    ):
        # With nothing to tell them by, the other columns are remarks.
        blocks = blocks[:1]
    cells = cells.drop(columns=table.flags)
    headings = [header[block[0]] for block in blocks]
    if groups := groups_side_by_side(headings) if table.has_header and not cut.pools else None:
        cut = replace(cut, group=groups.choose(cut.group))
        blocks, cells = _of_group(groups, str(cut.group), header, blocks, cells)
    of_genes = [header[at] for block in blocks for at in block]
    others = cells.drop(columns=[column for column in of_genes if column not in named])
    hits = Hits(table, others, cells[of_genes[0]], cut)
    selection = hits.select(groups)
    if not (selection or table.flags or table.is_a("maxquant")):
        return None
    rows = body.loc[hits.cells.index]
    kept = rows[selection.kept] if selection else rows
    if len(blocks) > 1 and len(kept) < len(rows):
        raise InputError(
            "Several tables of results stand side by side, so one cut cannot serve them. Give one "
            "at a time."
        )
    spare = [at for at, name in enumerate(header) if name in hits.used and name not in of_genes]
    listed, notes = listed_cells(titles, kept.drop(columns=spare), blocks, known)
    table.account_for([*header, *hits.used])
    genes = rows[blocks[0][0]]
    if selection:
        notes.insert(0, Change(selection.summary, genes[~selection.kept]))
    elif table.is_a("maxquant"):
        notes.insert(
            0, Change("These are all the proteins that were identified, not hits of a test.")
        )
    screened = tuple(genes.tolist() if selection and selection.is_whole else ())
    is_tested = (
        hits.measures.p_columns or hits.measures.fc_columns or hits.groups or cut.gene_column
    )
    is_plain = len(kept) == len(body) and not (is_tested or table.flags or table.format)
    return Results(listed, table.reading(None, *notes).notes, selection, screened, is_plain)


def hits_of_every_group(table: Table, rows: pd.DataFrame, genes: str, groups: str) -> pd.DataFrame:
    """Return those of the table's `rows` that the usual cut keeps, as markers for each cluster.

    A table that does not test its genes is kept whole.
    """
    if not p_value_columns(table.numeric):
        return rows
    cells = table.peek_all(table.columns)
    hits = Hits(table, cells.drop(columns=[genes, groups]), cells[genes], USUAL_CUT)
    is_tested = hits.measures.p_columns and hits.measures.fc_columns
    if not (is_tested and (selection := hits.select(groups_in(cells[groups])))):
        return rows
    table.account_for(hits.used)
    why = f"without {' and '.join(selection.rules)}"
    table.notes += left_out(cells[genes][~selection.kept], "row", why)
    return rows[selection.kept]


def _as_table(lines: list[str], known: Known | None) -> Table | None:
    if len(lines) < 2:
        return None
    separator = find_separator(lines[:1000])
    if not 0 < max(line.count(separator) for line in lines[:100]) <= MOST_COLUMNS:
        return None
    content = InMemory("the list", "\n".join(lines).encode(), is_frame=False)
    try:
        table = Table(content, known=known)
        if not table.has_header and table.separator != " " and _is_headed(table, known):
            table = Table(content, Layout(header=True), known)
    except InputError:
        return None
    return table if len(table.columns) > 1 else None


def _is_headed(table: Table, known: Known | None) -> bool:
    """Return whether several columns of genes each begin with something else, as "B cells" is."""
    columns = [table.peek(column) for column in table.text[:20]]
    firsts = [column.iloc[0] for column in columns if naming_share(column[1:50], known) > 0.5]
    return len(firsts) > 1 and all(first and not (known and known(first)) for first in firsts)


def _could_name_genes(table: Table, cut: Cut) -> list[str]:
    if cut.gene_column:
        return [cut.gene_column]
    # Entrez ids are numbers.
    headed = [table.columns[at] for at in headed_as_genes(table.columns)]
    fitting = {*table.text, *headed, table.columns[0]} - {*table.flags, cut.group_column}
    fitting -= {cut.p_column, cut.fc_column, cut.score_column, *p_value_columns(table.numeric)}
    return [column for column in table.columns if column in fitting]


def _of_group(
    groups: Groups, name: str, header: list[str], blocks: list[Block], cells: pd.DataFrame
) -> tuple[list[Block], pd.DataFrame]:
    """Return one of the lists that stand side by side, with its columns up to the next list's."""
    at = groups.names.index(name)
    starts = [list(cells).index(header[min(block)]) for block in blocks]
    own = cells.iloc[:, starts[at] : [*starts, None][at + 1]]
    genes = [header[place] for place in blocks[at]]
    cells = cells[list(dict.fromkeys([*genes, *own]))]
    return [blocks[at]], cells[cells[genes[0]] != ""]
