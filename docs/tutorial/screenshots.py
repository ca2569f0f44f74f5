"""Take the tutorial's screenshots again: python docs/tutorial/screenshots.py GENERAL_MODEL"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import fac_bert
from fac_bert.app.post import EXAMPLES
from fac_bert.app.server import running
from fac_bert.report.run import write_report

HERE = Path(__file__).parent


def main(model: str, work: Path) -> None:
    results, report = work / "results.xlsx", work / "report.html"
    fac_bert.classify(HERE / "export.csv", model=model, out=results, probabilities=True)
    write_report(results, out=report, title="Teska floods")
    with running(model) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1100, "height": 900})
        page.goto(report.as_uri())
        page.screenshot(path=HERE / "report.png")
        page.goto(url)
        page.get_by_placeholder("Type or paste a post").fill(EXAMPLES[0])
        page.get_by_role("button", name="Classify").click()
        page.wait_for_selector(".answer mark")
        page.screenshot(path=HERE / "app.png", animations="disabled")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
