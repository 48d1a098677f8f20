"""The report in real Chromium, opened as a file."""

import shutil
from dataclasses import replace

import polars as pl
import pytest

from lexibuild.report.folder import read_findings
from lexibuild.report.page import write_report

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a page, and in the end check that it raised no error and asked for nothing else."""
    problems, pages = [], []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def column(page, selector):
    return page.locator(f"#table tbody {selector}").all_text_contents()


def test_it_opens_with_complaints_by_subject_even_without_scripts(visit, hotels):
    first = visit(hotels / "report.html", java_script_enabled=False).locator("#negative .topic").first
    assert first.locator(".subject").inner_text().startswith("yemek")
    assert first.locator("blockquote").first.inner_text() == "Yemekler çok kötüydü."
    assert first.locator("mark").first.inner_text() == "Yemekler çok kötüydü"


def test_users_text_stays_text(visit, hotels, tmp_path):
    text = "😀</script><!--<script>document.title='run'</script><img src=x> {{ 7 * 7 }}"
    findings = read_findings(hotels)
    phrase = pl.col("phrase") + text
    changed = replace(
        findings,
        run=findings.run | {"inputs": [{"file": text}]},
        entries=findings.entries.with_columns(phrase, pl.col("subject") + text),
        examples=findings.examples.with_columns(
            phrase, sentence=pl.lit(f"{text} iyi {text}"), start=len(text) + 1, end=len(text) + 4
        ),
    )
    write_report(changed, tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator("h1").inner_text() == text
    assert page.locator("script, img, q").count() == 2
    assert "<q>Deniz</q> & Spa" in page.locator("#groups").inner_text()
    for place in ("#negative", "#table"):
        assert page.locator(f"{place} blockquote").first.inner_text() == f"{text} iyi {text}"
        assert page.locator(f"{place} mark").first.inner_text() == "iyi"


@pytest.mark.parametrize("typed", ["içecekler", "İÇECEKLER", "ICECEKLER", "ıcecekler cok"])
def test_search_ignores_turkish_case_and_accents(visit, hotels, typed):
    page = visit(hotels / "report.html")
    page.fill("#search", typed)
    assert column(page, "b") == ["içecekler çok lezzetli"]


def test_filters_narrow_the_table_and_the_plot(visit, hotels):
    page = visit(hotels / "report.html")
    lexicon = pl.read_csv(hotels / "lexicon.tsv", separator="\t")
    picture = page.evaluate("plot.toDataURL()")
    page.select_option("#polarity", "negative")
    assert column(page, "b") == lexicon.filter(polarity="negative")["phrase"].to_list()
    assert page.evaluate("plot.toDataURL()") != picture
    page.select_option("#polarity", "")
    page.select_option("#pattern", lexicon["pattern"][0])
    assert column(page, "b") == lexicon.filter(pattern=lexicon["pattern"][0])["phrase"].to_list()


def test_fifty_thousand_phrases_are_paged_sorted_and_searched(visit, hotels, tmp_path):
    findings, number = read_findings(hotels), pl.int_range(50_000)
    entries = findings.entries.sample(50_000, with_replacement=True, seed=0).with_columns(
        phrase=pl.format("{} {}", pl.lit(pl.Series(["zar", "çay", "dağ", "cam"])).gather(number % 4), number),
        frequency=number + 1,
        confidence=(number >= 49_990).cast(pl.Float64),
    )
    write_report(replace(findings, entries=entries), tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.inner_text("#status") == "50,000 of 50,000 phrases"
    assert column(page, "b")[:2] == ["cam 49999", "dağ 49998"]
    page.click("#more")
    assert len(column(page, "b")) == 125
    page.click("th[data-column=frequency]")
    assert column(page, "b")[0] == "zar 0"
    page.fill("#confidence", "0.5")
    page.click("th[data-column=phrase]")
    assert [phrase[0] for phrase in column(page, "b")] == list("cccççdddzz")
    page.fill("#search", "CAY 49997")
    assert column(page, "b") == ["çay 49997"]


def test_pointing_at_the_plot_names_a_phrase(visit, hotels):
    page = visit(hotels / "report.html")
    page.fill("#search", "içecekler")
    place = page.evaluate("({x: scales().x(40), y: scales().y(data.score[matching[0]])})")
    page.locator("#plot").hover(position=place)
    assert page.inner_text("#pointed").startswith("içecekler çok lezzetli: +")


@pytest.mark.parametrize("width", [320, 1280])
def test_nothing_runs_off_the_side(visit, hotels, width):
    page = visit(hotels / "report.html", viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
