"""Protein embeddings from the ESM-2 language model (Lin et al. 2023)."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.alignment import MANY_PROTEINS
from pucore.datasets.catalogue import DatasetLike, bundled_with, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import check_destination, update_dataset
from pucore.datasets.manifest import ESM_SOURCE
from pucore.datasets.tables import feature_tables, joined_features
from pucore.errors import InputError
from pucore.installation import require_extra

MODEL = ESM_SOURCE.release
#: The model was trained on 1,024 tokens, two of which mark the ends.
MAX_RESIDUES = 1022
#: Among a dataset's tables of features, ESM-2's comes first and has no name.
ESM_TABLE = ""
#: Each batch is cached, so a run that is stopped loses less than this many proteins.
_BATCH = 64
#: A large proteome's values are rounded to multiples of this, which is far below their spread.
_COARSE_STEP = 2**-6


def embed(dataset: DatasetLike, overwrite: bool = False) -> Dataset:
    """Add the embedding of each protein to a dataset, in its folder.

    Embeddings or features from elsewhere stay as further sources, unless `overwrite` is set.
    """
    dataset = load(dataset)
    if not dataset.has("proteins"):
        raise InputError(
            f"The dataset {dataset.name} has no protein sequences to embed. Build it with "
            "--proteins first."
        )
    if (folder := dataset.folder) is None:
        raise InputError(f"The dataset {dataset.name} is only in memory. Save it first.")
    if not has_esm(dataset):
        check_destination(folder)
    others = {} if overwrite else feature_tables(dataset.table("embeddings"))
    if ESM_TABLE in others and not has_esm(dataset):
        name = "features"
        while name in others:
            name = f"earlier {name}"
        others[name] = others[ESM_TABLE]
    others.pop(ESM_TABLE, None)
    table = joined_features({ESM_TABLE: protein_embeddings(dataset.table("proteins"))} | others)
    if has_esm(dataset) and table.equals(dataset.table("embeddings")):
        return dataset
    earlier = dataset.manifest
    kept = (
        s
        for s in earlier.sources
        if s != ESM_SOURCE and not (overwrite and s.kind == ESM_SOURCE.kind)
    )
    update_dataset(
        folder, earlier, replace(earlier, sources=(*kept, ESM_SOURCE)), {"embeddings": table}
    )
    return load(folder)


def protein_embeddings(proteins: pd.DataFrame) -> pd.DataFrame:
    """The `embeddings` table for a `proteins` table. Bundled sequences are not embedded again."""
    sequences = _as_read(proteins)
    vectors = dict(_bundled_vectors())
    missing = sorted(set(sequences) - vectors.keys())
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        with progress.as_part_of("Embedding proteins", start, len(missing)):
            vectors.update(zip(batch, _embedded(batch), strict=True))
    values = np.stack([vectors[sequence] for sequence in sequences])
    return pd.DataFrame(_rounded(values), index=sequences.index.rename(None))


def _rounded(values: np.ndarray) -> np.ndarray:
    """Rounding shrinks the stored file, and hides how machines differ in the last digits."""
    if len(values) > MANY_PROTEINS:
        # Adding 0 turns -0 into 0, so that both compress as one value.
        values = (values / _COARSE_STEP).round() * _COARSE_STEP + 0
    return values.astype(np.float16).astype(np.float32)


@cached(keep=1, on_disk=True)
def _embedded(sequences: list[str]) -> np.ndarray:
    model, rows = load_model(), []
    for sequence in sequences:
        rows.append(model(sequence))
        progress.report("Embedding proteins")
    return np.stack(rows)


@cached(keep=1)
def load_model() -> Callable[[str], np.ndarray]:
    """A function from one sequence to its embedding. The first call downloads the model."""
    require_extra("embed", "Embedding new proteins", "torch", "transformers")
    progress.report("Loading the language model")
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
        model = transformers.AutoModel.from_pretrained(
            MODEL, add_pooling_layer=False, use_safetensors=True
        )
    except OSError as error:
        raise InputError(
            f"The model {MODEL} could not be downloaded. Check the network and try again."
        ) from error

    def embed_one(sequence: str) -> np.ndarray:
        with torch.inference_mode():
            states = model(**tokenizer(sequence, return_tensors="pt")).last_hidden_state
        return states[0, 1:-1].mean(dim=0).numpy()

    return embed_one


def _as_read(proteins: pd.DataFrame) -> pd.Series:
    """By gene, the part of the sequence that the model is given."""
    return proteins.set_index("gene")["sequence"].str[:MAX_RESIDUES]


def has_esm(dataset: Dataset) -> bool:
    return ESM_SOURCE in dataset.manifest.sources


def still_embedded(dataset: Dataset, proteins: pd.DataFrame) -> pd.Index:
    """The genes whose ESM-2 embedding in `dataset` also holds for their sequence in `proteins`."""
    before = _as_read(dataset.table("proteins"))
    return before.index[before == _as_read(proteins).reindex(before.index)]


def _bundled_vectors() -> Iterator[tuple[str, np.ndarray]]:
    for dataset in filter(has_esm, bundled_with("embeddings")):
        table = dataset.features["embeddings"]
        sequences = _as_read(dataset.table("proteins"))[table.index]
        yield from zip(sequences, table.to_numpy(), strict=True)
