"""Multilingual sentence embeddings, and the linear readings of them that our labels taught.

The model puts texts of like meaning close together whatever their language, so weights that were
fitted on Turkish and English also read Spanish. Each reading is one feature of a cascade.
"""

import json
import logging
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.model import STAGES, Cascade
from lexibuild.errors import InputError
from lexibuild.progress import track
from lexibuild.resources import shipped
from lexibuild.tables.files import whole_file
from lexibuild.text.hashing import HashTable
from lexibuild.text.keys import lower

log = logging.getLogger(__name__)

FORMAT = 1
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# From the model's card.
LANGUAGES = frozenset(
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my "  # noqa: SIM905
    "nb nl pl pt ro ru sk sl sq sr sv th tr uk ur vi zh".split()
)
# The log odds of each stage; a word's score from -1 to 1; the log odds that a sentence praises.
READINGS = (*STAGES, "score", "sentence")
GROUP = "embedding"
FEATURES = tuple(f"{GROUP}_{name}" for name in (*STAGES, "score", "strength"))
SCORE = f"{GROUP}_score"
LANDMARK = "the food was very good"  # its embedding tells this model from any other

_BATCH = 512
_LONGEST = 1000  # characters; the model reads no more than 128 tokens anyway


@dataclass(frozen=True, eq=False)
class Readings:
    weights: NDArray[np.float32]  # [dimension + 1, reading], the intercept last
    landmark: NDArray[np.float32]  # [dimension]
    # For a language with a cascade of its own: [its logit, then FEATURES, then 1; stage]
    blends: dict[str, NDArray[np.float32]]

    def save(self, path: Path) -> None:
        about = np.array(json.dumps({"model": "readings", "format": FORMAT, "of": MODEL}))
        blends: dict[str, Any] = {f"blend_{lang}": blend for lang, blend in self.blends.items()}
        with whole_file(path) as temporary, temporary.open("wb") as file:
            np.savez(file, about=about, weights=self.weights, landmark=self.landmark, **blends)


@dataclass(frozen=True, eq=False)
class Embeddings:
    encoder: Any  # a SentenceTransformer
    readings: Readings

    def read(self, texts: pl.Series, lang: str, what: str) -> pl.DataFrame:
        """A column for each of READINGS. `what` names the texts in the progress bar."""
        texts = lower(texts.fill_null("").str.head(_LONGEST), lang)
        # In a fixed order, for a batch's padding moves the last digits; and by length, to pad little.
        distinct = pl.Series(sorted(set(texts), key=lambda text: (len(text), text)), dtype=pl.String)
        values = np.empty((len(distinct), len(READINGS)))
        weights, starts = self.readings.weights, range(0, len(distinct), _BATCH)
        for start in track(starts, len(starts), f"Embedding {what}"):
            vectors = encode(self.encoder, distinct[start : start + _BATCH].to_list())
            values[start : start + _BATCH] = vectors @ weights[:-1] + weights[-1]
        table = pl.DataFrame(values.round(3), READINGS, orient="row").with_columns(text=distinct)
        return texts.to_frame("text").join(table, "text", "left", maintain_order="left").drop("text")

    def features(self, table: pl.DataFrame, lang: str) -> pl.DataFrame:
        """FEATURES for each row's phrase."""
        read = self.read(table["phrase"], lang, "phrases")
        # Whether a phrase leans at all is no linear matter, so its strength stands apart.
        columns = read.select(*STAGES, "score", strength=pl.col("score").abs()).cast(pl.Float32)
        return columns.rename(dict(zip(columns.columns, FEATURES, strict=True)))

    def blend(self, cascade: Cascade) -> Cascade:
        """A shipped cascade with FEATURES added, and its own weights scaled down to make room for them."""
        blend = self.readings.blends[cascade.lang]
        own, added = cascade.coefficients * blend[0], np.tile(blend[1:], (len(cascade.coefficients), 1, 1))
        added[:, -1] += own[:, -1]
        return replace(
            cascade,
            features=(*cascade.features, *FEATURES),
            coefficients=np.concatenate([own[:, :-1], added], axis=1),
            terms=HashTable(cascade.terms.hashes, cascade.terms.values * blend[0]),
        )


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def encode(encoder: Any, texts: list[str]) -> NDArray[np.float32]:
    """[text, dimension] of length 1."""
    return encoder.encode(texts, batch_size=64, normalize_embeddings=True, show_progress_bar=False)


@cache
def load_embeddings(name: str) -> Embeddings:
    """`name` is `multilingual`, the model's full name, or a folder that holds it."""
    encoder, readings = load_encoder(name), _shipped_readings()
    landmark = encode(encoder, [LANDMARK])[0]
    if landmark.shape != readings.landmark.shape or landmark @ readings.landmark < 0.98:
        raise InputError(
            f"{name}: this is not the model that lexibuild's weights were fitted on. "
            f"Give --embeddings a copy of {MODEL}."
        )
    return Embeddings(encoder, readings)


def load_encoder(name: str) -> Any:
    by_name = name in ("multilingual", MODEL)
    if not by_name and not Path(name).is_dir():
        raise InputError(f"--embeddings: there is no folder {name}. Give multilingual, a folder, or none.")
    if not is_installed():
        raise InputError(
            "Embeddings need the extra [multilingual]: in lexibuild's folder, run "
            '`pip install ".[multilingual]"`. Or give --embeddings none.'
        )
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        try:
            return SentenceTransformer(MODEL if by_name else name, local_files_only=True)
        except OSError:
            if not by_name:
                raise
            log.info(f"Downloading {MODEL} (about 480 MB), this once.")
            return SentenceTransformer(MODEL)
    except Exception as error:  # the model hub, safetensors and transformers each raise their own kinds
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{MODEL if by_name else name}: the embedding model could not be loaded: {cause}\n"
            f"{'Check the connection, or give' if by_name else 'Give'} --embeddings a folder that holds "
            f"{'it' if by_name else MODEL}, or --embeddings none."
        ) from error


def _shipped_readings() -> Readings:
    with np.load(shipped("models", "embedding-readings.npz")) as arrays:
        blends = {name.removeprefix("blend_"): arrays[name] for name in arrays if name.startswith("blend_")}
        return Readings(arrays["weights"], arrays["landmark"], blends)
