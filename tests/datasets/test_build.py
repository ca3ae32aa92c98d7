import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.auto.evidence import evidence
from pucore.datasets.build import build, preview, write
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.coverage import coverage
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.sources.registry import available_sources
from tests import simulated

GENES = (
    "gene\tname\taliases\ttype\n"
    "YAL001C\tTFC3\tFUN24\tprotein_coding\nYAL002W\tVPS8\tSHARED\tprotein_coding\n"
    "YAL003W\tEFB1\tSHARED\tprotein_coding\nYKL134C\tOCT1\t\tprotein_coding\n"
    "YAL004W\t\t\tprotein_coding\nsnR18\tSNR18\t\tsnoRNA\n"
)
ORF_TABLE = ["YAL001C", "YAL002W", "YAL003W"]
OBO = (
    "format-version: 1.2\n\n[Term]\nid: GO:0000001\nname: parent\nnamespace: biological_process\n\n"
    "[Term]\nid: GO:0000002\nname: child\nnamespace: biological_process\nis_a: GO:0000001\n"
)


def expression(ids, seed=0, level=0):
    values = np.random.default_rng(seed).normal(level, size=(len(ids), 4)).round(3)
    return pd.DataFrame(values, ids, list("abcd")).to_csv(sep="\t", index_label="gene")


@pytest.fixture
def plan(tmp_path):
    """A plan from the text of each file, as `kind=text` or `kind=[text, ...]`."""

    def make(base=None, mends=None, **files):
        inputs = []
        for kind, texts in files.items():
            for number, text in enumerate([texts] if isinstance(texts, str) else texts):
                path = tmp_path / f"{kind}{number}.txt"
                path.write_text(text, encoding="utf-8")
                inputs.append(Input(kind, path, mends=mends or {}))
        return Plan("made", tuple(inputs), base=base)

    return make


@pytest.fixture
def built(plan, tmp_path):
    return lambda **files: build(tmp_path / "made", plan(**files))


def pairs(table, *columns):
    return set(table[list(columns)].itertuples(index=False, name=None))


def test_a_lone_expression_table_keeps_its_ids_and_values(built):
    dataset = built(expression="gene\ta\tb\nNA\t1.5\t\n007\t-2\t0.25\nabc1\t0\t1\n")
    assert list(dataset.genes.index) == ["007", "NA", "abc1"]
    np.testing.assert_array_equal(dataset.table("expression"), [[-2, 0.25], [1.5, np.nan], [0, 1]])


def test_every_spelling_comes_to_the_systematic_id_and_only_coding_genes_with_data_stay(built):
    dataset = built(
        genes=GENES,
        expression=expression(["fun24", " vps8", "1-Oct", "SNR18", "SHARED", "At1g01010"]),
        interactions="gene_a\tgene_b\n4932.YAL003W\tTFC3\nyal001c\tEFB1\nFUN24\tTFC3\n",
    )
    assert list(dataset.genes.index) == [*ORF_TABLE, "YKL134C"]
    assert list(dataset.table("expression").index) == ["YAL001C", "YAL002W", "YKL134C"]
    assert dataset.table("interactions")[["gene_a", "gene_b"]].to_numpy().tolist() == [
        ["YAL001C", "YAL003W"]
    ]


def test_an_id_and_its_name_are_averaged_but_a_mere_alias_beside_them_is_left_out(plan):
    table = "gene,a,b\nTFC3,1,2\nYAL001C,3,-4\nFUN24,9,9\nVPS8,0,1\n"
    draft = preview(plan(genes=GENES, expression=table))
    assert draft.tables["expression"].loc["YAL001C"].tolist() == [2, -1]
    assert "TFC3 = YAL001C" in " ".join(draft.reports[1].notes)
    assert "alias of TFC3" in draft.reports[1].doubts["FUN24"]


def test_a_complex_may_be_written_with_one_stem(built):
    links = "regulator\ttarget\nFlhDC\tfliA\nflhC;flhD\tflhD\n"
    dataset = built(expression=expression(["flhC", "flhD", "fliA"]), regulations=links)
    assert dataset.table("regulators")["genes"].tolist() == ["flhC|flhD"]


def test_doubtful_ids_are_listed_and_can_be_mended(plan):
    files = {"genes": GENES, "expression": expression(["TFC3", "SHARED", "OTC1", "EFB1"])}
    doubts = preview(plan(**files)).reports[1].doubts
    assert "VPS8 (YAL002W) or EFB1 (YAL003W)" in doubts["SHARED"]
    assert "Did you mean OCT1" in doubts["OTC1"]
    mended = preview(plan(**files, mends={"SHARED": "VPS8", "OTC1": "OCT1"}))
    assert not mended.reports[1].doubts
    assert list(mended.tables["expression"].index) == [*ORF_TABLE, "YKL134C"]


def test_a_date_in_a_lone_table_is_flagged_and_found_by_its_only_possible_name(plan, tmp_path):
    lone = plan(expression=expression(["1-Oct", "2-Mar", "ACT1"]))
    doubts = preview(lone).reports[0].doubts
    assert "OCT1" in doubts["1-Oct"]
    assert "MARCH2 or MARCHF2 or MARC2" in doubts["2-Mar"]
    matcher = gene_matcher(build(tmp_path / "made", lone))
    assert (matcher.match("OCT1").gene, matcher.match("MARCH2").gene) == ("1-Oct", "")


@pytest.mark.parametrize(
    ("kind", "header"),
    [("interactions", "gene_a\tgene_b"), ("annotations", "gene\tset"), ("operons", "gene\toperon")],
)
def test_ids_that_barely_overlap_stop_the_build(built, tmp_path, kind, header):
    rows = [f"ENSG{row:05d}\tENSG{row + 1:05d}" for row in range(40)] + ["g1\tENSG00001"]
    with pytest.raises(InputError, match=r"Only 1 of its 4\d ids \(2%\).*ENSG0.*look like g0, g1"):
        built(
            expression=expression([f"g{row}" for row in range(40)]),
            **{kind: "\n".join([header, *rows])},
        )
    assert not (tmp_path / "made").exists()


def test_annotations_alone_are_nothing_to_learn_from(built):
    with pytest.raises(InputError, match="nothing to learn from"):
        built(annotations="gene\tset\nA\tx\n")


def test_gene_sets_need_no_ontology_and_survive_beside_one(built):
    sets = "gene\tterm\nYAL001C\tmy set\nYAL002W\tGO:0000002\nYAL003W\tGO:0009999\n"
    plain = built(expression=expression(ORF_TABLE), annotations=sets).term_labels()
    assert plain.sizes[["GO:0000002", "my set"]].tolist() == [1, 1]
    both = built(expression=expression(ORF_TABLE), annotations=sets, ontology=OBO).term_labels()
    assert both.sizes.to_dict() == {"GO:0000001": 1, "GO:0000002": 1, "my set": 1}


def test_releases_and_networks_stay_apart(built):
    dataset = built(
        interactions=["gene_a\tgene_b\nA1\tB1\nB1\tC1\n", "gene_a\tgene_b\nB1\tA1\n"],
        annotations=["gene\tset\nA1\tx\n", "gene\tset\nA1\tx\nB1\tx\n"],
    )
    assert dataset.term_labels().sizes["x"] == 1
    assert dataset.term_labels("annotations1").sizes["x"] == 2
    assert coverage(dataset)["genes"].tolist() == [3, 2, 1, 2]


def test_regulators_may_be_complexes_synonyms_or_no_gene_at_all(built):
    links = (
        "regulator\ttarget\teffect\nTFC3\tEFB1\t+\nfun24\tEFB1\t-\nFUN24\tVPS8\t-\n"
        "VPS8;EFB1\tTFC3\t+\nEFB1-VPS8\tVPS8\t+\nppGpp\tTFC3\t-\n"
    )
    dataset = built(genes=GENES, expression=expression(ORF_TABLE), regulations=links)
    genes = dataset.table("regulators").set_index("regulator")["genes"]
    named = dataset.table("regulations").assign(by=lambda links: links["regulator"].map(genes))
    assert pairs(named, "by", "target", "sign") == {
        ("YAL001C", "YAL003W", 0),
        ("YAL001C", "YAL002W", -1),
        ("YAL002W|YAL003W", "YAL001C", 1),
        ("YAL002W|YAL003W", "YAL002W", 1),
        ("", "YAL001C", -1),
    }
    assert len(genes) == 3


def test_levels_are_centred_before_they_join_log_ratios(built):
    ids = [f"g{row}" for row in range(30)]
    joined = built(expression=[expression(ids), expression(ids, 1, level=10)]).table("expression")
    assert joined.shape == (30, 8) and joined.columns.is_unique
    np.testing.assert_allclose(joined.iloc[:, 4:].mean(axis="columns"), 0, atol=1e-5)


def test_batches_of_one_experiment_are_joined_as_they_are(built):
    ids = [f"g{row}" for row in range(30)]
    levels = np.random.default_rng(0).normal(10, 2, (30, 1))
    values = (levels + np.random.default_rng(1).normal(0, 0.01, (30, 8))).round(3)
    batches = [pd.DataFrame(half, ids, list("abcd")) for half in np.hsplit(values, 2)]
    joined = built(expression=[batch.to_csv(index_label="gene") for batch in batches])
    np.testing.assert_allclose(joined.table("expression").loc[ids], values, rtol=1e-6)


@pytest.mark.parametrize("level", [0, 10])
@pytest.mark.parametrize("on_top", [False, True])
def test_samples_that_the_dataset_has_are_not_added_again(built, plan, toy, level, on_top):
    """On top of the toy's ratios, levels are stored centred, and so not as in their file."""
    text = expression(simulated.GENES, level=level)
    once = built(base=toy if on_top else None, expression=text)
    notes = preview(plan(base=once, expression=text)).reports[0].notes
    assert notes[-1] == "Left out 4 samples that the dataset has: a, b, c, d."

    table = pd.read_csv(io.StringIO(text), sep="\t", index_col=0).add_prefix("renamed ")
    table[["e", "f"]] = np.random.default_rng(5).normal(level, size=(300, 2))
    longer = preview(plan(base=once, expression=table[::-1].to_csv())).tables["expression"]
    assert list(longer.columns) == [*once.table("expression").columns, "e", "f"]
    assert built(base=once, expression=[text, text]).digest == once.digest


def test_the_same_samples_for_more_genes_are_refused_and_not_dropped(built):
    whole = expression(simulated.GENES)
    with pytest.raises(InputError, match="samples a, b, c, d already, but for fewer genes"):
        built(expression=["\n".join(whole.splitlines()[:200]), whole])


def test_a_draft_is_not_saved_over_what_was_added_to_its_base_meanwhile(built, plan):
    first = built(expression=expression(simulated.GENES))
    draft = preview(plan(base=first, expression=expression(simulated.GENES, seed=1)))
    second = built(base=first, expression=expression(simulated.GENES, seed=2))
    with pytest.raises(InputError, match="built again meanwhile"):
        write(first.folder, draft)
    assert pucore.load(first.folder) == second


def test_builds_on_top_of_one_folder_take_turns_and_lose_nothing(built, tmp_path):
    first = built(expression=expression(simulated.GENES))

    def add(seed):
        (path := tmp_path / f"series{seed}.tsv").write_text(expression(simulated.GENES, seed))
        build(first.folder, Plan("made", (Input("expression", path),), base=first))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, [1, 2, 3]))
    assert pucore.load(first.folder).table("expression").shape == (300, 16)


def test_files_on_top_of_a_dataset_leave_its_genes_and_other_tables_as_they_are(built, toy):
    dataset = built(
        base=toy,
        interactions="gene_a\tgene_b\nsim1\tsim2\nsim3\tAt1g01010\n",
        annotations="gene\tset\nsim1\tmine\nsim2\tmine\n",
    )
    kept = ("hits", "expression", "embeddings", "regulations")
    assert dataset.only(*kept).digest == toy.only(*kept).digest
    assert dataset.manifest.simulated
    for release in (None, "old", "new"):
        expected = toy.term_labels(release).sizes.to_dict() | {"mine": 2}
        assert dataset.term_labels(release).sizes.to_dict() == expected
    links = dataset.table("interactions")
    assert pairs(links[links["network"] != "simulated"], "gene_a", "gene_b") == {("G001", "G002")}


def test_new_names_on_top_of_a_dataset_do_not_land_on_the_wrong_gene(built, toy):
    names = "gene\tname\tdescription\nsim1\tRNA9\tan RNA\nG001\tABC1\ta kinase\nG002\tABC2\tmore\n"
    genes = built(base=toy, genes=names).genes
    assert genes.index.equals(toy.genes.index)
    assert genes.loc["G001"].tolist() == ["ABC1", "sim1", "a kinase"]


def test_the_same_files_give_the_same_dataset_in_any_row_order(built):
    header, *rows = expression([f"g{row}" for row in range(20)]).splitlines()
    first = built(expression="\n".join([header, *rows])).digest
    assert built(expression="\n".join([header, *reversed(rows)])).digest == first


def test_a_table_of_features_is_a_further_source_for_methods_and_evidence(plan, toy, tmp_path):
    fitness = pd.get_dummies(simulated.MODULE, dtype=float).set_axis(simulated.GENES)[:200]
    added = plan(base=toy, embeddings=fitness.add_prefix("screen|").to_csv(index_label="gene"))
    dataset, source = build(tmp_path / "made", added), "embeddings:embeddings0"
    assert available_sources(dataset) == (*available_sources(toy), source)
    np.testing.assert_array_equal(dataset.features["embeddings"], toy.table("embeddings"))
    np.testing.assert_array_equal(dataset.features[source], fitness)
    for method in ("twoclassbal", "auto"):
        result = pucore.rank_genes(dataset, simulated.GENES[:15], method, sources=[source])
        assert set(result.candidates[:10]) == set(range(15, 25))
    assert evidence(result, 20).at[0, "detail"] == "embeddings0 similarity 1.00"


def test_features_of_the_same_name_replace_only_those(built, toy):
    first = built(base=toy, embeddings=expression(simulated.GENES))
    second = built(base=first, embeddings=expression(simulated.GENES[:100], seed=1))
    assert [table.shape for table in second.features.values()] == [(300, 16), (100, 4)]
    assert len(second.manifest.sources) == 1


def test_a_network_or_features_given_twice_count_once(built):
    links = "gene_a\tgene_b\nYAL001C\tYAL002W\nYAL003W\tYAL002W\n"
    dataset = built(interactions=[links, links], embeddings=[expression(ORF_TABLE)] * 2)
    assert available_sources(dataset) == ("interactions", "embeddings")


def test_a_control_of_ones_in_two_series_is_no_repeat(built):
    tables = (
        pd.read_csv(io.StringIO(expression(simulated.GENES[:size], size)), sep="\t")
        for size in (200, 300)
    )
    dataset = built(expression=[table.assign(control=1).to_csv(index=False) for table in tables])
    assert dataset.table("expression").shape == (300, 10)
