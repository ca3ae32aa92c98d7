"""Which papers name which genes: NCBI's gene2pubmed, or any table of genes and PubMed ids."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import is_missing
from pucore.formats.files import File, Known, Reading, reader
from pucore.formats.identifiers import NO_ID, gene_column
from pucore.formats.layout import AUTO, Layout
from pucore.formats.papers import paper_column
from pucore.formats.table import Table
from pucore.wording import Note, count, examples, left_out

#: A paper on more genes than this is a screen or an atlas, and is about none of them.
MOST_GENES = 50
_NUMBER = r"[1-9][0-9]{0,8}"
_MARK = r"(?:pmids?|pubmed(?:[ _]?id)?)[:_ ]*|(?:https?://)?[a-z.]*nih\.gov/(?:pubmed/)?"
_ONLY_IDS = rf"(?i)[\[(]?(?:['\"]?(?:{_MARK})?{_NUMBER}(?:\.0+)?/?['\"]?(?:[\s,;|]+|[\])]?$))+"
_IN_THOUSANDS = "[0-9]{1,3}(?:[,.' \u00a0\u202f][0-9]{3}){1,2}"
#: So many of a species' ids are looked up in each block of rows, to see if it is the dataset's.
_TRIED = 30


@reader
def read_literature(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """Read each link of a `gene` and a `paper`, which is a PubMed id, once.

    Of a file with several species, only the rows of the `known` genes' species are held in memory.
    """
    table = Table(path, layout, known, "literature")
    table.check_paired("Give a gene and a PubMed id on each row.")
    species, gene, paper = _columns(table, known)
    notes = [f"Genes are in {gene!r} and PubMed ids in {paper!r}."]
    if species:
        rows, others = _of_own_species(table.frames([species, gene, paper]), known)
        notes += others
    else:
        rows = table.read([gene, paper])
    no_gene, no_paper = rows[gene].isin(NO_ID), is_missing(rows[paper])
    notes += left_out(rows[paper][no_gene & ~no_paper], "row", "with no gene")
    notes += left_out(rows[gene][no_paper & ~no_gene], "row", "with no paper")
    rows = rows[~no_gene & ~no_paper]
    ids = _pubmed_ids(rows[paper])
    unread = rows[paper][~rows.index.isin(ids.index)]
    if ids.empty:
        raise InputError(
            "No row has both a gene and a PubMed id, which is a number such as 9843981."
            + f" The column {paper!r} holds {examples(unread, 3)}." * bool(len(unread))
            + " Convert DOIs and titles to PubMed ids first." * bool(len(unread))
        )
    notes += left_out(unread, "row", "with a DOI or other text in place of a PubMed id")
    links = pd.DataFrame({"gene": rows[gene].loc[ids.index], "paper": ids}).drop_duplicates()
    # They are counted here, before the ids that the dataset lacks make a screen look small.
    broad = links.groupby("paper")["paper"].transform("size") > MOST_GENES
    if broad.all():
        raise InputError(
            f"Each of its papers names more than {MOST_GENES} genes, and such papers are not used. "
            f"Check that {paper!r} holds the PubMed ids."
        )
    notes += left_out(links["paper"][broad].unique(), "paper", f"on more than {MOST_GENES} genes")
    links = links[~broad].reset_index(drop=True)
    papers = count(links["paper"].nunique(), "paper")
    notes.append(f"Found {count(len(links), 'link')} to {papers}.")
    return table.reading(links, *notes)


def _columns(table: Table, known: Known | None) -> tuple[str | None, str, str]:
    """Return the columns of the species, if there is one, of the genes and of the papers."""
    is_cut_out = not table.has_header and len(table.numeric) == len(table.columns) == 3
    # grep leaves the rows of gene2pubmed without their header.
    if is_cut_out:
        return table.columns[0], table.columns[1], table.columns[2]
    species = table.role("species") or table.find("tax(on)?id|taxon")
    paper = table.role("paper") or table.find(r"pmids?|pubmed(ids?)?") or paper_column(table)
    if not paper and (species or len(table.columns) > 2):
        raise InputError(
            f"Cannot tell which column holds the PubMed ids, of {examples(table.columns)}. Name it "
            "'pmid'."
        )
    if not paper:
        gene = gene_column(table, known, table.columns)
        paper = next(column for column in table.columns if column != gene)
    others = [column for column in table.columns if column not in (species, paper)]
    return species, table.role("gene") or gene_column(table, known, others), paper


def _of_own_species(
    blocks: Iterable[pd.DataFrame], known: Known | None
) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows of the species with the most known genes, and a note on the others.

    The blocks' first two columns are the species and the gene. Without `known`, the species with
    the most rows is taken.
    """
    sizes: Counter[str] = Counter()
    found: Counter[str] = Counter()
    kept = []
    for block in blocks:
        species, gene = block.columns[:2]
        sizes.update(block[species].value_counts().to_dict())
        if known:
            genes = block[[species, gene]].drop_duplicates().sample(frac=1, random_state=0)
            tried = genes.groupby(species).head(_TRIED).to_numpy()
            found.update(taxon for taxon, text in tried if known(text))
        kept.append(block[block[species].isin(found)] if known else block)
    if known and not found:
        raise InputError(
            "None of its genes is in the dataset. It names genes by their Entrez ids, so add a "
            "table of gene names that has those, such as NCBI's gene_info for your organism."
        )
    own = (found or sizes).most_common(1)[0][0]
    rows = pd.concat([block[block[species] == own] for block in kept], ignore_index=True)
    others = sizes.total() - len(rows)
    note = f"Kept the rows of taxon {own}, and skipped {count(others, 'row')} of other species."
    return rows, [Note(note)] if others else []


def _pubmed_ids(cells: pd.Series) -> pd.Series:
    """Return the ids that the cells hold, each with the index of its cell."""
    plain = cells.str.fullmatch(_NUMBER)
    # A spreadsheet may have parted the thousands of one id.
    rest = cells[~plain]
    rest = rest.mask(rest.str.fullmatch(_IN_THOUSANDS), rest.str.replace(r"\D", "", regex=True))
    listed = rest.str.fullmatch(_ONLY_IDS)
    # Among other text a bare number may be a year or a page.
    found = (
        rest[listed].str.findall(rf"({_NUMBER})(?:\.0+)?"),
        rest[~listed].str.findall(rf"(?i)(?:{_MARK})({_NUMBER})\b"),
    )
    several = [ids.explode().dropna().astype("int64") for ids in found]
    return pd.concat([cells[plain].astype("int64[pyarrow]").astype("int64"), *several])
