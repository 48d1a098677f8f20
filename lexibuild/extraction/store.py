"""Holding what the first pass makes until it is needed: in memory for a small corpus, else on disk."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import numpy as np

Item = TypeVar("Item")


def keep(item: Item, folder: Path | None) -> Callable[[], Item]:
    """A function that gives the item back. `folder` is private to this run, so its pickles are our own."""
    if folder is None:
        return lambda: item
    path = folder / f"{uuid4().hex}.npy"
    if isinstance(item, np.ndarray):
        np.save(path, item)
        return lambda: np.load(path, mmap_mode="r")
    with path.open("wb") as file:
        pickle.dump(item, file, protocol=5)
    return lambda: pickle.loads(path.read_bytes())
