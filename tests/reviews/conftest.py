import numpy as np
import polars as pl
import pytest

TELLING = {
    1: ["harika", "mükemmel", "süper", "şahane"],
    0: ["vasat", "ortalama", "idare", "normal"],
    -1: ["berbat", "rezalet", "kötü", "çöp"],
}


@pytest.fixture(scope="session")
def make_reviews():
    """Reviews of five random words and one that tells the class, or another class with chance `noise`."""

    def make(sizes, noise=0.0, seed=0):
        random = np.random.default_rng(seed)
        filler = ["".join(random.choice(list("abdeklmnrstu"), 5)) for _ in range(60)]
        rows = []
        for label, size in sizes.items():
            for _ in range(size):
                told = random.choice(list(sizes)) if random.random() < noise else label
                words = [*random.choice(filler, 5), random.choice(TELLING[told])]
                rows.append((" ".join(random.permutation(words)), label))
        return pl.DataFrame(rows, {"text": pl.String, "label": pl.Int8}, orient="row")

    return make
