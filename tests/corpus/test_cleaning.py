import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild.corpus.cleaning import clean, original_offsets


def cleaned(text):
    return clean(pl.Series([text])).item()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("iyi<br />k&ouml;t&#252;<BR>", "iyi\nkötü\n"),
        ('<a href="x?a=1&b=2">çok</a>&nbsp;<b>iyi</b>', "çok iyi"),
        ("don&amp;#39;t&lt;br&gt;", "don't\n"),
        ("gu\u0308zel I\u0307yi\xa0oda", "güzel İyi oda"),
        ("<3 AT&T &notes; a<b and c>d <spoiler>", "<3 AT&T &notes; a<b and c>d <spoiler>"),
        ("iyi<script type='x'>if (a<b) bad()\n</script >oda<STYLE>p {}</STYLE>", "iyi oda "),
        ("i<!-- <b>bad</b> -- x -->yi&lt;!--[if mso]&gt;bad--&gt;", "iyi"),
        ("the <script> was bad <!-- so", "the <script> was bad <!-- so"),
        (None, None),
    ],
)
def test_markup_goes_and_look_alikes_stay(text, plain):
    assert clean(pl.Series([text, "a"]))[0] == plain


def test_offsets_point_into_the_text_as_typed():
    assert original_offsets("<b>a&amp;u\u0308x") == [3, 4, 9, 11, 12]


PIECES = [
    "x",
    "u",
    " ",
    "\u0308",
    "\u0327",
    "<br>",
    "<i>",
    "<!--x-->",
    "<style>x</style>",
    "&amp;",
    "&#776;",
    "<",
    "\u1100",
    "\u1161",
    "\u0958",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_every_cleaned_offset_has_an_origin_in_order(text):
    offsets, plain = original_offsets(text), cleaned(text)
    assert len(offsets) == len(plain) + 1
    assert offsets == sorted(offsets) and offsets[-1] == len(text)
    assert all(text[offsets[n]] == "x" for n, letter in enumerate(plain) if letter == "x")
