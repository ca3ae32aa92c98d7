"""What a method's controls would do: which values to try, and their held-out quality."""

import math
from dataclasses import replace

import numpy as np

from pucore.errors import InputError
from pucore.evaluation.held_out import cross_validated
from pucore.tasks.method import Method, Settings
from pucore.tasks.parameters import SEED, Parameter, Value
from pucore.tasks.task import Task

MEASURES = {"ap": "Average precision", "f1": "F1"}
SEEDS = 3
#: Along a control's range. Most happens at the low end.
_TRIED_AT = (0, 0.1, 0.25, 0.55, 1)

Quality = dict[str, float]


def tunable(method: Method) -> list[Parameter]:
    """The controls that are quick enough to try out."""
    return [p for p in method.parameters if method.learner and not method.slow and not p.choices]


def tried_values(spec: Parameter, present: Value) -> list[Value]:
    """Ascending, after None if the method can decide. The default and `present` are among them."""
    if spec.suggested:
        spread = [spec.suggested[round(at * (len(spec.suggested) - 1))] for at in _TRIED_AT]
    else:
        steps = np.round(np.array(_TRIED_AT) * (spec.maximum - spec.minimum) / spec.step)
        spread = (spec.minimum + steps * spec.step).round(6).tolist()
    values = {spec.checked(value) for value in (*spread, spec.default, present)}
    return sorted(values, key=lambda value: -math.inf if value is None else float(value))


def with_values(settings: Settings, **values: Value) -> Settings:
    return replace(settings, values=tuple((settings.parameters | values).items()))


def with_each_seed(settings: Settings) -> list[Settings]:
    """Its own seed comes first."""
    seeds = ((settings.seed + step) % (int(SEED.maximum) + 1) for step in range(SEEDS))
    return [replace(settings, seed=seed) for seed in seeds]


def quality(task: Task, settings: Settings) -> Quality:
    """From the very test that is shown beside an answer. Empty where these settings are refused."""
    try:
        test = cross_validated(task, settings)
    except InputError:
        return {}
    return {measure: getattr(test, measure) for measure in MEASURES}
