"""Rebuild the shipped taggers: python -m recipes.taggers DATA

Treebanks hold few reviews. So a first tagger, fitted to them alone, tags real reviews; the rulings of
`tag_rulings` correct it; and the shipped tagger is fitted to both, typed as carelessly as reviewers type.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.resources import shipped
from lexibuild.tagging.tagger import UPOS, Tagger
from lexibuild.tagging.training import train_tagger
from lexibuild.tagging.treebank import read_treebank
from lexibuild.text.keys import lower
from lexibuild.text.tokens import tokenize
from recipes.tag_rulings import ASCII, TurkishForms, WordList, harmonise

# Not IMST, whose licence is non-commercial, nor ATIS, whose flight queries are a third names.
TREEBANKS = {"tr": ["boun", "framenet", "kenet", "penn", "tourism"], "en": ["ewt"]}
REVIEWS = {"tr": ["hotels", "products", "movies-labelled"], "en": ["restaurants", "yelp-sentences"]}
SENTENCES_PER_CORPUS = {"tr": 9000, "en": 5000}
LONGEST_SENTENCE = 30


def build_tagger(data: Path, lang: str) -> Tagger:
    files = [
        path
        for name in TREEBANKS[lang]
        for path in sorted(data.glob(f"treebanks/{lang}_{name}-*.conllu"))
        if path.stem.endswith(("-train", "-dev"))
    ]
    treebank = _tokens(read_treebank(files, lang).unique("words", keep="first", maintain_order=True), lang)
    listed = WordList.read(lang)
    forms = TurkishForms.gather(treebank, listed) if lang == "tr" else None
    tagged = [_mistype(harmonise(treebank, listed, forms), lang)]
    first = train_tagger(tagged[0], lang)
    for name in REVIEWS[lang]:
        reviews = _tag_reviews(data / "reviews" / f"{lang}-{name}.tsv", first)
        tagged.append(_mistype(_sample(harmonise(reviews, listed, forms), lang), lang))
    # Shuffled, so that each fold of the training has its share of every source.
    sentences = pl.concat(tagged)
    shuffled = sentences[np.random.default_rng(0).permutation(len(sentences))]
    return train_tagger(shuffled, lang, losses=["squared_hinge"])


def _tokens(sentences: pl.DataFrame, lang: str) -> pl.DataFrame:
    tokens = sentences.select(word="words", tag="tags").with_row_index("sentence").explode("word", "tag")
    return tokens.with_columns(lower=lower(tokens["word"], lang))


def _tag_reviews(path: Path, tagger: Tagger) -> pl.DataFrame:
    """Tag in lower case, since reviewers' capitals mislead; a word is a name if they mostly give it one."""
    found = tokenize(pl.read_csv(path, separator="\t", infer_schema=False)["text"], tagger.lang)
    lowered = lower(found.words, tagger.lang)
    tokens = pl.DataFrame(
        {
            "sentence": found.sentence,
            "word": found.words.gather(found.ids),
            "lower": lowered.gather(found.ids),
            "as_typed": np.array(UPOS)[tagger.tag(found)],
            "tag": np.array(UPOS)[tagger.tag(replace(found, words=lowered))],
        }
    )
    inside = pl.col("sentence") == pl.col("sentence").shift(1)
    capital = (inside & pl.col("word").str.contains(r"^\p{Lu}\p{Ll}")).sum().over("lower")
    small = (inside & pl.col("word").str.contains(r"^\p{Ll}")).sum().over("lower")
    likely = (pl.col("as_typed") == "PROPN").mean().over("lower") >= 0.5
    name = ((capital > small) & likely) | ((capital > 3 * small + 1) & pl.col("tag").is_in(["NOUN", "ADJ"]))
    common = (small > 2 * capital) & (pl.col("tag") == "PROPN") & (capital.max() > 0)
    return tokens.with_columns(
        tag=pl.when(name).then(pl.lit("PROPN")).when(common).then(pl.lit("NOUN")).otherwise("tag")
    )


def _sample(tokens: pl.DataFrame, lang: str) -> pl.DataFrame:
    sizes = tokens.group_by("sentence").len().filter(pl.col("len").is_between(2, LONGEST_SENTENCE))
    chosen = np.random.default_rng(0).permutation(np.sort(sizes["sentence"]))[: SENTENCES_PER_CORPUS[lang]]
    return tokens.filter(pl.col("sentence").is_in(chosen.tolist()))


def _mistype(tokens: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Sentences, some with other capitals, without Turkish letters or without their last full stop."""
    chance = random.Random(0)
    rows = []
    sentences = tokens.group_by("sentence", maintain_order=True).agg("word", "lower", "tag")
    for _, words, lowered, tags in sentences.iter_rows():
        capitals = [(word.replace("i", "İ") if lang == "tr" else word).upper() for word in lowered]
        titled = [upper[0] + word[1:] for upper, word in zip(capitals, lowered, strict=True)]
        usual = [
            title if not place or tag == "PROPN" or chance.random() < 0.05 else word
            for place, (title, word, tag) in enumerate(zip(titled, lowered, tags, strict=True))
        ]
        typed = usual if words == capitals else words  # the Tourism treebank is all in capitals
        [words] = chance.choices([typed, usual, lowered, capitals, titled], [40, 20, 30, 6, 4])
        if chance.random() < 0.2:
            words = [word.translate(ASCII) for word in words]
        if len(words) > 1 and words[-1] == "." and chance.random() < 0.3:
            words, tags = words[:-1], tags[:-1]
        rows.append((words, tags))
    return pl.DataFrame(rows, ["words", "tags"], orient="row")


if __name__ == "__main__":
    for code in TREEBANKS:
        build_tagger(Path(sys.argv[1]), code).save(shipped("models", f"{code}-tagger.npz"))
