import pytest

from pucore.errors import InputError
from pucore.formats.interactions import read_interactions
from tests.formats.samples import knowing, known, rows, said

LINKS = [("YAL001C", "YAL002W"), ("YAL001C", "YAL003W"), ("YAL005C", "YAL007C")]


def lines(pattern):
    return "".join(pattern.format(a, b) + "\n" for a, b in LINKS)


def pairs(reading):
    return rows(reading, "gene_a", "gene_b")


SAVED = {
    "bare.txt": lines("{} {}"),
    "both-ways.txt": lines("{0} {1}\n{1} {0}\n{0} {0}"),
    "named.csv": "Protein A,Protein B\n" + lines("{},{}"),
    "own-words.csv": "left,right\n" + lines("{},{}"),
    "among-others.csv": "pmid,bait,method,prey\n" + lines("123,{},two hybrid,{}"),
    "cytoscape.sif": "YAL001C pp YAL002W YAL003W\nYAL005C pp YAL007C\nYAL008W\n",
    "sif.txt": lines("{}→pp→{}") + "YAL002W→gi→YAL008W\n",
    "typed.tsv": "a→b→type\n" + lines("{}→{}→physical") + "YAL002W→YAL008W→genetic\n",
    "title.txt": "Interactions found\n\n" + lines("{} {}"),
    "pubmed.txt": "YAL001C YAL002W 11283351\nYAL001C YAL003W 16554755\nYAL005C YAL007C 16554755\n",
    "two-kinds-of-id.tsv": "GeneA→GeneB→SymbolA→SymbolB\n" + lines("100→728→{}→{}"),
    "matrix.csv": ",YAL001C,YAL002W,YAL003W,YAL005C,YAL007C\nYAL001C,1,1,1,0,0\n"
    "YAL002W,1,1,0,0,0\nYAL005C,0,0,0,1,1\n",
    "networkx.txt": lines("{} {} {{}}"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_edge_list_gives_each_pair_once(file, name):
    reading = read_interactions(file(SAVED[name], name), known)
    assert rows(reading, "gene_a", "gene_b", "weight") == [(*p, 1) for p in LINKS]


def test_numeric_ids_stay_ids(file):
    assert pairs(read_interactions(file("0 1\n1 7157\n"))) == [("0", "1"), ("1", "7157")]


def test_weights_are_scaled_and_can_be_cut(file):
    path = file("a;b;score\nA1;B1;2,5\nB1;A1;5\nA1;C1;10\nA1;D1;-1\nTotal;;16,5\n")
    assert rows(read_interactions(path)) == [("A1", "B1", 0.5), ("A1", "C1", 1)]
    assert pairs(read_interactions(path, min_score=6)) == [("A1", "C1")]


def test_a_p_value_is_no_weight(file):
    assert rows(read_interactions(file("a,b,p-value\nA1,B1,0.001\n"))) == [("A1", "B1", 1)]


def biogrid(organism, extra=""):
    both = ["Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms"]
    header = [f"{name} Interactor {side}" for name in both for side in "AB"]
    header += ["Experimental System", "Experimental System Type", "Author", "Publication Source"]
    header += [f"{organism} Interactor {side}" for side in "AB"]
    records = [
        "11→12→1→2→YAL001C→YAL002W→TFC3→VPS8→-→-→Two-hybrid→physical→Ito T→1→559292→559292",
        "11→13→1→3→YAL001C→-→TFC3→EFB1→-→TEF5→Co-purification→physical→Ho Y→1→559292→559292",
        "11→11→1→1→YAL001C→YAL001C→TFC3→TFC3→-→-→Two-hybrid→physical→Ito T→1→559292→559292",
        "11→14→1→4→YAL001C→YAL005C→TFC3→SSA1→-→-→Dosage Rescue→genetic→Li Z→1→559292→559292",
        "11→99→1→9→YAL001C→-→TFC3→ERP2→-→-→Two-hybrid→physical→Li Z→1→559292→9606",
    ]
    body = "".join(f"{at}→{record}{'→-' * bool(extra)}\n" for at, record in enumerate(records))
    return "→".join(["#BioGRID Interaction ID", *header]) + f"{extra}\n{body}"


@pytest.mark.parametrize(
    "text",
    [biogrid("Organism"), biogrid("Organism ID", "→SWISS-PROT Accessions Interactor A")],
    ids=["TAB2", "TAB3"],
)
def test_biogrid_is_physical_within_one_species_and_falls_back_through_ids(file, text):
    reading = read_interactions(file(text))
    assert pairs(reading) == [("EFB1", "YAL001C"), ("YAL001C", "YAL002W")]
    for words in ("1 genetic interaction", "1 link involving another species", "with itself"):
        assert words in said(reading)
    assert ("YAL001C", "YAL005C") in pairs(read_interactions(file(text), genetic=True))
    by_other_ids = read_interactions(file(text), knowing("TFC3", "12", "TEF5"))
    assert pairs(by_other_ids) == [("12", "TFC3"), ("TEF5", "TFC3")]


def mitab(a, b, kind='"MI:0915"(physical association)', species=559292):
    link = "entrez gene/locuslink:"
    cells = [f"{link}{len(a)}1", f"{link}{len(b)}2", f"biogrid:1|{link}{a}", f"biogrid:2|{link}{b}"]
    cells += ["-", "-", 'psi-mi:"MI:0018"(two hybrid)', '"Ito T (2001)"', "pubmed:1"]
    cells += ["taxid:559292", f"taxid:{species}", f"psi-mi:{kind}", "psi-mi:x", "biogrid:1", "-"]
    return "→".join(cells) + "\n"


MITAB_HEADER = (
    "#ID Interactor A→ID Interactor B→Alt IDs Interactor A→Alt IDs Interactor B"
    "→Aliases Interactor A→Aliases Interactor B→Interaction Detection Method→Publication 1st Author"
    "→Publication Identifiers→Taxid Interactor A→Taxid Interactor B→Interaction Types"
    "→Source Database→Interaction Identifiers→Confidence Values\n"
)


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("header", ["", MITAB_HEADER])
def test_mitab(file, header, guide):
    text = header + mitab("TFC3", "VPS8") + mitab("TFC3", "MYC", species=9606)
    text += mitab("TFC3", "SSA1", '"MI:0794"(synthetic genetic interaction defined by inequality)')
    assert pairs(read_interactions(file(text), guide)) == [("TFC3", "VPS8")]


def test_string_scores_are_cut_visibly(file):
    text = "protein1 protein2 combined_score\n"
    text += "4932.A 4932.B 750\n4932.B 4932.A 750\n4932.A 4932.C 200\n"
    reading = read_interactions(file(text))
    assert rows(reading) == [("4932.A", "4932.B", 0.75)]
    assert "400 or more" in said(reading)
    assert "can leak GO labels" in said(reading)
    for cut in (150, 0.15):
        assert len(read_interactions(file(text), min_score=cut).data) == 2


@pytest.mark.parametrize(
    "text",
    [
        "protein1 protein2 neighborhood fusion cooccurence coexpression experimental database "
        "textmining combined_score\nA B 0 0 0 500 600 900 0 979\nA C 0 0 0 0 0 900 950 994\n",
        "#node1→node2→coexpression→experimentally_determined_interaction→database_annotated"
        "→automated_textmining→combined_score\nA→B→0.5→0.6→0.9→0→0.979\nA→C→0→0→0.9→0.95→0.994\n",
    ],
    ids=["detailed", "web export"],
)
def test_string_leaves_out_the_channels_that_leak_labels(file, text):
    # Two independent channels, with the prior of 0.041 counted once.
    expected = 1 - 0.5 * 0.4 / (1 - 0.041)
    assert rows(read_interactions(file(text))) == [("A", "B", pytest.approx(expected))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("YAL001C\nYAL002W\n", "only one column"),
        ("gene,s1,s2,s3,s4\nA1,1,0,1,1\nB1,0,1,0,0\n", "table of numbers"),
        ("A1 A1\nB1 B1\n", "No link between two genes is left"),
    ],
)
def test_a_fault_is_named(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_interactions(file(text))
