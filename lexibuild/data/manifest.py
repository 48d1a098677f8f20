"""The manifest of public corpora in `corpora/`. Free of heavy imports, for `data list`."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

from lexibuild.errors import InputError
from lexibuild.resources import shipped

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Upstream:
    """An original file. Several may go into one target."""

    target: str  # relative to the data folder
    conversion: str
    repo: str
    commit: str
    path: str
    bytes: int
    sha256: str

    @property
    def address(self) -> str:
        """Its path on GitHub's file server, on a mirror and in the cache."""
        return f"{self.repo}/{self.commit}/{self.path}"


@dataclass(frozen=True)
class Dataset:
    name: str
    content: str
    credit: str
    terms: str
    use: str
    files: tuple[Upstream, ...]

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(file.target for file in self.files))


def load_manifest() -> list[Dataset]:
    files: dict[str, list[Upstream]] = {}
    for name, target, conversion, repo, commit, path, size, sha256 in _rows("public-files.tsv"):
        files.setdefault(name, []).append(Upstream(target, conversion, repo, commit, path, int(size), sha256))
    return [
        Dataset(name, content, credit, terms, use, tuple(files[name]))
        for name, content, credit, terms, use in _rows("public.tsv")
    ]


def find_datasets(names: Sequence[str]) -> list[Dataset]:
    known = {dataset.name: dataset for dataset in load_manifest()}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no corpus named {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return [known[name] for name in dict.fromkeys(names)]


def _rows(name: str) -> list[list[str]]:
    return list(csv.reader(shipped("corpora", name).read_text("utf-8").splitlines()[1:], delimiter="\t"))
