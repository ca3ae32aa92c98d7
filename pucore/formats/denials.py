"""The rows of an annotation table that say that a gene lacks the term."""

from collections.abc import Sequence

from pucore.formats.publishers.gene_ontology import NOT
from pucore.formats.table import Table

_BARE_NOT = r"(?i)not(?:\|\w+)?|\w*_not_\w+|not_(?:enables|involved|located|part|contrib)\w*"
#: A phenotype that none of the patients had. HP:0040285 is HPO's frequency "Excluded".
_IN_NO_PATIENT = r"0 ?(?:/|of) ?\d+|0(?:[.,]0+)? ?%|HP:0040285"
_FREQUENCY = r"\d+ ?(?:/|of) ?\d+|[\d.,]+ ?%|HP:004028\d"
#: The verdicts of Orphanet, ClinGen and GenCC that speak against a link.
_VERDICT = r"(?:excluded|absent|refuted|disputed|no known disease relationship)(?: evidence| \(.*)?"
_YES, _NO = r"1(?:[.,]0+)?|true|t|yes|y", r"0(?:[.,]0+)?|false|f|no|n"


def denying_columns(table: Table, others: Sequence[str]) -> dict[str, str]:
    """Return each column that can deny a row's annotation, with the pattern of the cells that do.

    `others` are the columns beside the genes and terms, which may be told by their content.
    """
    found = {}
    for column in others:
        cells = table.peek(column)
        filled = cells[~cells.isin(["", "-"])]
        if cells.str.fullmatch(_BARE_NOT).any():
            found[column] = NOT
        elif filled.str.fullmatch(_FREQUENCY).mean() > 0.9 and filled.str.contains("HP:|/").any():
            found[column] = _whole(_IN_NO_PATIENT)
    by_heading = {
        ("qualifiers?", "negated|negation|not|excluded|absent", "relation"): (
            f"{NOT}|{_whole(_YES, _VERDICT).removeprefix('(?i)')}"
        ),
        ("(hpo)?frequency(raw)?", "frequencyhpo", "hpofrequency", "patients"): _whole(
            _IN_NO_PATIENT, _VERDICT, r"0(?:[.,]0+)?"
        ),
        ("(is)?(present|observed|member|associated)|presence|membership|inset",): _whole(
            _NO, _VERDICT
        ),
        (
            "(gencc)?classification(title)?",
            "status|validity|verdict",
            "confidence(category)?",
        ): _whole(_VERDICT),
    }
    for headings, pattern in by_heading.items():
        found |= dict.fromkeys(filter(None, map(table.find, headings)), pattern)
    return found


def _whole(*patterns: str) -> str:
    return f"(?i)^(?:{'|'.join(patterns)})$"
