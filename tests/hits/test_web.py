import logging
import threading
import traceback
from types import SimpleNamespace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.errors import InputError
from lexibuild.hits import client
from lexibuild.hits.options import HitsOptions, Source
from lexibuild.hits.services import choose_service
from lexibuild.hits.web import exact_queries, web_counts

WIKI, PAID = Source.MEDIAWIKI, Source.SERPAPI
MAXLAG = 200, {"error": {"code": "maxlag", "info": "Waiting for db: 7 seconds lagged."}}, {"Retry-After": "5"}
NO_RESULTS = "Google hasn't returned any results for this query."


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only by sleeping, and at once."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    monkeypatch.setattr(client, "time", fake)
    return fake


@pytest.fixture
def ask(server):
    def counts(source, *phrases, **changes):
        options = HitsOptions(source, **{"url": server.url, "contact": "me@example.org", **changes})
        return web_counts(pl.Series(phrases), "tr", choose_service("tr", options), options).to_list()

    return counts


def test_a_wiki_is_asked_for_the_exact_phrase_by_a_named_operator(server, ask):
    assert ask(WIKI, "İYİ & IŞIKLI") == [7]
    (request,) = server.requests
    assert request.pop("agent").endswith("(me@example.org)")
    assert request == {
        "action": "query",
        "list": "search",
        "srsearch": '"iyi & ışıklı"',
        "srwhat": "text",
        "srinfo": "totalhits",
        "srlimit": "1",
        "format": "json",
        "maxlag": "5",
    }


def test_serpapi_is_sent_the_key_and_may_count_billions(server, ask):
    server.reply = lambda _: 25_270_000_000
    assert ask(PAID, "çok iyi") == [25_270_000_000]
    assert {"engine": "google", "q": '"çok iyi"', "api_key": "s3cret+key"}.items() <= server.requests[
        0
    ].items()


@given(st.text('ab "“\\*?~\n:-|', max_size=12))
def test_a_phrase_cannot_leave_its_quotes(phrase):
    query = exact_queries(pl.Series([phrase]), "en").item()
    if {"a", "b"} & set(phrase):
        assert query[0] == query[-1] == '"' and not set(query[1:-1]) & set('"“\\*?~\n')
    else:
        assert query is None


def test_copies_are_asked_once_and_non_phrases_never(server, ask):
    assert ask(WIKI, "çok iyi", None, "ÇOK  İYİ", "?!", "a " * 200) == [7, None, 7, None, None]
    assert server.phrases == ["çok iyi"]


@pytest.mark.parametrize(
    ("source", "reply", "count", "requests"),
    [
        (WIKI, 0, 0, 1),
        (WIKI, MAXLAG, None, 4),
        (WIKI, (429, "<html>Too many requests</html>", {"Retry-After": "soon"}), None, 4),
        (WIKI, (503, ""), None, 4),
        (WIKI, (200, "<html>Main page</html>"), None, 4),
        (WIKI, None, None, 4),
        (WIKI, (200, {"error": {"code": "nosrsearch", "info": "No."}}), None, 1),
        (WIKI, (200, {"query": {"search": []}}), None, 1),
        (WIKI, -1, None, 1),
        (PAID, (200, {"search_metadata": {"status": "Success"}, "error": NO_RESULTS}), 0, 1),
        (PAID, (200, {"search_metadata": {"status": "Error"}, "error": NO_RESULTS}), None, 4),
        (PAID, (200, {"search_information": {}, "organic_results": [{}]}), None, 1),
        (PAID, (429, {"error": "Hourly throughput exceeded."}), None, 4),
        (PAID, (400, {"error": "Missing query `q` parameter."}), None, 1),
    ],
)
def test_a_failure_is_missing_and_only_no_results_is_zero(server, ask, source, reply, count, requests):
    server.reply = lambda phrase: reply if phrase == "a b" else 7
    assert ask(source, "a b", "c d") == [count, 7]
    assert server.phrases.count("a b") == requests


def test_a_silent_server_times_out(server, ask):
    released = threading.Event()
    server.reply = lambda _: released.wait(20) and None
    with pytest.raises(InputError, match=r"no reply in 0\.1 s"):
        ask(WIKI, "a b", timeout=0.1)
    released.set()


def test_requests_keep_to_the_rate_and_to_retry_after(server, ask, clock):
    times, replies = [], iter([1, MAXLAG, 2, (500, ""), (500, ""), 3])
    server.reply = lambda _: times.append(clock.now) or next(replies)
    assert ask(WIKI, "a a", "b b", "c c", rate=60) == [1, 2, 3]
    assert times == [0, 1, 6, 7, 9, 13]


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        ((429, {"error": "Your account has run out of searches."}), 1, "run out of searches"),
        ((429, {}, {"Retry-After": "3600"}), 1, "pause of 3,600 s"),
        ((302, "", {"Location": "/elsewhere?q=x"}), 1, "HTTP 302"),
        ((500, ""), 5 * 4, "HTTP 500"),
    ],
)
def test_a_service_that_is_down_is_left_alone(server, ask, caplog, reply, requests, cause):
    server.reply = lambda phrase: 7 if phrase == "a 0" else reply
    assert ask(PAID, *(f"a {n}" for n in range(30))) == [7] + [None] * 29
    assert len(server.requests) == 1 + requests
    assert "29 counts are missing" in caplog.text and cause in caplog.text


def test_the_cap_counts_retries_and_the_next_run_goes_on(server, ask):
    replies = iter([(503, ""), 0, 2, 3])
    server.reply = lambda _: next(replies)
    assert ask(PAID, "a a", "b b", "c c", max_queries=3) == [0, 2, None]
    assert ask(PAID, "a a", "b b", "c c", max_queries=3) == [0, 2, 3]
    assert server.phrases == ["a a", "a a", "b b", "c c"]


def test_paid_queries_are_capped_by_default(server, ask):
    server.reply = lambda phrase: 7 if phrase == "a 0" else (200, {})
    ask(PAID, *(f"a {n}" for n in range(510)))
    assert len(server.requests) == 500


def test_an_interrupted_run_keeps_what_it_had(server, ask, clock):
    def sleep(_):
        if len(server.requests) == 2:
            raise KeyboardInterrupt

    clock.sleep, usual = sleep, clock.sleep
    with pytest.raises(KeyboardInterrupt):
        ask(WIKI, "a a", "b b", "c c")
    clock.sleep = usual
    assert ask(WIKI, "a a", "b b", "c c") == [7, 7, 7]
    assert server.phrases == ["a a", "b b", "c c"]


def test_two_wikis_do_not_share_counts(server, ask):
    ask(WIKI, "a b")
    server.reply = lambda _: 8
    assert ask(WIKI, "a b", url=server.url.replace("/w/", "/other/")) == [8]


@pytest.mark.parametrize("reply", [(401, {"error": "Invalid API key s3cret+key."}), None])
def test_the_key_reaches_no_error_log_or_file(server, ask, caplog, tmp_path, reply):
    caplog.set_level(logging.DEBUG)
    ask(PAID, "a b")
    server.reply = lambda _: reply
    with pytest.raises(InputError, match="gave no count") as raised:
        ask(PAID, "c d")
    assert "api_key=[key]" in caplog.text
    assert "s3cret" not in caplog.text + "".join(traceback.format_exception(raised.value))
    assert b"s3cret" not in (tmp_path / "cache/hits/counts.sqlite").read_bytes()


def test_bad_settings_are_refused_before_any_request(server, ask, monkeypatch):
    for url in (server.url + "?api_key=hunter2", server.url.replace("//", "//me:hunter2@"), "hunter2"):
        with pytest.raises(InputError, match="--hits-url") as raised:
            ask(WIKI, "a b", url=url)
        assert "hunter2" not in str(raised.value)
    with pytest.raises(InputError, match="--contact"):
        ask(WIKI, "a b", contact=None)
    with pytest.raises(InputError, match="--rate"):
        ask(WIKI, "a b", rate=float("nan"))
    monkeypatch.delenv("SERPAPI_API_KEY")
    with pytest.raises(InputError, match="SERPAPI_API_KEY"):
        ask(PAID, "a b")
    assert not server.requests


def test_a_damaged_cache_is_named(ask, tmp_path):
    (tmp_path / "cache/hits").mkdir(parents=True)
    (tmp_path / "cache/hits/counts.sqlite").write_text("not a database " * 20)
    with pytest.raises(InputError, match=r"counts\.sqlite.*Delete it"):
        ask(WIKI, "a b")
