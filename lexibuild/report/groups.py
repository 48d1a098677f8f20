"""What each group of reviews is praised and blamed for beyond the others."""

from itertools import pairwise

import polars as pl

from lexibuild.corpus.chunked import ChunkedReviews
from lexibuild.errors import InputError
from lexibuild.lexicon.lexicon import Layers
from lexibuild.lexicon.scoring import find_matches
from lexibuild.polarity.matcher import Matcher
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
_SUBJECT = ("group", "polarity", "subject")
_REACH = 100  # characters on each side of an example's phrase


def group_sizes(reviews: ChunkedReviews) -> pl.DataFrame:
    """Each group's reviews, and the share of all mentions that it would get if it were like the others."""
    held = [reviews.workers.submit(_sizes, chunk) for chunk in reviews.chunks]
    sizes = pl.concat(part.result() for part in held).group_by("group").sum()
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


def _sizes(reviews: pl.DataFrame) -> pl.DataFrame:
    return (
        reviews.filter(pl.col("group") != "")
        .group_by("group")
        .agg(group_reviews=pl.len().cast(pl.Int64), size=pl.col("text").str.len_chars().cast(pl.Int64).sum())
    )


def compare_groups(
    reviews: ChunkedReviews, sizes: pl.DataFrame, entries: pl.DataFrame, layers: Layers
) -> pl.DataFrame:
    """The subjects and phrases that stand out in each group. `entries` are from `describe_entries`."""
    counts = _count(reviews, entries, layers)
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
    found, workers = found.with_row_index("place"), reviews.workers
    quoted = [
        workers.submit(
            _with_sentences, found.filter(pl.col("review").is_between(start, end - 1)), chunk, start
        )
        for chunk, (start, end) in zip(reviews.chunks, pairwise(reviews.offsets), strict=True)
    ]
    return pl.concat(part.result() for part in quoted).sort("place").select(COLUMNS)


def _count(reviews: ChunkedReviews, entries: pl.DataFrame, layers: Layers) -> pl.DataFrame:
    """A row for each group and what it speaks `about`, a phrase or a subject, with its first mention."""
    about = entries.select("phrase", "polarity", "subject")
    known = layers.phrases.select("phrase").with_row_index("entry").join(about, "phrase")
    workers, tools = reviews.workers, reviews.workers.share((layers.matcher(), known))
    held = [
        workers.submit(_count_chunk, chunk, offset, tools)
        for chunk, offset in zip(reviews.chunks, reviews.offsets, strict=False)
    ]
    parts = [part.result() for part in track(held, len(held), "Comparing groups")]
    phrases, subjects = map(pl.concat, zip(*parts, strict=True))
    phrases = phrases.group_by("group", "entry").agg(
        pl.col("uses", "reviews").sum(), pl.col("review", "start", "end").first()
    )
    phrases = phrases.join(known, "entry").sort(-pl.col("uses"), "review", "start")
    # A subject is shown with the phrase that its group uses most.
    commonest = phrases.drop("reviews").unique(_SUBJECT, keep="first")
    subjects = subjects.group_by(_SUBJECT).sum().join(commonest, _SUBJECT)
    levels = (
        rows.with_columns(level=pl.lit(level), about=level)
        for level, rows in {"subject": subjects, "phrase": phrases}.items()
    )
    everywhere = pl.col("reviews").sum().over("level", "polarity", "about")
    return pl.concat(levels, how="diagonal").with_columns(other_reviews=everywhere - pl.col("reviews"))


def _count_chunk(
    reviews: pl.DataFrame, offset: int, tools: tuple[Matcher, pl.DataFrame]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The reviews of each group that use each phrase, and each subject."""
    matcher, known = tools
    reviews = reviews.with_row_index("review", offset).filter(pl.col("group") != "")
    # Only what its context leaves standing: "not very clean" is no praise.
    found = find_matches(reviews["text"], matcher).filter(
        pl.col("entry") >= 0, pl.col("value") * pl.col("score") > 0
    )
    found = found.hstack(reviews.select("review", "group")[found["row"]])
    found = found.cast({"entry": known.schema["entry"]}).join(known, "entry", maintain_order="left")
    distinct = pl.col("review").n_unique().cast(pl.Int64).alias("reviews")
    phrases = found.group_by("group", "entry").agg(
        distinct, pl.col("review", "start", "end").first(), uses=pl.len().cast(pl.Int64)
    )
    return phrases, found.drop_nulls("subject").group_by(_SUBJECT).agg(distinct)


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


def _with_sentences(found: pl.DataFrame, reviews: pl.DataFrame, first: int) -> pl.DataFrame:
    """`first` is the number of the first of these reviews."""
    text = pl.lit(reviews["text"].gather(found["review"] - first))
    start, end = pl.col("start"), pl.col("end")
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
