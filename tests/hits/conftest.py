import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIBUILD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SERPAPI_API_KEY", "s3cret+key")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("LEXIBUILD_CONTACT", raising=False)


@pytest.fixture
def server():
    """A service on loopback. `reply` gives a count, (status, body[, headers]), or None to hang up."""
    state = SimpleNamespace(reply=lambda phrase: 7, requests=[], phrases=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            state.requests.append({**query, "agent": self.headers["User-Agent"]})
            state.phrases.append((query.get("q") or query["srsearch"])[1:-1])
            reply = state.reply(state.phrases[-1])
            if reply is None:
                return
            if isinstance(reply, int):
                serpapi = {"search_information": {"total_results": reply}}
                reply = 200, serpapi if "q" in query else {"query": {"searchinfo": {"totalhits": reply}}}
            status, body, headers = (*reply, {})[:3]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{http.server_port}/w/api.php"
        yield state
        http.shutdown()
