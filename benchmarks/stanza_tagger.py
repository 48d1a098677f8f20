"""The built-in tagger beside Stanza, for speed and for agreement on the candidates.

    python -m benchmarks.stanza_tagger CORPUS --lang tr [--stanza-dir FOLDER] [--train CONLLU] [--reviews N]

It uses Stanza's published models, or those in --stanza-dir. Where they cannot be downloaded, --train first
fits small ones into that folder.
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.stanza_training import train_stanza
from lexibuild.corpus.reading import read_corpus
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.tagging.stanza_tagger import load_stanza
from lexibuild.tagging.tagger import load_tagger
from lexibuild.text.keys import phrase_keys
from lexibuild.text.tokens import tokenize

SMALL = {
    "tokenize": "--steps 200 --batch_size 16 --hidden_dim 32 --lr0 0.01 --dropout 0.1 --unit_dropout 0.05",
    "mwt": "--num_epoch 3 --hidden_dim 32 --emb_dim 16 --lr 0.02 --dropout 0.1 --emb_dropout 0.1",
    "pos": "--max_steps 300 --eval_interval 300 --batch_size 32 --lr 0.01 --no_pretrain --num_layers 1 "
    "--hidden_dim 48 --char_hidden_dim 48 --char_emb_dim 24 --transformed_dim 48 --word_emb_dim 32 "
    "--deep_biaff_hidden_dim 48 --composite_deep_biaff_hidden_dim 8 --tag_emb_dim 8 --dropout 0.1 "
    "--word_dropout 0.05",
}


def timed(step, *arguments):
    start = time.process_time()
    return step(*arguments), time.process_time() - start


def compare(corpus: Path, lang: str, folder: Path | None, size: int) -> None:
    reviews = read_corpus([corpus], lang).reviews
    reviews = reviews.sample(min(size, len(reviews)), seed=0)
    texts, tokens = reviews["text"], tokenize(reviews["text"], lang)
    builtin, stanza = load_tagger(lang), load_stanza(lang, folder)
    builtin.tag(tokens)  # builds its look-up tables, as loading does for Stanza
    ours, our_time = timed(builtin.tag, tokens)
    _, their_time = timed(stanza.prepare, texts)
    theirs, cached_time = timed(stanza.tag, texts, tokens)
    times = {"built-in": our_time, "Stanza": their_time, "Stanza, from the cache": cached_time}
    print_table(
        ["tagger", "tokens a second", "time"],
        ([name, f"{len(ours) / spent:,.0f}", f"{spent / our_time:,.0f}×"] for name, spent in times.items()),
        f"{len(ours):,} tokens; the same tag on {np.mean(ours == theirs):.1%}",
    )
    first, second = (
        set(phrase_keys(extract(reviews, lang, options).candidates["phrase"], lang))
        for options in (ExtractOptions(tagger="builtin"), ExtractOptions(tagger="stanza", stanza_dir=folder))
    )
    print(
        f"Candidates: {len(first):,} built-in, {len(second):,} Stanza, {len(first & second):,} both "
        f"({len(first & second) / len(first | second):.1%} of either)."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lang", required=True)
    parser.add_argument("--stanza-dir", type=Path)
    parser.add_argument("--train", type=Path)
    parser.add_argument("--reviews", type=int, default=1000)
    given = parser.parse_args()
    if given.train and not given.stanza_dir:
        parser.error("--train needs --stanza-dir")
    if given.train:
        train_stanza(given.train, given.lang, given.stanza_dir, SMALL)
    with TemporaryDirectory() as cache:
        os.environ["LEXIBUILD_CACHE"] = cache
        compare(given.corpus, given.lang, given.stanza_dir, given.reviews)
