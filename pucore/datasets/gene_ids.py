"""From the ids, names and aliases that people write to a dataset's genes, and on to a database."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, partial
from typing import Literal, NamedTuple
from urllib.parse import quote, urlsplit

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.spreadsheet_dates import symbols_behind_date
from pucore.datasets.tables import listed_values
from pucore.errors import InputError
from pucore.formats.cells import MISSING
from pucore.formats.cut import Selection
from pucore.formats.identifiers import names_in
from pucore.formats.layout import is_header_word
from pucore.formats.lists import GeneList
from pucore.wording import Change, Note, count

Outcome = Literal["id", "name", "alias", "date", "ambiguous", "absent", "unknown"]

# STRING's taxon number, as in 4932.YAL001C, or a database's name, as in SGD:S000000001.
_TAXON_PREFIX = re.compile(r"^\d+\.(?=[A-Za-z])")
_DATABASE_PREFIX = re.compile(r"^[A-Za-z][\w/ -]*:(?=\w)")
# Only Ensembl and RefSeq ids: elsewhere, as in the worm's C01B10.4, the number names the gene.
_VERSION = re.compile(r"^(ENS[A-Z]*\d+|[NXYW][MPR]_\d+)\.\d+$", re.IGNORECASE)
#: The one database whose ids are written as bare numbers.
_ENTREZ_PREFIX = re.compile(r"(?i)(?:ncbi[ _-]?)?gene ?(?:id)?:|entrez[\w/ ]*:|locuslink:")
# As pandas writes a column of ids that has a gap, and as R writes a round one.
_FLOAT = re.compile(r"\d+\.0+|\d(?:\.\d+)?e\+0\d")
#: A transcript or protein that is named after its gene, which is the first group that matches.
_ISOFORM = re.compile(
    r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})-(?:\d{1,2}|PRO_\d+)"
    r"|([A-Za-z]\S*\d{5}[A-Za-z]?)(?:\.\d{1,2}){1,2}(?:\.p)?"
    r"|(\S*\d\w?(?:-[A-Z])?)(?:-[RP][A-Z]|[.-][tTp]\d+|_[TP]\d{2,3}|_i\d+|_(?:mRNA|CDS|PAR_Y))"
    r"|(?:gene|rna|cds)-(\D\S*)"
)
_MAX_SUGGESTED_ROWS = 40
#: Nobody reads an accession for its case, and none is spelled like another by chance.
_ACCESSION = re.compile(r"(?i).*\d{4}.*|.*:.*|[\d.]+|[A-Z]\d[A-Z\d]{3}\d.*")
#: A table of genes that has these names is human.
_HUMAN = ("TP53", "GAPDH", "ACTB")
_OPEN_READING_FRAME = re.compile(r"C(?:\d+|[XY])orf\d")
_MOST_NAMED = 20

_NAMES = {
    "yeastgenome.org": "SGD",
    "ecocyc.org": "EcoCyc",
    "biocyc.org": "EcoCyc",
    "genenames.org": "HGNC",
}


class Match(NamedTuple):
    """What one text became. `gene` is empty unless it stands for exactly one gene."""

    text: str
    gene: str
    outcome: Outcome
    #: The genes it might stand for, when there are several.
    candidates: tuple[str, ...] = ()
    #: How it differs from the alias or name that it is spelled like, if that needs saying.
    spelling: Literal["", "case", "dots", "mouse"] = ""


def plain_id(text: str) -> str:
    """Without STRING's taxon, and as a whole number if it is one."""
    return str(int(float(text))) if _FLOAT.fullmatch(text) else _TAXON_PREFIX.sub("", text)


class _Index:
    """The genes that each text stands for. With `fold`, its case does not count.

    Few texts have several genes, and a list for every text would take most of the time.
    """

    def __init__(self, texts: Iterable[str], genes: Iterable[str], fold: bool) -> None:
        self._fold = fold
        self._first: dict[str, str] = {}
        self._all: dict[str, dict[str, None]] = {}
        for text, gene in zip(map(str.casefold, texts) if fold else texts, genes, strict=True):
            if (first := self._first.setdefault(text, gene)) != gene:
                self._all.setdefault(text, {first: None})[gene] = None

    def genes(self, text: str) -> list[str]:
        text = text.casefold() if self._fold else text
        return list(self._all.get(text) or [self._first[text]]) if text in self._first else []


class GeneMatcher:
    """Tries ids, then names, then aliases, and exact case before any case.

    `genes` has the columns `gene`, `name` and `aliases`. `absent` gives the table of the genes that
    were left out, and is called only for a text that is no gene's id or name.
    """

    def __init__(
        self, genes: pd.DataFrame, absent: Callable[[], pd.DataFrame] | None = None
    ) -> None:
        self._absent_table = absent
        self._genes = genes
        ids, names = genes["gene"].tolist(), genes["name"].tolist()
        self._names = {gene: name or gene for gene, name in zip(ids, names, strict=True)}
        ids, names = list(self._names), list(self._names.values())
        # A current name in another case outranks an alias: lists are often all in capitals.
        self._tiers: list[tuple[Outcome, _Index]] = [
            ("id", _Index(ids, ids, fold=False)),
            ("name", _Index(names, ids, fold=False)),
            ("id", _Index(ids, ids, fold=True)),
            ("name", _Index(names, ids, fold=True)),
        ]
        self._spellings = dict(zip(map(str.casefold, ids + names), ids + ids, strict=True))

    @cached_property
    def _aliases(self) -> tuple[_Index, _Index]:
        """The genes by their aliases as written, and by those and shortened ids in any case.

        There are several times as many aliases as names, and many lists need none.
        """
        rows, listed = listed_values(self._genes["aliases"])
        aliases, genes = listed.tolist(), self._genes["gene"].iloc[rows].tolist()
        exact = _Index(aliases, genes, fold=False)
        for text, gene in zip([*self._names, *aliases], [*self._names, *genes], strict=True):
            # Only a text with one of these marks has a prefix, version or exponent to drop.
            if ":" in text or "." in text or "+" in text:
                for short in _shorter_forms(text):
                    aliases.append(short)
                    genes.append(gene)
        return exact, _Index(aliases, genes, fold=True)

    def match(self, text: str) -> Match:
        found = self._match(text)
        if found.outcome in ("id", "name") or not self._absent:
            return found
        # The RNA gene SCR1 is not the protein that has SCR1 as an alias.
        other = self._absent[0].match(text)
        if other.gene and (found.outcome == "unknown" or other.outcome in ("id", "name")):
            return Match(text, "", "absent", (other.gene,))
        return found

    def match_cell(self, text: str) -> Match:
        """Of a cell with several names, the first that gives exactly one gene wins."""
        if (whole := self.match(text)).outcome != "unknown" or len(names := names_in(text)) < 2:
            return whole
        # No Entrez ids: the numbers of "ARG5,6", "plate 1024" and "1/2/2019".
        if not re.search(r"[|;]|///|, |\(\d{4}|\d{4},", text):
            names = [name for name in names if not name.isdecimal()]
        gene = next(filter(None, (self.match(name).gene for name in names)), "")
        return Match(text, gene, "alias") if gene else whole

    @cached_property
    def _absent(self) -> tuple["GeneMatcher", pd.DataFrame] | None:
        table = self._absent_table() if self._absent_table else None
        return (
            None if table is None or table.empty else (GeneMatcher(table), table.set_index("gene"))
        )

    @cached_property
    def _by_gene_of_isoform(self) -> _Index:
        stems = {gene: stem for gene in self._names if (stem := _gene_of_isoform(gene))}
        return _Index(stems.values(), stems, fold=True)

    @cached_property
    def _by_dotted_name(self) -> _Index:
        """R's make.names writes a dot for each character that a variable's name cannot have."""
        names = (re.sub(r"\W", ".", name) for name in (*self._names, *self._names.values()))
        return _Index(names, [*self._names] * 2, fold=True)

    def _match(self, text: str) -> Match:
        tidy = text.strip().strip("\"'\ufeff\u200b").strip()
        if tidy in MISSING:
            # NaN is also an alias of SCN11A, and INF of CBLIF.
            own = ((way, index.genes(tidy)) for way, index in self._tiers[:2] if index.genes(tidy))
            way, genes = next(own, ("unknown", []))
            return Match(text, genes[0], way) if len(genes) == 1 else Match(text, "", "unknown")
        for outcome, genes in self._readings(tidy):
            if len(genes) == 1:
                recased = outcome == "alias" and self._is_recased(tidy)
                return Match(text, genes[0], outcome, spelling="case" if recased else "")
            if genes:
                return Match(text, "", "ambiguous", tuple(genes))
        if "." in tidy and len(genes := self._by_dotted_name.genes(tidy)) == 1:
            return Match(text, genes[0], "alias", spelling="dots")
        # A gene's own name is likelier than another's alias.
        found = sorted(map(self._look_up, symbols_behind_date(tidy)), key=lambda f: f[0] == "alias")
        likely = {gene: None for _, genes in found for gene in genes}
        if len(likely) == 1:
            return Match(text, next(iter(likely)), "date")
        return Match(text, "", "date" if likely else "unknown", tuple(likely))

    def _is_recased(self, text: str) -> bool:
        exact, folded = self._aliases
        return bool(folded.genes(text)) and not (exact.genes(text) or _ACCESSION.fullmatch(text))

    def _readings(self, text: str) -> Iterator[tuple[Outcome, list[str]]]:
        yield self._look_up(text)
        forms = [text, *_shorter_forms(text)]
        yield from map(self._look_up, forms[1:])
        # Never both without their suffix: AC012345.1 and AC012345.2 are two genes.
        yield "alias", self._by_gene_of_isoform.genes(text)
        for stem in filter(None, map(_gene_of_isoform, forms)):
            for form in (stem, *_shorter_forms(stem)):
                outcome, genes = self._look_up(form)
                # Such a row is not averaged with one that bears the gene's own id.
                yield "alias" if genes else outcome, genes

    def knows(self, text: str) -> tuple[str, ...]:
        """The genes that a text may stand for, those that were left out too.

        This tells genes from headings, so a word that is only spelled like an alias has none.
        """
        match = self.match(text)
        if text.isalpha() and match.outcome in ("alias", "ambiguous", "absent"):
            is_own = text.casefold() in self._spellings
            if not is_own and (is_header_word(text) or self._is_recased(text)):
                return ()
        return (match.gene,) if match.gene else match.candidates

    def report(self, texts: Iterable[str]) -> "MatchReport":
        """What each distinct text became, in the order given.

        An alias is left out where its case says that it is a mouse's symbol, or a word.
        """
        matches = list(map(self.match_cell, dict.fromkeys(texts)))
        is_mouse = self.are_mouse_symbols(matches)
        in_lower_case = 2 * sum(match.text.islower() for match in matches) > len(matches)

        def doubted(match: Match) -> Match:
            if match.outcome != "alias" or _ACCESSION.fullmatch(match.text):
                return match
            if (
                self._is_human
                and _is_capitalised(match.text)
                and (is_mouse or match.spelling == "case")
            ):
                return Match(match.text, "", "ambiguous", (match.gene,), "mouse")
            is_word = match.text.isalpha() and match.text.islower() and not in_lower_case
            if match.spelling == "case" and is_word:
                return Match(match.text, "", "ambiguous", (match.gene,), "case")
            return match

        return MatchReport(tuple(map(doubted, matches)), self)

    @cached_property
    def _is_human(self) -> bool:
        return set(_HUMAN) <= set(self._names.values())

    def are_mouse_symbols(self, matches: Sequence[Match]) -> bool:
        """Return whether these are human genes, of which most are written as a rodent's are."""
        return self._is_human and 2 * sum(_is_capitalised(m.text) for m in matches) > len(matches)

    def gene(self, text: str) -> str:
        """The id of the one gene that `text` stands for, or an error that offers the nearest."""
        match = self.match(text)
        if match.outcome == "absent":
            raise InputError(self.explain(match))
        if not match.gene:
            raise InputError(f"Cannot tell which gene {text!r} is. {self.explain(match)}")
        return match.gene

    def suggest(self, text: str, limit: int = 3) -> list[str]:
        """The genes whose id or name is spelled most like `text`."""
        near = get_close_matches(text.strip().casefold(), self._spellings, limit, cutoff=0.7)
        return list(dict.fromkeys(self._spellings[spelling] for spelling in near))

    def name(self, gene: str) -> str:
        return self._names[gene]

    def explain(self, match: Match, suggest: bool = True) -> str:
        """A sentence or two on how a text was matched, or why it was not."""
        if match.outcome == "unknown" and (symbols := symbols_behind_date(match.text)):
            return f"A spreadsheet may have made this date of {symbols[0]}, which is not here."
        if match.outcome == "unknown":
            near = self.suggest(match.text) if suggest else []
            return "Not in this dataset." + (f" Did you mean {self._either(near)}?" if near else "")
        if match.outcome == "absent":
            return self._why_absent(match.candidates[0])
        if match.outcome == "ambiguous" and match.spelling:
            what = "a mouse's symbol" if match.spelling == "mouse" else "a word"
            gene = self._either(match.candidates)
            return f"It looks like {what}, and is only spelled like an alias of {gene}."
        if match.spelling:
            how = (
                "an alias in another case"
                if match.spelling == "case"
                else "with dots, as R writes it"
            )
            return f"Read as {self._either([match.gene])}: {how}."
        if match.outcome == "ambiguous" and len(match.candidates) == 1:
            return f"It is an alias of {self._either(match.candidates)}, which is listed as well."
        if match.outcome == "ambiguous":
            return f"It could be {self._either(match.candidates)}. Give the id instead."
        if match.outcome == "date":
            cause = "A spreadsheet seems to have turned a name into this date"
            if match.gene:
                return f"{cause}; read as {self._either([match.gene])}."
            return f"{cause}. It could be {self._either(match.candidates)}. Give the id instead."
        return f"Matched by {match.outcome}."

    def _why_absent(self, gene: str) -> str:
        assert self._absent
        matcher, table = self._absent
        kind = table.at[gene, "type"].replace("_", " ")
        known = f"{matcher._either([gene])} is a known gene" + (f" ({kind})" if kind else "")
        if table.at[gene, "coding"]:
            return f"{known}, but this dataset has no data on it."
        return f"{known}, but this dataset keeps only the protein-coding genes."

    def _either(self, genes: Iterable[str]) -> str:
        return " or ".join(g if self.name(g) == g else f"{self.name(g)} ({g})" for g in genes)

    def _look_up(self, text: str) -> tuple[Outcome, list[str]]:
        for outcome, index in self._tiers:
            if genes := index.genes(text):
                return outcome, genes
        exact, folded = self._aliases
        genes = exact.genes(text) or folded.genes(text)
        return "alias" if genes else "unknown", genes


@dataclass(frozen=True)
class MatchReport:
    matches: tuple[Match, ...]
    matcher: GeneMatcher
    #: How the texts were read from a list, if they were.
    listed: GeneList | None = None

    @property
    def selection(self) -> Selection | None:
        """How the rows were chosen, if the list was a table of test results."""
        return self.listed.selection if self.listed else None

    @property
    def genes(self) -> list[str]:
        """The ids of the matched genes, each once, in the order given."""
        return list(dict.fromkeys(match.gene for match in self.matches if match.gene))

    @property
    def problems(self) -> list[Match]:
        """What a user should look at: all that was left out, and dates read as genes."""
        return [match for match in self.matches if not match.gene or match.outcome == "date"]

    def remarks(self) -> list[str]:
        """Name the genes that were reached by an alias. A `Change` is one that deserves a look."""

        def read_as(form: type[Note], wanted: Iterable[Match], noun: str, how: str) -> list[str]:
            pairs = [f"{match.text} as {self.matcher.name(match.gene)}" for match in wanted]
            return form.about(pairs, noun, f"Read {{}} {how}", _MOST_NAMED)

        aliases = [match for match in self.matches if match.outcome == "alias"]
        numbers = [match for match in aliases if match.text.isdecimal()]
        told: list[str] = []
        if self.matcher.are_mouse_symbols(self.matches):
            told.append(
                Change(
                    "These look like mouse or rat symbols. They were matched to human genes by "
                    "their spelling, which finds most orthologues but not all."
                )
            )
        dotted, recased = ([m for m in aliases if m.spelling == way] for way in ("dots", "case"))
        told += read_as(Change, dotted, "name", "with a hyphen or the like in place of a dot")
        told += read_as(Change, recased, "name", "by an alias in another case")
        if 2 * len(numbers) <= len(self.matches):
            told += read_as(Change, numbers, "number", "among the names by Entrez id")
        symbols = (m for m in aliases if not m.spelling and not _ACCESSION.fullmatch(m.text))
        return told + read_as(Note, symbols, "name", "by an alias")

    def summary(self) -> str:
        found = Counter(match.outcome for match in self.matches if match.gene)
        lost = Counter(match.outcome for match in self.matches if not match.gene)
        ways = {"id": "by id", "name": "by name", "alias": "by alias", "date": "from a date"}
        causes = {"ambiguous": "ambiguous", "date": "turned into a date", "unknown": "unknown"}
        causes["absent"] = "left out of this dataset"
        text = f"{found.total():,} of {len(self.matches):,} ids matched"
        if found:
            text += f" ({', '.join(f'{n:,} {ways[way]}' for way, n in found.most_common())})"
        if lost:
            text += f"; {', '.join(f'{n:,} {causes[cause]}' for cause, n in lost.most_common())}"
        text += "."
        if self.listed and self.listed.repeated:
            text += f" {len(self.listed.repeated):,} listed more than once."
        if self.listed and found.total() > len(self.genes):
            text += f" They name {count(len(self.genes), 'different gene')}."
        return text

    def table(self) -> pd.DataFrame:
        """A row for each text: `given`, `gene`, `name`, `outcome` and a plain `note`."""
        # Each search for near spellings reads every name, so only the first few get one.
        searched = set(self.problems[:_MAX_SUGGESTED_ROWS])
        rows = [
            (
                match.text,
                match.gene,
                self.matcher.name(match.gene) if match.gene else "",
                match.outcome,
                self.matcher.explain(match, suggest=match in searched),
            )
            for match in self.matches
        ]
        return pd.DataFrame(rows, columns=["given", "gene", "name", "outcome", "note"], dtype="str")


@cached(keep=6)
def gene_matcher(dataset: Dataset) -> GeneMatcher:
    return GeneMatcher(dataset.table("genes"), partial(dataset.table, "absent"))


def encoding_rows(dataset: Dataset, regulators: list[str]) -> dict[str, np.ndarray]:
    """The rows of each regulator's genes: none for a metabolite, several for a complex."""
    table = dataset.table("regulators")
    listed = dict(zip(table["regulator"], table["genes"], strict=True))
    genes = [
        (listed[name] if name in listed else gene_matcher(dataset).match(name).gene).split("|")
        for name in regulators
    ]
    ends = np.cumsum(list(map(len, genes)), dtype=int)
    rows = np.split(dataset.rows([gene for own in genes for gene in own]), ends)
    return {name: own[own >= 0] for name, own in zip(regulators, rows, strict=False)}


def regulator_genes(dataset: Dataset, regulators: list[str]) -> sparse.csr_array:
    """The same as a matrix of regulators by genes."""
    rows = [np.unique(own) for own in encoding_rows(dataset, regulators).values()]
    columns, starts = np.concatenate([[], *rows]).astype(int), np.cumsum([0, *map(len, rows)])
    entries = np.ones(len(columns), np.float32), columns, starts
    return sparse.csr_array(entries, shape=(len(regulators), len(dataset)))


def _shorter_forms(text: str) -> Iterator[str]:
    """The text without its prefix, and then without its version too."""
    short = plain_id(_DATABASE_PREFIX.sub("", text))
    # HGNC:103 and Entrez's 103 are different genes.
    if short.isdecimal() and ":" in text and not _ENTREZ_PREFIX.match(text):
        return
    if short != text:
        yield short
    if versioned := _VERSION.match(short):
        yield versioned[1]


def _is_capitalised(text: str) -> bool:
    """Return whether it is written as a rodent's symbol is. C9orf72 is a human's."""
    return text[:1].isupper() and text[1:].islower() and not _OPEN_READING_FRAME.match(text)


def _gene_of_isoform(text: str) -> str:
    found = _ISOFORM.fullmatch(text)
    return next(filter(None, found.groups())) if found else ""


def database_name(dataset: Dataset) -> str:
    host = urlsplit(dataset.manifest.gene_url).hostname or ""
    return _NAMES.get(".".join(host.split(".")[-2:]), "Database")


@cached(keep=6)
def gene_addresses(dataset: Dataset) -> pd.Series:
    """By gene row. Empty text if the dataset names no database."""
    pattern, ids = dataset.manifest.gene_url, dataset.genes.index
    return pd.Series([pattern.replace("{id}", quote(gene, safe="")) for gene in ids])
