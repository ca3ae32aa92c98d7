"""The command and the Python lines that give a result again."""

import json
import shlex
from typing import Any

import numpy as np

from pucore.api.result import Result
from pucore.datasets.catalogue import BUNDLED
from pucore.installation import BUNDLED_FOLDER

_COMMANDS = {"term": "function", "regulator": "targets", "list": "rank"}
_FUNCTIONS = {"term": "predict_function", "regulator": "predict_targets", "list": "rank_genes"}
_FLAGS = {"excluded_evidence": "--exclude-evidence"}


def command_lines(result: Result, top: int) -> str:
    """For a POSIX shell. A gene list is first written to a file."""
    task, settings = result.task.stated, result.settings
    lines, words = [], ["pucore", _COMMANDS[task.kind], _dataset_name(result)]
    if task.kind == "list":
        lines.append(_writing(_ids(result, task.positive), "genes.txt"))
        words.append("genes.txt")
        if task.known_negative.any():
            lines.append(_writing(_ids(result, task.known_negative), "negatives.txt"))
            words += ["--negatives", "negatives.txt"]
    else:
        words += [f"--{task.kind}", task.key]
    if result.task.before:
        rows = [f"{gene},{fate}" for fate, genes in _outcomes(result).items() for gene in genes]
        lines.append(_writing(["gene,outcome", *rows], "outcomes.csv"))
        words += ["--outcomes", "outcomes.csv"]
    words += ["--method", settings.method_name]
    for name, value in _choices(result).items():
        text = (",".join(value) or "none") if isinstance(value, list) else str(value)
        words += [_FLAGS.get(name, "--" + name.replace("_", "-")), text]
    for source, weight in settings.sources or ():
        words += ["--source", f"{source}={weight}"]
    for name, value in result.filters.chosen.items():
        flag = f"--{name.replace('_', '-')}"
        each = value if isinstance(value, tuple) else [value]
        words += [flag if one is True else f"{flag}={one}" for one in each]
    return "\n".join([*lines, shlex.join([*words, "--top", str(top)])])


def python_lines(result: Result, top: int) -> str:
    task, settings = result.task.stated, result.settings
    question = _ids(result, task.positive) if task.kind == "list" else task.key
    keywords = {"method": settings.method_name, **_choices(result)}
    if task.kind == "list" and task.known_negative.any():
        keywords["negatives"] = _ids(result, task.known_negative)
    if settings.sources:
        keywords["sources"] = dict(settings.sources)
    arguments = [_literal(_dataset_name(result)), _literal(question)]
    arguments += [f"{name}={_literal(value)}" for name, value in keywords.items()]
    listed = "".join(f"    {argument},\n" for argument in arguments)
    call = f"result = pucore.{_FUNCTIONS[task.kind]}(\n{listed})"
    if result.task.before:
        fates = "".join(f"    {k}={_literal(ids)},\n" for k, ids in _outcomes(result).items())
        call += f".with_outcomes(\n{fates})"
    if chosen := result.filters.chosen:
        filters = ", ".join(f"{name}={_literal(value)}" for name, value in chosen.items())
        call += f".filtered({filters})"
    return f"import pucore\n\n{call}\ntable = result.table({top})"


def _choices(result: Result) -> dict[str, Any]:
    return {**result.task.labels.origin, **result.settings.changed, "seed": result.settings.seed}


def _outcomes(result: Result) -> dict[str, list[str]]:
    task = result.task
    return {"confirmed": _ids(result, task.confirmed), "refuted": _ids(result, task.refuted)}


def _dataset_name(result: Result) -> str:
    dataset = result.task.dataset
    shadowed = dataset.reference in BUNDLED and dataset.folder != BUNDLED_FOLDER / dataset.reference
    return f"./{dataset.reference}" if shadowed else dataset.reference


def _ids(result: Result, mask: np.ndarray) -> list[str]:
    return result.task.dataset.genes.index[mask].tolist()


def _writing(ids: list[str], file: str) -> str:
    return f"printf '%s\\n' {shlex.join(ids)} > {file}"


def _literal(value: object) -> str:
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
