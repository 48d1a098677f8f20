"""Original files, checked against their pinned checksums and kept in the cache."""

from pathlib import Path
from urllib.parse import quote

import pooch
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from lexibuild.cache import cache_folder
from lexibuild.data.manifest import Upstream
from lexibuild.errors import InputError
from lexibuild.progress import track

_CHUNK = 1 << 16
_TIMEOUT = 30  # seconds of silence
_RETRY = Retry(
    3,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    respect_retry_after_header=False,  # it can ask for hours
)

pooch.get_logger().setLevel("WARNING")  # it prints by itself


def download(file: Upstream, mirror: str) -> Path:
    """A copy in the cache is used as long as it has the checksum."""

    def stream(url: str, output: str, _: object) -> None:
        with requests.Session() as session, Path(output).open("wb") as copy:
            session.mount(mirror, HTTPAdapter(max_retries=_RETRY))
            reply = session.get(url, stream=True, timeout=_TIMEOUT)
            reply.raise_for_status()
            for chunk in track(reply.iter_content(_CHUNK), file.bytes // _CHUNK + 1, Path(file.path).name):
                copy.write(chunk)
                if copy.tell() > 2 * file.bytes:
                    break  # it cannot be the pinned file, as the checksum will say

    path = cache_folder("downloads") / file.address
    try:
        pooch.retrieve(
            f"{mirror.rstrip('/')}/{quote(file.address)}",
            file.sha256,
            path.name,
            path.parent,
            downloader=stream,
        )
    except requests.RequestException as error:
        # Not the error's own text: a mirror's address may hold a password.
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise InputError(
            f"{file.address}: the download failed ({cause}). Check the network and --mirror, "
            f"or put the file at {path}."
        ) from None
    except ValueError:
        raise InputError(
            f"{file.address}: the download does not have the pinned checksum, and was discarded. "
            "Try again, or give another --mirror."
        ) from None
    return path
