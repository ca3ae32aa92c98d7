"""One made-up genome, as each annotator writes it. The DNA is made from the proteins."""

import io

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import Seq, reverse_complement
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

import pucore
from pucore.datasets.building.guess import guess_kind
from pucore.datasets.coverage import coverage
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from tests.datasets.samples import LOCI, as_text, counts, levels, told

TERM = "GO:0006412"


def made_up():
    """Operons of three genes, 20 bases apart, with 400 bases and a change of strand between."""
    random, codon = np.random.default_rng(0), standard_dna_table.back_table
    dna, genes = "", []
    for at, locus in enumerate(LOCI):
        dna += "".join(random.choice(list("ACGT"), 20 if at % 3 else 400))
        protein = "M" + "".join(random.choice(list("ACDEFGHIKLNPQRSTVWY"), 40))
        bases = "GTG" + "".join(codon[residue] for residue in protein[1:]) + "TAA"
        strand = "+-"[at // 3 % 2]
        place = {"start": len(dna) + 1, "end": len(dna) + len(bases), "strand": strand}
        genes.append({"at": at, "locus": locus, "name": f"abc{at}", "protein": protein} | place)
        dna += bases if strand == "+" else reverse_complement(bases)
    return dna + "ACGT" * 100, genes


DNA, GENES = made_up()
FASTA = f">contig1 a made-up bacterium\n{DNA}\n"


def gff(*features, end=""):
    form = "contig1→x→{}→{{start}}→{{end}}→.→{{strand}}→{}→{}\n"
    rows = "".join(
        form.format(kind, "0" if kind == "CDS" else ".", tags) for kind, tags in features
    )
    rna = "contig1→x→tRNA→101→170→.→+→.→ID=r1;locus_tag=ABC_t1;gene=trnA\n"
    return "##gff-version 3\n" + rna + "".join(rows.format(**gene) for gene in GENES) + end


def flat(form, translated=True):
    record = SeqRecord(Seq(DNA), "contig1", "contig1", annotations={"molecule_type": "DNA"})
    record.features.append(
        SeqFeature(
            SimpleLocation(100, 170, 1), "tRNA", qualifiers={"locus_tag": "ABC_t1", "gene": "trnA"}
        )
    )
    for gene in GENES:
        place = SimpleLocation(gene["start"] - 1, gene["end"], int(f"{gene['strand']}1"))
        names = {"locus_tag": gene["locus"], "gene": gene["name"]}
        about = {"product": f"enzyme, kind {gene['at']}", "protein_id": f"WP_{gene['at']}.1"}
        about["GO_process"] = f"{TERM} - translation [Evidence IEA]"
        about |= {"translation": gene["protein"]} if translated else {}
        record.features += [
            SeqFeature(place, "gene", qualifiers=names),
            SeqFeature(place, "CDS", qualifiers=names | about),
        ]
    return record.format(form)


PRODUCT = "product=enzyme%2C kind {at}"
NCBI = gff(
    (
        "gene",
        "ID=gene-{locus};Name={name};gene={name};gene_biotype=protein_coding;"
        "locus_tag={locus};old_locus_tag=OLD{at}%2COLDER{at}",
    ),
    (
        "CDS",
        f"ID=cds-WP_{{at}}.1;Parent=gene-{{locus}};Name=WP_{{at}}.1;"
        f"Ontology_term={TERM};locus_tag={{locus}};{PRODUCT};protein_id=WP_{{at}}.1",
    ),
)
WRITTEN = {
    "NCBI": {"genomic.gff": NCBI, "genomic.fna": FASTA.lower()},
    "Prokka": {
        "p.gff": gff(
            ("CDS", f"ID={{locus}};Name={{name}};gene={{name}};locus_tag={{locus}};{PRODUCT}"),
            end=f"##FASTA\n{FASTA}",
        )
    },
    "Bakta": {
        "b.gff3": gff(
            (
                "CDS",
                f"ID=X_{{at}};Name=enzyme%2C kind {{at}};locus_tag={{locus}};{PRODUCT};"
                f"Dbxref=SO:0001217,{TERM};gene={{name}}",
            ),
            end=f"##FASTA\n{FASTA}",
        )
    },
    "GTF": {
        "g.fa": FASTA,
        "g.gtf": gff(
            (
                "CDS",
                'gene_id "{locus}"; gene "{name}"; locus_tag "{locus}"; '
                'product "enzyme, kind {at}";',
            )
        ),
    },
    "GenBank": {"g.gbk": flat("genbank")},
    "GenBank without translations": {"g.gb": flat("genbank", translated=False)},
    "EMBL": {"g.embl": flat("embl")},
    "a whole download": {
        "g.gbff": flat("genbank"),
        "genomic.gff": NCBI,
        "g.fna": FASTA,
        "protein.faa": ">WP_0.1\nMKLV\n",
    },
}


@pytest.mark.parametrize("writer", WRITTEN)
def test_every_annotator_gives_the_same_dataset(made, tmp_path, writer):
    dataset = made(genome=WRITTEN[writer], expression={"counts.tsv": as_text(counts())})
    assert dataset.genes.index.tolist() == LOCI
    assert dataset.genes.iloc[4][["name", "description"]].tolist() == ["abc4", "enzyme, kind 4"]
    assert dataset.table("proteins")["sequence"].tolist() == [gene["protein"] for gene in GENES]
    places = dataset.table("positions")[["start", "end", "strand"]].to_dict("records")
    assert places == [{key: gene[key] for key in ("start", "end", "strand")} for gene in GENES]
    promoters, end = dataset.table("promoters")["sequence"], GENES[5]["end"]
    assert (promoters[0], promoters[5]) == (DNA[100:400], reverse_complement(DNA[end : end + 300]))
    assert dataset.operon_groups.tolist() == [at // 3 for at in range(60)]
    assert dataset.table("operons")["operon"][0] == "abc0–abc2 (predicted)"
    assert "Operons (predicted)" in coverage(dataset)["source"].tolist()
    with pytest.raises(
        InputError, match=r"\(tRNA\), but this dataset keeps only the protein-coding"
    ):
        gene_matcher(dataset).gene("trnA")
    if writer not in ("Prokka", "GTF"):
        assert dataset.term_labels().classes.at[TERM, "name"] == "translation"
        assert dataset.manifest.labels_from_sequence
    guessed = {guess_kind(tmp_path / name) for name in WRITTEN[writer] if "faa" not in name}
    assert guessed == {"genome"}


@pytest.mark.parametrize("kind", ["genes", "genome"])
@pytest.mark.parametrize(
    "form", ["gene-{locus}", "OLDER{at}", "WP_{at}.1", "WP_{at}", "cds-WP_{at}.1"]
)
def test_counts_may_go_by_any_id_of_the_annotation(made, kind, form):
    ids = [form.format(**gene) for gene in GENES]
    dataset = made(**{kind: {"g.gff": NCBI}}, expression={"e.tsv": levels(ids)})
    assert dataset.table("expression").index.tolist() == LOCI


def test_a_ring_has_a_gene_and_a_promoter_across_its_origin(made):
    record = SeqIO.read(io.StringIO(flat("genbank", translated=False)), "genbank")
    cut = GENES[0]["start"] + 29
    turned = record[cut:] + record[:cut]
    turned.annotations = {"molecule_type": "DNA", "topology": "circular"}
    across = SimpleLocation(len(DNA) - 30, len(DNA), 1) + SimpleLocation(0, 96, 1)
    turned.features.append(SeqFeature(across, "CDS", qualifiers={"locus_tag": LOCI[0]}))
    rings, lines = (made(genome={"g.gb": one.format("genbank")}) for one in (turned, record))
    for table in ("proteins", "promoters"):
        assert rings.table(table).equals(lines.table(table))


def test_exons_are_spliced_and_a_eukaryote_gets_no_operons(drafted):
    rows = []
    for gene in GENES[::3]:
        row = "contig1→x→{}→{}→{}→.→{strand}→{}→{}\n"
        start, end, locus = gene["start"], gene["end"], gene["locus"]
        rows.append(row.format("gene", start, end, ".", f"ID={locus}", **gene))
        rows.append(row.format("mRNA", start, end, ".", f"ID={locus}.t1;Parent={locus}", **gene))
        for left, right in ((start, start + 59), (start + 66, end)):
            rows.append(
                row.format("CDS", left, right, 0, f"ID={locus}.c;Parent={locus}.t1", **gene)
            )
    draft = drafted(genome={"g.gff": "".join(rows), "g.fna": FASTA})
    spliced = [gene["protein"][:20] + gene["protein"][22:] for gene in GENES[::3]]
    assert draft.tables["proteins"]["sequence"].tolist() == spliced
    assert "operons" not in draft.tables
    assert "No operons were predicted" in told(draft)


def test_files_of_their_own_outrank_the_genome(made):
    operons = f"gene→operon\n{LOCI[0]}→mine\n{LOCI[7]}→mine\n"
    proteins = "".join(f">WP_{at}.1 enzyme\nMKLVEE\n" for at in range(60))
    dataset = made(genome={"g.gff": NCBI, "p.faa": proteins}, operons={"o.tsv": operons})
    assert dataset.table("operons")["operon"].tolist() == ["mine", "mine"]
    assert dataset.table("proteins")["sequence"].tolist() == ["MKLVEE"] * 60


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"g.fna": FASTA}, "no genes, only sequence"),
        ({"g.gff": NCBI, "g.fna": FASTA.replace("contig1", "chr9")}, r"\(chr9\).*\(contig1\)"),
        ({"g.gff": NCBI, "g.fna": f">contig1\n{DNA[::-1]}\n"}, "stop inside"),
        ({"g.tsv": levels()}, "A genome is a GenBank"),
        ({"g.gff": NCBI}, "nothing to learn from"),
    ],
)
def test_a_fault_is_named(drafted, files, cause):
    with pytest.raises(InputError, match=cause):
        drafted(genome=files)


@pytest.mark.parametrize(
    "regulators", ["abc0\nabc12\nnothing\n", "abc0, abc12", "TF→family\nabc0→LysR\nabc12→AraC\n"]
)
def test_from_a_genome_counts_and_regulators_to_targets(tmp_path, run_cli, monkeypatch, regulators):
    monkeypatch.chdir(tmp_path)
    files = WRITTEN["NCBI"] | {"tfs.txt": regulators}
    samples = {
        f"{n}.counts": v.to_csv(sep="\t", header=False) for n, v in counts(range(1, 25)).items()
    }
    for name, text in (files | samples).items():
        (tmp_path / name).write_text(text.replace("→", "\t"))
    genome = ("--genome", *WRITTEN["NCBI"])
    code, _, report = run_cli(
        "build", "--regulators", "tfs.txt", *genome, "--expression", *samples, "mine"
    )
    assert code == 0, report
    for method in ("auto", "clr", "genie3", "relevance"):
        best = pucore.predict_targets("mine", "abc0", method).table(9)["gene"]
        assert best.isin(LOCI[:20]).all(), method
    code, out, _ = run_cli("targets", "mine", "--top", 2)
    assert [line.split("\t")[0] for line in out.splitlines()[1:]] == ["abc0"] * 2 + ["abc12"] * 2


def test_every_evidence_code_of_a_qualifier_is_kept(made):
    dataset = made(genome={"g.gb": flat("genbank").replace("Evidence IEA", "Evidence IEA,IMP")})
    assert dataset.table("annotations")["evidence"].value_counts().to_dict() == {
        "IEA": 60,
        "IMP": 60,
    }
    assert not dataset.manifest.labels_from_sequence
