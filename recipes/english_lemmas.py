"""The table of English words and their keys, from a written list, the treebank and the reviews."""

import re
from collections import Counter, defaultdict

import polars as pl

from lexibuild.resources import shipped

_SEEN = 3
# Each is a pattern and what it leaves of the word.
_INFLECTIONS = [
    (r"(.{2,}[^sui'])s", r"\1"),
    (r"(.{3,}[ui])s", r"\1"),
    (r"(.+(?:[sxzo]|[cs]h))es", r"\1"),
    (r"(.{2,})i(?:es|ed)", r"\1y"),
    (r"(.{2,}[^e])(?:ed|ing)", r"\1e"),
    (r"(.{2,}ee)d", r"\1"),
    (r"(.*[aeiou]([^aeiou]))\2(?:ed|ing)", r"\1"),
    # One short syllable would have doubled its last letter: hated is not from hat.
    (r"(?![^aeiou]*[aeiou][^aeiouwxy](?:ed|ing)$)(?!.*eed$)(.*[aeiouy].*)(?:ed|ing)", r"\1"),
]
_BRITISH = [
    (r"(?<=...)our(?=$|ite|ful|less|able)", "or"),
    (r"(?<=...)is(?=e$|ation)", "iz"),
    (r"(?<=..[tb])re$", "er"),
]


def _skeleton(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def lemma_table(words: Counter[str], treebank: list[tuple[str, str, str]]) -> pl.DataFrame:
    """Each known word's `key`. A `word` that starts with * is the skeleton of stretched spellings."""
    entries = re.sub("#.*", "", shipped("annotations", "en-roots.txt").read_text(encoding="utf-8")).split()
    listed = {form: entry.split("=")[-1] for entry in entries for form in re.split("[,=]", entry)}
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for form, lemma, tag in treebank:
        if tag not in ("PROPN", "X"):
            lemmas[form][lemma] += 1
    true_lemmas = {lemma for counts in lemmas.values() for lemma in counts} | set(listed.values())
    true_lemmas |= set(pl.read_csv(shipped("annotations", "en-words.tsv"), separator="\t")["word"])
    seen = words + Counter(form for form, _, _ in treebank)
    vocabulary = {
        word
        for word in set(seen) | true_lemmas
        if (seen[word] >= _SEEN or word in true_lemmas) and re.fullmatch("[a-z]+", word)
    }

    commonest: dict[str, str] = {}
    for word in sorted(vocabulary, key=lambda word: (-seen[word], word)):
        usual = commonest.setdefault(_skeleton(word), word)
        if re.search(r"(.)\1\1", word) or (
            len(word) > len(usual)
            and word not in true_lemmas
            and seen[usual] > 20 * seen[word]
            and not word.endswith(("ed", "ing"))
        ):
            vocabulary.remove(word)

    def bases(word: str) -> list[str]:
        found = [
            match.expand(base) for pattern, base in _INFLECTIONS if (match := re.fullmatch(pattern, word))
        ]
        return [base for base in found if len(base) > 2]

    def key(word: str) -> str:
        if word in listed:
            return listed[word]
        known = [base for base in bases(word) if base in vocabulary]
        if word.endswith("s"):
            # A far rarer base is a slip: deliciou is not the singular of delicious.
            known = [base for base in known if base in true_lemmas or not word.endswith(("us", "is"))]
        else:
            known = [base for base in known if base in true_lemmas or 30 * seen[base] > seen[word]]
        if known:
            return key(max(known, key=lambda base: (base in lemmas[word], seen[base])))
        for pattern, american in _BRITISH:
            if (respelled := re.sub(pattern, american, word)) != word and respelled in vocabulary:
                return key(respelled)
        return word

    keys = {word: key(word) for word in vocabulary | set(listed)}
    # Regular forms of known verbs that the reviews happen to lack.
    for verb in sorted({lemma for _, lemma, tag in treebank if tag == "VERB" and lemma in keys}):
        for stem in (verb, verb[:-1], verb + verb[-1], verb[:-1] + "i"):
            for form in (stem + "ed", stem + "ing"):
                if verb in bases(form) and (
                    stem != verb + verb[-1] or re.search("[^aeiou][aeiou][^aeiouwxy]$", verb)
                ):
                    keys.setdefault(form, key(form))
    keys |= {
        "*" + skeleton: keys[word]
        for skeleton, word in commonest.items()
        if word in keys and seen[word] >= 20
    }
    return pl.DataFrame(sorted(keys.items()), ["word", "key"], orient="row")
