"""UniProt accessions that stand for several genes, since those genes encode the same protein."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from pucore.formats.files import Known

_ACCESSION = re.compile(
    r"(?i:uniprot(?:kb)?:)?(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
)


def genes_sharing(text: str, known: Known | None) -> Sequence[str]:
    """Return the genes of an accession that has several, as P69905 has HBA1 and HBA2."""
    genes = known(text) if known and _ACCESSION.fullmatch(text) else ()
    return genes if len(genes) > 1 else ()


def shared_accessions(texts: Iterable[str], known: Known | None) -> dict[str, Sequence[str]]:
    """Return the genes of each of these texts that is an accession of several."""
    distinct = texts.unique().tolist() if isinstance(texts, pd.Series) else texts
    return {text: genes for text in distinct if (genes := genes_sharing(text, known))}


def for_each_gene(
    rows: pd.DataFrame, columns: Iterable[str], known: Known | None
) -> tuple[pd.DataFrame, list[str]]:
    """Repeat what is said of a protein for each of its genes, and return those accessions too."""
    accessions: list[str] = []
    for column in columns:
        if shared := shared_accessions(rows[column], known):
            genes = [shared.get(text, text) for text in rows[column].tolist()]
            rows = rows.assign(**{column: genes}).explode(column, ignore_index=True)
            rows = rows.astype({column: "str"})
            accessions += shared
    return rows, list(dict.fromkeys(accessions))
