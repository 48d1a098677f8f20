import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from lexibuild.data.manifest import Upstream


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A folder served on loopback, which is also the command line's mirror. `faults` are answered first."""
    folder = tmp_path / "mirror"
    state = SimpleNamespace(requests=[], faults=[])

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            self.send_error(state.faults.pop()) if state.faults else super().do_GET()

        def log_message(self, *_):
            pass

    def put(file, data):
        (folder / file.address).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.address).write_bytes(data)
        return file

    def pin(data, path="a file++.txt", conversion="copy", target="reviews/a.tsv"):
        sha256 = hashlib.sha256(data).hexdigest()
        return put(Upstream(target, conversion, "owner/repo", "abc", path, len(data), sha256), data)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        state.url, state.put, state.pin = f"http://127.0.0.1:{http.server_port}", put, pin
        monkeypatch.setenv("LEXIBUILD_MIRROR", state.url)
        monkeypatch.setenv("LEXIBUILD_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        http.shutdown()
