"""`dataset.toml`: what a dataset folder holds and where it came from."""

import re
import tomllib
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

import tomli_w

from pucore.datasets.tables import TABLES, file_name
from pucore.errors import InputError

FORMAT_VERSION = 4
MANIFEST_FILE = "dataset.toml"
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.]?(\d\d))?(?:[-_.]?(\d\d))?(?!\d)")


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
                fields["sources"] = tuple(Source(**source) for source in fields.get("sources", ()))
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


def check_gene_url(address: str) -> None:
    if address and not re.fullmatch(r"https?://[^\s{}]*\{id\}[^\s{}]*", address):
        raise InputError("A gene's address must start with https:// and hold {id} once.")
