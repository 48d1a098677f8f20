"""What each phrase is about, and the subjects that draw the most praise and blame."""

from configparser import ConfigParser
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import polars as pl

from lexibuild.polarity.context import Role, find_operators
from lexibuild.text.keyed import key_texts
from lexibuild.text.keys import word_keys
from lexibuild.text.language import load_language

SUBJECTS = 10
_PHRASES = 5  # shown for each subject
_VERDICTS = 12  # shown of those with no subject, which in a language with no tagger are all
# A complaint in a five-star review is real, but weaker evidence: it may be denied, or be about another place.
_DISCORDANT = 0.2


@dataclass(frozen=True)
class Topic:
    subject: str | None  # None for verdicts that name no subject
    mentions: int  # the summed sentences of its phrases
    phrases: tuple[tuple[str, int], ...]  # the best-attested ones, with their sentences


def describe_entries(
    lexicon: pl.DataFrame, classified: pl.DataFrame, words: pl.DataFrame, lang: str
) -> pl.DataFrame:
    """The lexicon with what `classified` knows of each entry, and its `key`, `subject` and `evidence`."""
    known = classified.select(
        *("phrase", "tags", "positive_sentences", "negative_sentences", "positive_words", "negative_words"),
        sentences="document_frequency",
    ).filter(pl.col("phrase").is_in(lexicon["phrase"].implode()))
    entries = lexicon.join(known.unique("phrase", keep="first"), "phrase", "left", maintain_order="left")
    agreeing = (
        pl.when(polarity="positive").then("positive_sentences").otherwise("negative_sentences").fill_null(0)
    )
    sentences = pl.coalesce("sentences", "frequency", 0)
    entries = entries.with_columns(
        sentences=sentences,
        evidence=(agreeing + _DISCORDANT * (sentences - agreeing))
        * pl.col("confidence").fill_null(1)
        * pl.col("score").abs(),
    )
    # A noun with a faint score from embeddings is still something to speak of.
    polar = words.drop_nulls("polarity") if "polarity" in words.columns else words
    return entries.hstack(_keys_and_subjects(entries, polar["word"], lang))


def _keys_and_subjects(entries: pl.DataFrame, polar_words: pl.Series, lang: str) -> pl.DataFrame:
    """A subject is the first noun that neither judges, nor is generic, nor is half of a compound verb."""
    keyed = key_texts(entries["phrase"], lang)
    row = keyed.tokens.text
    settings = ConfigParser()
    settings.read_string(files(__package__).joinpath("subjects.txt").read_text("utf-8"))
    generic, light = (settings.get(lang, name, fallback="").split() for name in ("generic", "light verbs"))
    excluded = word_keys(pl.concat([pl.Series(generic, dtype=pl.String), polar_words]), lang)
    # [key] a mark or a final hyphen shows an adjective or a verb, whatever the tagger took it for
    fit = (~keyed.keys.is_in(excluded.implode()) & keyed.keys.str.contains(r"^[\p{L}\p{M}]{2,}$")).to_numpy()
    is_light = keyed.keys.str.replace(r"\+.*", "").is_in(light).to_numpy()[keyed.key]
    before_light = np.append(is_light[1:], False) & keyed.joined[1:]
    # What is intensified is a quality: "çok kalabalık" is "very crowded", not "many a crowd".
    _, roles = find_operators(keyed, load_language(lang))
    intensified = (np.roll(roles, 1) == Role.INTENSIFIERS) & keyed.joined[:-1]
    # [token]
    tokens = pl.DataFrame(
        {
            "row": row,
            "place": np.arange(len(row)) - np.searchsorted(row, row),
            "key": keyed.keys.gather(keyed.key),
            "word": keyed.tokens.words.gather(keyed.tokens.ids),
            "frequency": entries["sentences"].gather(row),
        }
    )
    nouns = tokens.filter(fit[keyed.key] & ~before_light & ~intensified)
    tags = entries["tags"].gather(nouns["row"]).str.split(" ").list.get(nouns["place"], null_on_oob=True)
    nouns = nouns.filter(tags == "NOUN").unique("row", keep="first")
    # A subject goes by its bare form if that occurs, and else by its commonest.
    names = (
        tokens.group_by("key", "word")
        .agg(pl.col("frequency").sum())
        .sort(pl.col("word") != pl.col("key"), -pl.col("frequency").cast(pl.Int64), "word")
        .unique("key", keep="first")
    )
    subjects = nouns.join(names.select("key", subject="word"), "key").select("row", "subject")
    keys = tokens.group_by("row").agg(pl.col("key").str.join(" "))
    rows = pl.DataFrame({"row": np.arange(len(entries), dtype=row.dtype)})
    for found in (keys, subjects):
        rows = rows.join(found, "row", "left", maintain_order="left")
    return rows.drop("row")


def top_topics(entries: pl.DataFrame, polarity: str) -> list[Topic]:
    """The best-attested subjects of `describe_entries`, and last the verdicts that name none."""
    entries = _without_extensions(entries.filter(polarity=polarity))
    ranked = entries.sort("evidence", "phrase", descending=[True, False])
    topics = (
        ranked.group_by("subject", maintain_order=True)
        .agg(
            pl.col("evidence").sum().round(4),
            pl.col("phrase", "sentences").head(_VERDICTS),
            mentions=pl.col("sentences").sum(),
        )
        .sort("evidence", descending=True, maintain_order=True)
    )
    named = pl.col("subject").is_not_null()
    chosen = pl.concat([topics.filter(named).head(SUBJECTS), topics.filter(~named)])
    return [
        Topic(subject, mentions, tuple(zip(phrases, sentences, strict=True))[: _PHRASES if subject else None])
        for subject, _, phrases, sentences, mentions in chosen.rows()
    ]


def _without_extensions(entries: pl.DataFrame) -> pl.DataFrame:
    """Drop "very bad service" beside "bad service", whose count already holds it."""
    entries = entries.with_row_index("row")
    words = pl.col("key").str.split(" ")
    longer = entries.select("row", "subject", words).filter(pl.col("key").list.len() > 2)
    longest = longer.select(pl.col("key").list.len().max()).item() or 0
    pieces = [
        longer.filter(pl.col("key").list.len() >= max(start + size, size + 1)).with_columns(
            pl.col("key").list.slice(start, size).list.join(" ")
        )
        for size in range(2, longest)
        for start in range(longest - size + 1)
    ]
    if not pieces:
        return entries
    return entries.join(
        pl.concat(pieces).join(entries, ["key", "subject"], "semi", nulls_equal=True), "row", "anti"
    )
