"""What an experiment found: plain tables stamped with what made them, and those in words."""

import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pucore.evaluation.contenders import BASELINES
from pucore.evaluation.experiments.study import Request
from pucore.evaluation.tables import ALL, MEASURES
from pucore.installation import VERSION
from pucore.methods.table import METHODS
from pucore.wording import count

NONE = "–"
#: Ends the name of a contender whose scores are flattered on purpose.
LEAK = " (leak)"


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
    version: str = VERSION

    def __repr__(self) -> str:
        return f"<Findings of {self.request.experiment_name} on {self.dataset_name}>"

    @property
    def kind(self) -> str:
        return self.request.kind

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
            "request": {"experiment": self.request.experiment_name, **dict(self.request.changed)},
            "tables": {
                name: json.loads(table.to_json(orient="split", index=False, double_precision=6))
                for name, table in self.tables.items()
            },
        }
        return gzip.compress(json.dumps(content).encode(), mtime=0)


class Section(NamedTuple):
    title: str
    #: Of text, ready to show.
    table: pd.DataFrame
    caption: str = ""


@dataclass(frozen=True)
class Explanation:
    #: The answer to the experiment's question, in a few sentences.
    verdict: str
    sections: Sequence[Section]

    def to_markdown(self) -> str:
        parts = [self.verdict]
        for title, table, caption in self.sections:
            shown = table.to_markdown(index=False, disable_numparse=True)
            parts += [f"### {title}", shown, caption]
        return "\n\n".join(filter(None, parts))


def title_of(name: str) -> str:
    """A contender's name as a sentence or a figure has it."""
    if name in BASELINES:
        return f"{name.replace('-', ' ').capitalize()} (trivial)"
    if name.endswith(LEAK):
        return title_of(name.removesuffix(LEAK)) + LEAK
    return METHODS[name].title if name in METHODS else name


def scope_words(regulators: int, scope: str) -> str:
    return count(regulators, "regulator") + ("" if scope == ALL else f" {scope}")


def number(value: float, form: str = ".3f") -> str:
    return NONE if pd.isna(value) else format(value, form)


def with_interval(value: float, low: float, high: float, *, form: str = ".3f") -> str:
    bounds = "" if pd.isna(low) else f" ({low:{form}} to {high:{form}})"
    return number(value, form) + bounds


def beside_printed(measured: pd.DataFrame, printed: pd.DataFrame, form: str) -> pd.DataFrame:
    """A row for each method. Each cell is the measured figure, then in brackets any printed one."""
    cells = measured.map(number, form=form)
    in_print = printed.reindex(index=measured.index, columns=measured.columns)
    as_printed = form if form.endswith("%") else "g"
    cells += in_print.map(lambda value: "" if pd.isna(value) else f" [{value:{as_printed}}]")
    return cells.rename_axis(index="Method", columns=None).reset_index()
