"""The table of Turkish stems, from a written list, the treebanks' lemmas and the reviews."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from lexibuild.resources import shipped
from lexibuild.text import turkish
from lexibuild.text.turkish import Analyser
from recipes.turkish_endings import PARADIGMS, WHOLE_WORD, Paradigm, hash_forms, mark_bits, sound

_LETTERS = "[a-zçğıöşü]"
_PLAIN = str.maketrans("çğıöşüâîû", "cgiosuaiu")
_SOFT = {"p": "b", "ç": "c", "t": "d", "k": "ğ"}
_NUMBER = {paradigm: number for number, paradigm in enumerate(PARADIGMS)}
# The one-syllable verbs whose aorist has a narrow vowel.
_NARROW_AORIST = (
    "al",
    "bil",
    "bul",
    "dur",
    "gel",
    "gör",
    "kal",
    "ol",
    "öl",
    "san",
    "var",
    "ver",
    "vur",
    "yen",
    "den",
    "kon",
)
_COMPOUND_OF_ET = (
    r"(^|ff|ss|hs|yb|yr|yd|sf|şf|br|hv|kr|zm|km|dd|ah|ak|rk|nakl|sm|vad|zz|lm|ll|nn|fr|zb|tf|md|şr|hm)et$"
)
_VERB_SIGNS = ("mAk", "mAsI", "mAyA", "mAyI", "mAz", "mAdI", "mAdAn", "mAyAn", "mIyor", "mAlI")
_SEEN = 12  # times that a word outside the treebanks must occur to become a stem
_LISTED_BONUS = 4.0  # a word on the list beats most other readings of its letters
_ROUNDS = 2


class Form(NamedTuple):
    """One spelling of a stem."""

    text: str
    key: str
    paradigm: Paradigm
    cost: float = 0


def _attach(stem: str, suffix: str) -> str:
    a, i, _ = sound(stem)
    first = {"ai": "ı", "ei": "i", "au": "u", "eu": "ü"}[a + i]
    before, wide, after = suffix.partition("A")
    return (
        stem
        + before.replace("I", first)
        + a * len(wide)
        + after.replace("A", a).replace("I", "ı" if a == "a" else "i")
    )


def _noun_forms(text: str, key: str, seen: Counter[str]) -> Iterator[Form]:
    def count(stem: str, *suffixes: str) -> int:
        return sum(seen[_attach(stem, suffix)] for suffix in suffixes)

    after = sound(text)
    # Loans such as saat and rol take front vowels.
    fronted = sum(seen[text + suffix] for suffix in ("ler", "leri", "de", "te", "e", "den", "ten"))
    harmonies = {after: 0.0}
    if after.a == "a" and after.last != turkish.AFTER_VOWEL:
        if fronted > count(text, "lAr", "lArI", "dA", "tA", "A", "dAn", "tAn") and text[-1] in "ltfkrpbdh":
            harmonies[after._replace(a="e")] = 0
        elif text[-1] in "lt" and len(text) > 3:
            harmonies[after._replace(a="e")] = 5
    for harmony, cost in harmonies.items():
        yield Form(text, key, Paradigm("noun", harmony), cost)
        voiced = harmony._replace(last=turkish.AFTER_VOICED)
        if text[-1] in _SOFT and len(text) > 2:
            yield Form(text, key, Paradigm("noun", voiced), cost + 6)
            soft = text[:-1] + ("g" if text.endswith("nk") else _SOFT[text[-1]])
            vowels = ("I", "A", "In", "InI", "InA")
            if count(soft, *vowels) > count(text, *vowels) or (len(text) > 4 and text[-1] != "t"):
                yield Form(soft, key, Paradigm("noun", voiced, True), cost)


def _verb_forms(text: str, key: str, seen: Counter[str]) -> Iterator[Form]:
    after = sound(text)
    if seen[_attach(text, "lAr")] > 1 and text != "var":
        # yandı and yanmış are "burnt", however much commoner the noun yan is.
        past = _attach(text, "tI" if after.last == turkish.AFTER_VOICELESS else "dI")
        for form, state in ((past, "short"), (_attach(text, "mIş"), "tense")):
            yield Form(form, key, Paradigm(state, sound(form)), -1)
    yield Form(text, key, Paradigm("verb", after))
    voiced = after._replace(last=turkish.AFTER_VOICED)
    compound = re.search(_COMPOUND_OF_ET, text)
    if after.last == turkish.AFTER_VOICELESS:
        yield Form(text, key, Paradigm("verb", voiced), 6)
    if compound or text in ("git", "tat", "güt"):
        text = text[:-1] + "d"
        yield Form(text, key, Paradigm("verb", voiced, True))
    if after.last == turkish.AFTER_VOWEL:
        aorist = text + "r"
        # The last vowel narrows: izle, izliyor; söyle, söylüyor; de, diyecek.
        narrow = _attach(text[:-1], "I") if text[-1] in "ae" else text
        yield Form(
            narrow + "y",
            key,
            Paradigm("verb", sound(narrow + "y")._replace(a=after.a), True),
            4 * (len(text) > 2),
        )
        yield Form(narrow, key, Paradigm("verb", sound(narrow)._replace(a=after.a)), 7)
        progressives = (
            {narrow + "yo": 2.0, text + "yo": 7.0, text[:-1] + "yo": 9.0}
            if len(text) > 2
            else {narrow + "yo": 2.0}
        )
    else:
        wide = compound or (len(re.findall("[aeıioöuü]", text)) == 1 and text not in _NARROW_AORIST)
        aorist = _attach(text, "Ar" if wide else "Ir")
        progressives = {_attach(text, "Iyo"): 2.0, text + "yo": 8.0}
    yield Form(aorist, key, Paradigm("tense", sound(aorist)), 2.5)
    for form, cost in progressives.items():
        yield Form(form, key, Paradigm("progressive", sound(form)), cost)


def _forms(entry: str, seen: Counter[str]) -> list[Form]:
    """Of an entry in the notation of `annotations/tr-roots.txt`."""
    text, _, key = entry.rstrip(".").partition("=")
    key = key or text
    if entry.endswith("."):
        return [Form(text, key, WHOLE_WORD, -_LISTED_BONUS)]
    if text.endswith("~"):
        after = sound(key)._replace(last=turkish.AFTER_VOICED)
        return [Form(text[:-1], key, Paradigm("noun", after._replace(a=a), True)) for a in "ae"]
    forms = list(_verb_forms(text[:-1], key, seen) if text.endswith("-") else _noun_forms(text, key, seen))
    # Doubled letters are often typed once, and stretched ones are cut to one.
    single = [form._replace(text=re.sub(r"(.)\1", r"\1", form.text), cost=form.cost + 5) for form in forms]
    return forms + [
        short for short, form in zip(single, forms, strict=True) if 3 < len(short.text) < len(form.text)
    ]


def _table(forms: list[Form], counts: Counter[str]) -> pl.DataFrame:
    total = counts.total() + len(forms)
    rows = []
    for text, key, paradigm, cost in forms:
        stem, *marks = re.split("(?=[-+])", key)
        frequency = counts[stem + "-" * ("-" in marks)] + 1
        cost += round(math.log(total / frequency), 1)
        rows.append((text, stem, _NUMBER[paradigm], cost, mark_bits(marks)))
    schema = {
        "form": pl.String,
        "stem": pl.String,
        "paradigm": pl.UInt8,
        "cost": pl.Float32,
        "marks": pl.UInt8,
    }
    table = pl.DataFrame(rows, schema, orient="row").unique()
    table = table.with_columns(hash=hash_forms(table["form"]), letters=turkish.turkish_letters(table["form"]))
    return table.sort("hash", "form", "stem", "paradigm", "cost", "marks").drop("form")


def _verbs(listed: set[str], lemmas: Counter[str], seen: Counter[str]) -> list[str]:
    """Stems seen with endings that only verbs take. Passives and causatives are stems of their own."""
    heads = {
        found[1]
        for word in seen
        if (found := re.match(f"({_LETTERS}{{2,}})m(?:[ae](?:k|s[ıi]|d[ıi]|z)|[ıiuü]yor)$", word))
    }
    heads |= {lemma[:-1] for lemma in lemmas if lemma.endswith("-")}
    signs = {head: [seen[_attach(head, sign)] for sign in _VERB_SIGNS] for head in heads}
    verbs = {entry.partition("=")[0][:-1] for entry in listed if entry.partition("=")[0].endswith("-")}
    spellings = {(verb.translate(_PLAIN), sound(verb).a) for verb in verbs}
    for head in sorted(heads, key=lambda head: (len(head), -sum(signs[head]), head)):
        voice = re.fullmatch("(.+?)([ıiuü][lnş]|[dt][ıiuü]r|(?<=[aeıiuü])n|(?<=[aeıiuürl])t)", head)
        needed = 1 if voice and voice[1] in verbs else 2 if lemmas[head + "-"] else 4
        spelling = (head.translate(_PLAIN), sound(head).a)
        inflected = re.search("[ae]bil$|[ıiuü]ver$|m[aeıiuü]$|[wqx]|[^aeıioöuü][lmnr]$", head)
        # yapamadı is not from a verb yapa-.
        unable = (
            re.sub("(?<=[aeıiuü])y[ae]$|[ae]$", "", head) in verbs
            and signs[head][0] < 2
            and lemmas[head + "-"] < 3
        )
        if inflected or unable or len(head) < 3 or spelling in spellings or f"!{head}-" in listed:
            continue
        if sum(map(bool, signs[head])) >= needed:
            verbs.add(head)
            spellings.add(spelling)
    return sorted(verb + "-" for verb in verbs)


def _readings(
    words: list[str], forms: list[Form], counts: Counter[str], endings: pl.DataFrame
) -> pl.DataFrame:
    text = pl.Series("word", words, pl.String)
    return Analyser(_table(forms, counts), endings).read(text).with_columns(text)


def _recount(
    forms: list[Form], bare: Counter[str], seen: Counter[str], endings: pl.DataFrame
) -> Counter[str]:
    """Count each stem under the last round's readings, and read again.

    A stem always keeps the count of its `bare` spelling, or yok + un would swallow yoğun.
    """
    counts = bare
    for _ in range(_ROUNDS):
        readings = _readings(list(seen), forms, counts, endings).with_columns(
            count=pl.Series(list(seen.values()))
        )
        name = pl.col("stem") + pl.when(pl.col("marks") % 2 == 1).then(pl.lit("-")).otherwise(pl.lit(""))
        counts = Counter(dict(readings.filter("known").group_by(name).agg(pl.sum("count")).rows()))
        counts |= bare
    return counts


def _family(word: str, seen: Counter[str]) -> int:
    """How often a noun occurs bare or with the commonest endings."""
    suffixes = ("sI", "sInI", "yA") if word[-1] in "aeıioöuü" else ("I", "InI", "InA", "IndA")
    return seen[word] + sum(seen[_attach(word, suffix)] for suffix in ("lAr", "lArI", *suffixes))


def _is_own_word(lemma: str, stem: str, marks: int, seen: Counter[str]) -> bool:
    """Whether a treebank's lemma should stand, although it can be read as another stem."""
    if marks and re.search("(l[ıiuü]|m[ae][zk]?)$|s[ıiuü]z|m[aeıiuü][dmşyz]|yor", lemma[len(stem) - 1 :]):
        return False  # önemli, yapma, olmazı: a key needs their parts
    if stem.translate(_PLAIN) == lemma and seen[stem] > 5 * seen[lemma]:
        return False  # typed without Turkish letters
    if stem == lemma or re.search("[ıiuü](n[dt]?[ae]n?)?$", lemma):
        # Like a bare verb or a possessive, which take no plural: kapı is a word, girişi is not.
        return seen[_attach(lemma, "lAr")] + seen[_attach(lemma, "sI")] > 0
    return True


def stem_table(
    seen: Counter[str], lemmas: Counter[str], dictionary: set[str], endings: pl.DataFrame
) -> pl.DataFrame:
    """`seen` counts words and `lemmas` lemmas (verbs end in a hyphen). `dictionary` is the sure lemmas."""
    listed = set(
        re.sub("#.*", "", shipped("annotations", "tr-roots.txt").read_text(encoding="utf-8")).split()
    )
    polar = set(pl.read_csv(shipped("annotations", "tr-words.tsv"), separator="\t")["word"])
    infinitives = {word for word in polar if re.fullmatch(f"{_LETTERS}{{3,}}(?<!m[ae])m[ae]k", word)}
    listed |= {word[:-3] + "-" for word in infinitives - listed}
    ruled = {entry.partition("=")[0].strip("!.") for entry in listed}
    entries = {entry for entry in listed if not entry.startswith("!")}
    entries |= set(_verbs(listed, lemmas, seen)) - ruled
    # A listed noun also stands as a whole word.
    entries |= {entry + "." for entry in entries if not re.search("[-~.]", entry)}
    forms = [form for entry in sorted(entries) for form in _forms(entry, seen)]
    bare = Counter({word: seen[word] for word in ruled})

    # Other words are stems unless shorter stems explain them, so the shortest go first.
    nouns = {word for word in (set(seen) | polar) - ruled if re.fullmatch(f"{_LETTERS}{{3,20}}", word)}
    nouns = {
        word
        for word in nouns
        if word in dictionary or word in polar or (seen[word] > 1 and _family(word, seen) >= _SEEN)
    }
    for size in sorted(set(map(len, nouns))):
        batch = sorted((word for word in nouns if len(word) == size), key=lambda word: (-seen[word], word))
        taken = set()
        for stem, marks, known, word in _readings(batch, forms, bare, endings).rows():
            plain = word.translate(_PLAIN)
            if word in dictionary:
                new = not known or _is_own_word(word, stem, marks, seen)
            elif word in polar:
                new = not known
            else:
                # Hollywood is not a careless holywood.
                unexplained = not known or (re.sub(r"(.)\1", r"\1", word) == stem and seen[word] > seen[stem])
                new = unexplained and not marks and size > 3 and plain not in taken
            if new and not re.search(r"(.)\1\1", word):
                forms += _forms(word, seen)
                bare[word] = seen[word]
                taken.add(plain)
    return _table(forms, _recount(forms, bare, seen, endings))
