"""How a method and its parameters are described."""

import math
from dataclasses import dataclass
from numbers import Real
from pkgutil import resolve_name
from typing import Any

from pucore.errors import InputError

Value = int | float | str | None


@dataclass(frozen=True)
class Parameter:
    """A number between `minimum` and `maximum`, or one of `choices`.

    It is a whole number if `step` is an int. A default of None means that the method decides, as
    `automatic` says. `suggested` are the values that a page offers on a scale too wide to slide.
    """

    name: str
    label: str
    help: str
    default: Value
    minimum: float = 0
    maximum: float = 0
    step: float = 1
    choices: tuple[str, ...] = ()
    suggested: tuple[float, ...] = ()
    automatic: str = ""
    #: Any number of `choices`, joined by commas.
    several: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def whole(self) -> bool:
        return not self.choices and isinstance(self.step, int)

    def checked(self, value: Any) -> Value:
        if value is None:
            return self.default
        if self.several:
            parts = value.split(",") if isinstance(value, str) else value
            return ",".join(sorted({self._choice(part.strip()) for part in parts})) or self.default
        if self.choices:
            return self._choice(value)
        number = float(value) if isinstance(value, Real) else math.nan
        if not self.minimum <= number <= self.maximum or (self.whole and number % 1):
            raise InputError(
                f"{self.label} must be a {'whole number' if self.whole else 'number'} from "
                f"{self.minimum:.10g} to {self.maximum:.10g}, not {value!r}."
            )
        return int(number) if self.whole else number

    def _choice(self, value: Any) -> str:
        if value not in self.choices:
            options = ", ".join(self.choices)
            raise InputError(f"{self.label} must be one of {options}, not {value!r}.")
        return value


@dataclass(frozen=True)
class Method:
    """One row of the table of methods.

    `runner` is "module:name", so that listing methods imports none of them. It names a PU learner
    class, which is fitted on the combined kernel, or a function `(task, settings) -> Scores`.
    """

    name: str
    title: str
    idea: str
    assumption: str
    citation: str
    runner: str
    parameters: tuple[Parameter, ...] = ()
    kinds: tuple[str, ...] = ("term", "regulator", "list")
    #: "weighted": the user picks sources and weights. "learned": sources only. "fixed": neither.
    sources: str = "weighted"
    #: False if it ranks without using the known genes.
    supervised: bool = True
    #: True if a first answer can take minutes, so that a server must not let it block others.
    slow: bool = False
    #: "module:name" of a function `(task, settings)`, if it does not use the combined kernel.
    kernel: str = ""

    def load(self) -> Any:
        return resolve_name(self.runner)
