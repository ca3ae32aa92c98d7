"""What an experiment found: plain tables, stamped with what made them."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pucore import __version__
from pucore.evaluation.contenders import BASELINES
from pucore.evaluation.experiments.request import Request
from pucore.evaluation.summary import MEASURES


@dataclass(frozen=True, eq=False)
class Findings:
    request: Request
    dataset_name: str
    dataset_digest: str
    simulated: bool
    #: The protocol, then whatever was left out.
    notes: tuple[str, ...]
    #: Always `rows`, the measurements, and `sample`, one fit of each method to check them by.
    tables: Mapping[str, pd.DataFrame]
    version: str = __version__

    def __repr__(self) -> str:
        return f"<Findings of {self.request.experiment_name} on {self.dataset_name}>"

    @property
    def kind(self) -> str:
        return self.request.experiment.kind

    @property
    def rows(self) -> pd.DataFrame:
        return self.tables["rows"]

    @property
    def stamp(self) -> str:
        simulated = ", simulated data" if self.simulated else ""
        data = f"{self.dataset_name} (digest {self.dataset_digest[:12]}{simulated})"
        return f"Measured by pucore {self.version} on {data}, with seed {self.request.seed}."

    def table(self) -> pd.DataFrame:
        """`rows` for the methods, with each class's trivial baselines beside them as columns."""
        rows = self.rows
        if self.kind not in rows:
            return rows
        table = rows[~rows["method"].isin(BASELINES)].reset_index(drop=True)
        for name, baseline in rows[rows["method"].isin(BASELINES)].groupby("method", sort=False):
            measures = baseline.set_index(self.kind)[list(MEASURES)]
            table = table.join(measures.add_prefix(f"{name}_".replace("-", "_")), on=self.kind)
        return table

    def to_bytes(self) -> bytes:
        """Compressed JSON. The same findings give the same bytes."""
        content = vars(self) | {
            "request": {"experiment": self.request.experiment_name, **self.request.options},
            "tables": {
                name: json.loads(table.to_json(orient="split", index=False, double_precision=6))
                for name, table in self.tables.items()
            },
        }
        return gzip.compress(json.dumps(content).encode(), mtime=0)

    @classmethod
    def read(cls, path: Path) -> "Findings":
        content = json.loads(gzip.decompress(path.read_bytes()))
        content["request"] = Request.of(**content["request"])
        content["notes"] = tuple(content["notes"])
        content["tables"] = {name: pd.DataFrame(**t) for name, t in content["tables"].items()}
        return cls(**content)
