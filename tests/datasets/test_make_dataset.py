import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.archive import export_zip, import_zip
from pucore.datasets.build import build, make_dataset
from pucore.datasets.building.plan import Input, Plan
from pucore.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

IDS = [f"YAL{number:03d}C" for number in range(1, 9)]
VALUES = np.random.default_rng(0).normal(size=(8, 4)) * [1, 1e-9, 1e3, 1]
LEVELS = pd.DataFrame(VALUES, IDS, ["heat", "cold", "salt", "acid"])
PROTEINS = {gene: "MKVLLEEWQRSTDGHIFYPN"[at:] * 3 for at, gene in enumerate(IDS)}
FRAMES = {
    "genes": pd.DataFrame({"gene": IDS, "name": [f"ABC{at}" for at in range(8)]}),
    "expression": LEVELS.reset_index(names="gene"),
    "embeddings": pd.DataFrame(VALUES[:, ::-1], IDS).reset_index(names="gene"),
    "interactions": pd.DataFrame({"gene_a": IDS[:3], "gene_b": "ABC7", "weight": [0.1, 1 / 3, 1]}),
    "annotations": pd.DataFrame({"gene": IDS[:4], "term": ['heat, "mild"', "cold"] * 2}),
    "regulations": pd.DataFrame({"regulator": "ABC0", "target": IDS[1:4], "sign": [1, -1, 0]}),
    "operons": pd.DataFrame({"gene": IDS[:4], "operon": ["a", "a", "b", "b"]}),
    "positions": pd.DataFrame(
        {"gene": IDS[:2], "chromosome": "I", "start": [1, 90], "end": [60, 150], "strand": "+"}
    ),
}


def test_frames_give_the_tables_that_their_files_give_and_stay_as_they_were(tmp_path):
    inputs = [Input("proteins", tmp_path / "proteins.fasta")]
    inputs[0].path.write_text("".join(f">{gene}\n{text}\n" for gene, text in PROTEINS.items()))
    for kind, frame in FRAMES.items():
        inputs.append(Input(kind, tmp_path / f"{kind}.csv"))
        frame.to_csv(inputs[-1].path, index=False)
    saved = build(tmp_path / "saved", Plan("saved", tuple(inputs)))
    frames = {kind: frame.copy() for kind, frame in FRAMES.items()}
    made = make_dataset(proteins=PROTEINS, **frames)
    assert made.has("hits")
    assert made.manifest.files == saved.manifest.files
    for kind, frame in FRAMES.items():
        pd.testing.assert_frame_equal(frames[kind], frame)


FORMS = {
    "index": LEVELS,
    "named index": LEVELS.rename_axis("locus"),
    "column": LEVELS.assign(gene=IDS).reset_index(drop=True),
    "column, shuffled": LEVELS.reset_index(names="gene").sample(frac=1, random_state=0),
    "single precision": LEVELS.astype("float32"),
    "nullable": LEVELS.astype("Float64"),
    "objects": LEVELS.astype(object),
    "sparse": LEVELS.astype(pd.SparseDtype(float)),
    "categorical ids": LEVELS.set_axis(pd.CategoricalIndex(IDS)),
    "numbered samples": LEVELS.set_axis(range(4), axis=1),
    "grouped samples": pd.concat({"wild type": LEVELS}, axis=1),
    "long": LEVELS.reset_index(names="gene").melt("gene", var_name="sample"),
    "stacked": LEVELS.rename_axis(index="gene", columns="sample").stack(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_keeps_every_digit(form):
    table = make_dataset(expression=FORMS[form]).table("expression")
    assert table.index.tolist() == IDS
    np.testing.assert_array_equal(table, VALUES.astype(np.float32))


@pytest.mark.parametrize(
    "ids", [["#1", "!x", "007", "NA", 'a"b'], [7157, 4609, 1, 10, 672], [7157.0, 1e8, 3.0, 4, 5]]
)
def test_ids_stay_as_they_are_however_many_the_features(ids):
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 100)), ids)
    expected = [gene if isinstance(gene, str) else str(int(gene)) for gene in ids]
    assert make_dataset(embeddings=features).genes.index.tolist() == sorted(expected)


def test_gene_sets_may_be_a_mapping_or_marks():
    sets = {"#1 up": IDS[:2], "down": {IDS[5]}}
    marks = pd.DataFrame({"up": np.arange(8) < 2, "down": np.arange(8) == 5}, IDS)
    for given, up in ((sets, "#1 up"), (marks, "up")):
        rows = make_dataset(expression=LEVELS, annotations=given).table("annotations")
        assert rows.set_index("gene")["term"].to_dict() == {IDS[0]: up, IDS[1]: up, IDS[5]: "down"}


def test_a_negated_annotation_stays_a_negative():
    given = pd.DataFrame({"gene": IDS[:2], "term": "heat", "negated": [False, True]})
    rows = make_dataset(expression=LEVELS, annotations=given).table("annotations")
    assert rows["negated"].tolist() == [False, True]


def test_several_tables_of_a_kind_go_by_their_names():
    sets = FRAMES["annotations"]
    made = make_dataset(expression=LEVELS, annotations={"2020": sets[:2], "2024": sets})
    assert made.manifest.releases == ("2020", "2024")
    assert made.table("annotations")["release"].tolist() == ["2020"] * 2 + ["2024"] * 4


@pytest.mark.parametrize(
    ("given", "warning"),
    [
        ({"annotations": {"up": [*IDS, "nobody"]}}, "annotations: Left out 1 unknown id: nobody"),
        ({"annotations": {"up": [*IDS, None]}}, "annotations: Left out 1 row with no "),
        ({"embeddings": LEVELS.assign(note="text")}, "embeddings: Did not use 1 column: note"),
        ({"embeddings": LEVELS.assign(gap=np.nan)}, "embeddings: Left out 1 feature"),
        ({"promoters": {IDS[0]: "ACGT", IDS[1]: None}}, "promoters: Left out 1 record"),
        ({"expression": LEVELS.T}, "expression: Genes are in columns"),
        ({"expression": LEVELS.abs().round()}, "expression: .* were log-scaled"),
    ],
)
def test_what_is_left_out_or_changed_is_a_warning_at_the_call(given, warning):
    with pytest.warns(UserWarning, match=warning) as caught:
        make_dataset(**{"expression": LEVELS} | given)
    assert caught[0].filename == __file__


def test_log_scaling_can_be_refused():
    counts = LEVELS.abs().round()
    assert make_dataset(expression=counts, log=False).table("expression").equals(counts.astype("f"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"expression": None}, "nothing to learn from"),
        ({"expression": VALUES}, "^expression: Give a DataFrame or a file, not this ndarray"),
        ({"expression": LEVELS[:0]}, "^expression: The table is empty"),
        ({"expression": LEVELS.round().reset_index(drop=True)}, "^expression: .* no gene ids"),
        (
            {"embeddings": {"a": LEVELS.assign(heat=["low", *range(7)])}},
            r"^embeddings\['a'\]: 'low'",
        ),
        ({"annotations": {"up": ["thrA", "thrB"]}}, "^annotations: Only 0 of its 2 ids"),
        ({"annotations": {}}, "^annotations: The table is empty"),
        ({"interactions": pd.DataFrame({"gene": IDS})}, "^interactions: There is only one column"),
        ({"proteins": LEVELS}, "^proteins: Give the columns 'gene' and 'sequence'"),
        ({"proteins": dict.fromkeys(IDS, "ACGT" * 20)}, "^proteins: These are DNA"),
        ({"ontology": LEVELS}, "^ontology: Give an OBO file"),
        ({"base": "nowhere"}, "'nowhere' is not a dataset"),
    ],
)
def test_bad_input_is_refused_by_its_argument(given, message):
    with pytest.raises(InputError, match=message):
        make_dataset(**{"expression": LEVELS} | given)


def test_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert make_dataset(**FRAMES).folder is None
    assert list(Path().iterdir()) == []


def test_it_is_saved_as_a_base_or_as_a_zip(tmp_path):
    made = make_dataset(proteins=PROTEINS, organism="A yeast", **FRAMES)
    saved = build(tmp_path / "saved", Plan("saved", (), base=made))
    unzipped = import_zip(io.BytesIO(export_zip(made)), tmp_path / "unzipped")
    assert saved.digest == unzipped.digest == made.digest
    assert saved.manifest.organism == "A yeast"


def test_a_base_is_a_dataset_or_its_folder(toy):
    sets = {"mine": toy.genes.index[:15]}
    for base in (toy, toy.folder, str(toy.folder)):
        made = make_dataset(annotations=sets, base=base)
        assert made.term_labels().sizes["mine"] == 15
    assert len(pucore.rank_genes(made, toy.genes.index[:15], "psol").table())
