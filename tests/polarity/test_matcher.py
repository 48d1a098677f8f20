import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.lexicon.lexicon import stack
from lexibuild.lexicon.scoring import find_matches


def fired(lang, scores, text):
    entries = pl.DataFrame({"phrase": list(scores), "score": list(scores.values())})
    matcher = stack(lang, entries, shipped_words=False, shipped_lexicon=False).matcher()
    found = find_matches(pl.Series([text]), matcher).select("start", "end", "value")
    return [(text[start:end], round(value, 2)) for start, end, value in found.rows()]


EN = {"good": 0.6, "bad": -0.6, "die": -0.8, "to die for": 0.9, "hit the spot": 0.7, "not worth": -0.5}
TR = {
    "güzel": 0.6,
    "bir daha asla": -0.9,
    "sorun": -0.6,
    "sorunlu": -0.6,
    "beğenmek": 0.6,
    "lezzetli": 0.6,
    "tadı damağımda kaldı": 0.9,
    "oda küçük": -0.4,
    "bir şey yok": -0.4,
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ribs to die for", [("to die for", 0.9)]),
        ("it wasn’t very good", [("good", -0.54)]),
        ("not bad", [("bad", 0.35)]),
        ("not clean or good", [("not", -0.25), ("good", -0.54)]),
        ("bad or good", [("bad", -0.6), ("good", 0.6)]),
        ("not hot, good", [("not", -0.25), ("good", 0.6)]),
        ("never hit the spot", [("hit the spot", -0.54)]),
        ("hits the right spot", [("hits the right spot", 0.7)]),
        ("hit not the spot", [("not", -0.25)]),
        ("not worth it", [("not worth", -0.5)]),
        ("without a doubt good", [("good", 0.6)]),
        ("could have been good", [("good", -0.36)]),
        ("could be good", [("good", 0.36)]),
        ("supposedly good", [("good", -0.36)]),
        ("if you want good, go away", [("good", 0.24)]),
        ("very good", [("good", 0.72)]),
        ("might be good", [("good", 0.36)]),
        ("good but bad", [("good", 0.3), ("bad", -0.75)]),
        ("although bad, good", [("bad", -0.24), ("good", 0.6)]),
        ("to die. For", [("die", -0.8)]),
    ],
)
def test_english_context(text, expected):
    assert fired("en", EN, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GUZELDI", [("GUZELDI", 0.6)]),
        ("güzel değildi", [("güzel", -0.54)]),
        ("beğenmedim", [("beğenmedim", -0.54)]),
        ("lezzetsizdi", [("lezzetsizdi", -0.54)]),
        ("sorun yaşamadık", [("sorun", 0.35)]),
        ("bir daha asla gitmem", [("bir daha asla", -0.9)]),
        ("asla sorun yaşamadık", [("sorun", 0.35)]),
        ("ne güzel ne de lezzetli", [("güzel", -0.54), ("lezzetli", -0.54)]),
        ("ne güzel, ne lezzetli", [("güzel", 0.6), ("lezzetli", 0.6)]),
        ("ne güzel bir yer. Ne de lezzetli", [("güzel", 0.6), ("lezzetli", -0.54)]),
        ("ne güzel, ne de olsa lezzetli", [("güzel", 0.6), ("lezzetli", 0.6)]),
        ("sorunlu bir şey yok", [("sorunlu", 0.35)]),
        ("yiyecek bir şey yok", [("bir şey yok", -0.25)]),
        ("eskiden güzeldi", [("güzeldi", -0.36)]),
        ("eskiden beri güzel", [("güzel", 0.6)]),
        ("güzel olabilirdi", [("güzel", -0.36)]),
        ("tadi damagimizda kaldi", [("tadi damagimizda kaldi", 0.9)]),
        ("tadı damağımda kalmadı", []),
        ("odalar çok küçüktü", [("odalar çok küçüktü", -0.4)]),
        ("odalar küçük değildi", [("odalar küçük", 0.35)]),
        ("oda kapısı küçük", []),
    ],
)
def test_turkish_context(text, expected):
    assert fired("tr", TR, text) == expected


PHRASES = {"x y": 0.3, "y z": -0.5, "z x": 0.4, "x y z": 0.35, "z z y x": -0.3, "y y": 0.6}


@given(st.lists(st.sampled_from("xyz"), max_size=14))
def test_the_longest_match_wins_as_in_the_obvious_loop(words):
    found = [
        (-len(phrase), -abs(score), start, phrase)
        for phrase, score in PHRASES.items()
        for start in range(len(words))
        if words[start : start + len(phrase.split())] == phrase.split()
    ]
    taken, won = set(), []
    for _, _, start, phrase in sorted(found):
        span = set(range(start, start + len(phrase.split())))
        if not span & taken:
            taken |= span
            won.append((start, phrase))
    # Polar words cannot be inserted, so that only unbroken matches are in play.
    matches = fired("en", PHRASES | dict.fromkeys("xyz", 0.9), " ".join(words))
    assert [text for text, _ in matches if " " in text] == [phrase for _, phrase in sorted(won)]
