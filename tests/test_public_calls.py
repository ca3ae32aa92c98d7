"""Each public call names its keywords, and its docstring follows its signature and runs."""

import doctest
import inspect
import re
from dataclasses import fields

import pytest

import pucore
from pucore.evaluation.experiments.table import EXPERIMENTS
from pucore.methods.table import methods_for
from pucore.tasks.ranking import Filters

CALLS = {name: getattr(pucore, name) for name in pucore.__all__} | {
    f"{owner.__name__}.{name}": method
    for owner in (pucore.Result, pucore.Question)
    for name, method in inspect.getmembers(owner, callable)
    if not name.startswith("_")
}


def parameters_of(call):
    if call is pucore.InputError:
        return []
    return [one for one in inspect.signature(call).parameters.values() if one.name != "self"]


def keywords_of(call):
    return {one.name for one in parameters_of(call) if one.kind is one.KEYWORD_ONLY}


def sections_of(call):
    """The text under each underlined heading of a docstring."""
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(call.__doc__), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("name", CALLS)
def test_a_docstring_follows_its_signature_and_its_example_runs(name, tmp_path, monkeypatch):
    call = CALLS[name]
    parameters, sections = parameters_of(call), sections_of(call)
    assert not [one for one in parameters if one.kind is one.VAR_KEYWORD]

    # An entry is a line of names, with its description indented under it.
    entries = re.findall(r"^(\S[^:\n]*).*\n +\S", sections.get("Parameters", ""), re.M)
    documented = [word.strip("* ") for entry in entries for word in entry.split(",")]
    assert sorted(documented) == sorted(one.name for one in parameters)
    assert inspect.isclass(call) or sections.get("Returns", "").strip()

    monkeypatch.chdir(tmp_path)
    text, report = sections.get("Examples", ""), []
    example = doctest.DocTestParser().get_doctest(text, {"pucore": pucore}, name, None, None)
    failed, tried = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert tried
    assert not failed, "".join(report)


@pytest.mark.parametrize(
    ("call", "kind", "own"),
    [
        (pucore.predict_function, "term", {"release", "excluded_evidence"}),
        (pucore.predict_targets, "regulator", {"known_share"}),
        (pucore.predict_network, "regulator", {"known_share"}),
        (pucore.rank_genes, "list", {"negatives", "cut"}),
    ],
)
def test_a_call_names_the_parameters_of_every_method_that_it_can_run(call, kind, own):
    of_methods = {one.name for method in methods_for(kind) for one in method.parameters}
    assert keywords_of(call) == own | {"seed", "sources"} | of_methods
    assert {one.default for one in parameters_of(call) if one.name in of_methods} == {None}


def test_the_keywords_of_filters_and_experiments_follow_their_tables():
    assert keywords_of(pucore.Result.filtered) == {one.name for one in fields(Filters)}
    options = {option for experiment in EXPERIMENTS.values() for option in experiment.options}
    assert keywords_of(pucore.run_experiment) == options | {"resume"}
