"""`dataset.toml`: what a dataset folder holds and where it came from."""

import re
import tomllib
from dataclasses import asdict, astuple, dataclass, field, replace
from datetime import date
from pathlib import Path

import tomli_w

from pucore.datasets.tables import TABLES, file_name
from pucore.errors import InputError

FORMAT_VERSION = 6
MANIFEST_FILE = "dataset.toml"
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.]?(\d\d))?(?:[-_.]?(\d\d))?(?!\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_AND_YEAR = re.compile(
    r"(?<![a-z])(january|february|march|april|may|june|july|august|september|october|november"
    r"|december)[ _-]((?:19|20)\d\d)(?!\d)"
)
#: The group of evidence of alignments and of the embeddings of a protein language model.
SEQUENCE = "sequence"
#: The kinds of input whose group of evidence is fixed.
GROUPS = {
    "proteins": SEQUENCE,
    "expression": "expression",
    "interactions": "interactions",
    "positions": "positions",
}
#: The kinds of input that become a named network, table of features or release.
_IN_PARTS = ("interactions", "embeddings", "annotations")


@dataclass(frozen=True)
class Source:
    """One input of a dataset. `kind` is a table's name, such as "expression"."""

    kind: str
    name: str
    release: str = ""
    licence: str = ""
    credit: str = ""
    address: str = ""
    checksum: str = ""
    note: str = ""
    #: An acknowledgement that the licence asks to be displayed wherever the data is used.
    notice: str = ""
    #: The date of the data, as "2024", "2024-04" or "2024-04-25". It is empty if unknown.
    date: str = ""
    #: Its group of evidence. The sources of one group back a candidate only once.
    group: str = ""
    #: The name of the network, table of features or release that it became. A build fills it in.
    part: str = ""

    def __post_init__(self) -> None:
        if self.date and not _is_date(self.date):
            raise InputError(
                f"The date of {self.name}, {self.date!r}, is not written as 2024, 2024-04 or "
                "2024-04-25."
            )

    def completed(self, label: str) -> "Source":
        """Return the source with the date and group that follow where none was stated.

        `label` is the name that the input has in the dataset, such as that of its network.
        """
        dates = filter(None, map(_written_date, (self.release, label, self.name)))
        group = GROUPS.get(self.kind, "")
        if self.kind == "embeddings":
            # A table must not join another group by the accident of its name.
            taken = label.lower() in ("", *GROUPS.values())
            group = f"{label or 'unnamed'} features" if taken else label
        return replace(
            self,
            date=self.date or next(dates, ""),
            group=(self.group.strip() or group).lower(),
            part=label if self.kind in _IN_PARTS else "",
        )


@dataclass(frozen=True)
class Manifest:
    name: str
    organism: str = ""
    simulated: bool = False
    #: A gene's page in the organism's database, with `{id}` standing for the gene.
    gene_url: str = ""
    #: Annotation releases, the default first.
    releases: tuple[str, ...] = ()
    #: By release, the collection that it is a version of. Those not listed are of one collection.
    collections: dict[str, str] = field(default_factory=dict)
    #: Some annotations were predicted from sequence. Those have the evidence code SEQ.
    labels_from_sequence: bool = False
    sources: tuple[Source, ...] = ()
    #: SHA-256 of each stored file, by file name.
    files: dict[str, str] = field(default_factory=dict)

    @property
    def versions(self) -> list[tuple[str, ...]]:
        """The releases of each collection, its default first."""
        of = {release: self.collections.get(release, "") for release in self.releases}
        return [tuple(r for r in of if of[r] == name) for name in dict.fromkeys(of.values())]

    @property
    def rival_releases(self) -> tuple[str, ...]:
        """Those that there is a choice between."""
        return tuple(release for some in self.versions if len(some) > 1 for release in some)

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(source.notice for source in self.sources if source.notice))

    def inputs_of(self, kind: str, part: str = "") -> list[Source]:
        """Return the inputs of one kind, or of one network or table of features.

        Where none is listed, one stands in with the date and group that follow from the name.
        """
        listed = [source for source in self.sources if (source.kind, source.part) == (kind, part)]
        return listed or [Source(kind, part).completed(part)]

    def release_date(self, release: str) -> str:
        """Return the date of a release, from its file's description or else from its name."""
        return max(source.date for source in self.inputs_of("annotations", release))

    def releases_with(self, chosen: str) -> list[str]:
        """One release of each collection: the `chosen` one, and of the others the default.

        To go back to an earlier release is to go back in all: to the last that had come out by
        then, or else the first.
        """
        then = () if any(chosen == some[0] for some in self.versions) else date_in(chosen)

        def beside(some: tuple[str, ...]) -> str:
            if not (then and all(map(date_in, some))) or date_in(some[0]) <= then:
                return some[0]
            out = [release for release in some if date_in(release) <= then]
            return max(out, key=date_in) if out else min(some, key=date_in)

        return [chosen if chosen in some else beside(some) for some in self.versions]

    def to_toml(self) -> str:
        return tomli_w.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST_FILE
        try:
            return cls.parse(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error

    @classmethod
    def parse(cls, content: bytes, origin: str) -> "Manifest":
        try:
            fields = tomllib.loads(content.decode("utf-8-sig"))
            version = fields.pop("format_version")
            if version <= FORMAT_VERSION:
                sources = (Source(**source) for source in fields.get("sources", ()))
                fields["sources"] = tuple(sources if version >= 5 else map(_upgraded, sources))
                fields["releases"] = tuple(fields.get("releases", ()))
                return cls(**fields)._checked()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{origin} is not a sound dataset description: {error}") from error
        raise InputError(
            f"This dataset has format version {version}, and this pucore reads up to version "
            f"{FORMAT_VERSION}. Upgrade pucore to open it."
        )

    def _checked(self) -> "Manifest":
        """A manifest may come from a stranger, and its fields become paths and links."""
        described = (text for source in self.sources for text in astuple(source))
        texts = (self.name, self.organism, *self.releases, *self.collections.values(), *described)
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("names, releases and sources must be text")
        for file, checksum in self.files.items():
            if file not in map(file_name, TABLES) or not re.fullmatch("[0-9a-f]{64}", checksum):
                raise ValueError(f"{file!r} is not a table with a checksum")
        check_gene_url(self.gene_url)
        return self


def date_in(name: str) -> tuple[str, ...]:
    """The year, month and day that a name holds, as far as it does. Empty if none."""
    return found.groups("") if (found := _DATE.search(name)) else ()


def year_of(day: str) -> float:
    """Return a date such as "2024-04" in years, at the middle of the year or month it names."""
    year, *month = map(int, day.split("-")[:2])
    return year + ((month[0] - 0.5) / 12 if month else 0.5)


def is_newer(day: str, other: str) -> bool:
    """Return whether one date is after another, as far as both are known."""
    return day[: len(other)] > other[: len(day)]


def _written_date(text: str) -> str:
    """Return the date that a text holds, as "2024-04" for "v4, April 2024", or else ""."""
    if named := _MONTH_AND_YEAR.search(text.lower()):
        return f"{named[2]}-{_MONTHS.split().index(named[1][:3]) + 1:02d}"
    numbers = date_in(text)
    return next(filter(_is_date, ("-".join(numbers[:count]) for count in (3, 2, 1))), "")


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        return False
    return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", text))


def _upgraded(source: Source) -> Source:
    """Complete a source of formats 1 to 4, whose network or table was named after its file."""
    if source == replace(ESM_SOURCE, date="", group=""):
        return ESM_SOURCE
    return source.completed(re.sub(r"(\.[A-Za-z]+)?(\.gz|\.zip)?$", "", source.name))


def check_gene_url(address: str) -> None:
    if address and not re.fullmatch(r"https?://[^\s{}]*\{id\}[^\s{}]*", address):
        raise InputError("A gene's address must start with https:// and hold {id} once.")


#: What `pucore embed` records. Its table of features has no name.
ESM_SOURCE = Source(
    "embeddings",
    "ESM-2 protein embeddings",
    release="facebook/esm2_t12_35M_UR50D",
    licence="MIT (the model)",
    credit="Lin et al. 2023, Meta AI",
    note="The last layer's mean over each protein's first 1,022 residues.",
    date="2023",
    group=SEQUENCE,
)
