"""Small input files cut from the bundled data, to try the Data page with and to copy from."""

import io
import zipfile

import numpy as np
import pandas as pd

from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.formats.export import table_bytes

_GENE_SETS = {
    "ribosome": "GO:0022626",
    "ribosome merger": "GO:0030684",
    "respiration": "GO:0045333",
    "carbohydrate breakdown": "GO:0016052",
    "oxidative stress response": "GO:0006979",
    "protein folding": "GO:0006457",
}
_REGULATORS = ("Fur", "LexA", "PurR", "ArgR", "FlhDC", "CysB")
_OTHER_GENES, _SAMPLES = 300, 60


def yeast_files() -> dict[str, bytes]:
    """By file name: a spreadsheet, gene sets, gene names, a network and proteins."""
    yeast = load("yeast")
    labels, expression = yeast.term_labels(), yeast.table("expression")
    measured = expression.index[expression.notna().mean(axis="columns") > 0.65]
    sets = {
        name: yeast.genes.index[labels.positives(term)].intersection(measured)
        for name, term in _GENE_SETS.items()
    }
    genes = _with_others(np.concatenate(list(sets.values())), measured)
    links = yeast.table("interactions")
    links = links[links["gene_a"].isin(genes) & links["gene_b"].isin(genes)]
    proteins = yeast.table("proteins").set_index("gene")["sequence"][genes]
    gmt = ("\t".join([name, _GENE_SETS[name], *members]) for name, members in sets.items())
    return {
        "expression.xlsx": table_bytes(_expression(yeast, genes), "xlsx"),
        "gene-sets.gmt": "\n".join(gmt).encode(),
        "gene-names.csv": table_bytes(yeast.genes.loc[genes].reset_index(), "csv"),
        "interactions.tsv": table_bytes(links[["gene_a", "gene_b"]], "tsv"),
        "proteins.fasta": "".join(f">{g}\n{text}\n" for g, text in proteins.items()).encode(),
    }


def ecoli_files() -> dict[str, bytes]:
    """By file name: expression, regulations, operons and gene names."""
    ecoli = load("ecoli")
    links, operons, regulators = map(ecoli.table, ("regulations", "operons", "regulators"))
    links = links[links["regulator"].isin(_REGULATORS)]
    encoding = regulators.set_index("regulator")["genes"][list(_REGULATORS)].str.split("|")
    wanted = np.concatenate([links["target"], encoding.explode()])
    genes = _with_others(wanted, ecoli.table("expression").index)
    return {
        "expression.csv": table_bytes(_expression(ecoli, genes), "csv"),
        "gene-names.csv": table_bytes(ecoli.genes.loc[genes].reset_index(), "csv"),
        "regulations.tsv": table_bytes(links[links["target"].isin(genes)], "tsv"),
        "operons.tsv": table_bytes(operons[operons["gene"].isin(genes)], "tsv"),
    }


def examples_zip() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, files in (("yeast", yeast_files()), ("ecoli", ecoli_files())):
            credits = (f"{s.name}: {s.credit}. {s.licence}." for s in load(name).manifest.sources)
            about = [f"Cut from pucore's {name} dataset, whose sources are:", *credits]
            archive.writestr(f"{name}-sources.txt", "\n".join(dict.fromkeys(about)))
            for file, content in files.items():
                archive.writestr(f"{name}/{file}", content)
    return buffer.getvalue()


def _with_others(wanted: np.ndarray, measured: pd.Index) -> pd.Index:
    """The wanted genes among those measured, and an even sample of the others."""
    others = measured.difference(wanted)
    return measured.intersection(wanted).union(others[:: len(others) // _OTHER_GENES])


def _expression(dataset: Dataset, genes: pd.Index) -> pd.DataFrame:
    table = dataset.table("expression").loc[genes]
    table = table.loc[:, table.notna().mean() > 0.9]
    return table.iloc[:, :: table.shape[1] // _SAMPLES].astype(float).round(2).copy().reset_index()
