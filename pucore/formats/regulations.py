"""Who regulates whom."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.absence import absence_columns, significant_links, without_absent
from pucore.formats.cells import parse_numbers
from pucore.formats.files import File, Known, Reading, check_genes, reader
from pucore.formats.identifiers import NO_ID, first_name, gene_column, known_share
from pucore.formats.interactions import is_sif, link_table, sif_edges
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.link_ends import format_ends, pair_columns
from pucore.formats.matrix import read_values, value_columns
from pucore.formats.options import Unused
from pucore.formats.papers import paper_column, papers_in, with_pooled_papers
from pucore.formats.publishers.collectri import without_assumed_signs
from pucore.formats.statistics import significance_columns
from pucore.formats.table import Table
from pucore.wording import Change, Note, count, examples, left_out

_REGULATOR = (
    "(regulator|tf|transcriptionfactor)(name|symbol)?",
    "sourcegenesymbol",
    "(regulator|tf)(gene)?(id|name)|from|gene1|genea",
    "source",
)
_TARGET = (
    "(target|regulated)(gene)?(name|symbol)?",
    "targetgenesymbol",
    "geneid|locustag|bnumber",
    "gene(name|symbol)?|tg|to|gene2|geneb|(target|regulated)(gene)?id",
)
_SIGN = "(regulatory)?(effect|sign|function|mode|mor|regulation|direction|interaction|type)"
_WEIGHT = ".*(weight|score|importance|confidence|probability|strength|correlation)|mor|beta|coef.*"
_KNOWN_LINKS = "these are known links, which are never cut, and no ranking of predictions"
#: With fewer rows, scores may fall in order by chance.
_FEWEST_RANKED = 20
_UP = r"(?i)\+|\+?1(?:[.,]0+)?|->|activat.*|up.*|positive|induc.*|stimulat.*"
_DOWN = r"(?i)[-−–]|[-−–]1(?:[.,]0+)?|-\||repress.*|inhibit.*|down.*|negative"
_TRUE = r"(?i)1(?:[.,]0+)?|t|true|yes"
_NEITHER = r"(?i)|\?|0|\+-|-\+|\+/-|\+\?|-\?|dual|both|unknown|na|regulates|no[ _](?:effect|change)"


@reader
def read_regulations(
    path: File,
    known: Known | None = None,
    layout: Layout = AUTO,
    columns: tuple[str, str] | None = None,
    targets_in: Literal["rows", "columns"] | None = None,
    min_score: float | None = None,
) -> Reading[pd.DataFrame]:
    """`regulator`, `target` and `sign`: 1 activates, -1 represses, 0 is unknown or both.

    If the file names them, a link has its `papers` too.
    `columns` names the regulator and target of an edge list; `targets_in` is for a matrix. A
    ranking of predicted links is refused, unless `min_score` says which of them to trust.
    """
    table = link_table(path, layout, known, None if columns else "regulations")
    table.check_paired("Give a regulator and a target on each row, or these as regulator names.")
    if columns is None and not table.format and _is_matrix(table):
        links = _from_matrix(table, known, targets_in)
        table.notes += Unused.of(_KNOWN_LINKS, min_score=min_score)
    elif columns is None and not table.format and is_sif(table, known):
        edges = sif_edges(table)
        links = _links(edges["source"], edges["target"], _signs(edges["kind"]))
        links = _without_predictions(table, links, edges["kind"])
        table.notes += Unused.of(_KNOWN_LINKS, min_score=min_score)
        table.notes += Unused.of("this is no matrix", targets_in=targets_in)
    else:
        links = _from_edge_list(table, known, columns, min_score)
        table.notes += Unused.of("this is no matrix", targets_in=targets_in)
    named = ~links["regulator"].isin(NO_ID) & ~links["target"].isin(NO_ID)
    halves = (links["regulator"] + links["target"])[~named]
    notes = left_out(halves, "row", "lacking a regulator or a target")
    if not named.any():
        raise InputError("No row links a regulator to a target.")
    links = each_link_once(links[named], sort=False)
    if repeats := int(named.sum()) - len(links):
        notes.append(Change(f"Merged {count(repeats, 'row')} repeating a link."))
    if column := table.role("encoded_by"):
        cells = table.read([table.roles("regulator")[0], column])
        links["encoded_by"] = links["regulator"].map(dict(cells.to_numpy())).fillna("")
    regulators = count(links["regulator"].nunique(), "regulator")
    notes.append(
        f"Found {count(len(links), 'link')} from {regulators} "
        f"to {count(links['target'].nunique(), 'target')}: {(links['sign'] > 0).sum():,} "
        f"activating, {(links['sign'] < 0).sum():,} repressing."
    )
    return table.reading(links, *notes)


def each_link_once(links: pd.DataFrame, sort: bool = True) -> pd.DataFrame:
    """A link that is stated with both signs has none."""
    key = ["regulator", "target"]
    links = with_pooled_papers(links.filter([*key, "sign", "papers", "one_sided"]), key)
    if "one_sided" in links:
        links["one_sided"] = links["one_sided"].eq(True)
    by_link = links.groupby(key, sort=sort)
    merged = {"sign": np.sign(by_link["sign"].min() + by_link["sign"].max()).astype("int8")}
    if "one_sided" in links:
        merged["one_sided"] = by_link["one_sided"].all()
    return by_link.first().assign(**merged).reset_index()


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
    for names, linked, noun in ((matrix.index, 1, "regulator"), (matrix.columns, 0, "target")):
        table.notes += Note.about(
            names[~values.any(axis=linked)], noun, "The matrix has no link for {}"
        )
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
    table: Table, known: Known | None, columns: tuple[str, str] | None, min_score: float | None
) -> pd.DataFrame:
    ends = columns or format_ends(table, known) or _regulondb_columns(table)
    regulator, target = ends or _ends(table, known)
    if table.peek(target).str.fullmatch(r"(?i)[-+?]*|true|false|yes|no|x").all():
        raise InputError(
            f"The column {target!r} holds no genes. Give a regulator and a target on each row, or "
            "a matrix with 0 for no link, and 1 or -1 for a link."
        )
    others = [column for column in table.columns if column not in (regulator, target)]
    # An id column may have gaps where a name column beside it has none.
    spares = table.roles("target") or list(filter(None, map(table.find, _TARGET)))
    spares = [column for column in spares if column in others and columns is None]
    cells = table.read([regulator, target, *spares])
    targets = cells[target]
    if spares:
        rows = cells[[target, *spares]].to_numpy().tolist()
        targets = pd.Series([first_name(names, known) for names in rows], dtype="str")
    table.notes.append(f"Regulators are in {regulator!r} and targets in {target!r}.")
    links = _links(cells[regulator], targets, 0)
    if (papers := paper_column(table)) in others:
        links["papers"] = papers_in(table.read([papers])[papers])
        others.remove(papers)
    # Where each link says whether it is known, a score is only that of the predicted ones.
    status = next((c for c in table.find_all("status") if _tells_known(table.peek(c))), None)
    score = None if status else _score_column(table, others)
    is_ranking = score and _is_ranking(table, score, links)
    table.notes += [] if is_ranking else Unused.of(_KNOWN_LINKS, min_score=min_score)
    if score and is_ranking:
        links = links[_trusted(table, score, min_score)]
    else:
        links = _stated(table, links, others)
    links = without_assumed_signs(table, _with_signs(table, links, others, score))
    if status:
        links = _without_predictions(table, links, table.read([status])[status])
    return _one_target_a_row(links, known)


def _stated(table: Table, links: pd.DataFrame, others: list[str]) -> pd.DataFrame:
    """Leave out the pairs that the table denies, as DREAM's zeros do, or that failed its test."""
    ends = [column for column in table.columns if column not in others]
    telling = absence_columns(table, ends)
    cells = table.peek_all(telling) if telling else pd.DataFrame()
    # A minus is repression, except as the class of no link.
    denying = [
        c for c in telling if c == table.find("label") or not cells[c].isin(["-", "-1"]).any()
    ]
    links = without_absent(table, links, denying, "link")
    for test in significance_columns([c for c in others if c in table.numeric])[:1]:
        table.account_for([test])
        links = links[significant_links(_numbers(table, test)[links.index], test, table.notes)]
    return links


def _tells_known(cells: pd.Series) -> bool:
    return bool(cells.isin(["known", "predicted"]).all())


def _without_predictions(table: Table, links: pd.DataFrame, kinds: pd.Series) -> pd.DataFrame:
    """A network that pucore has saved holds its predictions beside the known links."""
    predicted = kinds.str.startswith("predicted").loc[links.index]
    if predicted.all():
        raise InputError("Every link is marked as predicted. Give known links to learn from.")
    table.notes += left_out(predicted.sum(), "link", "marked as predicted")
    return links[~predicted]


def _numbers(table: Table, column: str) -> pd.Series:
    """Return all of a column, with NaN for a word."""
    return pd.Series(parse_numbers(table.peek_all([column])[column], table.decimal)[0])


def _score_column(table: Table, others: list[str]) -> str | None:
    numeric = [column for column in others if column in table.numeric]
    lone = numeric if len(others) == 1 and not table.has_header else []
    scores = (table.role("score"), *table.find_all(_WEIGHT), *lone)
    return next((column for column in scores if column in numeric), None)


def _is_ranking(table: Table, score: str, links: pd.DataFrame) -> bool:
    """Whether scores of many levels run from the best down, or cover nearly every pair."""
    if table.format and table.format.predicted:
        return True
    sizes = pd.Series(np.abs(parse_numbers(table.peek(score), table.decimal)[0])).dropna()
    if len(sizes) < _FEWEST_RANKED or sizes.nunique() < len(sizes) / 4 or sizes.nunique() < 10:
        return False
    regulators, targets = links["regulator"].nunique(), links["target"].nunique()
    in_order = sizes.groupby(links["regulator"]).is_monotonic_decreasing.all()
    ranked = (
        in_order and len(sizes) >= _FEWEST_RANKED / 2 * links["regulator"][sizes.index].nunique()
    )
    dense = regulators > 1 and len(links) > 0.8 * regulators * targets
    return sizes.is_monotonic_decreasing or ranked or dense


def _trusted(table: Table, score: str, lowest: float | None) -> pd.Series:
    sizes = _numbers(table, score).abs()
    table.account_for([score])
    if lowest is None:
        what = f"Its format is {table.format.name}" if table.format else "This looks like a ranking"
        raise InputError(
            f"{what}: {count(len(sizes), 'pair')} scored by {score!r}, from {sizes.min():,.4g} to "
            f"{sizes.max():,.4g}. These are predictions, not known links. Give links from a "
            "database or an experiment, or only a list of regulators. To learn from the best "
            "predictions all the same, give a lowest score (--min-score)."
        )
    table.notes.append(
        Change(
            f"These are predictions, ranked by {score!r}. Every test on this dataset will measure "
            "agreement with them, and not with experiments."
        )
    )
    table.notes += left_out((~(sizes >= lowest)).sum(), "pair", f"scoring below {lowest:g}")
    return sizes >= lowest


def _with_signs(
    table: Table, links: pd.DataFrame, others: list[str], score: str | None
) -> pd.DataFrame:
    """From the format's columns, a column of signs, or else a weight that goes both ways."""
    if len(effects := table.roles("activates") + table.roles("represses")) == 2:
        table.notes.append(f"The effect is in {examples(map(repr, effects))}.")
        marks = table.read(effects).apply(lambda cells: cells.str.fullmatch(_TRUE)).astype(int)
        return links.assign(sign=marks[effects[0]] - marks[effects[1]])
    signed = [column for column in others[:12] if _holds_signs(table.peek(column))]
    # Of several columns of ones, only one that also has minus signs tells the effect.
    both_ways = [column for column in signed if (_signs(table.peek(column)) < 0).any()]
    named = table.role("sign") or table.find(_SIGN)
    weighted = [named] if named in table.numeric else [score, *table.find_all(_WEIGHT)]
    for weight in () if both_ways else dict.fromkeys(weighted):
        if weight and weight in table.numeric and ((weights := _numbers(table, weight)) < 0).any():
            table.notes.append(f"The effect is the sign of {weight!r}.")
            table.account_for([weight])
            return links.assign(sign=np.sign(weights.fillna(0)).astype(int))
    if not (sign := next((c for c in (named, *both_ways, *signed) if c in signed), None)):
        return links
    cells = table.read([sign])[sign].loc[links.index]
    if not set(cells) <= {"0", "1"} or sign == table.find("effect|sign|mode|mor"):
        table.notes.append(f"The effect is in {sign!r}.")
        return links.assign(sign=_signs(cells))
    if (cells == "0").any():
        table.notes.append(Change(f"The ones and zeros of {sign!r} are not taken for effects."))
    return links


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
