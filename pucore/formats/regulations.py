"""Who regulates whom, and which genes make up each regulator."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, check_genes, reader
from pucore.formats.identifiers import NO_ID, gene_column, known_share
from pucore.formats.interactions import is_sif, link_table, pair_columns, sif_edges
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.matrix import read_values, value_columns
from pucore.formats.table import Table
from pucore.wording import count, left_out

_REGULATOR = (
    r"\d*(regulator|tf|transcriptionfactor)(name|symbol)?",
    "sourcegenesymbol",
    r"\d*(regulator|tf)(gene)?(id|name)|from|gene1|genea",
    "source",
)
_TARGET = (
    r"\d*(target|regulated)(gene)?(name|symbol)?",
    "targetgenesymbol",
    "geneid|locustag|bnumber",
    r"gene(name|symbol)?|tg|to|gene2|geneb|\d*(target|regulated)(gene)?id",
    r"\d*firstgene",
)
_SIGN = r"\d*(regulatory|ri)?(effect|sign|function|mode|mor|regulation|direction|interaction|type)"
_IS_LINKED = "label|edge|link|gold|true|known|weight|value|interaction|regulation|regulates"
_UP = r"(?i)\+|\+?1(?:[.,]0+)?|->|activat.*|up.*|positive|induc.*|stimulat.*"
_DOWN = r"(?i)[-−–]|[-−–]1(?:[.,]0+)?|-\||repress.*|inhibit.*|down.*|negative"
_NEITHER = r"(?i)|\?|0|\+-|-\+|\+/-|\+\?|-\?|dual|both|unknown|na"


@reader
def read_regulations(
    path: File,
    known: Known | None = None,
    layout: Layout = AUTO,
    columns: tuple[str, str] | None = None,
    targets_in: Literal["rows", "columns"] | None = None,
) -> Reading[pd.DataFrame]:
    """`regulator`, `target` and `sign`: 1 activates, -1 represses, 0 is unknown or both.

    `columns` names the regulator and target of an edge list; `targets_in` is for a matrix.
    """
    table = link_table(path, layout, known)
    if columns is None and _is_matrix(table):
        links = _from_matrix(table, known, targets_in)
    elif columns is None and is_sif(table, known):
        edges = sif_edges(table)
        links = _links(edges["source"], edges["target"], _signs(edges["kind"]))
    else:
        links = _from_edge_list(table, known, columns)
    named = ~links["regulator"].isin(NO_ID) & ~links["target"].isin(NO_ID)
    notes = left_out((~named).sum(), "row", "lacking a regulator or a target")
    if not named.any():
        raise InputError("No row links a regulator to a target.")
    links = each_link_once(links[named], sort=False)
    regulators = count(links["regulator"].nunique(), "regulator")
    notes.append(
        f"Found {count(len(links), 'link')} from {regulators} "
        f"to {count(links['target'].nunique(), 'target')}: {(links['sign'] > 0).sum():,} "
        f"activating, {(links['sign'] < 0).sum():,} repressing."
    )
    return table.reading(links, *notes)


def each_link_once(links: pd.DataFrame, sort: bool = True) -> pd.DataFrame:
    """A link that is stated with both signs has none."""
    signs = links.groupby(["regulator", "target"], sort=sort)["sign"].agg(["min", "max"])
    return np.sign(signs["min"] + signs["max"]).astype("int8").reset_index(name="sign")


def _links(regulators: object, targets: object, signs: object) -> pd.DataFrame:
    return pd.DataFrame({"regulator": regulators, "target": targets, "sign": signs})


def _signs(cells: pd.Series) -> np.ndarray:
    return cells.str.fullmatch(_UP).to_numpy(int) - cells.str.fullmatch(_DOWN).to_numpy(int)


def _is_matrix(table: Table) -> bool:
    named = {table.find(*_REGULATOR), table.find(*_TARGET)}
    if not table.has_header or len(named - {None}) == 2 or not table.numeric:
        return False
    words = [c for c in table.text[:50] if (table.peek(c) != "").any()]
    cells = table.sample.flat([table.position(column) for column in table.numeric[-50:]])
    marks = cells.str.fullmatch(r"(?:[-+−]?[01](?:[.,]0+)?)?").mean() > 0.7
    if len(table.numeric) >= 3:
        return marks or len(words) <= 1
    return marks and len(words) == 1


def _from_matrix(table: Table, known: Known | None, targets_in: str | None) -> pd.DataFrame:
    if targets_in not in (None, "rows", "columns"):
        raise InputError(f"Targets are in 'rows' or 'columns', not {targets_in!r}.")
    side = gene_column(table, known, table.columns)
    columns = value_columns(table, side, ())
    check_genes(len(columns))
    matrix = read_values(table, side, columns)
    values = np.nan_to_num(matrix.to_numpy(), copy=True)
    if np.count_nonzero(values) > 0.9 * values.size and len(np.unique(values[:100])) > 3:
        raise InputError(
            "Nearly every cell of this matrix is a number other than 0. A matrix of regulations "
            "holds 0 for no link, and 1 or -1 for a link."
        )
    why = "as chosen"
    if targets_in is None:
        targets_in, why = _target_axis(matrix, side, known)
    table.notes.append(f"This is a matrix with the targets in {targets_in}, {why}.")
    if targets_in == "rows":
        matrix, values = matrix.T, values.T
    regulators, targets = np.nonzero(values)
    signs = np.sign(values[regulators, targets]) * (values < 0).any()
    return _links(matrix.index[regulators], matrix.columns[targets], signs.astype(int))


def _target_axis(matrix: pd.DataFrame, corner: str, known: Known | None) -> tuple[str, str]:
    rows, columns = set(matrix.index), set(matrix.columns)
    if re.fullmatch("(regulator|tf|transcriptionfactor)s?", letters(corner)):
        return "columns", f"since the rows are headed {corner!r}"
    down, across = known_share(rows, known), known_share(columns, known)
    if across > down + 0.3 and (down < 0.05 or len(columns) > len(rows)):
        return "columns", "since those are the known genes"
    if rows < columns or len(columns) >= 3 * len(rows):
        return "columns", "since regulators are the fewer"
    return "rows", "as is usual"


def _from_edge_list(
    table: Table, known: Known | None, columns: tuple[str, str] | None
) -> pd.DataFrame:
    regulator, target = columns or _regulondb_columns(table) or _ends(table, known)
    if table.peek(target).str.fullmatch(r"(?i)[-+?]*|true|false|yes|no|x").all():
        raise InputError(
            f"The column {target!r} holds no genes. Give a regulator and a target on each row, or "
            "a matrix with 0 for no link, and 1 or -1 for a link."
        )
    others = [c for c in table.columns[:12] if c not in (regulator, target)]
    signed = [c for c in others if _holds_signs(table.peek(c))]
    # Of several columns of ones, only one that also has minus signs tells the effect.
    both_ways = [column for column in signed if (_signs(table.peek(column)) < 0).any()]
    sign = next((c for c in (table.find(_SIGN), *both_ways, *signed) if c in signed), None)
    # An id column may have gaps where a name column beside it has none.
    spares = [c for c in map(table.find, _TARGET) if c in others and columns is None]
    cells = table.read([regulator, target, *filter(None, [sign, *spares])])
    targets = cells[target]
    for spare in spares:
        targets = targets.mask(targets.isin(NO_ID), cells[spare])
    table.notes.append(
        f"Regulators are in {regulator!r} and targets in {target!r}"
        + (f", with the effect in {sign!r}." if sign else ".")
    )
    links = _links(cells[regulator], targets, _signs(cells[sign]) if sign else 0)
    if sign and set(cells[sign]) <= {"0", "1"} and sign != table.find("effect|sign|mode|mor"):
        # As in the DREAM gold standards, where 0 marks a pair that is not linked.
        table.notes[-1] = f"Regulators are in {regulator!r} and targets in {target!r}."
        if not table.has_header or sign == table.find(_IS_LINKED):
            table.notes += left_out((links["sign"] == 0).sum(), "pair", f"marked 0 in {sign!r}")
            links = links[links["sign"] != 0]
        links = links.assign(sign=0)
    return _one_target_a_row(links, known)


def _one_target_a_row(links: pd.DataFrame, known: Known | None) -> pd.DataFrame:
    lists = links["target"][links["target"].str.contains("[,;|]")].unique()
    parts = {cell: re.split(r"\s*[,;|]\s*", cell) for cell in lists if not (known and known(cell))}
    if not parts:
        return links
    targets = [parts.get(cell, cell) for cell in links["target"]]
    return links.assign(target=targets).explode("target").astype({"target": "str"})


def _ends(table: Table, known: Known | None) -> tuple[str, str]:
    # Regulators need not be genes, so without names only the order of columns tells.
    return pair_columns(table, known if table.has_header else None, _REGULATOR, _TARGET)


def _regulondb_columns(table: Table) -> tuple[str, str] | None:
    """RegulonDB lists its columns in the preamble, as in `# (1) Transcription Factor (TF) name`."""
    listed = (re.match(r'"?#\s*\(?(\d+)\)\s*(.+)', line) for line in table.file.head)
    described = {int(found[1]) - 1: found[2].lower() for found in listed if found}
    names = {at: text for at, text in described.items() if not re.search(r"id\b|identifier", text)}
    regulator = next((at for at, t in names.items() if re.search("factor|regulator|tf", t)), None)
    target = next((at for at, text in names.items() if "regulated" in text), None)
    if table.has_header or regulator is None or target is None or target >= len(table.columns):
        return None
    return table.columns[regulator], table.columns[target]


def _holds_signs(cells: pd.Series) -> bool:
    signed = _signs(cells) != 0
    return signed.any() and (signed | cells.str.fullmatch(_NEITHER)).mean() > 0.9


@reader
def read_regulators(path: File, layout: Layout = AUTO) -> Reading[pd.DataFrame]:
    """`regulator`, the `genes` that encode it and its `aliases`, each list joined by "|"."""
    table = Table(path, layout)
    table.check_paired("Give a regulator and its genes on each row.")
    regulator = (
        table.find("(regulator|tf|transcriptionfactor)(name|symbol)?", "name") or table.columns[0]
    )
    aliases = table.find("alias(es)?|synonyms?")
    others = [column for column in table.columns if column not in (regulator, aliases)]
    genes = table.find("genes?(ids?|names?)?|subunits?") or next(iter(others), None)
    if not table.has_header and len(others) > 1:
        aliases = others[1]
    cells = table.read([column for column in (regulator, genes, aliases) if column])
    rows = pd.DataFrame(
        {
            "regulator": cells[regulator],
            "genes": cells[genes].str.replace(r"\s+", "|", regex=True) if genes else "",
            "aliases": cells[aliases] if aliases else "",
        }
    )
    rows = (
        rows[rows["regulator"] != ""].groupby("regulator", sort=False, as_index=False).agg(_joined)
    )
    return table.reading(rows, f"Found {count(len(rows), 'regulator')}.")


def _joined(cells: pd.Series) -> str:
    names = (name.strip() for name in re.split("[|,;]", "|".join(cells)))
    return "|".join(name for name in dict.fromkeys(names) if name not in NO_ID)
