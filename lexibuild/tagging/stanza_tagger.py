"""Tagging with Stanza: one tag for each of our own tokens, remembered on disk."""

import hashlib
import logging
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cache import cache_folder
from lexibuild.corpus.conllu import UPOS, surface_tag
from lexibuild.errors import InputError
from lexibuild.progress import track
from lexibuild.text.tokens import Tokens, tokenize

log = logging.getLogger(__name__)

_FORMAT = 1  # of the cache; raise it when the way from Stanza's words to our tokens changes
_BATCH_BYTES = 50_000
_PIECE = 600  # characters. A longer sentence is tagged in pieces, for it could exhaust memory.
_OTHERWISE = "Or give --tagger a model from `lexibuild tagger train`, or --tagger none."


@dataclass(frozen=True)
class _Piece:
    text: str
    starts: list[int]  # of our tokens in `text`
    ends: list[int]

    @property
    def key(self) -> bytes:
        return hashlib.blake2b(f"{self.starts}{self.text}".encode(), digest_size=16).digest()


@dataclass(frozen=True)
class StanzaTagger:
    lang: str
    pipeline: Any
    cache: Path  # the tags that these very models gave, by the checksum of each sentence

    def prepare(self, texts: pl.Series) -> None:
        """Tag a corpus into the cache, batch by batch. An interrupted run goes on where it stopped."""
        batch = texts.str.len_bytes().cast(pl.Int64).cum_sum() // _BATCH_BYTES
        batches = pl.DataFrame({"text": texts, "batch": batch}).partition_by("batch")
        total = fresh = 0
        for part in track(batches, len(batches), "Tagging with Stanza"):
            tags, tagged = self._tags(_pieces(part["text"], tokenize(part["text"], self.lang)))
            total, fresh = total + len(tags), fresh + tagged
        log.info(f"Stanza tagged {fresh:,} sentences; {total - fresh:,} were known already.")

    def tag(self, texts: pl.Series, tokens: Tokens) -> NDArray[np.uint8]:
        """[token] the place of its tag in UPOS."""
        tags, _ = self._tags(_pieces(texts, tokens))
        return np.frombuffer(b"".join(tags), np.uint8)

    def _tags(self, pieces: Sequence[_Piece]) -> tuple[list[bytes], int]:
        """The tags of each piece, and how many pieces were not in the cache."""
        keys = [piece.key for piece in pieces]
        with _opened(self.cache) as cache:
            query = "SELECT key, tags FROM sentences WHERE key = ?"
            known = dict(row for key in keys for row in cache.execute(query, (key,)))
            new = {key: piece for key, piece in zip(keys, pieces, strict=True) if key not in known}
            documents = self.pipeline.bulk_process([piece.text for piece in new.values()])
            for (key, piece), document in zip(new.items(), documents, strict=True):
                known[key] = align(document, piece.starts, piece.ends, self.lang)
            cache.executemany("REPLACE INTO sentences VALUES (?, ?)", ((key, known[key]) for key in new))
        return [known[key] for key in keys], len(new)


def load_stanza(lang: str, folder: Path | None = None) -> StanzaTagger:
    """The models in `folder`, with no download; or else Stanza's own, downloaded on first use."""
    try:
        import stanza
    except ImportError as error:
        raise InputError(
            f"Tagging {lang} with Stanza needs the extra [stanza]: in lexibuild's folder, run "
            f'`pip install ".[stanza]"`. {_OTHERWISE}'
        ) from error
    from stanza.resources.common import DEFAULT_MODEL_DIR, get_md5

    if folder is not None and not (folder / "resources.json").is_file():
        raise InputError(
            f"{folder}: holds no resources.json. Give --stanza-dir a folder filled by `stanza.download`."
        )
    where = str(folder or DEFAULT_MODEL_DIR)
    log.info(f"Loading Stanza for {lang} from {where}{'' if folder else ', downloading what is missing'}.")
    try:
        # Stanza adds the multi-word expander where the language has one, and takes a GPU if it finds one.
        pipeline = stanza.Pipeline(
            lang,
            dir=where,
            processors="tokenize,pos",
            download_method=None if folder else stanza.DownloadMethod.REUSE_RESOURCES,
            tokenize_no_ssplit=True,
            logging_level="ERROR",
        )
    except Exception as error:  # requests, the model hub, torch and Stanza each raise their own kinds
        cause = str(error).partition("\n")[0] or type(error).__name__
        remedy = (
            f"Check that {folder} has its tokenize, mwt and pos models"
            if folder
            else "Check the connection and --lang, or copy its models here and give --stanza-dir"
        )
        raise InputError(f"Stanza could not load {lang}: {cause}\n{remedy}. {_OTHERWISE}") from error
    if "pos" not in pipeline.processors:
        raise InputError(f"Stanza has no part-of-speech model for {lang} in {where}. {_OTHERWISE}")
    models = sorted(get_md5(path) for name, path in pipeline.config.items() if name.endswith("_model_path"))
    name = hashlib.sha256(f"{_FORMAT} {stanza.__version__} {models}".encode()).hexdigest()[:16]
    return StanzaTagger(lang, pipeline, cache_folder("stanza") / f"{lang}-{name}.sqlite")


def align(document: Any, starts: Sequence[int], ends: Sequence[int], lang: str) -> bytes:
    """For each span of a tagged document's text, the place in UPOS of the tag of the token at its middle.

    So "l'accueil", which Stanza cuts in two, is a noun. A multi-word token has one tag ("lezzet" + "li"
    is an adjective), unless the span is just one of its words ("n't").
    """
    theirs = [token for sentence in document.sentences for token in sentence.tokens]
    their_starts = [token.start_char for token in theirs]
    places = []
    for start, end in zip(starts, ends, strict=True):
        at = bisect_right(their_starts, (start + end) // 2) - 1
        words = theirs[at].words if at >= 0 else []
        words = [word for word in words if (word.start_char, word.end_char) == (start, end)] or words
        tag = surface_tag([word.text for word in words], [word.upos for word in words], lang) if words else ""
        places.append(UPOS.index(tag if tag in UPOS else "X"))
    return bytes(places)


def _pieces(texts: pl.Series, tokens: Tokens) -> list[_Piece]:
    """Our sentences in order, each on one line."""
    start, end = pl.col("start"), pl.col("end")
    table = pl.DataFrame(
        {"sentence": tokens.sentence, "row": tokens.text, "start": tokens.starts, "end": tokens.ends}
    )
    pieces = (
        table.with_columns(piece=(start - start.first().over("sentence")) // _PIECE)
        .group_by("sentence", "piece", maintain_order=True)
        .agg(
            pl.col("row").first(),
            offset=start.first(),
            starts=start - start.first(),
            ends=end - start.first(),
        )
    )
    text = pl.lit(texts.gather(pieces["row"])).str.slice(
        "offset", pl.col("ends").list.last().clip(0, 2 * _PIECE)
    )
    # Each blank stays one character wide, so that the offsets hold.
    rows = pieces.select(text.str.replace_all(r"[\s\p{Cc}]", " ").alias("text"), "starts", "ends")
    return [_Piece(*row) for row in rows.iter_rows()]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as cache, cache:
            cache.execute(
                "CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, tags BLOB) WITHOUT ROWID"
            )
            yield cache
    except sqlite3.Error as error:
        raise InputError(f"{path}: this cache of tags cannot be used ({error}). Delete it.") from error
