"""What a user asks of an experiment, and the classes, methods and protocols that this means."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.datasets.ontology import evidence_codes_in, excluded_codes, term_labels
from pucore.errors import InputError
from pucore.evaluation import protocols
from pucore.evaluation.contenders import Contender, trivial_baselines
from pucore.evaluation.protocols import Protocol, given_folds
from pucore.evaluation.run import Comparison
from pucore.evaluation.tables import GROUPS, size_groups
from pucore.formats.accessions import for_each_gene
from pucore.formats.annotations import read_annotations
from pucore.formats.terms import read_folds, read_terms
from pucore.methods.table import check_kind, method_named, settings_for
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_table, regulator_task
from pucore.tasks.method import Settings
from pucore.tasks.parameters import SEED
from pucore.tasks.terms import FEWEST_GENES, find_term, usable_terms
from pucore.wording import examples, left_out

MOST_FOLDS = 20

#: How many of the 99 terms of Chen 2010 fell in each size group.
CHEN_GROUP_SIZES = dict(zip(GROUPS, (53, 17, 18, 11), strict=True))
#: With fewer, some of three folds has no known target to find.
FEWEST_OPERONS = 3
_FEWEST_SAMPLED_GENES = 20


@dataclass(frozen=True)
class Request:
    """Make one with `request_for`."""

    experiment_name: str
    kind: str
    #: The options that differ from the experiment's defaults.
    changed: tuple[tuple[str, Any], ...]
    #: A method's name, or that with settings, as in "spe-rne:enlarge=2,k=5".
    method: tuple[str, ...] = ()
    term: tuple[str, ...] = ()
    regulator: tuple[str, ...] = ()
    #: A file of terms or regulators.
    terms: str | None = None
    sample: int | None = None
    #: A number of folds, a file of them, or "leave-one-out".
    folds: str | None = None
    #: A release of the dataset, or an annotation file.
    later: str | None = None
    release: str | None = None
    exclude_evidence: str | None = None
    #: A parameter and its values, as in "enlarge=0,2,4".
    vary: tuple[str, ...] = ()
    #: Percentages of the known links.
    share: tuple[int, ...] = ()
    seed: int = 0
    seeds: int | None = None

    def command(self, dataset: str) -> str:
        words = ["pucore", "evaluate", self.experiment_name, dataset]
        for name, value in self.changed:
            for one in value if isinstance(value, tuple) else (value,):
                words += [f"--{name.replace('_', '-')}", str(one)]
        return shlex.join(words)


@dataclass(eq=False)
class Study:
    dataset: Dataset
    request: Request
    #: Plain sentences on how the user's files were read.
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        SEED.checked(self.request.seed)
        if self.request.sample is not None and self.request.sample < 1:
            raise InputError(f"A sample needs at least one {self.kind}.")

    @property
    def kind(self) -> str:
        return self.request.kind

    @cached_property
    def labels(self) -> Labels:
        if self.kind == "regulator":
            return regulator_labels(self.dataset)
        excluded = evidence_codes_in(self.request.exclude_evidence)
        return self.dataset.term_labels(self.request.release, excluded)

    @cached_property
    def keys(self) -> list[str]:
        """The classes asked for, among which a term may have no known gene."""
        request, dataset, labels = self.request, self.dataset, self.labels
        named = [*request.term, *request.regulator]
        if request.terms:
            named += read_terms(request.terms).data
            if not named:
                raise InputError(f"{Path(request.terms).name} names no {self.kind}.")
        if self.kind == "term":
            keys = [find_term(dataset, labels, query) for query in named]
            if request.sample:
                keys = sampled_terms(labels, request.sample)
            keys = keys or usable_terms(labels).index.tolist()
            fewest = f"{FEWEST_GENES} or more known genes"
        else:
            keys = [regulator_task(dataset, labels, query).key for query in named]
            keys = keys or testable_regulators(dataset, labels, request.sample)
            unit = "operons" if dataset.has("operons") else "genes"
            fewest = f"known targets in {FEWEST_OPERONS} or more {unit}"
            if not named and not request.sample:
                why = f"without {fewest}"
                self.notes += left_out(len(labels.classes) - len(keys), self.kind, why)
        if not keys:
            raise InputError(f"{dataset.name} has no {self.kind} with {fewest} to test on.")
        return list(dict.fromkeys(keys))

    def contenders(self) -> list[Contender]:
        return [Contender.of(self.settings(text), text) for text in self.request.method]

    def settings(self, text: str, **changed: Any) -> Settings:
        """From a method's name, or from "name:parameter=value,sources=one+another"."""
        name, _, listed = text.partition(":")
        check_kind(method_named(name), self.kind)
        given: dict[str, Any] = {"seed": self.request.seed}
        for entry in filter(None, listed.split(",")):
            parameter, _, value = entry.partition("=")
            if not value:
                raise InputError(f"Write a method's settings like spe-rne:k=5, not {text!r}.")
            parameter = parameter.strip().replace("-", "_")
            given[parameter] = value.split("+") if parameter == "sources" else as_value(value)
        return settings_for(name, **given | changed)

    def against_baselines(self, protocol: Protocol) -> Comparison:
        return protocol, [*self.contenders(), *trivial_baselines(protocol)]

    def cross_validation(self, *, splitting_operons: bool = False) -> Protocol:
        """With `splitting_operons` the folds are drawn, since given ones may keep them whole."""
        if self.request.folds == protocols.LEAVE_ONE_OUT and not splitting_operons:
            return self._protocol(protocols.leave_one_out)
        folds = self._folds
        if splitting_operons and isinstance(folds, np.ndarray):
            folds = int(folds.max()) + 1
        options = {"seed": self.request.seed, "splitting_operons": splitting_operons}
        return self._protocol(protocols.cross_validation, folds=folds, **options)

    def single_split(self, seed: int | None = None) -> Protocol:
        seed = self.request.seed if seed is None else seed
        return self._protocol(protocols.single_split, seed=seed)

    def later_release(self) -> Protocol:
        if self.request.folds:
            self.notes.append("A test on a later release holds no gene out, so it uses no folds.")
        return self._protocol(protocols.later_release, later=self._later_labels())

    def _protocol(self, make: Any, **options: Any) -> Protocol:
        known = [key for key in self.keys if key in self.labels.classes.index]
        protocol = make(self.dataset, self.labels, keys=known, **options)
        unknown = sorted(set(self.keys) - set(known))
        return protocol.without(dict.fromkeys(unknown, protocols.NO_TRAINING))

    @cached_property
    def _folds(self) -> int | np.ndarray | None:
        folds = self.request.folds
        if folds is None or folds == protocols.LEAVE_ONE_OUT:
            return None
        if folds.isdecimal():
            if not 2 <= int(folds) <= MOST_FOLDS:
                raise InputError(
                    f"The number of folds must be from 2 to {MOST_FOLDS}, not {folds}."
                )
            return int(folds)
        table = read_folds(folds, gene_matcher(self.dataset).knows).data
        fold_of, unknown = given_folds(self.dataset, table)
        why = f"of the folds file that {self.dataset.name} lacks: {examples(unknown)}"
        self.notes += left_out(len(unknown), "gene", why)
        return fold_of

    def _later_labels(self) -> Labels:
        dataset, later, origin = self.dataset, self.request.later, self.labels.origin
        releases = dataset.manifest.releases
        if later in dataset.manifest.releases_with(origin["release"]):
            raise InputError(
                f"The methods learn from the release {later}, so it cannot also judge them. "
                "Choose an earlier release to learn from."
            )
        if later in releases:
            return dataset.term_labels(later, origin["excluded_evidence"])
        if later is None or not Path(later).exists():
            raise InputError(
                f"--later needs an annotation file, or one of the releases {', '.join(releases)}."
                + (f" There is no {later}." if later else "")
            )
        matcher = gene_matcher(dataset)
        rows, _ = for_each_gene(
            read_annotations(later, matcher.knows).data, ["gene"], matcher.knows
        )
        report = matcher.report(rows["gene"].unique())
        if not report.genes:
            raise InputError(
                f"No gene of {Path(later).name} is in {dataset.name}: it has ids such as "
                f"{examples(rows['gene'], 3)}, not such as {examples(dataset.genes.index, 3)}."
            )
        self.notes.append(f"{Path(later).name}: {report.summary()}")
        rows["gene"] = rows["gene"].map({match.text: match.gene for match in report.matches})
        rows["release"] = Path(later).name
        excluded = excluded_codes(origin["excluded_evidence"])
        return term_labels(rows, dataset.genes.index, dataset.ontology, excluded)


def as_value(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text.strip()


def testable_regulators(dataset: Dataset, labels: Labels, most: int | None = None) -> list[str]:
    """Those with targets in three or more operons, or the `most` with the most operons.

    Where operons are unknown, each gene counts as one.
    """
    operons = regulator_table(dataset, labels)["operons"]
    chosen = operons[operons >= FEWEST_OPERONS].nlargest(most or len(operons))
    return operons.index[operons.index.isin(chosen.index)].tolist()


def sampled_terms(labels: Labels, count: int) -> list[str]:
    """Terms like Chen's: molecular functions of 20 genes or more, in the paper's mix of sizes.

    Others make up the number where there are too few. The choice is arbitrary but fixed, and a
    larger sample holds every smaller one.
    """
    terms = usable_terms(labels)
    terms = terms.loc[sorted(terms.index, key=digest)]
    unlike = pd.DataFrame(
        {
            "small": terms["genes"] < _FEWEST_SAMPLED_GENES,
            "other_aspect": terms["aspect"] != "molecular_function",
            "group": size_groups(terms["genes"]).astype(str),
        }
    )
    place = unlike.groupby(list(unlike)).cumcount() + 0.5
    turn = place / unlike["group"].map(CHEN_GROUP_SIZES)
    order = np.lexsort((turn, unlike["other_aspect"], unlike["small"]))
    return sorted(terms.index[order[:count]])
