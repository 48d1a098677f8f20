import pytest

from lexibuild.corpus.rows import read_labelled
from lexibuild.corpus.semeval import read_semeval
from lexibuild.errors import InputError

SENTENCES = """<Reviews><Review rid="7"><sentences>
<sentence><text>çay iyi, çay pahalı</text><Opinions>
  <Opinion target="çay" polarity="negative" from="8" to="11"/>
  <Opinion target="NULL" polarity="positive" from="0" to="0"/>
  <Opinion target="kahve" polarity="negative" from="-1" to="4"/>
</Opinions></sentence>
<sentence OutOfScope="TRUE"><text>dün gittik</text></sentence>
</sentences></Review></Reviews>"""


@pytest.fixture
def saved(tmp_path):
    def save(xml):
        (tmp_path / "a.xml").write_text(xml, encoding="utf-8")
        return tmp_path / "a.xml"

    return save


def rows(path):
    found = read_semeval(path).rows()
    return [(review, text, [tuple(o.values()) for o in opinions]) for review, text, opinions in found]


def test_2016_offsets_are_repaired_from_the_target(saved):
    assert rows(saved(SENTENCES)) == [
        ("7", "çay iyi, çay pahalı", [("çay", 9, 12, -1), (None, None, None, 1), ("kahve", None, None, -1)]),
        ("7", "dün gittik", []),
    ]


def test_as_a_corpus_a_sentence_takes_its_majority(saved):
    assert read_labelled(saved(SENTENCES), "tr")["label"].to_list() == [-1, None]


def test_a_2014_conflict_is_two_opinions(saved):
    xml = """<sentences><sentence id="3"><text>odd soup</text>
    <aspectTerms><aspectTerm term="soup" polarity="conflict" from="4" to="8"/></aspectTerms>
    <aspectCategories><aspectCategory category="food" polarity="neutral"/></aspectCategories>
    </sentence></sentences>"""
    assert rows(saved(xml)) == [
        ("3", "odd soup", [("soup", 4, 8, 1), ("soup", 4, 8, -1), (None, None, None, 0)])
    ]


def test_subtask_2_gives_one_row_a_review(saved):
    xml = """<Reviews><Review rid="1"><sentences><sentence><text>a</text></sentence>
    <sentence><text>b</text></sentence></sentences><Opinions><Opinion polarity="positive"/></Opinions>
    </Review></Reviews>"""
    assert rows(saved(xml)) == [("1", "a\n\nb", [(None, None, None, 1)])]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity definitions"),
        (SENTENCES[:-20], "broken XML.*line 8"),
        ("<html/>", "no <sentence>"),
        (SENTENCES.replace("positive", "great"), "review 7: unknown polarity 'great'"),
    ],
)
def test_bad_xml_gets_a_message(saved, xml, message):
    with pytest.raises(InputError, match=message):
        read_semeval(saved(xml))


def test_the_turkish_file_has_the_papers_1104_sentences(shared):
    sentences = read_semeval(shared / "data/semeval/tr-restaurants-train.xml")
    assert (len(sentences), (sentences["opinions"].list.len() > 0).sum()) == (1232, 1104)
