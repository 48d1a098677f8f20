"""Against Debian's `mediawiki`: apt-get install --no-install-recommends mediawiki php-sqlite3 php-cli"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

from lexibuild.hits.options import HitsOptions, Source
from lexibuild.hits.services import choose_service
from lexibuild.hits.web import web_counts

HOME = Path("/usr/share/mediawiki")
PAGES = [
    "otelin manzarası çok güzel ama odalar küçük",
    "yemekler çok güzel ve personel güler yüzlü",
    "güzel bir yer ama çok uzak",
]

pytestmark = pytest.mark.skipif(not (HOME.is_dir() and shutil.which("php")), reason="needs mediawiki")


@pytest.fixture
def wiki(tmp_path):
    def php(*arguments, env=None):
        subprocess.run(["php", *map(str, arguments)], cwd=HOME, env=env, check=True, capture_output=True)

    pages = [tmp_path / f"Sayfa{number}.txt" for number in range(len(PAGES))]
    for page, text in zip(pages, PAGES, strict=True):
        page.write_text(text, "utf-8")
    php(
        *("maintenance/install.php", "--dbtype=sqlite", f"--dbpath={tmp_path}", "--dbname=w"),
        *(f"--confpath={tmp_path}", "--server=http://127.0.0.1", "--scriptpath=", "--lang=tr"),
        *("--pass=a-long-test-password", "Test", "Admin"),
    )
    env = {**os.environ, "MW_CONFIG_FILE": str(tmp_path / "LocalSettings.php")}
    php("maintenance/importTextFiles.php", *pages, env=env)
    command = ["php", "-S", "127.0.0.1:0", "-t", HOME]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0] + "/api.php"
        finally:
            server.terminate()


def test_a_real_wiki_counts_the_pages_with_the_exact_phrase(wiki):
    options = HitsOptions(Source.MEDIAWIKI, wiki, "me@example.org", rate=6000)
    expected = {"ÇOK GÜZEL": 2, "güler yüzlü": 1, "güzel çok": 0, "hiç yok": 0, 'yemekler" OR "odalar': 0}
    counts = web_counts(pl.Series(list(expected)), "tr", choose_service("tr", options), options)
    assert dict(zip(expected, counts, strict=True)) == expected
