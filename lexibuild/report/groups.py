"""What each group of reviews is praised and blamed for beyond the others."""

import polars as pl

from lexibuild.corpus.chunked import split_reviews
from lexibuild.errors import InputError
from lexibuild.lexicon.lexicon import Layers
from lexibuild.lexicon.scoring import find_matches
from lexibuild.progress import track

COLUMNS = (
    *("group", "polarity", "level", "subject", "phrase", "reviews", "group_reviews"),
    *("other_reviews", "all_other_reviews", "lift", "q_value", "certainty", "sentence", "start", "end"),
)
MIN_REVIEWS = 3
FALSE_DISCOVERIES = 0.05
_MIN_LIFT = 1.5
_CHANCE = 0.05
_HINTS = 3
_BATCH_BYTES = 8_000_000
_REACH = 100  # characters on each side of an example's phrase


def group_sizes(reviews: pl.DataFrame) -> pl.DataFrame:
    """Each group's reviews, and the share of all mentions that it would get if it were like the others."""
    sizes = (
        reviews.filter(pl.col("group") != "")
        .group_by("group")
        .agg(group_reviews=pl.len().cast(pl.Int64), size=pl.col("text").str.len_chars().cast(pl.Int64).sum())
    )
    if len(sizes) < 2:
        raise InputError(
            f"--group-by: a comparison needs two groups, and these reviews have {len(sizes)}. "
            "Name a column with several values, or give several files with --group-by file."
        )
    reviews_in, size = pl.col("group_reviews"), pl.col("size")
    # A group of long reviews says more of everything, and must not stand out for that.
    return sizes.select(
        "group",
        "group_reviews",
        all_other_reviews=reviews_in.sum() - reviews_in,
        expected=pl.max_horizontal(reviews_in / reviews_in.sum(), size / size.sum()),
    )


def compare_groups(
    reviews: pl.DataFrame, sizes: pl.DataFrame, entries: pl.DataFrame, layers: Layers
) -> pl.DataFrame:
    """The subjects and phrases that stand out in each group. `entries` are from `describe_entries`."""
    reviews = reviews.filter(pl.col("group") != "")
    mentions = _mentions(reviews, layers).join(
        entries.select("phrase", "polarity", "subject"), "phrase", maintain_order="left"
    )
    # A subject is shown with the phrase that its group uses most.
    mentions = mentions.sort(pl.len().over("group", "phrase"), descending=True, maintain_order=True)
    counts = pl.concat([_count(mentions.drop_nulls("subject"), "subject"), _count(mentions, "phrase")])
    counts = counts.filter(pl.col("reviews") + pl.col("other_reviews") >= MIN_REVIEWS).join(sizes, "group")
    # Half a review stands in for none, so that the ratio is finite.
    elsewhere = pl.col("other_reviews").cast(pl.Float64).clip(0.5) / pl.col("all_other_reviews")
    found = (
        _tested(counts, len(sizes))
        .with_columns(lift=pl.col("reviews") / pl.col("group_reviews") / elsewhere)
        .filter(pl.col("reviews") >= MIN_REVIEWS, pl.col("lift") >= _MIN_LIFT, pl.col("p") <= _CHANCE)
        .sort("p", "lift", "level", "phrase", descending=[False, True, True, False])
    )
    # Complaints are often too few to prove anything, and the likeliest are still worth a look.
    clear, side = pl.col("q_value") <= FALSE_DISCOVERIES, ("group", "polarity")
    hint = ~clear.any().over(side) & (pl.int_range(pl.len()).over(side) < _HINTS)
    found = (
        found.filter(clear | hint)
        .with_columns(certainty=pl.when(clear).then(pl.lit("clear")).otherwise(pl.lit("hint")))
        .sort(*side, "level", descending=[False, False, True], maintain_order=True)
    )
    return _with_sentences(found, reviews["text"]).select(COLUMNS)


def _mentions(reviews: pl.DataFrame, layers: Layers) -> pl.DataFrame:
    """A row for each use of a phrase that its context leaves standing: "not very clean" is no praise."""
    matcher, batches = layers.matcher(), split_reviews(reviews.with_row_index("review"), _BATCH_BYTES, 1)
    parts = []
    for batch in track(batches, len(batches), "Comparing groups"):
        found = find_matches(batch["text"], matcher)
        found = found.filter(pl.col("entry") >= 0, pl.col("value") * pl.col("score") > 0)
        parts.append(
            batch.select("review", "group")[found["row"]].with_columns(
                found["start"], found["end"], layers.phrases["phrase"].gather(found["entry"])
            )
        )
    return pl.concat(parts)


def _count(mentions: pl.DataFrame, level: str) -> pl.DataFrame:
    counts = mentions.group_by("group", "polarity", about=level).agg(
        pl.col("subject", "phrase", "review", "start", "end").first(),
        reviews=pl.col("review").n_unique().cast(pl.Int64),
    )
    return counts.with_columns(
        level=pl.lit(level),
        other_reviews=pl.col("reviews").sum().over("polarity", "about") - pl.col("reviews"),
    )


def _tested(counts: pl.DataFrame, groups: int) -> pl.DataFrame:
    """Add `p`, from a one-sided binomial test, and Benjamini and Hochberg's `q_value`.

    Each polarity and level is its own family, or the mass of praise would drown the few complaints.
    """
    from scipy.special import bdtrc

    own, other, expected = (counts[name].to_numpy() for name in ("reviews", "other_reviews", "expected"))
    p = pl.col("p")
    # A group that never says a thing has no row, but was compared all the same.
    q = (p * pl.col("about").n_unique() * groups / p.rank("max")).cum_min(reverse=True).clip(None, 1)
    tests = counts.with_columns(p=bdtrc(own - 1, own + other, expected)).sort("p")
    return tests.with_columns(q_value=q.over("polarity", "level"))


def _with_sentences(found: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    text, start, end = pl.lit(texts.gather(found["review"])), pl.col("start"), pl.col("end")
    before = text.str.slice(0, start).str.extract(rf"(\b\w[^.!?…\n]{{0,{_REACH}}})$").fill_null("")
    after = (
        text.str.slice(end)
        .str.extract(rf"^([^.!?…\n]{{0,{_REACH}}}\b[.!?…]?)")
        .fill_null("")
        .str.strip_chars_end()
    )
    offset = before.str.len_chars().cast(pl.Int32)
    return found.with_columns(
        sentence=(before + text.str.slice(start, end - start) + after).str.replace_all(r"[\x00-\x1f]", " "),
        start=offset,
        end=offset + end - start,
    )
