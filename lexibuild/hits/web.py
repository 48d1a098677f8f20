"""Counts from a web service, kept on disk so that nothing is asked twice."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import polars as pl

from lexibuild.cache import cache_folder
from lexibuild.errors import InputError
from lexibuild.hits.client import Client, connect
from lexibuild.hits.options import HitsOptions
from lexibuild.hits.services import Fault, Next, Service
from lexibuild.progress import track
from lexibuild.text.keys import lower

log = logging.getLogger(__name__)

LONGEST_PHRASE = 200  # characters; search engines cut or refuse longer queries
FAILURES_IN_A_ROW = 5


def web_counts(phrases: pl.Series, lang: str, service: Service, options: HitsOptions) -> pl.Series:
    """Each phrase's count, or null. They are asked for in their order."""
    queries = exact_queries(phrases, lang)
    wanted = queries.drop_nulls().unique(maintain_order=True).to_list()
    with _open_cache() as cache, connect(service, options) as client:
        counts = dict(cache.execute("SELECT query, hits FROM counts WHERE url = ?", [service.url]))
        new = [query for query in wanted if query not in counts]
        minutes = min(len(new), client.cap) * client.interval / 60
        log.info(
            f"{service.name}: {len(wanted) - len(new):,} counts in the cache, {len(new):,} to ask for"
            + (f", at most {client.cap:,} in this run" if client.cap < len(new) else "")
            + (f" ({minutes:,.0f} minutes or more)." if minutes >= 2 else ".")
        )
        fault = None
        for query, answer in _answers(client, new):
            if isinstance(answer, Fault):
                fault = answer
            else:
                counts[query] = answer
                cache.execute("INSERT OR REPLACE INTO counts VALUES (?, ?, ?)", [service.url, query, answer])
    if fault is not None:
        missing, cause = sum(query not in counts for query in wanted), fault.cause.rstrip(".")
        if missing == len(wanted):
            raise InputError(f"{service.name} gave no count: {cause}.")
        log.warning(f"{missing:,} counts are missing: {cause}. Run the command again to ask for just those.")
    return pl.Series("hits", [counts.get(query) for query in queries], pl.Int64)


def exact_queries(phrases: pl.Series, lang: str) -> pl.Series:
    """Each phrase in quotes, less whatever would end the quotation or act as a wildcard inside it."""
    text = lower(phrases.fill_null("").str.normalize("NFC"), lang)
    text = text.str.replace_all(r'["“”„‟«»＂\\*?~\s\x00-\x1f]+', " ").str.strip_chars()
    fit = text.str.contains(r"[\p{L}\p{N}]") & (text.str.len_chars() <= LONGEST_PHRASE)
    return pl.select(pl.when(fit).then('"' + text + '"')).to_series()


def _answers(client: Client, queries: list[str]) -> Iterator[tuple[str, int | Fault]]:
    failures = 0
    for query in track(queries, len(queries), "Looking up hits"):
        answer = client.count(query)
        yield query, answer
        next_step = answer.next if isinstance(answer, Fault) else None
        failures = failures + 1 if next_step is Next.RETRY else 0
        if next_step is Next.STOP or failures == FAILURES_IN_A_ROW:
            return


@contextmanager
def _open_cache() -> Iterator[sqlite3.Connection]:
    """Each count is committed as it arrives, so a run that is killed loses none."""
    path = cache_folder("hits") / "counts.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS counts (url, query, hits, PRIMARY KEY (url, query))")
            yield cache
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: cannot use this cache ({error}). Delete it, or set LEXIBUILD_CACHE to another folder."
        ) from None
