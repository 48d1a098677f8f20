"""Laying out a data folder."""

import logging
from pathlib import Path

from lexibuild.cache import cache_folder
from lexibuild.data.conversions import CONVERSIONS
from lexibuild.data.download import download
from lexibuild.data.manifest import GITHUB, Dataset
from lexibuild.errors import InputError
from lexibuild.tables.files import whole_file

log = logging.getLogger(__name__)


def fetch(dataset: Dataset, folder: Path | None = None, mirror: str = GITHUB) -> list[Path]:
    """The dataset's files, in `folder` or else in the cache. Only what the cache lacks is downloaded."""
    if not mirror.startswith(("http://", "https://")):
        raise InputError("--mirror: give an address that begins with https:// or http://.")
    if folder is not None and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Give the output the name of a folder.")
    log.info(f"{dataset.name}: {dataset.content}. Credit: {dataset.credit}. Terms: {dataset.terms}.")
    originals = {file: download(file, mirror) for file in dataset.files}
    paths = [(folder or cache_folder("data")) / target for target in dataset.targets]
    for target, path in zip(dataset.targets, paths, strict=True):
        files = [file for file in dataset.files if file.target == target]
        converted = CONVERSIONS[files[0].conversion]([originals[file] for file in files], path)
        with whole_file(path) as temporary:
            temporary.write_bytes(converted)
    return paths
