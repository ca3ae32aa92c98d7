"""The manual's examples run, its commands and links exist, and its tables follow the code."""

import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest

import pucore
from pucore.cli.main import COMMANDS
from pucore.cli.main import pucore as program
from pucore.methods.table import METHODS

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks_in(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return blocks_in(text_of(page), language)


def run_in_turn(examples, page):
    """The names that a page's examples leave behind."""
    names = {}
    for example in examples:
        exec(compile(example, str(page), "exec"), names)
    return names.keys() - {"__builtins__"}


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def options_of(words):
    command = program
    for word in words[1:3]:
        if isinstance(command, click.Group):
            command = command.get_command(click.Context(command), word) or command
    return {flag for option in command.params for flag in [*option.opts, *option.secondary_opts]}


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_in_turn(blocks(page, "python"), page)


@pytest.mark.parametrize(
    "section",
    text_of("tests/released_examples.md").split("\n## ")[1:],
    ids=lambda section: section.split()[0],
)
def test_a_released_page_still_imports_and_runs(section, tmp_path, monkeypatch):
    paths = re.findall(r"\bpucore(?:\.\w+)+", section)
    for module, names in re.findall(r"^from (pucore\S*) import (.+)", section, re.MULTILINE):
        paths += [f"{module}.{name}" for name in names.split(", ")]
    assert paths
    assert all(resolve_name(path) is not None for path in paths)

    # Examples that today's page still holds, in the same order, are run by the test above.
    page, examples = section.split()[0], blocks_in(section, "python")
    today = iter(blocks(page, "python") if (ROOT / page).exists() else ())
    if not all(example in today for example in examples):
        monkeypatch.chdir(tmp_path)
        assert run_in_turn(examples, page)


@each_page
def test_commands_use_real_options_and_links_lead_somewhere(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    for words in (shlex.split(line, comments=True) for line in lines if line.startswith("pucore ")):
        assert {word for word in words if word.startswith("--")} <= options_of(words) | {
            "--help"
        }, words
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_the_command_line_tour_runs(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("genes.txt").write_text("PRE1 PRE2 PRE3 PRE4 PRE5 PRE6 PUP1 PUP2")
    for line in blocks("docs/command-line.md", "sh")[0].splitlines():
        assert run_cli(*shlex.split(line, comments=True)[1:])[0] == 0, line


def test_the_references_are_complete():
    methods, command_line = text_of("docs/methods.md"), text_of("docs/command-line.md")
    for method in METHODS.values():
        assert f"| `{method.name}` | {method.idea} | {method.assumption} |" in methods
        assert method.citation in methods
        assert all(f"`{parameter.flag}`" in command_line for parameter in method.parameters)
    assert all(f"pucore {name}" in command_line for name in COMMANDS)
    for name in pucore.__all__:
        assert f"`{name}" in text_of("docs/python.md")
        assert getattr(pucore, name).__doc__
