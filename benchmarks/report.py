"""How quick the report is with 50,000 phrases: `python -m benchmarks.report BUILD_FOLDER`.

The build's entries are repeated up to that size. Figures are the CPU time of the page's main thread in
Chromium, so that they hold on a busy machine, and each is also a ratio to the same step with 500 phrases.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from playwright.sync_api import Browser, sync_playwright

from lexibuild.report.folder import Findings, read_findings
from lexibuild.report.page import write_report


def resized(findings: Findings, size: int) -> Findings:
    entries = findings.entries.sample(size, with_replacement=True, seed=0)
    examples = entries.select("phrase").join(
        findings.examples.unique("phrase"), "phrase", maintain_order="left"
    )
    numbered = pl.format("{} {}", "phrase", pl.int_range(pl.len())).alias("phrase")
    return replace(findings, entries=entries.with_columns(numbered), examples=examples.with_columns(numbered))


def seconds(browser: Browser, path: Path) -> dict[str, float]:
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    steps = {
        "open": lambda: page.goto(path.as_uri()),
        "sort by phrase": lambda: page.click("th[data-column=phrase]"),
        "first search": lambda: page.fill("#search", "a"),
        "next search": lambda: page.fill("#search", "e"),
    }
    taken: dict[str, float] = {}
    for name, step in steps.items():
        step()
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        metrics = {
            metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
        }
        taken[name] = metrics["ThreadTime"] - sum(taken.values())
    page.close()
    return taken


if __name__ == "__main__":
    findings = read_findings(Path(sys.argv[1]))
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        browser, results = driver.chromium.launch(executable_path=shutil.which("chromium")), []
        for size in (500, 50_000):
            path = Path(folder, f"{size}.html")
            write_report(resized(findings, size), path)
            results.append(seconds(browser, path))
        print(f"{path.stat().st_size / 1e6:.1f} MB")
    for name, large in results[1].items():
        print(f"{name}: {large:.2f} s, {large / results[0][name]:.1f} times that with 500")
