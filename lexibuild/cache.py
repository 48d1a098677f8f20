"""Where lexibuild keeps what it can fetch or work out again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("LEXIBUILD_CACHE") or user_cache_path("lexibuild")).expanduser() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
