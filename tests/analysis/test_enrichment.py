import io

import numpy as np
import pandas as pd
import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

import pucore
from pucore.figures.enrichment import enrichment_figure
from tests.simulated import GENES, module_term

LISTED = [*GENES[50:62], *GENES[76:80], "G200"]


@pytest.mark.parametrize("seed", range(3))
def test_counts_p_and_q_are_those_of_goatools(toy, tmp_path, seed):
    rng = np.random.default_rng(seed)
    screened = sorted({*LISTED, *rng.choice(GENES, 200)})
    listed = sorted({*LISTED, *rng.choice(screened, 25)})
    stanzas = [
        f"[Term]\nid: {row.term}\nname: {row.name}\nnamespace: {row.aspect}\n"
        + f"is_a: {row.parents}\n" * bool(row.parents)
        for row in toy.table("ontology").itertuples()
    ]
    (obo := tmp_path / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    stated = toy.table("annotations").query("release == 'old'").groupby("gene")["term"].agg(set)
    annotated = stated.index.intersection(screened)
    study = GOEnrichmentStudy(
        annotated, stated.to_dict(), GODag(str(obo)), methods=["fdr_bh"], alternative="greater"
    )
    theirs = {one.GO: one for one in study.run_study(set(annotated) & set(listed), prt=None)}
    ours = pucore.enrich(toy, listed, background=screened, max_q=1, fold=False)
    ours = ours[ours["aspect"] != "regulon"]
    assert len(ours) > 5
    for row in ours.itertuples():
        other = theirs[row.term]
        assert (row.shared, row.genes) == (other.study_count, other.pop_count)
        assert (row.listed, row.background) == (other.study_n, other.pop_n)
        assert row.p == pytest.approx(other.p_uncorrected, rel=1e-9, abs=0)
    # goatools also tests the root, which makes one test more.
    best, tests = ours.iloc[0], len(theirs)
    assert best["q"] * tests / (tests - 1) == pytest.approx(
        theirs[best["term"]].p_fdr_bh, rel=1e-9, abs=0
    )


def test_a_parent_with_no_more_to_say_is_folded_and_a_scattered_list_has_nothing(toy):
    table = pucore.enrich(toy, GENES[50:62])
    assert table["term"].tolist() == [module_term(2), "Reg2"]
    assert table["similar"].tolist() == ["family 0 activity", ""]
    assert table.at[0, "members"] == ", ".join(f"sim{row}" for row in range(50, 62))
    unfolded = pucore.enrich(toy, GENES[50:62], fold=False).set_index("term")["folded_into"]
    assert unfolded["GO:2000000"] == module_term(2)
    assert pucore.enrich(toy, GENES[::25]).empty


def test_a_narrow_term_stays_where_a_broad_one_does_not_explain_it(toy):
    sets = {"broad": GENES[:100], "narrow": GENES[:12], "its twin": GENES[:11]}
    dataset = pucore.make_dataset(embeddings=toy.table("embeddings"), annotations=sets)
    table = pucore.enrich(dataset, [*GENES[:7], *GENES[8:12], *GENES[20:100:5]])
    assert sorted(table["name"]) == ["broad", "narrow"]
    assert [bar.text for bar in enrichment_figure(table).data] == [("27 of 100", "11 of 12")]


@pytest.mark.parametrize("seed", range(3))
def test_random_genes_of_those_that_a_collection_covers_have_nothing_enriched(toy, seed):
    rng = np.random.default_rng(seed)
    studied = {f"studied {at}": rng.choice(GENES[:60], 30, replace=False) for at in range(10)}
    others = {f"other {at}": GENES[at::6] for at in range(6)}
    collections = {
        name: pd.DataFrame(sets.items(), columns=["term", "gene"]).explode("gene")
        for name, sets in (("studied", studied), ("others", others))
    }
    dataset = pucore.make_dataset(embeddings=toy.table("embeddings"), annotations=collections)
    assert pucore.enrich(dataset, rng.choice(GENES[:60], 25, replace=False)).empty
    assert pucore.enrich(dataset, studied["studied 0"])["background"].tolist()[0] <= 60


def test_a_whole_table_of_results_is_its_own_background(saved_toy, run_cli, tmp_path):
    table = pd.DataFrame({"gene": GENES[:120], "padj": 0.8})
    table.loc[50:61, "padj"] = 0.001
    table.to_csv(file := tmp_path / "results.csv", index=False)
    _, out, err = run_cli("enrich", "toy", file)
    expected = pucore.enrich("toy", GENES[50:62], background=GENES[:120])
    assert pd.read_csv(io.StringIO(out), sep="\t")["p"].tolist() == pytest.approx(
        expected["p"], rel=1e-9, abs=0
    )
    assert "against the 120 genes in your table" in err


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"background": LISTED}, "no gene beyond the list"),
        ({"background": ["ENSG1", "ENSG2"]}, "0 of the 2 ids in the background"),
        ({"max_q": 0}, "above 0"),
    ],
)
def test_bad_choices_are_refused(toy, choices, cause):
    with pytest.raises(pucore.InputError, match=cause):
        pucore.enrich(toy, LISTED, **choices)
