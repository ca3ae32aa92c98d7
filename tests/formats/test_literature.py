import gzip

import pytest

from pucore.errors import InputError
from pucore.formats.literature import MOST_GENES, read_literature

HEADER = "#tax_id→GeneID→PubMed_ID\n"
ROWS = "9→1246500→9873079\n9606→7157→9843981\n9606→4193→9843981\n9606→7157→20001234\n"
MOUSE = "".join(f"10090→{22000 + at}→{30000000 + at}\n" for at in range(9))
HUMAN = {("7157", 9843981), ("4193", 9843981), ("7157", 20001234)}


def known(text):
    return (text,) if text in ("7157", "4193", "TP53", "MDM2") else ()


def links(reading):
    return set(reading.data.itertuples(index=False, name=None))


@pytest.mark.parametrize("header", [HEADER, ""], ids=["whole", "cut out with grep"])
def test_of_gene2pubmed_only_the_datasets_species_is_kept(file, header):
    content = gzip.compress((header + ROWS + MOUSE).replace("→", "\t").encode())
    reading = read_literature(file(content, "gene2pubmed.gz"), known)
    assert links(reading) == HUMAN
    assert "Kept the rows of taxon 9606, and skipped 10 rows of other species." in reading.notes


def test_a_species_is_found_far_down_a_long_file(file):
    others = "".join(f"{at // 50 + 10}→{at + 10**6}→{at + 10**7}\n" for at in range(200_000))
    assert links(read_literature(file(HEADER + others + ROWS), known)) == HUMAN


def test_without_genes_to_go_by_the_largest_species_is_kept(file):
    assert len(read_literature(file(HEADER + ROWS + MOUSE)).data) == 9


@pytest.mark.parametrize(
    "text",
    [
        "gene,pmid\nTP53,9843981\nTP53,20001234\nMDM2,9843981\nMDM2,9843981\n",
        "TP53→9843981\nTP53→20001234\nMDM2→9843981\n",
        "9843981→TP53\n20001234→TP53\n9843981→MDM2\n",
        "Year;PubMed ID;Symbol\n1998;9843981.0;TP53\n2009;20001234.0;TP53\n1998;9843981.0;MDM2\n",
        "gene→papers\nTP53→PMID:9843981; PMID:20001234\nMDM2→pubmed:9843981\n",
        "gene→pmids\nTP53→[9843981, 20001234]\nMDM2→['9843981']\n",
        "gene→pmid\nTP53→9,843,981\nTP53→20,001,234\nMDM2→9,843,981\n",
        "gene→pmid\nTP53→9 843 981\nTP53→20.001.234\nMDM2→9'843'981\n",
        "gene→reference\nTP53→Lee 1998, PMID 9843981\nMDM2→9843981\n"
        "TP53→https://pubmed.ncbi.nlm.nih.gov/20001234/\n",
    ],
)
def test_any_table_of_genes_and_pubmed_ids_is_read(file, text):
    expected = {("TP53", 9843981), ("TP53", 20001234), ("MDM2", 9843981)}
    assert links(read_literature(file(text), known)) == expected


def test_what_is_left_out_is_reported(file):
    screen = "".join(f"G{at},30000000\n" for at in range(MOST_GENES + 1))
    text = f"gene,pmid\nTP53,9843981\nMDM2,10.1038/35042675\nMYC,\n,20001234\n{screen}"
    reading = read_literature(file(text), known)
    assert links(reading) == {("TP53", 9843981)}
    for why in ("a DOI", "with no paper", "with no gene", f"on more than {MOST_GENES} genes"):
        assert sum(why in note for note in reading.notes) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + MOUSE, "None of its genes is in the dataset.*Entrez"),
        ("gene,paper\nTP53,10.1038/35042675\nMDM2,10.1038/387296a0\n", "Convert DOIs"),
        ("gene,a,b\nTP53,1998,9843981\nMDM2,1998,9843981\n", "which column holds the PubMed"),
        ("tax_id→GeneID\n9606→7157\n9606→4193\n", "which column holds the PubMed"),
        ("TP53\nMDM2\n", "a gene and a PubMed id on each row"),
        ("gene,pmid\n" + "".join(f"G{at},2024\n" for at in range(60)), "more than 50 genes"),
    ],
)
def test_a_file_without_usable_links_is_refused_with_the_cause(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_literature(file(text), known)
