"""A dataset saved in any format version opens whole. Each zip holds 50 simulated genes."""

import io
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.archive import export_zip, import_zip
from pucore.datasets.manifest import FORMAT_VERSION
from pucore.datasets.tables import TABLES
from pucore.sources.registry import available_sources, sources_of
from tests.simulated import module_term

#: By format, the group and date of each table of features. Formats before 5 cannot state them.
FEATURES = {
    1: [("unnamed features", "")],
    **{version: [("unnamed features", ""), ("fitness", "")] for version in (2, 3, 4)},
    **{version: [("features", ""), ("expression", "2024-04")] for version in (5, 6)},
}
#: The first format that has each of these tables.
SINCE = {"absent": 3, "literature": 6}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("way", ["folder", "zip", "zip exported again"])
def test_it_opens_with_every_value_and_ranks(tmp_path, version, way):
    packed = Path(__file__).with_name("formats") / f"format-{version}.zip"
    zipfile.ZipFile(packed).extractall(tmp_path)
    folder = tmp_path / packed.stem
    stated = tomllib.loads((folder / "dataset.toml").read_text())
    assert stated["format_version"] == version
    dataset = import_zip(packed, tmp_path / "in") if way == "zip" else pucore.load(folder)
    if way == "zip exported again":
        dataset = import_zip(io.BytesIO(export_zip(dataset)), tmp_path / "in")

    assert dataset.manifest.simulated
    assert dataset.manifest.versions == [("old", "new"), *[("sets",)] * (version > 2)]
    for source, fields in zip(dataset.manifest.sources, stated["sources"], strict=True):
        assert vars(source).items() >= ({"notice": ""} | fields).items()
    later = {name for name, first in SINCE.items() if version < first}
    assert not any(map(dataset.has, later))
    for name in set(TABLES) - {"embeddings", *later}:
        stored = pd.read_csv(next(folder.glob(f"{name}.*")), sep="\t", dtype={"chromosome": str})
        opened = dataset.table(name).reset_index(drop=name != "expression").replace("", np.nan)
        pd.testing.assert_frame_equal(opened, stored, check_dtype=False)
    with np.load(next(folder.glob("embeddings.*"))) as stored:
        np.testing.assert_array_equal(dataset.table("embeddings"), stored["values"])
    further = ("embeddings:fitness",) if version > 1 else ()
    assert available_sources(dataset)[3:] == ("embeddings", *further)
    features = [sources_of(dataset)[name] for name in ("embeddings", *further)]
    assert [(source.group, source.date) for source in features] == FEATURES[version]
    # By chance, all five hidden genes would be in the top third for one order in 560.
    best = pucore.predict_function(dataset, module_term(0)).candidates[:10]
    assert set(range(20, 25)) <= set(best)
