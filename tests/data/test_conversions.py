"""The reviews here are written for the tests, in the layouts of the original files."""

import pytest

from lexibuild.corpus.reading import read_corpus
from lexibuild.data.conversions import CONVERSIONS
from lexibuild.errors import InputError


@pytest.fixture
def convert(tmp_path):
    def run(conversion, files, target="result.tsv"):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        result = CONVERSIONS[conversion]([tmp_path / name for name in files], tmp_path / target)
        (tmp_path / target).write_bytes(result)
        return result.decode()

    return run


@pytest.mark.parametrize(
    ("conversion", "files", "expected", "positive_and_negative"),
    [
        (
            "hotels",
            {"a.csv": 'HotelName,Review,Rating\nSu,"Oda  temiz,\nloş ",5\nAk,"Oda temiz, loş",4\nAk,Pis,1\n'},
            "text\trating\thotel\nOda temiz, loş\t5\tSu\nPis\t1\tAk\n",
            (1, 1),
        ),
        (
            "labelled-movies",
            {"a.csv": 'text,sentiment\n"""Son"" çok iyi",P\n-sıkıcı bir film,N\n'},
            'text\tlabel\n"""Son"" çok iyi"\tpositive\n-sıkıcı bir film\tnegative\n',
            (1, 1),
        ),
        (
            "products",
            {"a.csv": "\ufeffMetin;Durum\r\nsağlam, ucuz;1\r\nkırık geldi ;0\r\neh işte;2\r\n ;1\r\n"},
            "text\tlabel\nsağlam, ucuz\tpositive\nkırık geldi\tnegative\neh işte\tneutral\n",
            (1, 1),
        ),
        (
            "products",
            {"a.csv": "Metin;Durum;\nsağlam, ucuz;1\nkırık geldi;0\n"},
            "text\tlabel\nsağlam, ucuz\tpositive\nkırık geldi\tnegative\n",
            (1, 1),
        ),
        (
            "zomato",
            {
                "a.csv": b'Place,Reviewer,Review,Rating,Metadata\rA,Ann,"Hot\nsoup \x9f\x98!",4.5,1 Review\r'
                b"A,Bo,Nice rice,Like,\rA,Cy,,5,\rB,Di,Cold tea,1,\rB,Ed,Top,5,"
            },
            "text\trating\nHot soup !\t4.5\nNice rice\t\nCold tea\t1.0\nTop\t5.0\n",
            (2, 1),
        ),
        (
            "lines",
            {"sentiment.dev.0": "cold , stale .\n", "sentiment.dev.1": "yum !\nyum !\n"},
            "text\tlabel\ncold , stale .\tnegative\nyum !\tpositive\n",
            (1, 1),
        ),
        (
            "lines",
            {"Negative_RAW.txt": "çok sığ\r\n", "Positive_RAW.txt": "akıcı\r\nhoş"},
            "text\tlabel\nçok sığ\tnegative\nakıcı\tpositive\nhoş\tpositive\n",
            (2, 1),
        ),
    ],
)
def test_reviews_become_a_table_that_needs_no_options(
    convert, tmp_path, conversion, files, expected, positive_and_negative
):
    assert convert(conversion, files) == expected
    summary = read_corpus([tmp_path / "result.tsv"], "tr").summary
    assert (summary.positive, summary.negative) == positive_and_negative


def test_members_and_critics_join_without_their_names(convert, tmp_path):
    import xlsxwriter

    sheets = {
        "members.xlsx": [["title", "person_name", "rating", "body"], ["Kış", "Ayşe", 0.5, "Çok\nuzun"]],
        "critics.xlsx": [["title", "rating", "review"], ["Yaz", 4, "Usta işi"], ["Yaz", 4, "Usta işi"]],
    }
    for name, rows in sheets.items():
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    files = {name: (tmp_path / name).read_bytes() for name in sheets}
    assert convert("beyazperde", files) == "text\trating\nÇok uzun\t0.5\nUsta işi\t4.0\n"


def test_an_unexpected_layout_is_named(convert):
    with pytest.raises(InputError, match=r"no column for `hotel` \(columns: Review, Rating\)"):
        convert("hotels", {"a.csv": "Review,Rating\nOda temiz,5\n"})


def test_an_older_treebank_loses_todays_dev_and_test_sentences(convert, tmp_path):
    a, b, c, d = (f"# sent_id = {word}\n# text = {word} .\n1\t{word}\n\n" for word in "abcd")
    (tmp_path / "tr_x-ud-dev.conllu").write_text(b.replace("b .", "b."))
    (tmp_path / "tr_x-ud-test.conllu").write_text(c.replace("sent_id = c", "sent_id = 9"))
    assert convert("older-treebank", {"1": a + b, "2": c + d}, "tr_x-older-train.conllu") == a + d
