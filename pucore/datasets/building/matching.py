"""Matching each file's ids to the genes and regulators of a dataset under construction."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from pucore.datasets.gene_ids import GeneMatcher, Match, MatchReport, plain_id
from pucore.datasets.spreadsheet_dates import symbols_behind_date
from pucore.datasets.tables import COLUMNS
from pucore.errors import InputError
from pucore.formats.expression import Usable
from pucore.formats.files import Known, check_genes, naming_errors
from pucore.formats.identifiers import names_in
from pucore.wording import Change, Note, count, examples, left_out

#: Below this share of the smaller side, two files use different ids or different organisms.
MIN_OVERLAP = 0.2
#: With more problems than this in a file they are no slips of the pen, so no spelling is offered.
_MOST_SLIPS = 12
#: These stay with a gene when its symbol changes.
_ACCESSION = re.compile(r"(?:HGNC|MGI|RGD|SGD|GeneID):S?\d+|(?:ENS[A-Z]*G|WBGene|FBgn)\d+")
_BETWEEN_SUBUNITS = re.compile(r"\s*[;,/+:_-]\s*")
_SHARED_STEM = re.compile(r"([A-Za-z][a-z]{2})([A-Z]{2,})")


@dataclass(frozen=True)
class Matching:
    """What became of one file's ids."""

    #: The gene of each id that is used.
    genes: dict[str, str] = field(default_factory=dict)
    #: None for the very first ids, which had nothing to be compared with.
    report: MatchReport | None = None
    notes: tuple[str, ...] = ()
    #: The ids that a user may want to mend, each with what happened to it.
    doubts: dict[str, str] = field(default_factory=dict)


class GeneUniverse:
    """Every gene named so far. Its `members`, those with data, become the dataset's genes."""

    def __init__(self) -> None:
        self.members: set[str] = set()
        #: Once something has said which genes exist, no file may add others.
        self.closed = False
        self._genes = plain_genes([])
        self._origins: list[str] = []
        self._noncoding: set[str] = set()
        #: The genes of a gene table, each with its type or an empty one.
        self._types: dict[str, str] = {}
        #: Those that a base with a whole proteome has left out, and that no file brings back.
        self.barred: set[str] = set()
        self.matcher = self._expected = GeneMatcher(self._genes)

    @property
    def known(self) -> Known:
        return (self.matcher if self._origins else self._expected).knows

    @property
    def usable(self) -> Usable:
        return Usable(self._usable_gene, by_type=self.closed or bool(self._noncoding))

    def _usable_gene(self, text: str) -> str:
        gene = (self.matcher if self._origins else self._expected).match_cell(text).gene
        return "" if gene in self._noncoding or gene in self.barred else gene

    def expect(self, ids: Collection[str]) -> None:
        """Ids seen in files yet to come. They tell how to read the first, and undo its dates."""
        self._expected = GeneMatcher(plain_genes(sorted(ids)))

    def describe(self, table: pd.DataFrame, origin: str) -> Matching:
        """Take in a gene table. A gene that is here already keeps its id and gains the rest."""
        notes = []
        if self._origins:
            same = self._same_genes(table)
            self._check_overlap(table["gene"].tolist(), set(same.values()), origin)
            ids = table["gene"].map(lambda gene: same.get(gene, gene))
            table = table.assign(gene=ids, aliases=table["aliases"] + "|" + table["gene"])
            notes.append(f"{len(same):,} of its {count(len(table), 'gene')} are in the dataset.")
        if "coding" in table:
            self.closed = True
            self._noncoding |= set(table["gene"])
            self._noncoding -= set(table["gene"][table["coding"]])
        types = table["type"] if "type" in table else [""] * len(table)
        for gene, kind in zip(table["gene"], types, strict=True):
            self._types[gene] = kind or self._types.get(gene, "")
        both = pd.concat([table[list(COLUMNS["genes"])], self._genes], ignore_index=True)
        self._set_genes(_merged(both) if self._origins else both, origin)
        return Matching(notes=tuple(notes))

    def admit(
        self, ids: Sequence[str], origin: str, once_each: bool, about: pd.DataFrame | None = None
    ) -> Matching:
        """Match the ids of a data file. Those that no gene goes by become genes.

        `once_each` says that this kind of file has one entry for each gene. `about` is what the
        file says of its genes, which counts for those that no gene table describes.
        """
        report = self.matcher.report(ids)
        if once_each:
            report = _without_taken_aliases(report)
        compared = bool(self._origins)
        if compared:
            self._check_overlap(ids, report.genes, origin)
        found = {match.text: match.gene for match in report.matches if match.gene}
        noncoding = [text for text, gene in found.items() if gene in self._noncoding]
        barred = [
            t for t, gene in found.items() if gene in self.barred and gene not in self._noncoding
        ]
        unknown = [match.text for match in report.matches if match.outcome == "unknown"]
        new = {} if self.closed else {text: self._new_id(text) for text in unknown}
        unwanted = {*noncoding, *barred}
        genes = {text: gene for text, gene in found.items() if text not in unwanted} | new
        with naming_errors(origin):
            check_genes(len(self.members.union(genes.values())))

        dates = {text: _date_note(text, new[text]) for text in new if symbols_behind_date(text)}
        notes = _problem_notes(report, new) + [
            Change(f"{text}: {note}") for text, note in dates.items()
        ]
        notes += left_out(noncoding, "id", "of no protein-coding gene")
        notes += left_out(barred, "id", "of genes that the base dataset leaves out")
        notes += Note.about(new if compared else (), "new gene", "Added {}")
        doubts = (_doubts(report, new) if compared else {}) | dates

        self.members.update(genes.values())
        if new:
            added = plain_genes(sorted(set(new.values())))
            added["aliases"] = [_other_spellings(gene) for gene in added["gene"]]
            self._genes = pd.concat([self._genes, added], ignore_index=True)
        if about is not None:
            about = about.assign(gene=about["gene"].map(genes)).dropna(subset="gene")
            about = about.loc[~about["gene"].isin(self._types), list(COLUMNS["genes"])]
        if about is not None and len(about):
            self._set_genes(_merged(pd.concat([self._genes, about], ignore_index=True)), origin)
        elif new:
            self._set_genes(self._genes, origin)
        return Matching(genes, report if compared else None, tuple(notes), doubts)

    def find(self, ids: Sequence[str], origin: str) -> Matching:
        """Match the ids of a file that says things about genes but brings no data on them."""
        report = self.matcher.report(ids)
        genes = {match.text: match.gene for match in report.matches if match.gene in self.members}
        self._check_overlap(ids, set(genes.values()), origin, among=self.members)
        bare = [m.text for m in report.matches if m.gene and m.text not in genes]
        notes = _problem_notes(report, ())
        notes += left_out(bare, "id", "of genes with no data here")
        return Matching(genes, report, tuple(notes), _doubts(report, ()))

    def table(self) -> pd.DataFrame:
        members = self._genes[self._genes["gene"].isin(self.members)]
        return members.sort_values("gene", ignore_index=True)

    def absent(self) -> pd.DataFrame:
        """The genes of the gene tables that the dataset leaves out."""
        genes = self._genes[self._genes["gene"].isin(self._types.keys() - self.members)]
        kinds = {
            "type": genes["gene"].map(self._types),
            "coding": ~genes["gene"].isin(self._noncoding),
        }
        return genes.assign(**kinds)[list(COLUMNS["absent"])].sort_values("gene", ignore_index=True)

    def start_from(
        self, genes: pd.DataFrame, absent: pd.DataFrame, origin: str, closed: bool
    ) -> None:
        """Take in a base dataset's genes, and those that it leaves out."""
        both = pd.concat([genes, absent.drop(columns="coding")], ignore_index=True).fillna("")
        self.describe(both, origin)
        self._noncoding = set(absent["gene"][~absent["coding"]])
        self.closed, self.barred = closed, set(absent["gene"] if closed else ())

    def _same_genes(self, table: pd.DataFrame) -> dict[str, str]:
        """The gene here that each row is. Where rows compete for one, only its own id wins."""
        found = {}
        for gene, name, aliases in table[["gene", "name", "aliases"]].to_numpy():
            own, by_name = self.matcher.match(gene), self.matcher.match(name)
            named = by_name.gene if by_name.outcome != "alias" else ""
            found[gene] = own.gene or named
            if own.outcome not in ("id", "name"):
                lasting = filter(_ACCESSION.fullmatch, aliases.split("|"))
                genes = (self.matcher.match(accession).gene for accession in lasting)
                found[gene] = next(filter(None, genes), found[gene])
        claims = Counter(found.values())
        return {g: same for g, same in found.items() if same and (g == same or claims[same] == 1)}

    def _new_id(self, text: str) -> str:
        restored = self._expected.match(text).gene if symbols_behind_date(text) else ""
        return restored or plain_id(text)

    def _set_genes(self, genes: pd.DataFrame, origin: str) -> None:
        self._genes, self.matcher = genes, GeneMatcher(genes)
        self._origins.append(origin)

    def _check_overlap(
        self,
        ids: Sequence[str],
        matched: Collection[str],
        origin: str,
        among: Collection[str] | None = None,
    ) -> None:
        genes = self._genes["gene"].tolist() if among is None else sorted(among)
        if len(matched) < max(1, MIN_OVERLAP * min(len(ids), len(genes))):
            raise InputError(
                f"{origin}: Only {len(matched):,} of its {count(len(ids), 'id')} "
                f"({len(matched) / max(len(ids), 1):.0%}) match the genes of "
                f"{' and '.join(self._origins)}. Its ids look like {examples(ids[:4])}; the genes "
                f"look like {examples(genes[:4])}. Check that both are from one organism, and use "
                "the same kind of id or add a table of gene names that links them."
            )


def plain_genes(ids: Sequence[str]) -> pd.DataFrame:
    """A gene table for ids that nothing is known about."""
    return pd.DataFrame({"gene": ids, "name": "", "aliases": "", "description": ""}, dtype="str")


def _merged(genes: pd.DataFrame) -> pd.DataFrame:
    """A row for each gene: the first name and description given, and all else as aliases."""
    merged = genes.mask(genes == "").groupby("gene", sort=False).first().fillna("")
    spellings = (genes["name"] + "|" + genes["aliases"]).groupby(genes["gene"]).agg("|".join)
    merged["aliases"] = [
        "|".join(a for a in dict.fromkeys(spellings[gene].split("|")) if a not in ("", gene, name))
        for gene, name in merged["name"].items()
    ]
    return merged.reset_index()


def _without_taken_aliases(report: MatchReport) -> MatchReport:
    """An alias of a gene that is listed by its own name too is most likely another gene's name.

    Yeast's RNA gene SCR1 is also an alias of a protein, and averaging the two would spoil it.
    """
    named = {match.gene for match in report.matches if match.outcome in ("id", "name")}
    matches = (
        Match(match.text, "", "ambiguous", (match.gene,))
        if match.outcome == "alias" and match.gene in named
        else match
        for match in report.matches
    )
    return replace(report, matches=tuple(matches))


def _other_spellings(gene: str) -> str:
    """OCT1 for 1-Oct, and both names of TP53|7157, so that lists still find the gene."""
    if symbols := symbols_behind_date(gene):
        return symbols[0] if len(symbols) == 1 else ""
    # Spaces also stand inside a name, as in "Gene 12".
    names = names_in(gene) if re.search(r"[|;(]|///|^ENS", gene) else []
    return "|".join(names) if len(names) > 1 else ""


def _date_note(text: str, gene: str) -> str:
    fate = (
        f"it may be {' or '.join(symbols_behind_date(text))}" if gene == text else f"read as {gene}"
    )
    return f"A spreadsheet seems to have turned a name into this date; {fate}."


def _problem_notes(report: MatchReport, new: Collection[str]) -> list[str]:
    problems = [match for match in report.problems if match.text not in new]
    dates = (match for match in problems if match.outcome == "date")
    notes: list[str] = [Change(f"{m.text}: {report.matcher.explain(m)}", [m.text]) for m in dates]
    for outcome in ("ambiguous", "unknown"):
        notes += left_out((m.text for m in problems if m.outcome == outcome), f"{outcome} id")
    by_alias = (match.text for match in report.matches if match.outcome == "alias")
    several = (t for t in by_alias if len(names_in(t)) > 1 and not report.matcher.knows(t))
    return notes + Change.about(several, "cell", "Went by the first known name in {} of several")


def _doubts(report: MatchReport, new: Collection[str]) -> dict[str, str]:
    problems = sorted(report.problems, key=lambda match: match.outcome == "unknown")
    doubts = {}
    for match in problems:
        fate = "Added as a new gene. " if match.text in new else "" if match.gene else "Left out. "
        doubts[match.text] = fate + report.matcher.explain(match, len(problems) <= _MOST_SLIPS)
    return doubts


def name_regulators(
    written: Mapping[str, str], regulators: pd.DataFrame, universe: GeneUniverse
) -> tuple[dict[str, str], pd.DataFrame]:
    """The regulator that each text stands for, and the regulator table with new ones added.

    `written` gives for each text the names of its genes, if the file has them.
    """
    listed = GeneMatcher(regulators.assign(gene=regulators["regulator"], name=""))
    rows = {name: [genes, aliases] for name, genes, aliases in regulators.to_numpy()}
    encoded_by = {genes: name for name, (genes, _) in rows.items() if genes}
    spelled: dict[str, str] = {}
    names = {}
    for text, stated in written.items():
        name = listed.match(text).gene
        if not name:
            genes = joined_ids(names_in(stated), universe) or encoding_genes(text, universe)
            if genes:
                name = encoded_by.setdefault(genes, text)
            else:
                name = spelled.setdefault(text.casefold(), text)
            row = rows.setdefault(name, [genes, ""])
            if name != text:
                row[1] = f"{row[1]}|{text}".lstrip("|")
        names[text] = name
    table = [(name, *row) for name, row in rows.items()]
    return names, pd.DataFrame(table, columns=regulators.columns, dtype="str")


def encoding_genes(text: str, universe: GeneUniverse) -> str:
    """The gene of that name, or else the subunits of a complex written like flhD;flhC or FlhDC."""
    parts = _BETWEEN_SUBUNITS.split(text.removeprefix("COMPLEX:"))
    if joined := _SHARED_STEM.fullmatch(text):
        parts = [joined[1] + letter for letter in joined[2]]
    is_complex = not universe.matcher.knows(text) and all(map(universe.matcher.knows, parts))
    return joined_ids(parts if is_complex else [text], universe)


def joined_ids(texts: Iterable[str], universe: GeneUniverse) -> str:
    """Sorted, so that a complex is the same in whatever order its subunits are written."""
    genes = (universe.matcher.match(text).gene for text in texts)
    return "|".join(sorted(universe.members.intersection(genes)))
