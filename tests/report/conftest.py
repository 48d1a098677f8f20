import random

import polars as pl
import pytest

# Markup that cleaning leaves alone, so that it reaches the page.
MARKUP = "</script><script>document.title='run'//<svg onload=\"document.title='run'\"> {{ 7 * 7 }}"
SEASIDE = "<q>Deniz</q> & Spa"


@pytest.fixture(scope="session")
def hotel_reviews():
    """Two hotels that are alike, but for the cold food of one and the view of the other."""
    rng, rows = random.Random(0), []
    for hotel, rating, count, text in [
        (SEASIDE, 1, 30, "Yemekler çok kötüydü."),
        ("Dağ", 1, 2, "Yemekler çok kötüydü."),
        ("Dağ", 5, 30, "😀 Manzara çok güzel."),
        (SEASIDE, 1, 2, f"Banyo çok kirliydi {MARKUP}"),
        *((hotel, 5, 20, "İçecekler çok lezzetli.") for hotel in (SEASIDE, "Dağ")),
        *((hotel, 2, 6, "Odalar çok küçük.") for hotel in (SEASIDE, "Dağ")),
    ]:
        rows += [(f"{text}\n\n{rng.randrange(10**6)}", rating, hotel) for _ in range(count)]
    return pl.DataFrame(rows, ["text", "rating", "hotel"], orient="row")


@pytest.fixture(scope="session")
def hotels(cli, hotel_reviews, tmp_path_factory):
    """The folder of a grouped build, with the corpus and what was printed beside it."""
    home = tmp_path_factory.mktemp("hotels")
    hotel_reviews.write_csv(home / "hotels.csv")
    done = cli("build", "hotels.csv", "--lang", "tr", "--group-by", "hotel", "-o", "out", cwd=home)
    (home / "stdout.txt").write_text(done.stdout, "utf-8")
    (home / "stderr.txt").write_text(done.stderr, "utf-8")
    return home / "out"
