"""A shortlist that has come back from the bench, with its outcome column filled in."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, reader
from pucore.formats.identifiers import gene_column
from pucore.formats.layout import Layout
from pucore.formats.table import Table
from pucore.wording import count

_HEADED, _OUTCOME = Layout(header=True), ("outcomes?", "results?")
_CONFIRMED = "confirmed|yes|y|true|positive|pos|hit|1|1[.,]0|[✓✔]"
_REFUTED = "refuted|notconfirmed|no|n|false|negative|neg|nohit|0|0[.,]0|[✗✘]"
_OPEN = r"|\?+|#?n/?a|nan|n\.?d|unclear|inconclusive|untested|nottested|pending"


def has_outcomes(path: Path) -> bool:
    """Whether this is a table with anything at all in its outcome column."""
    with suppress(InputError):
        table = Table(path, _HEADED) if path.is_file() else None
        if table and (outcome := table.find(*_OUTCOME)):
            return bool((table.read([outcome])[outcome] != "").any())
    return False


@reader
def read_outcomes(path: File, known: Known | None = None) -> Reading[pd.DataFrame]:
    """For each row with an outcome: `gene`, whether it is `confirmed`, its `role` and `question`.

    The last two are empty where the sheet has no such column.
    """
    table = Table(path, _HEADED, known)
    if not (outcome := table.find(*_OUTCOME)):
        raise InputError(
            "There is no column named outcome. Write confirmed or refuted in one beside each gene."
        )
    more = {"role": table.find("role"), "question": table.find("term|regulator")}
    others = [column for column in table.columns if column not in (outcome, *more.values())]
    if not others:
        raise InputError("There is no column of genes beside the outcomes.")
    gene = table.find("gene") or gene_column(table, known, others)
    name = table.find("name") or gene
    cells = table.read(list(dict.fromkeys([gene, name, outcome, *filter(None, more.values())])))
    # A row that was added by hand may have only a name.
    genes = cells[gene].mask(cells[gene] == "", cells[name])
    words = cells[outcome].str.lower().str.replace(r"^'|\s|\ufe0f|[.!]$", "", regex=True)
    if (words == "+").any():
        words = words.replace({"+": "yes", "-": "no", "−": "no", "–": "no"})
    confirmed, refuted = words.str.fullmatch(_CONFIRMED), words.str.fullmatch(_REFUTED)
    for at in words.index[~confirmed & ~refuted & ~words.str.fullmatch(_OPEN)]:
        raise InputError(
            f"The outcome of {genes[at] or 'a row'} is {cells.at[at, outcome]!r}. Write confirmed "
            "or refuted, or leave it empty."
        )
    if not (decided := confirmed | refuted).any():
        raise InputError("The outcome column is empty. Write confirmed or refuted beside a gene.")
    if (genes[decided] == "").any():
        raise InputError("A row has an outcome but no gene.")
    rows = pd.DataFrame({"gene": genes, "confirmed": confirmed})
    rows = rows.assign(**{key: cells[column] if column else "" for key, column in more.items()})
    note = f"Found {count(decided.sum(), 'outcome')} in {count(len(rows), 'row')}."
    return table.reading(rows[decided].reset_index(drop=True), note)
