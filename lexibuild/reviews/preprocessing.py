"""Raw reviews to lower-case words with one space between them."""

import polars as pl

from lexibuild.reviews.options import Preprocessing


def preprocess(texts: pl.Series, style: Preprocessing) -> pl.Series:
    # Without its dot or accent a letter has one lower case in every language, so no case rule is needed.
    texts = texts.fill_null("").str.normalize("NFD").str.to_lowercase()
    texts = texts.str.replace_all("[\u0300-\u036f]", "").str.replace_all("ı", "i", literal=True)
    if style is Preprocessing.PAPER:
        # The paper says "punctuation"; its published files show which marks split, vanish and stay.
        texts = texts.str.replace_all(r"""[\s.,;!"'/-]""", " ").str.replace_all(r"[()*]|[^ -~]", "")
        return texts.str.extract_all("[^ ]{2,}").list.join(" ")
    # Any script is kept, and each mark or emoji is a word.
    return texts.str.replace_all("['’`´\ufe0f\u200d]", "").str.extract_all(r"\w+|[^\w\s]").list.join(" ")
