"""The figures that the two papers print, and how their data differ from a dataset's."""

import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.evaluation.experiments.findings import Section
from pucore.evaluation.tables import GROUPS

CHEN = "Chen et al. 2010, BMC Genomics 11(Suppl 2):S11"
CERULO = "Cerulo and Ceccarelli's 2010 slides, which quote Mordelet and Vert 2008"
IN_BRACKETS = "Measured here, with the printed figure in square brackets."


def _chen_table(*rows: tuple[float, ...]) -> pd.DataFrame:
    return pd.DataFrame(rows, ["twoclass", "twoclassbal", "psol", "spe-rne"], list(GROUPS))


NOTHING_RECALLED = _chen_table((31, 8, 3, 1), (0, 0, 0, 0), (22, 6, 0, 1), (0, 0, 0, 0))
MEAN_F1 = _chen_table(
    (0.1679, 0.1881, 0.3641, 0.3675),
    (0.0912, 0.1329, 0.2877, 0.3785),
    (0.2094, 0.2223, 0.4006, 0.3999),
    (0.5545, 0.6589, 0.5639, 0.4848),
)
F1_VARIANCE = _chen_table(
    (0.0636, 0.0929, 0.1034, 0.0536),
    (0.0142, 0.0083, 0.0462, 0.0215),
    (0.0594, 0.0813, 0.0629, 0.0456),
    (0.0523, 0.0485, 0.0359, 0.0420),
)
LATER_AUROC = _chen_table(
    (0.5081, 0.7448, 0.7743, 0.7044),
    (0.5207, 0.7529, 0.8002, 0.7118),
    (0.5313, 0.7626, 0.7726, 0.7142),
    (0.6827, 0.7969, 0.8084, 0.7266),
)
#: Table 6: each gene, and how many rightly predicted terms are listed for it.
MOST_CONFIRMED = {
    "YKR084C": 10,
    "YEL030W": 8,
    "YDR332W": 8,
    "YBR025C": 7,
    "YMR078C": 6,
    "YLR035C": 6,
    "YGL175C": 6,
    "YLR419W": 6,
    "YNL001W": 5,
    "YJL057C": 5,
}
RECALL_AT_PRECISION = pd.DataFrame(
    [(0.445, 0.176), (0.075, 0.055), (0.047, 0.033), (0.01, 0), (0.01, 0)],
    ["sirene", "clr", "relevance", "aracne", "bayesian-network"],
    ["recall_at_60", "recall_at_80"],
)


def chen_data(dataset: Dataset, labels: Labels, keys: list[str], later: str = "") -> pd.DataFrame:
    aspects = labels.classes.loc[keys, "aspect"]
    known = labels.annotated(aspects.mode().iloc[0]).sum()
    pairs = len(dataset.table("interactions"))
    rows = [
        ("Genes", "5,873 of yeast", _genes(dataset)),
        ("With a known function", "3,796", f"{known:,}"),
        ("Annotation", "April 2007", str(labels.origin["release"])),
        ("Later annotation", "December 2008", later),
        ("Expression", "294 arrays, for all genes", _arrays(dataset)),
        ("Interactions", "BioGRID 2.0.30", f"{pairs:,} pairs"),
        ("Terms", "99, chosen by biologists and not listed", f"{len(keys):,}"),
    ]
    return _data_table([row for row in rows if row[2]])


def cerulo_data(dataset: Dataset, labels: Labels, keys: list[str]) -> pd.DataFrame:
    links = labels.positive[:, labels.classes.index.get_indexer(keys)]
    targets = (links.sum(axis=1) > 0).sum()
    return _data_table(
        [
            ("Genes", "4,345 of E. coli", _genes(dataset)),
            ("Expression", "445 arrays, for all genes", _arrays(dataset)),
            ("Regulators", "154, from RegulonDB 5", f"{len(keys):,} tested"),
            ("Genes with a known regulator", "1,211", f"{targets:,}, in {links.nnz:,} links"),
        ]
    )


def data_section(table: pd.DataFrame, source: str) -> Section:
    return Section("How the data differ", table, f"The printed figures are from {source}.")


def _data_table(rows: list[tuple[str, str, str]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["Data", "In print", "Here"])


def _genes(dataset: Dataset) -> str:
    return f"{len(dataset):,} of {dataset.name}"


def _arrays(dataset: Dataset) -> str:
    genes, samples = dataset.table("expression").shape
    return f"{samples:,} samples, for {genes:,} genes" if genes else "none"
