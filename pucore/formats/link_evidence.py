"""Which rows of a table of interactions state a link between two proteins."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from pucore.formats.absence import ABSENT, absence_columns, stated_absent
from pucore.formats.known_formats import plain_name
from pucore.formats.options import Unused
from pucore.formats.table import Table
from pucore.wording import Change, count, left_out

# Column names.
_KIND = re.compile(
    r"(interaction|edge|link|experiment(al)?(system)?)?(type|kind)s?|interaction|relation(ship)?"
    r"|experimentalsystem(name)?|(detection)?method|evidence|assay"
)

# Cells. The experimental systems are those of https://wiki.thebiogrid.org.
_PHYSICAL = r"physical(?: interactions?)?|affinity capture-.+|two-hybrid|reconstituted complex"
_GENETIC = (
    r"gi|(?:negative |positive )?genetic(?: interactions?)?|dosage (?:growth|lethal|rescue).*"
    r"|synthetic (?:growth|haplo|lethal|rescue).*|phenotypic (?:enhancement|suppression)"
)
_WITH_RNA = r"affinity capture-rna|protein[-_ ]rna|rna[-_ ]protein|(?:m|mi|nc|lnc)?rna"
_WITH_DNA = r"pd|protein[-_ ]dna|dna[-_ ]protein|dna"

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

_NO_PROTEIN = "with an RNA, DNA or other partner that is no protein"


def evidence_columns(table: Table, without: Collection[str] = ()) -> list[str]:
    """Return the columns that say what kind of link a row is, or whether it is one."""
    if table.is_a("mitab"):
        return [column for role in _MI_ROLES for column in table.roles(role)]

    def is_kind(column: str) -> bool:
        cells = table.peek(column)
        kinds = cells.str.fullmatch(f"{_PHYSICAL}|{_GENETIC}|{_WITH_RNA}|{_WITH_DNA}", case=False)
        return bool(_KIND.fullmatch(plain_name(column)) or kinds.mean() > 0.2)

    kinds = [c for c in table.text[:50] if c not in without and is_kind(c)]
    return list(dict.fromkeys(absence_columns(table, without) + kinds))


def stated_links(table: Table, evidence: pd.DataFrame, keep_genetic: bool) -> np.ndarray:
    """Return a mask of the rows to keep, judged by their `evidence_columns`, and report the rest.

    Genetic interactions are kept if asked for, or if the file has no others.
    """
    judge = _judge_mitab if table.is_a("mitab") else _judge_columns
    absent, no_protein, genetic = judge(table, evidence)
    table.notes += left_out(absent.sum(), "link", ABSENT)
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
    def has(pattern: str) -> np.ndarray:
        found = np.zeros(len(evidence), bool)
        for column in evidence:
            codes, values = pd.factorize(evidence[column])
            found |= values.str.fullmatch(pattern, case=False)[codes]
        return found

    # A file of nothing but regulators and their targets was given on purpose.
    with_dna = has(_WITH_DNA)
    no_protein = has(_WITH_RNA) | (with_dna & ~with_dna.all())
    return stated_absent(table, evidence), no_protein, has(_GENETIC)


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
