"""Asking a web service for counts: one request at a time, paced, capped and tried again."""

import logging
import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import quote_plus

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from lexibuild.hits.options import HitsOptions
from lexibuild.hits.services import Fault, Next, Service

ATTEMPTS = 4
LONGEST_WAIT = 120.0  # seconds


class Client:
    """Not urllib3's retries: each must count toward the cap, and a wiki's faults come as HTTP 200."""

    def __init__(self, service: Service, options: HitsOptions, session: requests.Session) -> None:
        self.service, self._session, self._timeout = service, session, options.timeout
        self.interval = 60 / (options.rate or service.rate)
        cap = service.max_queries if options.max_queries is None else options.max_queries
        self.cap = math.inf if cap is None else cap
        self.sent = 0
        self._not_before = 0.0

    def count(self, query: str) -> int | Fault:
        for attempt in range(ATTEMPTS):
            if self.sent >= self.cap:
                return Fault(f"reached the cap of {self.cap:,} queries (--max-queries)", Next.STOP)
            time.sleep(max(self._not_before - time.monotonic(), 0))
            self._not_before = time.monotonic() + self.interval
            self.sent += 1
            answer = self._ask(query)
            if not isinstance(answer, Fault):
                return answer
            answer = replace(
                answer, cause=re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", self.hide(answer.cause))[:200]
            )
            if answer.next is not Next.RETRY:
                return answer
            if answer.wait > LONGEST_WAIT:
                return Fault(f"{answer.cause}; it asks for a pause of {answer.wait:,.0f} s", Next.STOP)
            backoff = min(self.interval * 2 ** (attempt + 1), LONGEST_WAIT)
            self._not_before = max(self._not_before, time.monotonic() + max(answer.wait, backoff))
        return answer

    def _ask(self, query: str) -> int | Fault:
        service = self.service
        try:
            reply = self._session.get(
                service.url,
                params={service.query_parameter: query, **service.parameters},
                headers={"User-Agent": service.agent},
                timeout=self._timeout,
                allow_redirects=False,  # phrases and key go only where the user sent them
            )
        # The exceptions' own text holds the URL, and with it the key.
        except requests.Timeout:
            return Fault(f"no reply in {self._timeout:g} s", Next.RETRY)
        except requests.RequestException as error:
            return Fault(f"the connection failed ({type(error).__name__})", Next.RETRY)
        body = None
        with suppress(ValueError):
            body = reply.json()
        answer = service.read(reply.status_code, body)
        if isinstance(answer, Fault):
            with suppress(InvalidHeader):
                return replace(answer, wait=Retry().parse_retry_after(reply.headers.get("Retry-After", "0")))
        return answer

    def hide(self, text: str) -> str:
        key = self.service.key
        return text.replace(key, "[key]").replace(quote_plus(key), "[key]") if key else text


@contextmanager
def connect(service: Service, options: HitsOptions) -> Iterator[Client]:
    """While it is open, the key is also kept out of urllib3's log, which names every URL."""
    loggers = [logging.getLogger(f"urllib3.{name}") for name in ("connection", "connectionpool")]
    with requests.Session() as session:
        client = Client(service, options, session)

        def hide_key(record: logging.LogRecord) -> bool:
            record.msg, record.args = client.hide(record.getMessage()), None
            return True

        for logger in loggers:
            logger.addFilter(hide_key)
        try:
            yield client
        finally:
            for logger in loggers:
                logger.removeFilter(hide_key)
