"""Model files: arrays and a JSON header in a NumPy archive. Loading one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lexibuild.errors import InputError
from lexibuild.tables.files import whole_file

Model = TypeVar("Model")


@dataclass(frozen=True)
class Archive:
    """One kind of model file."""

    model: str
    format: int
    command: str  # that makes one

    def write(self, path: Path, about: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        header = np.array(json.dumps({"model": self.model, "format": self.format, **about}))
        with whole_file(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, about=header, **arrays)

    def read(self, path: Path, lang: str | None, assemble: Callable[[dict[str, Any], Any], Model]) -> Model:
        """`assemble` gets the header and the arrays. Given `lang`, a model of another language is refused."""
        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                about = json.loads(arrays["about"].item())
                if about["model"] != self.model:
                    raise ValueError(about["model"])
                if about["format"] != self.format:
                    fault = (
                        f"has format {about['format']}, and this lexibuild reads format {self.format}. "
                        f"Upgrade lexibuild, or train the {self.model} again."
                    )
                elif lang not in (None, about["lang"]):
                    fault = f"is for {about['lang']}, not {lang}. Change --lang, or give another."
                else:
                    return assemble(about, arrays)
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                f"{path}: not a {self.model}, or a damaged one. Make one with `lexibuild {self.command}`."
            ) from error
        raise InputError(f"{path}: this {self.model} {fault}")
