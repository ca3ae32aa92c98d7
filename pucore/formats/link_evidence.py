"""Which rows of a table of interactions state a link between two proteins."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from pucore.formats.cells import is_missing
from pucore.formats.known_formats import plain_name
from pucore.formats.options import Unused
from pucore.formats.table import Table
from pucore.wording import Change, count, left_out

# Column names.
_KIND = re.compile(
    r"(interaction|edge|link|experiment(al)?(system)?)?(type|kind)s?|interaction|relation(ship)?"
    r"|experimentalsystem(name)?|(detection)?method|evidence|assay"
)
_AFFIRMING = re.compile(
    r"(is|has)?(interact(s|ing|ion|or)?|link(ed)?|edge|label|class|bind(s|ing)?|bound|detected"
    r"|observed|present|significant|positive|hit|result|outcome)"
)
_DENYING = re.compile(r"(is)?(negative|negated|decoy|(potential)?contaminant)")

# Cells. The experimental systems are those of https://wiki.thebiogrid.org.
_TRUE, _FALSE = r"(?i)true|t|yes|y|\+|1(?:\.0)?", r"(?i)false|f|no|n|0(?:\.0)?|-1"
_NO_LINK = r"(?i)(?:no[nt]?|does[ _-]not)[ _-]?(?:interact|bind|bound|link|detect|signific).*"
_PHYSICAL = r"(?i)physical(?: interactions?)?|affinity capture-.+|two-hybrid|reconstituted complex"
_GENETIC = (
    r"(?i)gi|(?:negative |positive )?genetic(?: interactions?)?|dosage (?:growth|lethal|rescue).*"
    r"|synthetic (?:growth|haplo|lethal|rescue).*|phenotypic (?:enhancement|suppression)"
)
_WITH_RNA = r"(?i)affinity capture-rna|protein-rna|rna-protein"

# PSI-MI. MI:0208 is "genetic interaction"; the kinds under it that BioGRID uses all say so by name.
_MI_GENETIC = r"(?i)genetic|MI:0208|synthetic|phenotypic|dosage|suppress"
#: The types protein, peptide, unknown participant and biopolymer.
_MI_PROTEIN = r"(?i)MI:0(?:326|327|329|383)|(?:^|\()(?:protein|peptide)(?:$|\))"
_MI_GENE = r"(?i)MI:0250|(?:^|\()gene(?:$|\))"
#: MITAB 2.5 has no types, so an interactor's id or the method has to tell.
_MI_OTHER_ID = (
    r"(?i)^(?:chebi|chembl|pubchem|drugbank|rnacentral|mirbase|rfam|complex ?portal)[^:]*:"
    r"|^ensembl:ENS[A-Z]*T\d"
)
_MI_OTHER_METHOD = (
    r"(?i)affinity capture-rna|protein-rna|\brna (?:immunoprec|three hybrid|tri hybrid)"
    r"|\((?:i|par-)?clip(?:-seq)?\)|\(one hybrid\)|chromatin immunoprecipitation"
)
_MI_ROLES = ("first", "second", "method", "kind", "first_type", "second_type", "negative")

_ABSENT, _NO_PROTEIN = "stated not to exist", "with an RNA, DNA or other partner that is no protein"


def evidence_columns(table: Table, without: Collection[str] = ()) -> list[str]:
    """Return the columns that say what kind of link a row is, or whether it is one."""
    if table.is_a("mitab"):
        return [column for role in _MI_ROLES for column in table.roles(role)]

    def tells(column: str) -> bool:
        name, cells = plain_name(column), table.peek(column)
        is_flag = cells.str.fullmatch(_TRUE) | cells.str.fullmatch(_FALSE) | is_missing(cells)
        if is_flag.all() and (_AFFIRMING.fullmatch(name) or _DENYING.fullmatch(name)):
            return True
        if column not in table.text:
            return False
        is_lone_flag = not table.has_header and len(table.columns) == 3 and is_flag.all()
        is_kind = cells.str.fullmatch(_PHYSICAL) | cells.str.fullmatch(_GENETIC)
        named = _KIND.fullmatch(name) or _AFFIRMING.fullmatch(name)
        return bool(named or is_lone_flag or is_kind.mean() > 0.2)

    return [column for column in table.columns[:50] if column not in without and tells(column)]


def stated_links(table: Table, evidence: pd.DataFrame, keep_genetic: bool) -> np.ndarray:
    """Return a mask of the rows to keep, judged by their `evidence_columns`, and report the rest.

    Genetic interactions are kept if asked for, or if the file has no others.
    """
    judge = _judge_mitab if table.is_a("mitab") else _judge_columns
    absent, no_protein, genetic = judge(table, evidence)
    table.notes += left_out(absent.sum(), "link", _ABSENT)
    table.notes += left_out((no_protein & ~absent).sum(), "link", _NO_PROTEIN)
    kept = ~absent & ~no_protein
    number = int((kept & genetic).sum())
    if not number:
        table.notes += Unused.of("no link is marked as genetic", genetic=keep_genetic or None)
    elif keep_genetic:
        table.notes.append(f"Kept {count(number, 'genetic interaction')} with the physical ones.")
    elif genetic.all():
        table.notes.append(Change("Every link is a genetic interaction, so these were kept."))
    else:
        table.notes += left_out(number, "genetic interaction", "and kept the physical ones")
        kept &= ~genetic
    return kept


def _judge_columns(table: Table, evidence: pd.DataFrame) -> tuple[np.ndarray, ...]:
    absent, no_protein, genetic = np.zeros((3, len(evidence)), bool)
    for column in evidence:
        name, (codes, values) = plain_name(column), pd.factorize(evidence[column])
        if _DENYING.fullmatch(name):
            absent |= values.str.fullmatch(_TRUE)[codes]
            continue
        flags = values.str.fullmatch(_TRUE) | values.str.fullmatch(_FALSE) | (values == "")
        if flags.all() and (_AFFIRMING.fullmatch(name) or not table.has_header):
            # Under "interaction", -1 is a sign, and under "label" it is the class of no link.
            denial = values.str.fullmatch(_FALSE) & ((values != "-1") | (name == "label"))
            absent |= denial[codes]
        if name in ("label", "class", "result", "outcome"):
            absent |= (values.str.lower() == "negative")[codes]
        absent |= values.str.fullmatch(_NO_LINK)[codes]
        no_protein |= values.str.fullmatch(_WITH_RNA)[codes]
        genetic |= values.str.fullmatch(_GENETIC)[codes]
    return absent, no_protein, genetic


def _judge_mitab(table: Table, evidence: pd.DataFrame) -> tuple[np.ndarray, ...]:
    def has(role: str, pattern: str) -> np.ndarray:
        if (column := table.role(role)) is None:
            return np.zeros(len(evidence), bool)
        codes, values = pd.factorize(evidence[column])
        return values.str.contains(pattern)[codes]

    genetic, no_protein = has("kind", _MI_GENETIC), np.zeros(len(evidence), bool)
    for end in ("first", "second"):
        # A gene that binds something is its DNA.
        protein = has(f"{end}_type", _MI_PROTEIN) | (has(f"{end}_type", _MI_GENE) & genetic)
        unlike = has(end, _MI_OTHER_ID) | has("method", _MI_OTHER_METHOD)
        no_protein |= np.where(has(f"{end}_type", "[A-Za-z]"), ~protein, unlike)
    return has("negative", "(?i)^(?:true|yes|1)$"), no_protein, genetic
