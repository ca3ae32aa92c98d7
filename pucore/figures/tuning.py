"""Held-out quality over one control's range, or over two, as markup whose points can be clicked.

An element's `data-set` holds the values that a click on it chooses.
"""

import json
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from pucore.figures import style
from pucore.tasks.parameters import Parameter, Value

_WIDTH, _HEIGHT, _INSET, _FOOT = 200, 46, 6, 12
#: A scale spans at least this, so that a control that does nothing looks flat.
_LEAST_SPAN = 0.1


class Point(NamedTuple):
    values: dict[Parameter, Value]
    #: With each seed that has been tried, the run's own first.
    scores: list[float]
    present: bool

    @property
    def default(self) -> bool:
        return all(value == spec.default for spec, value in self.values.items())

    @property
    def spread(self) -> str:
        return f"{min(self.scores):.2f}–{max(self.scores):.2f}" if len(self.scores) > 1 else ""

    def attributes(self, measure: str) -> str:
        words = ", ".join(f"{spec.label} {spec.in_words(v)}" for spec, v in self.values.items())
        if self.scores:
            words += f". {measure} {self.scores[0]:.2f}"
            words += f", and {self.spread} over {len(self.scores)} seeds" * bool(self.spread)
        chosen = json.dumps({s.name: None if v == s.default else v for s, v in self.values.items()})
        return f'data-set="{escape(chosen)}" title="{escape(words)}" aria-label="{escape(words)}"'


def scale_of(points: Sequence[Point]) -> tuple[float, float]:
    scores = [score for point in points for score in point.scores] or [0.0]
    low = max(0.0, min(min(scores), (min(scores) + max(scores) - _LEAST_SPAN) / 2))
    return low, max(*scores, low + _LEAST_SPAN)


def curve(points: Sequence[Point], scale: tuple[float, float], measure: str, default: str) -> str:
    """Its points lie under their places on the slider. `default` names the default's mark."""
    (spec,), (low, high) = points[0].values, scale
    values = [point.values[spec] for point in points]
    xs = [_INSET + share * (_WIDTH - 2 * _INSET) for share in _along_slider(spec, values)]

    def y(score: float) -> float:
        return 4 + (high - score) / (high - low) * (_HEIGHT - _FOOT - 6)

    def path(pick: Callable[[list[float]], float]) -> list[str]:
        return [
            f"{x:.1f},{y(pick(point.scores)):.1f}"
            for x, value, point in zip(xs, values, points, strict=True)
            if point.scores and value is not None
        ]

    lines = (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none">'
        f'<polygon points="{" ".join(path(max) + path(min)[::-1])}"/>'
        f'<polyline points="{" ".join(path(lambda scores: scores[0]))}"/></svg>'
    )
    marks = []
    for x, point in zip(xs, points, strict=True):
        left, top = f"left:{100 * x / _WIDTH:.1f}%", y(point.scores[0] if point.scores else low)
        looks = "present" * point.present + " waiting" * (not point.scores)
        place = f'class="{looks}" style="{left};--top:{top:.1f}px"'
        marks.append(f"<button {place} {point.attributes(measure)}></button>")
        if point.default:
            marks.append(f'<small style="{left}">▲ {default}</small>')
    measured = any(point.scores for point in points)
    note = f"{low:.2f} to {high:.2f}" if measured else "testing…"
    return f'<div class="curve">{lines}{"".join(marks)}<small class="scale">{note}</small></div>'


def _along_slider(spec: Parameter, values: Sequence[Value]) -> list[float]:
    if not spec.suggested:
        return [(float(v or 0) - spec.minimum) / (spec.maximum - spec.minimum) for v in values]
    stops = sorted({*spec.suggested, *values}, key=lambda v: -1 if v is None else float(v))
    return [stops.index(value) / (len(stops) - 1) for value in values]


def grid(rows: Sequence[Sequence[Point]], measure: str, default: str) -> str:
    """Each point has two values: the first differs along a row, and the second between rows."""
    across, down = rows[0][0].values
    low, high = scale_of([point for row in rows for point in row])

    def cell(point: Point) -> str:
        shade = 0.55 * (point.scores[0] - low) / (high - low) if point.scores else 0
        text = f"<b>{point.scores[0]:.2f}</b>" if point.scores else "<b>·</b>"
        note = " ".join([point.spread, f"▲ {default}" * point.default]).strip() or "&nbsp;"
        look = f'class="{"present" * point.present}" '
        look += f'style="background:{style.faint(style.NEGATIVE, round(shade, 2))}"'
        return f"<td><button {look} {point.attributes(measure)}>{text}{note}</button></td>"

    heads = "".join(f"<th>{across.in_words(point.values[across])}</th>" for point in rows[0])
    body = "".join(
        f"<tr><th>{down.in_words(row[0].values[down])}</th>{''.join(map(cell, row))}</tr>"
        for row in rows
    )
    return (
        f'<table class="grid"><tr><th></th><th colspan="{len(rows[0])}">{across.label}</th></tr>'
        f"<tr><th>{down.label}</th>{heads}</tr>{body}</table>"
    )
