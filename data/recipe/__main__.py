"""Build the bundled datasets: `python -m data.recipe SCRATCH [yeast] [ecoli] [human]`."""

import subprocess
import sys
from pathlib import Path

import click

from data.recipe import ecoli, human, yeast
from data.recipe.packages import Packages
from data.recipe.synonyms import write_synonyms
from pucore.datasets.catalogue import load
from pucore.datasets.folder import write_files
from pucore.tasks.term_search import SYNONYMS_FILE

RECIPE = Path(__file__).resolve().parent
ORGANISMS = {"yeast": yeast.extract, "ecoli": ecoli.extract, "human": human.extract}


def pucore(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pucore", *arguments], check=True)


@click.command()
@click.argument("scratch", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(ORGANISMS)))
@click.option("--embed/--no-embed", default=True, show_default=True, help="Add ESM-2 embeddings.")
def main(scratch: Path, names: tuple[str, ...], embed: bool) -> None:
    """Download the sources into SCRATCH, turn them into ordinary files, and run `pucore build`."""
    for name in names or ORGANISMS:
        # Built apart, so that alignments and embeddings are copied from the bundled dataset.
        files, dataset = scratch / name, scratch / "built" / name
        files.mkdir(parents=True, exist_ok=True)
        options = ORGANISMS[name](Packages(scratch), files)
        pucore("build", dataset, "--sources", RECIPE / f"{name}.toml", *options)
        if embed and "--proteins" in options:
            pucore("embed", dataset)
        built = load(dataset)
        write_files(RECIPE.parent / name, built.manifest, built.files().items())
    write_synonyms(Packages(scratch), scratch, SYNONYMS_FILE)


if __name__ == "__main__":
    main()
