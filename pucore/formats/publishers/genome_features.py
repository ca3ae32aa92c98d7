"""Lists of a genome's features: GFF3, GTF and SGD_features.tab."""

import pandas as pd

from pucore.formats.files import Known
from pucore.formats.identifiers import known_share
from pucore.formats.table import Table

_GFF_FIELDS = {"chromosome": 0, "feature": 2, "start": 3, "end": 4, "strand": 6, "tags": 8}
_ID_TAGS = ("locus_tag", "gene_id", "Name", "gene", "gene_name", "ID")
_SGD_FIELDS = {
    "sgdid": 0,
    "type": 1,
    "gene": 3,
    "name": 4,
    "aliases": 5,
    "chromosome": 8,
    "start": 9,
    "end": 10,
    "strand": 11,
    "description": 15,
}


def is_gff(table: Table) -> bool:
    if table.has_header or len(table.columns) != 9:
        return False
    return table.peek(table.columns[6]).isin(["+", "-", ".", "?"]).mean() > 0.5


def gff_genes(table: Table, known: Known | None = None) -> pd.DataFrame:
    """`gene`, `name`, `aliases`, `description`, `type` and the four columns of a position."""
    table.notes.append("This is a GFF or GTF file.")
    rows = pd.concat(
        part[part["feature"].isin(["gene", "CDS"])] for part in table.frames(_GFF_FIELDS)
    )
    rows = rows[rows["feature"] == "gene"] if (rows["feature"] == "gene").any() else rows
    rows = rows.reset_index(drop=True)

    def tag(*keys: str) -> pd.Series:
        found = pd.Series("", rows.index, dtype="str")
        for key in keys:
            values = rows["tags"].str.extract(rf'(?:^|;) ?{key}[= ]"?([^;"]+)')[0].fillna("")
            found = found.mask(found == "", values)
        return found

    def fitness(ids: pd.Series) -> tuple[bool, bool]:
        return known_share(ids[ids != ""], known) > 0.5, (ids != "").mean() > 0.5

    return rows.assign(
        gene=max(map(tag, _ID_TAGS), key=fitness),
        name=tag("gene", "gene_name", "Name"),
        aliases=tag("gene_synonym", "Alias").str.replace(",", "|"),
        description=tag("description", "product"),
        type=tag("gene_biotype", "gene_type", "biotype"),
    )


def is_sgd(table: Table) -> bool:
    ids = table.peek(table.columns[0])
    wide = len(table.columns) >= 12
    return wide and not table.has_header and ids.str.match(r"(?:SGD:)?S\d{9}").mean() > 0.9


def sgd_features(table: Table) -> pd.DataFrame:
    table.notes.append("This is SGD's table of features.")
    rows = table.read(_SGD_FIELDS)
    return rows.assign(aliases=rows["aliases"] + "|" + rows["sgdid"])
