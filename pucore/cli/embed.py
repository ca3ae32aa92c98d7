"""`pucore embed`: protein language-model embeddings as one more source."""

import click

from pucore.cli.progress_bars import say
from pucore.datasets.catalogue import load
from pucore.datasets.language_model import embed


@click.command("embed")
@click.argument("dataset")
@click.option("--overwrite", is_flag=True, help="Drop the features from other sources.")
def command(dataset: str, overwrite: bool) -> None:
    """Add ESM-2 embeddings of its proteins to DATASET.

    Proteins that a bundled dataset has are copied from it. Others need the `embed` extra and a
    download of the model. A run that is stopped carries on where it left off.
    """
    before = load(dataset)
    after = embed(before, overwrite)
    proteins, features = after.features["embeddings"].shape
    verb = "already has" if after.digest == before.digest else "now has"
    say(f"{after.name} {verb} embeddings of {proteins:,} proteins, with {features} features each.")
