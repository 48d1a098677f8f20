from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.text.keys import fold, key, lower, phrase_keys, word_keys
from lexibuild.text.tokens import tokenize

ASCII = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
TEXT = st.text("aeıiouüçğşklmnrsyzwIİAÖ '’-.!:)1ßя\u0301\u0307\xad\n😀", max_size=14)
LANGUAGES = st.sampled_from(["tr", "en", "es", "xx"])


def keys(words, lang="tr"):
    return word_keys(
        pl.Series(words.split() if isinstance(words, str) else words, dtype=pl.String), lang
    ).to_list()


@pytest.mark.parametrize(
    ("expected", "words"),
    {
        "yemek": "yemekler yemekleri yemeğin yemegi",
        "lezzet+li": "lezzetli lezzetliydi lezetli",
        "lezzet+siz": "lezzetsizdi lezzetsizlik",
        "güzel": "güzeldi GÜZEL guzel güzeldiii güüüzel gu\u0308zel",
        "çok": "çoook cok ÇOK COK çokk",
        "iyi": "İYİYDİ IYI i\u0307yi",
        "sıkıcı": "SIKICI SIKICIYDI sikiciydi",
        "beğen-": "beğendim beğeniyoruz begendik beğenmek beğenmesi beğenmeye beğenmemiz",
        "beğen-+neg": "beğenmedim beğenmiyo beğenemedim beğenmem beğenmeden beğenmeyen beğenmedimxq",
        "git-": "gidicem gidiyo gitcek gittii",
        "git-+neg": "gitmedm gitmicem gitmemesi gidemeyiz",
        "git-+neg+imp": "gitmeyin gitmeyiniz",
        "git-+imp": "gidin",
        "ol-": "oldu olsa olabilir",
        "ol-+wish": "olabilirdi olmalıydı olsaydı",
        "ol-+neg+wish": "olmasaydı olmamalıydı",
        "öl-": "öldü",
        "izle-+must": "izlemelisiniz",
        "sev-": "sewdim",
        "değil": "değildi degil DEGIL deil diil",
        "yok": "yoktu",
        "istanbul": "İstanbul'da Istanbul’un",
        "bir": "bi",
        "şehir": "şehri sehirde",
        "saat": "saatler saati",
        "acı": "acı ACI acıydı",
        "kir+li": "kirli KIRLI KIRLIYDI KİRLİYDİ",
        "serin": "serin SERIN",
        "10": "10'da",
    }.items(),
)
def test_turkish_forms_share_a_key(expected, words):
    assert set(keys(words)) == {expected}


def test_turkish_words_that_only_look_inflected_stay_whole():
    words = "malzeme kaymak lahmacun mükemmel deniz temiz sinema tamam komedi pekmez yoğun sorun kadın"
    assert keys(words) == words.split()


def test_turkish_words_of_different_sentiment_stay_apart():
    words = """sık sıkıldım sıkıcı sıkıntı şık bay bayat bayıldım kaç kaçırdım hariç harika gerek gereksiz
        ilgili ilginç tat tatlı tatsız rahat rahatsız olumsuz ölümsüz sinirli sınırlı yan yanmış"""
    assert len(set(keys(words))) == len(words.split())


def test_unknown_turkish_stems_lose_endings_and_keep_marks():
    assert keys("zıptırık zıptırıklar zıptırığın zıptırıksızdı") == [*["ziptirik"] * 3, "ziptirik+siz"]
    assert keys("zıptırıyoruz zıptırmadık zıptırmayın") == ["ziptir-", "ziptir-+neg", "ziptir-+neg+imp"]


@pytest.mark.parametrize(
    ("expected", "phrases"),
    {
        "be not": ["wasn't", "isn’t", "are not", "WERENT"],
        "can not": ["can't", "cannot"],
        "will not": ["won't"],
        "a dish": ["an dishes"],
        "hate": ["hated", "hates", "hating"],
        "stop": ["stopped"],
        "eat": ["ate", "eaten"],
        "so good": ["sooo goood"],
        "too": ["toooo"],
        "yummy": ["yummyyy"],
        "flavor": ["flavours"],
        "well make": ["well-made", "Well made", "well - made"],
        "zorblat": ["zorblats"],
    }.items(),
)
def test_english_forms_share_a_key(expected, phrases):
    assert set(phrase_keys(pl.Series(phrases), "en")) == {expected}


def test_english_derivations_and_adjectives_stay_whole():
    words = "could should would better worst hardly lovely useful amazing boring stunning fed tired"
    assert keys(words, "en") == words.split()


def test_other_languages_are_stemmed_where_snowball_can():
    assert key("Comidas", "es") == key("comida", "es")
    assert key("Bábás", "xx") == "babas"
    assert key("अच्छा", "xx") == "अच्छा"


def test_symbols_are_levelled():
    assert keys([":)))", ":-(", "!!!", "...", ",", "😍"]) == [":)", ":(", "!", "…", ",", "😍"]
    assert key("👍🏽", "en") == key("👍", "en") == "👍"


def test_lower_keeps_spelling_and_fold_levels_it():
    words = pl.Series(["IŞIK", "İYİ’ydi", "gu\u0308\xadzel", "ÇOOOK 1000"])
    assert lower(words, "tr").to_list() == ["ışık", "iyi'ydi", "güzel", "çoook 1000"]
    assert fold(words, "tr").to_list() == ["isik", "iyi'ydi", "guzel", "cok 1000"]
    assert lower(pl.Series(["IT"]), "en").item() == "it"


@pytest.mark.parametrize("lang", ["tr", "en", "es"])
def test_missing_phrases_have_the_empty_key(lang):
    assert phrase_keys(pl.Series([None, "", "1", " - "]), lang).to_list() == ["", "", "1", ""]
    assert phrase_keys(pl.Series([None]), lang).to_list() == [""]
    assert phrase_keys(pl.Series([]), lang).to_list() == []


@given(TEXT, LANGUAGES)
def test_fold_is_idempotent(text, lang):
    once = fold(pl.Series([text]), lang)
    assert fold(once, lang).equals(once)


@given(st.lists(TEXT, max_size=4), LANGUAGES)
def test_a_key_has_no_space_and_ignores_its_neighbours(words, lang):
    together = keys(words, lang)
    assert together == [keys([word], lang)[0] for word in words]
    assert not any(" " in each for each in together)


def test_threads_agree():
    words = ["yemekler", "çoook", "Ali'nin", "zıptırıkları", "beğenilmedi"] * 1000
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(keys, [words] * 8)) == [keys(words)] * 8


@pytest.mark.parametrize("corpus", ["hotels", "products"])
def test_keys_survive_other_keyboards(shared, corpus):
    texts = pl.read_csv(shared / f"data/reviews/tr-{corpus}.tsv", separator="\t")["text"]
    tokens = tokenize(texts, "tr")
    counts = np.bincount(tokens.ids) * tokens.words.str.contains(r"^\p{L}").to_numpy()
    capitals = [word.replace("i", "İ").upper() for word in tokens.words]
    retyped = {
        "no Turkish letters": [word.translate(ASCII) for word in tokens.words],
        "capitals": capitals,
        "both": [word.translate(ASCII) for word in capitals],
    }
    for name, words in retyped.items():
        share = np.average(np.equal(keys(words), keys(list(tokens.words))), weights=counts)
        print(f"{corpus}, {name}: {share:.2%}")
        assert share > 0.98


def test_negation_agrees_with_an_unseen_treebank(shared):
    lines = (shared / "data/treebanks/tr_imst-ud-test.conllu").read_text(encoding="utf-8").splitlines()
    rows = [row for line in lines if len(row := line.split("\t")) == 10 and row[0].isdigit()]
    rows = [row for row in rows if row[3] != "AUX" and row[2] not in ("değil", "yok")]
    found = keys([row[1] for row in rows])
    pairs = Counter(("Polarity=Neg" in row[5], "+neg" in each) for row, each in zip(rows, found, strict=True))
    agreed, lost, invented = pairs[True, True], pairs[True, False], pairs[False, True]
    print(f"{len(rows)} words: {agreed} negations agreed, {lost} lost, {invented} invented")
    assert max(lost, invented) < 0.15 * agreed


def test_turkish_in_plain_capitals_keys_as_in_lower_case():
    assert key("KIRLI GUZEL DEGIL BEGENMEDIM", "tr") == "kir+li güzel değil beğen-+neg"
