"""A question as plain data, and the link, the command and the Python lines that ask it.

The home page builds its links here and is painted without pandas, so whatever needs pandas is
imported inside the functions.
"""

import json
import shlex
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Self, get_args, get_origin
from urllib.parse import urlencode

from pucore.errors import InputError, check_name
from pucore.tasks.parameters import MOST_WEIGHT

if TYPE_CHECKING:
    from pucore.api.result import Result
    from pucore.datasets.catalogue import DatasetLike

Fate = Literal["confirmed", "refuted"]
Role = Literal["candidate", "positive control", "negative control"]

#: By kind of question, the page, the command and the Python function that answer it.
_PAGES = {"term": "gene_function", "regulator": "regulation", "list": "gene_list"}
_COMMANDS = {"term": "function", "regulator": "targets", "list": "rank"}
_FUNCTIONS = {"term": "predict_function", "regulator": "predict_targets", "list": "rank_genes"}
#: By kind of question, the fields that only it has. The first says what it is about.
_OWN_FIELDS = {
    "term": ("term", "release", "excluded_evidence"),
    "regulator": ("regulator", "known_share"),
    "list": ("genes", "negatives", "module"),
}
#: The filters that pages and commands offer for only one kind of question.
_KIND_OF_FILTER = {
    "unknown_only": "term",
    "with_electronic": "term",
    "hide_operon_mates": "regulator",
}
#: The filters that a link names under its key `only`, by their names there.
ONLY = {
    "predicted": "above_cut",
    "unknown_function": "unknown_only",
    "little_studied": "little_studied",
    "no_paper": "no_paper",
}
_FLAGS = {"excluded_evidence": "--exclude-evidence"}
_TYPE_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    tuple: "a list",
    dict: "names with values",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question holds all that was chosen for one ranking, as plain data with genes by id.

    Take it from `Result.question`, read it with `from_json`, or write it yourself. A field of the
    wrong type is refused at once, and a term or gene that the dataset lacks is refused by `ask`.

    Parameters
    ----------
    dataset : str
        This is the dataset's name, as `load` takes it.
    kind : {"term", "regulator", "list"}
        This says what the genes are ranked for.
    term, release, excluded_evidence : optional
        A question about a term has these, as `predict_function` takes them.
    regulator, known_share : optional
        A question about a regulator has these, as `predict_targets` takes them.
    genes, negatives : sequence of str, optional
        A question about a list has the ids of its genes, and of those known not to belong.
    module : int, default 0
        If the genes are one module of a longer list, this is its number.
    method : str, default "auto"
        This names the method that was asked for, even if another has to stand in.
    parameters : dict, optional
        These are the method's parameters that differ from their defaults, by name.
    sources : dict of str to float, optional
        These are the data sources with their weights. By default the method chooses them.
    seed : int, default 0
        The seed fixes every random choice.
    filters : dict, optional
        These are the keywords of `Result.filtered` that are switched on.
    pins, strikes : sequence of str, optional
        A `shortlist` of the answer always picks the pinned genes, and never the struck ones.
    outcomes : sequence of (str, str, str), optional
        Each of your own results is a gene's id, then "confirmed" or "refuted", and then its role:
        "candidate", "positive control" or "negative control".

    Examples
    --------
    >>> question = pucore.Question(dataset="yeast", kind="term", term="GO:0004672")
    >>> question.ask()
    <Result of auto for protein kinase activity>
    """

    dataset: str
    kind: Literal["term", "regulator", "list"]
    term: str | None = None
    release: str | None = None
    excluded_evidence: tuple[str, ...] | None = None
    regulator: str | None = None
    known_share: float = 1.0
    genes: tuple[str, ...] = ()
    negatives: tuple[str, ...] = ()
    module: int = 0
    method: str = "auto"
    parameters: dict[str, int | float | str] = field(default_factory=dict, hash=False)
    sources: dict[str, float] | None = field(default=None, hash=False)
    seed: int = 0
    filters: dict[str, Any] = field(default_factory=dict, hash=False)
    pins: tuple[str, ...] = ()
    strikes: tuple[str, ...] = ()
    outcomes: tuple[tuple[str, Fate, Role], ...] = ()

    def __post_init__(self) -> None:
        for one in fields(self):
            object.__setattr__(self, one.name, _typed(getattr(self, one.name), one.type, one.name))
        for kind, own in _OWN_FIELDS.items():
            if kind == self.kind and not getattr(self, own[0]):
                raise InputError(f"A question about a {kind} needs the field {own[0]!r}.")
            if kind != self.kind and (given := self._changed(*own)):
                raise InputError(f"A question about a {self.kind} takes no {' or '.join(given)}.")
        if self.filters:
            from pucore.tasks.ranking import Filters

            types = {one.name: one.type for one in fields(Filters)}
            for name in self.filters:
                check_name(name, "filter", types)
            filters = {name: _typed(v, types[name], name) for name, v in self.filters.items()}
            object.__setattr__(self, "filters", Filters(**filters).chosen)

    def to_json(self) -> str:
        """Write the question as JSON, with every field.

        Returns
        -------
        str
            The text is one JSON object, which `from_json` reads.

        Examples
        --------
        >>> import json
        >>> question = pucore.Question(dataset="ecoli", kind="regulator", regulator="LexA")
        >>> json.loads(question.to_json())["regulator"]
        'LexA'
        """
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a question from JSON. A field that is left out takes its default.

        Parameters
        ----------
        text : str or bytes
            This is one JSON object, whose names are the fields of a question.

        Returns
        -------
        Question
            It equals the question that the text was written from.

        Raises
        ------
        InputError
            The text is no JSON, or a field is missing, unknown or of the wrong type.

        Examples
        --------
        >>> text = '{"dataset": "ecoli", "kind": "regulator", "regulator": "LexA", "seed": 2}'
        >>> pucore.Question.from_json(text).seed
        2
        """
        try:
            given = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"The question is not valid JSON: {error}.") from None
        if not isinstance(given, dict):
            raise InputError("A question is one JSON object, with its fields between { and }.")
        for name in given:
            check_name(name, "field", [one.name for one in fields(cls)])
        if missing := [name for name in ("dataset", "kind") if name not in given]:
            raise InputError(f"A question needs the field {missing[0]!r}.")
        return cls(**given)

    def ask(self, dataset: "DatasetLike | None" = None) -> "Result":
        """Rank the genes for this question.

        Parameters
        ----------
        dataset : str, Path or Dataset, optional
            A question holds only its dataset's name, and no path. Give the dataset here if `load`
            would not find it by that name, because it is in memory or in a folder elsewhere.

        Returns
        -------
        Result
            The result has the question's filters, pins and outcomes.

        Examples
        --------
        >>> result = pucore.predict_function("yeast", "protein kinase activity")
        >>> result.question.ask().table(5).equals(result.table(5))
        True
        """
        from pucore.api.result import answer

        return answer(self, self.dataset if dataset is None else dataset)

    def link(self, server: str = "http://localhost:8501") -> str:
        """Write the link to the page that answers this question.

        A link never holds a list's genes, pins or outcomes. Give those again on the page.

        Parameters
        ----------
        server : str, default "http://localhost:8501"
            This is the address of the dashboard.

        Returns
        -------
        str
            The link opens the page with the question's settings and filters.

        Examples
        --------
        >>> pucore.Question(dataset="ecoli", kind="regulator", regulator="LexA").link()
        'http://localhost:8501/regulation?dataset=ecoli&regulator=LexA&fold=0'
        """
        return f"{server.rstrip('/')}/{self.page}?{urlencode(self.query, safe=':')}"

    @property
    def page(self) -> str:
        """This is the name of the page that the link opens."""
        return _PAGES[self.kind]

    @property
    def query(self) -> dict[str, str]:
        """These are the keys and values of the link, as the page's controls read them."""
        filters = self._offered_filters()
        values = self._changed("dataset", "term", "regulator", "release", "known_share")
        if self.excluded_evidence is not None:
            from pucore.datasets.ontology import excluded_codes

            values["evidence"] = sorted(excluded_codes(self.excluded_evidence))
        values |= self._changed("method", "seed")
        for name, value in self.parameters.items():
            values[name] = value.split(",") if isinstance(value, str) else value
        if weights := {name: w for name, w in (self.sources or {}).items() if w}:
            # Only their ratios count, so larger weights are scaled to fit the page's sliders.
            scale = max(max(weights.values()) / MOST_WEIGHT, 1)
            values["sources"] = list(weights)
            values |= {f"weight_{name}": w / scale for name, w in weights.items() if w != scale}
        switched_on = {
            "only": [key for key, name in ONLY.items() if name in filters],
            "search": filters.get("search"),
            "lead": list(filters.get("lead", ())),
            "with_electronic": filters.get("with_electronic"),
            "new_operons": filters.get("hide_operon_mates"),
        }
        values |= {key: value for key, value in switched_on.items() if value}
        # Pages fold copies unless the link says otherwise.
        values |= {} if "fold_copies" in filters else {"fold": False}
        return {key: link_text(value) for key, value in values.items()}

    def command(self, top: int = 50) -> str:
        """Write the lines of a POSIX shell that print this question's table.

        Parameters
        ----------
        top : int, default 50
            The command lists this many candidates.

        Returns
        -------
        str
            The last line is the command. Any lines before it write the list and the outcomes to
            files in the working folder.

        Examples
        --------
        >>> print(pucore.Question(dataset="ecoli", kind="regulator", regulator="LexA").command(10))
        pucore targets ecoli --regulator LexA --method auto --seed 0 --top 10
        """
        files = {"genes.txt": self.genes, "negatives.txt": self.negatives}
        words = ["pucore", _COMMANDS[self.kind], self.dataset]
        words += ["genes.txt"] if self.genes else [f"--{self.kind}", self._subject]
        words += ["--negatives", "negatives.txt"] if self.negatives else []
        if rows := [f"{gene},{fate}" for fate, genes in self._tested.items() for gene in genes]:
            files["outcomes.csv"] = ("gene,outcome", *rows)
            words += ["--outcomes", "outcomes.csv"]
        for name, value in self._keywords.items():
            text = (",".join(value) or "none") if isinstance(value, tuple) else str(value)
            words += [_FLAGS.get(name, "--" + name.replace("_", "-")), text]
        for source, weight in (self.sources or {}).items():
            words += ["--source", f"{source}={weight}"]
        for name, value in self._offered_filters().items():
            flag = "--" + name.replace("_", "-")
            each = value if isinstance(value, tuple) else [value]
            words += [flag if one is True else f"{flag}={one}" for one in each]
        lines = [f"printf '%s\\n' {shlex.join(own)} > {file}" for file, own in files.items() if own]
        return "\n".join([*lines, shlex.join([*words, "--top", str(top)])])

    def python(self, top: int = 50) -> str:
        """Write the Python lines that make this question's table.

        Parameters
        ----------
        top : int, default 50
            The table lists this many candidates.

        Returns
        -------
        str
            The lines set the names `result` and `table`.

        Examples
        --------
        >>> print(pucore.Question(dataset="ecoli", kind="regulator", regulator="LexA").python(10))
        import pucore
        <BLANKLINE>
        result = pucore.predict_targets(
            "ecoli",
            "LexA",
            method="auto",
            seed=0,
        )
        table = result.table(10)
        """
        keywords = self._keywords | self._changed("negatives", "sources")
        call = _call(f"pucore.{_FUNCTIONS[self.kind]}", self.dataset, self._subject, **keywords)
        call += _call(".with_outcomes", **self._tested) if self._tested else ""
        call += _call(".filtered", **self.filters) if self.filters else ""
        return f"import pucore\n\nresult = {call}\ntable = result.table({top})"

    @property
    def _subject(self) -> Any:
        return getattr(self, _OWN_FIELDS[self.kind][0])

    @property
    def _keywords(self) -> dict[str, Any]:
        """The method and seed are always named, so that a later default cannot change them."""
        labels = self._changed("release", "excluded_evidence", "known_share")
        return {"method": self.method, **labels, **self.parameters, "seed": self.seed}

    @property
    def _tested(self) -> dict[str, list[str]]:
        """These are the candidates by outcome. Controls test the assay, and change no table."""
        tested: dict[str, list[str]] = {}
        for gene, fate, role in self.outcomes:
            if role == "candidate":
                tested.setdefault(fate, []).append(gene)
        return tested

    def _changed(self, *names: str) -> dict[str, Any]:
        """Return those of the named fields that differ from their defaults."""
        defaults = {one.name: one.default for one in fields(self)}
        return {name: value for name in names if (value := getattr(self, name)) != defaults[name]}

    def _offered_filters(self) -> dict[str, Any]:
        for name in self.filters:
            if (kind := _KIND_OF_FILTER.get(name, self.kind)) != self.kind:
                raise InputError(f"Pages and commands offer the filter {name} only for a {kind}.")
        return self.filters


def link_text(value: object) -> str:
    """Return a control's value as a link writes it."""
    if isinstance(value, list):
        return "|".join(value)
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _call(function: str, *arguments: object, **keywords: object) -> str:
    def literal(value: object) -> str:
        return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)

    given = [*map(literal, arguments), *(f"{k}={literal(v)}" for k, v in keywords.items())]
    return "".join([f"{function}(\n", *(f"    {one},\n" for one in given), ")"])


def _typed(value: Any, annotation: Any, name: str) -> Any:
    """Return a field's value as its annotation has it, with tuples for lists, or refuse it."""
    options = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    for option in options:
        kind, parts = get_origin(option) or option, get_args(option)
        if kind is tuple and isinstance(value, list | tuple):
            parts = parts[:1] * len(value) if parts[-1] is ... else parts
            if len(parts) != len(value):
                raise InputError(f"Each entry of {name} needs {len(parts)} values, not {value!r}.")
            return tuple(_typed(one, part, name) for one, part in zip(value, parts, strict=True))
        if kind is dict and isinstance(value, Mapping):
            return {_typed(k, str, name): _typed(v, parts[1], name) for k, v in value.items()}
        if kind in (NoneType, bool, str) and isinstance(value, kind):
            return value
        if kind is Any or (kind is Literal and value in parts):
            return value
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and kind is int and isinstance(value, Integral):
            return int(value)
        if is_number and kind is float and abs(value) <= sys.float_info.max:
            return float(value)
    wanted = (
        _TYPE_WORDS.get(get_origin(option) or option) or " or ".join(map(repr, get_args(option)))
        for option in options
    )
    raise InputError(f"The field {name} takes {' or '.join(filter(None, wanted))}, not {value!r}.")
