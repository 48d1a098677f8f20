"""What to ask each web service, and what its replies mean."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any
from urllib.parse import SplitResult, urlsplit

from lexibuild import __version__
from lexibuild.errors import InputError
from lexibuild.hits.options import PAID_QUERIES, HitsOptions, Source

KEY_VARIABLE = "SERPAPI_API_KEY"
_AGENT = f"lexibuild/{__version__}"


class Next(Enum):
    RETRY = auto()  # the same query may work in a moment
    SKIP = auto()  # this query has no count, but others may
    STOP = auto()  # no query will work


@dataclass(frozen=True)
class Fault:
    cause: str
    next: Next
    wait: float = 0.0  # seconds, if the service asked for a pause


@dataclass(frozen=True)
class Service:
    name: str  # as in the column `hits_source`
    url: str
    query_parameter: str
    parameters: dict[str, str] = field(repr=False)
    agent: str
    read: Callable[[int, Any], int | Fault]  # from the HTTP status and the JSON body, if there is one
    rate: float  # requests a minute
    max_queries: int | None = None
    key: str = field(default="", repr=False)


def choose_service(lang: str, options: HitsOptions) -> Service:
    return _mediawiki(lang, options) if options.source is Source.MEDIAWIKI else _serpapi(options)


def _mediawiki(lang: str, options: HitsOptions) -> Service:
    url = _address(options.url or f"https://{lang}.wikipedia.org/w/api.php")
    contact = (options.contact or "").strip()
    if not (contact and contact.isascii() and contact.isprintable()):
        raise InputError(
            "A wiki asks who is querying it. Give --contact your e-mail or web address, in ASCII."
        )
    parameters = {
        "action": "query",
        "list": "search",
        "srwhat": "text",  # without it, a wiki on SQLite searches only the titles
        "srinfo": "totalhits",
        "srlimit": "1",
        "format": "json",
        "maxlag": "5",
    }
    name = "mediawiki:" + url.netloc + url.path.removesuffix("/api.php").removesuffix("/w")
    return Service(name, url.geturl(), "srsearch", parameters, f"{_AGENT} ({contact})", _read_mediawiki, 180)


def _serpapi(options: HitsOptions) -> Service:
    url = _address(options.url or "https://serpapi.com/search.json")
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key:
        raise InputError(f"SerpApi needs a key. Put yours in the environment variable {KEY_VARIABLE}.")
    parameters = {"engine": "google", "nfpr": "1", "api_key": key}  # nfpr: do not correct the spelling
    name = f"serpapi:{url.netloc}"
    return Service(name, url.geturl(), "q", parameters, _AGENT, _read_serpapi, 60, PAID_QUERIES, key)


def _address(text: str) -> SplitResult:
    """The address is written to files, so it may hold no secret. Nor does the message repeat it."""
    with suppress(ValueError):  # from a broken host or port
        url = urlsplit(text)
        is_plain = not ("@" in url.netloc or url.query or url.fragment)
        if is_plain and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    raise InputError(
        "--hits-url: give an address such as https://example.org/w/api.php, with no password and no `?` part."
    )


def _read_mediawiki(status: int, body: Any) -> int | Fault:
    if status != 200:
        return _http_fault(status)
    if not isinstance(body, dict):
        return Fault("the reply is not JSON; check that --hits-url ends in api.php", Next.RETRY)
    if "error" not in body:
        return _count(_at(body, "query", "searchinfo", "totalhits"))
    code = str(_at(body, "error", "code"))
    passing = code in ("maxlag", "ratelimited", "readonly") or code.startswith(
        ("internal_api_error", "cirrussearch-backend", "cirrussearch-too-busy")
    )
    closed = code in ("readapidenied", "search-text-disabled")
    cause = f"{code}: {_at(body, 'error', 'info')}"
    return Fault(cause, Next.RETRY if passing else Next.STOP if closed else Next.SKIP)


def _read_serpapi(status: int, body: Any) -> int | Fault:
    error = str(_at(body, "error") or "")
    if status == 429 and "run out" in error:  # any other 429 is the hourly cap
        return Fault(error, Next.STOP)
    if status != 200:
        return _http_fault(status, error)
    if not isinstance(body, dict):
        return Fault("the reply is not JSON", Next.RETRY)
    if not error:
        return _count(_at(body, "search_information", "total_results"))
    found_nothing = "returned any results" in error and _at(body, "search_metadata", "status") != "Error"
    return 0 if found_nothing else Fault(error, Next.RETRY)


def _http_fault(status: int, detail: str = "") -> Fault:
    cause = f"HTTP {status} {detail}".strip()
    if status in (408, 429) or status >= 500:
        return Fault(cause, Next.RETRY)
    if status in (400, 414):
        return Fault(cause, Next.SKIP)
    return Fault(
        f"{cause}; check the key and --hits-url" if detail else f"{cause}; check --hits-url", Next.STOP
    )


def _count(value: Any) -> int | Fault:
    return value if type(value) is int and 0 <= value < 2**53 else Fault("the reply has no count", Next.SKIP)


def _at(body: Any, *keys: str) -> Any:
    for key in keys:
        body = body.get(key) if isinstance(body, dict) else None
    return body
