"""A genome's features, from GFF3, GTF, GenBank, EMBL or SGD_features.tab, and its genes."""

import re
import warnings
from collections.abc import Iterator
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from Bio import SeqIO
from Bio.SeqRecord import SeqRecord

from pucore.errors import InputError
from pucore.formats.files import Known, Reading, TextFile
from pucore.formats.identifiers import known_share
from pucore.formats.layout import Layout
from pucore.formats.table import Table
from pucore.wording import Note

#: By a column of the features, the tags or qualifiers that fill it. All that are there are joined.
_TAGS = {
    **{
        tag: (tag,) for tag in ("ID", "Parent", "Name", "locus_tag", "gene_id", "gene", "gene_name")
    },
    **{tag: (tag,) for tag in ("protein_id", "product", "description", "transl_table")},
    "aliases": ("gene_synonym", "Alias", "old_locus_tag", "transcript_id"),
    "references": ("Dbxref", "db_xref"),
    "type": ("gene_biotype", "gene_type", "biotype"),
    "pseudo": ("pseudo", "pseudogene"),
    "recoded": ("transl_except",),
    "circular": ("Is_circular",),
    "terms": ("Ontology_term",),
}
_GO_QUALIFIERS = re.compile("(?i)go_(?:function|process|component)|note")
_ID_TAGS = ("locus_tag", "gene_id", "Name", "gene", "gene_name", "ID", "protein_id")
#: Most of a eukaryote's rows, and all that they say of their gene is said elsewhere.
_PARTS = r"(?i)exon|intron|.*UTR.*|.*_codon|.*match.*|Selenocysteine|sig.*_peptide"
_OF_GENES = r"(?i).*gene|.*RNA|.*transcript|CDS|[CDJV]_(?:gene_)?(?:segment|region)"
#: Of the cross-references, those that name one gene or protein and not a family.
_REFERENCE = (
    r"GeneID:\d+|HGNC:\d+|(?<=Swiss-Prot:)\w+|(?<=TrEMBL:)\w+|(?<=SGD:)S\d+|(?<=ECOCYC:)[\w-]+"
)
_FLAT_FILES = ("genbank", "embl")


def annotated_genes(
    file: TextFile, layout: Layout, known: Known | None = None
) -> Reading[pd.DataFrame] | Table:
    """The genes of a genome's annotation, with names and positions. Any other file is a table."""
    if is_flat_file(file):
        features = flat_features(file, records(file))
    elif (table := Table(file, layout, known)).is_a("gff"):
        features = gff_features(table)
    else:
        return table
    genes = genes_of(with_genes(features.data, known))
    return Reading(genes, features.notes, format=features.format)


def flat_features(file: TextFile, parsed: list[SeqRecord]) -> Reading[pd.DataFrame]:
    """A row for each stretch of each feature of a gene, with the columns of `_TAGS`."""
    assert file.format
    rows = pd.DataFrame(row for record in parsed for row in _flat_rows(record))
    if rows.empty:
        raise InputError("It has no features. Download the version with the annotation.")
    reading = Reading(rows, (f"The format is {file.format.name}.",), format=file.format)
    return _of_genes(reading, rows["feature"][:0])


def gff_features(table: Table) -> Reading[pd.DataFrame]:
    """As `flat_features`."""
    parts, counted = [], []
    for part in table.frames(table.fields):
        counted.append(part["feature"][skipped := part["feature"].str.fullmatch(_PARTS)])
        parts.append(_with_tags(part[~skipped]))
    return _of_genes(table.reading(pd.concat(parts, ignore_index=True)), pd.concat(counted))


def _of_genes(reading: Reading[pd.DataFrame], others: pd.Series) -> Reading[pd.DataFrame]:
    """`others` are the kinds of the features that were skipped already."""
    rows = reading.data
    # A ring is marked on the row of its whole sequence.
    rings = rows["chromosome"][rows["circular"].str.lower() == "true"]
    of_genes = rows["feature"].str.fullmatch(_OF_GENES)
    if not of_genes.any():
        raise InputError("None of its features is a gene, a transcript or a CDS.")
    kinds = pd.concat([others, rows["feature"][~of_genes]]).value_counts()
    listed = [f"{number:,} {kind}" for kind, number in kinds.items()]
    notes = Note.about(listed, "kind", "Did not use {} of feature", 30)
    rows = rows[of_genes].assign(circular=rows["chromosome"].isin(rings)).reset_index(drop=True)
    return Reading(rows, (*reading.notes, *notes), format=reading.format)


def is_flat_file(file: TextFile) -> bool:
    return file.format is not None and file.format.key in _FLAT_FILES


def records(file: TextFile) -> list[SeqRecord]:
    assert file.format
    # Prokka's long contig names make LOCUS lines that Biopython grumbles at, and reads.
    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            return list(SeqIO.parse(stream, file.format.key))
        except (ValueError, AssertionError) as error:
            raise InputError(f"It cannot be read as {file.format.name}: {error}") from error


def _flat_rows(record: SeqRecord) -> Iterator[dict[str, object]]:
    for feature in record.features:
        given = feature.qualifiers
        tags = {
            column: ",".join(value or "true" for tag in names for value in given.get(tag, ()))
            for column, names in _TAGS.items()
        }
        stated = (text for key in given if _GO_QUALIFIERS.fullmatch(key) for text in given[key])
        tags["terms"] = ";".join(stated)
        tags["circular"] = str(record.annotations.get("topology") == "circular")
        tags["translation"] = "".join(given.get("translation", ()))
        tags["phase"] = {"2": "1", "3": "2"}.get("".join(given.get("codon_start", ())), "0")
        parts = feature.location.parts if feature.location else []
        leftmost = parts[-1 if parts[0].strand == -1 else 0].start if parts else 0
        for part in parts:
            # A gene that crosses a ring's origin runs on past its length, as in GFF.
            turn = len(record) * (tags["circular"] == "True" and part.start < leftmost)
            place = {"start": int(part.start) + 1 + turn, "end": int(part.end) + turn}
            strand = "-" if part.strand == -1 else "+"
            yield (
                {"chromosome": record.id, "feature": feature.type, "strand": strand} | place | tags
            )


def _with_tags(rows: pd.DataFrame) -> pd.DataFrame:
    text = pa.array(rows["tags"], pa.large_string())

    # Most files have few of the tags, and a search of each row for each is the slow part.
    whole = "".join(rows["tags"].tolist())

    def tag(key: str) -> pd.Series:
        if key not in whole:
            return pd.Series("", rows.index, dtype="str")
        found = pc.extract_regex(text, rf'(?:^|;) ?{key}(?:=| +")(?P<value>[^;]*)')
        values = pd.Series(pc.struct_field(found, "value").fill_null(""), dtype="str")
        if (coded := values.str.contains("%", regex=False)).any():
            values[coded] = values[coded].map(unquote)
        return values.str.strip('" ').set_axis(rows.index)

    tags = {}
    for column, (first, *others) in _TAGS.items():
        tags[column] = tag(first).str.cat(list(map(tag, others)), sep=",") if others else tag(first)
        tags[column] = tags[column].str.strip(",")
    ends = {end: pd.to_numeric(rows[end], errors="coerce") for end in ("start", "end")}
    return rows.drop(columns="tags").assign(**tags, **ends, translation="")


def with_genes(features: pd.DataFrame, known: Known | None = None) -> pd.DataFrame:
    """The features with `locus`, the id of the gene that each belongs to."""
    own = _first_of(features, ("locus_tag", "gene_id", "ID", "gene", "protein_id"))
    own = own.mask(own == "", features["chromosome"] + ":" + features["start"].astype("str"))
    named = features["ID"] != ""
    by_id = dict(zip(features["ID"][named], features.index[named], strict=True))
    parents = features["Parent"].str.partition(",")[0].map(by_id)
    top = parents.fillna(features.index.to_series()).astype(int)
    # A CDS has its transcript above it, and that the gene.
    top = top[top].set_axis(top.index)
    groups = own[top].set_axis(top.index)
    tags = _first_values(features[list(_ID_TAGS)], groups)

    def fitness(ids: pd.Series) -> tuple[bool, bool]:
        filled = ids[ids != ""]
        # Bakta and RAST give the product as the Name.
        distinct = filled[~filled.str.contains(" ")].nunique() > 0.5 * len(ids)
        return known_share(filled, known) > 0.5 and distinct, distinct

    ids = max((tags[tag] for tag in _ID_TAGS), key=fitness)
    # Ensembl and RefSeq give a gene on both X and Y twice, under one name.
    ids = ids.mask((ids == "") | ids.duplicated(), ids.index.to_series())
    return features.assign(locus=groups.map(ids))


def genes_of(features: pd.DataFrame) -> pd.DataFrame:
    """`gene`, `name`, `aliases`, `description`, `type` and the four columns of a position."""
    loci, kind = features["locus"], features["feature"]
    is_gene, is_coding = kind.str.lower().str.endswith("gene"), kind == "CDS"
    symbol = features["Name"].where(~features["Name"].str.contains(" ") & is_gene, "")
    told = pd.DataFrame(
        {
            "name": _first_of(features.assign(Name=symbol), ("gene", "gene_name", "Name")),
            "description": _first_of(features, ("description", "product")),
            "type": features["type"].str.partition(",")[0],
            "pseudo": ((features["pseudo"] != "") | (kind == "pseudogene")).map(
                {True: "pseudogene"}
            ),
            "coding": is_coding.map({True: "protein_coding"}),
            "other": kind.where(kind != "gene"),
        }
        | {column: features[column] for column in ("chromosome", "strand")}
    )
    # The gene's own row speaks first, and then its protein's.
    order = (2 * is_gene + is_coding).sort_values(ascending=False, kind="stable").index
    genes = _first_values(told.loc[order], loci[order]).loc[loci.unique()]
    references = features["references"].str.findall(_REFERENCE).str.join(",")
    ids = [features[column] for column in ("ID", "locus_tag", "gene_id", "protein_id")]
    aliases = features["aliases"].str.cat([*ids, references], sep=",")
    aliases = aliases.str.replace(r"\s*[,;]\s*", "|", regex=True)
    return genes.assign(
        type=_first_of(genes, ("type", "pseudo", "coding", "other")),
        aliases=aliases.astype(object).groupby(loci).agg("|".join).astype("str"),
        start=features["start"].groupby(loci).min(),
        end=features["end"].groupby(loci).max(),
    ).reset_index(names="gene")


def _first_of(rows: pd.DataFrame, columns: tuple[str, ...]) -> pd.Series:
    found = rows[columns[0]]
    for column in columns[1:]:
        found = found.mask(found == "", rows[column])
    return found


def _first_values(rows: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    return rows.mask(rows == "").groupby(groups, sort=False).first().fillna("").astype("str")


def sgd_features(table: Table) -> pd.DataFrame:
    rows = table.read(table.fields)
    # SGD numbers the mitochondrial genome 17.
    remark = rows["status"].where(rows["status"] == "Dubious", "").str.lower()
    remark = remark.mask((rows["chromosome"] == "17") & (remark == ""), "mitochondrial")
    kind = rows["type"].mask((rows["type"] == "ORF") & (remark != ""), remark + " ORF")
    return rows.assign(aliases=rows["aliases"] + "|" + rows["sgdid"], type=kind)
