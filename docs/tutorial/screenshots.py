"""Take the pictures of the tutorial and the desk again: python docs/tutorial/screenshots.py"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import fac_bert
from fac_bert.app.server import running
from fac_bert.report.run import write_report

HERE = Path(__file__).parent
EXPORT, TITLE = HERE / "export.csv", "Hurricane Odile"
MARGIN = 10  # Pixels.
PATIENCE = 300_000  # Milliseconds, for a slow machine.


def picture_of(page: Page, name: str, *selectors: str) -> None:
    """Of the smallest rectangle that holds these parts, with a margin."""
    page.evaluate("scrollTo(0, 0)")
    boxes = [page.locator(selector).first.bounding_box() for selector in selectors]
    clip = {}
    for start, size in (("x", "width"), ("y", "height")):
        clip[start] = min(box[start] for box in boxes) - MARGIN
        clip[size] = max(box[start] + box[size] for box in boxes) + MARGIN - clip[start]
    page.screenshot(path=HERE / name, clip=clip, full_page=True, animations="disabled")


def report_pictures(page: Page, report: Path) -> None:
    page.clock.set_system_time("2031-03-15 13:20")  # A mark shows when it was made.
    page.goto(report.as_uri())
    page.screenshot(path=HERE / "report.png")
    picture_of(page, "places.png", "#places")
    lines = "li.post:has(.marking)"
    page.locator(lines).first.get_by_role("button", name="Taken").click()
    page.locator(lines).first.get_by_label("Note").fill("Boat 2 is on its way")
    picture_of(page, "marks.png", lines, f":nth-match({lines}, 2)")
    page.locator("#needs").get_by_role("button", name="Rescue").click()
    page.locator("#choose-all").click()
    page.evaluate("() => { window.print = () => {}; }")
    page.get_by_role("button", name="Print crew sheet").click()
    page.emulate_media(media="print")
    picture_of(page, "sheet.png", "#sheet h2", ":nth-match(#sheet li, 2)")
    page.emulate_media(media="screen")


def desk_picture(page: Page, event: Path) -> None:
    fac_bert.classify(EXPORT, out=event)
    with running(event, title=TITLE, area="Belize") as office:
        page.goto(f"{office.address.url}/?token={office.keys.invite('Desk 2')}")
        first = page.locator("#list > .post").first
        first.get_by_role("button", name="Take").click()
        first.get_by_role("button", name="Add note").click()
        first.locator(".status", has_text="Taken").wait_for()
        page.keyboard.type("Boat 2 is on its way\n")
        first.locator(".notes li").wait_for()
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=HERE / "desk.png")


def main(work: Path) -> None:
    write_report(EXPORT, out=work / "report.html", title=TITLE, area="Belize")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE)
        report_pictures(page, work / "report.html")
        desk_picture(browser.new_page(viewport={"width": 1280, "height": 1000}), work / "e.sqlite")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
