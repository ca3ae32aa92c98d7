"""What an annotated genome gives: names, proteins, promoters, positions, terms and operons."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from Bio.Seq import reverse_complement, translate

from pucore.datasets.building.operons import predicted_operons
from pucore.datasets.building.plan import KINDS, Input, Plan
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.formats.files import MAX_GENES, Reading, check_genes
from pucore.formats.genes import gene_table
from pucore.formats.genome import GenomePart
from pucore.formats.positions import placed_genes
from pucore.formats.publishers.genome_features import genes_of
from pucore.wording import Change, count, examples

PROMOTER_LENGTH = 300
_PREDICTED = "Predicted from strand and distance, not found by experiment."
#: The bacterial code, which translates as the standard one does, and that of Mycoplasma.
_USUAL_CODES = (11, 4)
#: With more of its proteins cut short by a stop, the DNA is not that of the annotation.
_MOST_BROKEN = 0.2
_GO_TERM = re.compile(r"(GO:\d{7})(?:(?:(?!GO:\d)[^;])*\[Evidence ([A-Z, ]+))?")

Parts = Sequence[tuple[Input, GenomePart]]


def genome_inputs(parts: Parts, plan: Plan) -> list[Input]:
    """An input of each kind, already read, that the plan has no file of its own for."""
    annotated = [(given, part.features) for given, part in parts if part.features is not None]
    if not annotated:
        raise InputError(
            "This has no genes, only sequence. Add the genome's GFF, or give its GenBank file."
        )
    origin = annotated[0][0]
    features = annotated[0][1]
    for _, more in annotated[1:]:
        features = pd.concat([features, more[~more["locus"].isin(features["locus"])]])
    features = features.reset_index(drop=True)
    dna = _dna_of(features, parts)
    readings = dict(_readings(features, dna, plan))
    inputs = []
    for kind, reading in readings.items():
        if plan.of_kind(kind) and kind not in ("genes", "annotations"):
            title = KINDS[kind].title.lower()
            reading = Reading(
                reading.data[:0], (f"The {title} of their own file are used instead.",)
            )
        source = origin.source
        if kind == "operons":
            source = replace(source or Source(kind, origin.path.name), note=_PREDICTED)
        inputs.append(replace(origin, kind=kind, ready=reading, source=source))
    for given, part in parts:
        if part.features is None and not part.dna:
            unused = Change("These proteins are not used, since the genome gives them.")
            spare = len(readings["proteins"].data) or plan.of_kind("proteins")
            ready = Reading(pd.DataFrame(), (unused,)) if spare else None
            inputs.append(replace(given, kind="proteins", options={}, ready=ready))
    return inputs


def check_genome_size(part: GenomePart, has_more_files: bool) -> None:
    """Refuse too many coding genes before they are translated. Without DNA they are only names."""
    if (features := part.features) is None or features["locus"].nunique() <= MAX_GENES:
        return
    if has_more_files or part.dna:
        coding = features[(features["feature"] == "CDS") & (features["pseudo"] == "")]
        advice = "Give the proteins or the expression of the genes that you want to rank instead."
        check_genes(coding["locus"].nunique(), advice)


def _dna_of(features: pd.DataFrame, parts: Parts) -> dict[str, str]:
    """By the annotation's name for each sequence, which may lack the version."""
    wanted = features["chromosome"].unique()
    dna: dict[str, str] = {}
    for given, part in parts:
        bare = {name.partition(".")[0]: bases for name, bases in part.dna.items()}
        found = {n: b for n in wanted if (b := part.dna.get(n) or bare.get(n.partition(".")[0]))}
        if part.dna and not found:
            raise InputError(
                f"The sequences of {given.path.name} ({examples(part.dna, 3)}) are not those that "
                f"the genes lie on ({examples(wanted, 3)}). Give the FASTA of the whole genome "
                "that was annotated."
            )
        dna = found | dna
    return dna


def _readings(
    features: pd.DataFrame, dna: Mapping[str, str], plan: Plan
) -> Iterator[tuple[str, Reading[pd.DataFrame]]]:
    rows = genes_of(features)
    genes = gene_table(Reading(rows))
    yield "genes", genes
    listed = genes.data["gene"][genes.data["coding"]] if "coding" in genes.data else rows["gene"]
    coding = features[features["locus"].isin(listed)]
    places = placed_genes(Reading(rows)).data
    of_coding = places[places["gene"].isin(listed)]
    yield "proteins", _sequences(proteins(coding, dna), listed, "protein")
    rings = set(features["chromosome"][features["circular"]])
    yield "promoters", _sequences(promoters(of_coding, dna, rings), listed, "promoter")
    yield "positions", Reading(of_coding)
    yield "annotations", _terms(coding)
    if not plan.inherits("operons"):
        operons = predicted_operons(places, dict(genes.data[["gene", "name"]].to_numpy()))
        yield "operons", replace(operons, data=operons.data[operons.data["gene"].isin(listed)])


def _sequences(found: Mapping[str, str], genes: pd.Series, noun: str) -> Reading[pd.DataFrame]:
    frame = pd.DataFrame(found.items(), columns=["gene", "sequence"], dtype="str")
    if not found:
        return Reading(frame, (f"There are no {noun}s. For those, add the genome's FASTA.",))
    how = f", as the {PROMOTER_LENGTH} bases before each gene" * (noun == "promoter")
    lacking = Change.about(genes[~genes.isin(found)], "gene", f"Found no {noun} for {{}}")
    return Reading(frame, (f"Found {count(len(found), noun)}{how}.", *lacking))


def proteins(features: pd.DataFrame, dna: Mapping[str, str]) -> dict[str, str]:
    """Each gene's longest product: as the file gives it, or else translated."""
    coding = features[(features["feature"] == "CDS") & (features["pseudo"] == "")]
    products: dict[tuple[str, ...], list] = {}
    for part in coding.dropna(subset=["start", "end"]).sort_values("start").itertuples():
        product = part.protein_id or part.Parent or part.ID or part.aliases or part.translation
        products.setdefault((part.locus, product), []).append(part)
    found: dict[str, str] = {}
    broken = set()
    for (gene, _), parts in products.items():
        protein = parts[0].translation or _translated(parts, dna.get(parts[0].chromosome, ""))
        if "*" in protein:
            broken.add(gene)
        protein = protein.replace("*", "U" if "Sec" in parts[0].recoded else "X")
        if len(protein) > len(found.get(gene, "")):
            found[gene] = protein
    if len(broken) > max(_MOST_BROKEN * len(found), 5):
        raise InputError(
            f"{len(broken):,} of the {count(len(found), 'protein')} would have a stop inside, so "
            "the DNA is not that of this annotation. Give both from one version of the assembly."
        )
    return found


def _translated(parts: list, chromosome: str) -> str:
    """`parts` are the stretches of one CDS, from left to right."""
    bases = "".join(_stretch(chromosome, int(p.start) - 1, int(p.end), p.circular) for p in parts)
    first = parts[0] if parts[0].strand != "-" else parts[-1]
    bases = bases if first.strand != "-" else reverse_complement(bases)
    phase = int(first.phase) if first.phase.isdecimal() else 0
    bases = re.sub("[^ACGT]", "N", bases[phase : len(bases) - (len(bases) - phase) % 3])
    codes = [int(first.transl_table)] if first.transl_table.isdecimal() else _USUAL_CODES
    protein = min((translate(bases, code).rstrip("*") for code in codes), key=lambda p: "*" in p)
    # Any start codon gives methionine.
    starts = not phase and re.match("[ACGT]TG|AT[ACT]", bases) and protein
    return "M" + protein[1:] if starts else protein


def promoters(places: pd.DataFrame, dna: Mapping[str, str], rings: set[str]) -> dict[str, str]:
    """The bases before each gene's own start, on its strand. A contig's end cuts them short."""
    found = {}
    for gene in places.itertuples():
        first = gene.start - 1 - PROMOTER_LENGTH if gene.strand == "+" else gene.end
        chromosome, is_ring = dna.get(gene.chromosome, ""), gene.chromosome in rings
        upstream = _stretch(chromosome, first, first + PROMOTER_LENGTH, is_ring)
        if bases := re.sub("[^ACGT]", "N", upstream):
            found[gene.gene] = bases if gene.strand == "+" else reverse_complement(bases)
    return found


def _stretch(chromosome: str, start: int, end: int, is_ring: bool) -> str:
    """As a slice, which on a ring may run past either end."""
    if not is_ring or not chromosome:
        return chromosome[max(start, 0) : max(end, 0)]
    first = start % len(chromosome)
    last = first + end - start
    return chromosome[first:last] + chromosome[: max(last - len(chromosome), 0)]


def _terms(features: pd.DataFrame) -> Reading[pd.DataFrame]:
    """Electronic, unless the file gives another evidence code."""
    texts = features["terms"] + ";" + features["references"]
    stated = [
        (gene, term, evidence)
        for gene, text in zip(features["locus"], texts, strict=True)
        for term, codes in _GO_TERM.findall(text)
        for evidence in re.findall("[A-Z]+", codes) or ["IEA"]
    ]
    rows = pd.DataFrame(stated, columns=["gene", "term", "evidence"], dtype="str").drop_duplicates()
    note = f"Found {count(len(rows), 'GO annotation')} of {count(rows['gene'].nunique(), 'gene')}."
    none = (
        "It has no GO terms. For those, add a GAF, or the output of eggNOG-mapper or InterProScan."
    )
    return Reading(rows.assign(aspect="", negated=False), (note if len(rows) else none,))
