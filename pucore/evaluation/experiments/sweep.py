"""One or two parameters of a method over a grid, on the same splits, for several seeds."""

from itertools import product

import pandas as pd

from pucore.errors import InputError
from pucore.evaluation.contenders import Contender
from pucore.evaluation.experiments.findings import (
    Explanation,
    Findings,
    Section,
    title_of,
    with_interval,
)
from pucore.evaluation.experiments.study import Request, Study, as_value
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import MEASURES, Evaluation
from pucore.methods.table import method_named
from pucore.tasks.parameters import Parameter, Value
from pucore.wording import count

#: What is tried of a parameter that is given no values.
USUAL_VALUES = {
    "enlarge": (0, 1, 2, 4, 8),
    "k": (2, 5, 10, 20),
    "m": (1, 3, 6),
    "stop_ratio": (1, 4, 8, 16),
}


def axes(request: Request) -> dict[Parameter, list[Value]]:
    """The varied parameters and their values."""
    if len(request.method) > 1:
        raise InputError("A sweep takes one method.")
    method = method_named(request.method[0].partition(":")[0])
    known = {parameter.name: parameter for parameter in method.parameters}
    found = {}
    for entry in request.vary:
        name, _, listed = entry.partition("=")
        if (parameter := known.get(name.strip().replace("-", "_"))) is None:
            offer = f"it takes {', '.join(known) or 'none'}"
            raise InputError(f"The method {method.name} has no parameter {name}; {offer}.")
        usual = USUAL_VALUES.get(parameter.name) or parameter.choices or parameter.suggested
        values = [as_value(text) for text in listed.split(",") if text] or usual
        if len(set(values)) < 2:
            raise InputError(f"Give two or more values to try (--vary {name}=1,2).")
        found[parameter] = sorted({parameter.checked(value) for value in values})  # type: ignore[type-var]
    if len(found) != len(request.vary) or len(found) > 2:
        raise InputError("A sweep varies one parameter, or two different ones.")
    return found


def plan(study: Study) -> list[Comparison]:
    """A seed draws both the split and the method's own random choices."""
    method, points = study.request.method[0], _points(study.request)
    return [
        (
            study.single_split(seed),
            [
                Contender.of(study.settings(method, seed=seed, **point), name)
                for name, point in points.items()
            ],
        )
        for seed in _seeds(study.request)
    ]


def tabulate(study: Study, evaluations: list[Evaluation]) -> dict[str, pd.DataFrame]:
    points = pd.DataFrame.from_dict(_points(study.request), orient="index")
    by_seed = zip(_seeds(study.request), evaluations, strict=True)
    rows = pd.concat([each.table.assign(seed=seed) for seed, each in by_seed], ignore_index=True)
    return {"rows": rows.join(points, on="method").assign(method=study.request.method[0])}


def spread(findings: Findings, measure: str) -> pd.DataFrame:
    """By the parameters' values: the `mean`, `min` and `max` over seeds of the mean over terms."""
    names = [parameter.name for parameter in axes(findings.request)]
    by_seed = findings.rows.groupby([*names, "seed"])[measure].mean()
    return by_seed.groupby(names).agg(["mean", "min", "max"])


def explain(findings: Findings) -> Explanation:
    parameters = list(axes(findings.request))
    spreads = {measure.upper(): spread(findings, measure) for measure in MEASURES}
    f1 = spreads["F1"]
    values = f1.index.to_frame(index=False).map(_as_text)
    table = values.set_axis([parameter.label for parameter in parameters], axis="columns")
    best = ", ".join(f"{k} = {v}" for k, v in values.iloc[f1["mean"].argmax()].items())
    for title, measured in spreads.items():
        table[title] = [with_interval(*row) for row in measured.to_numpy()]
    seeds = findings.rows["seed"].nunique()
    verdict = (
        f"{title_of(findings.request.method[0])}'s mean F1 runs from {f1['mean'].min():.2f} to "
        f"{f1['mean'].max():.2f} over these settings, and is highest at {best}. Its mean average "
        f"precision runs from {spreads['AP']['mean'].min():.2f} to "
        f"{spreads['AP']['mean'].max():.2f}."
    )
    if seeds > 1:
        verdict += f" A change of seed alone moves F1 by {(f1['max'] - f1['min']).mean():.2f}."
    title = f"Mean over {count(findings.rows['term'].nunique(), 'term')} and {count(seeds, 'seed')}"
    caption = (
        "In brackets, the lowest and the highest seed. The best row was picked on the held-out "
        "genes, so its own figure flatters it."
    )
    return Explanation(verdict, [Section(title, table, caption)])


def _seeds(request: Request) -> range:
    if not request.seeds or request.seeds < 1:
        raise InputError("A sweep needs at least one seed.")
    return range(request.seed, request.seed + request.seeds)


def _points(request: Request) -> dict[str, dict[str, Value]]:
    grid = axes(request)
    names = [parameter.name for parameter in grid]
    points = [dict(zip(names, values, strict=True)) for values in product(*grid.values())]
    return {",".join(f"{k}={v}" for k, v in point.items()): point for point in points}


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:g}"
