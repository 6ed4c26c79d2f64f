"""Follow the tutorial on a running demo, and take its screenshots.

python -m docs.images.take http://127.0.0.1:8000/
"""

import re
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.app.conftest import chromium

MEANING = "Workers who stop work, and disputes that lead to it. Not military strikes, or figures of speech."
# A pattern stands in for the reader.
AT_WORK = r"(?is)^(?=.*\b(strikes|(a|the|to|coal|steel) strike\b(?! a)))(?=.*(labor|employe|workers))"


def shoot(tab: Page, name: str, height: int = 800, top: int = 0) -> None:
    path = Path(__file__).with_name(f"{name}.png")
    tab.wait_for_load_state("networkidle")
    # Nothing should look hovered over or focused.
    tab.mouse.click(0, 0)
    tab.screenshot(path=path, full_page=True, clip={"x": 0, "y": top, "width": 1240, "height": height})
    Image.open(path).quantize(method=Image.Quantize.FASTOCTREE).save(path, optimize=True)


def follow(tab: Page, name: str, role: str = "link") -> None:
    with tab.expect_navigation():
        tab.get_by_role(role, name=name, exact=True).first.click()


def choose(tab: Page, name: str, value: str) -> None:
    with tab.expect_navigation():
        tab.locator(f"select[name={name}]").first.select_option(value)


def ask(tab: Page, url: str, *concepts: str) -> None:
    tab.goto(url)
    for position, seeds in enumerate(concepts):
        tab.locator("input[name=concept]").nth(position).fill(seeds)
    follow(tab, "Search", "button")


def judge(tab: Page, pages: int) -> None:
    card, saved = tab.locator(".to-judge:visible"), tab.locator("[data-count]")
    for _ in range(pages):
        card.wait_for()
        tab.wait_for_load_state()
        count = int(saved.inner_text())
        tab.keyboard.press("y" if re.search(AT_WORK, card.locator(".text").text_content() or "") else "n")
        expect(saved).to_have_text(str(count + 1))


def tutorial(tab: Page, url: str) -> None:
    ask(tab, url, "Asia, China, Japan", "enemy, hostile, hostility")
    shoot(tab, "search", 960)
    follow(tab, "Refine and check")
    shoot(tab, "concepts")
    follow(tab, "Over time")
    choose(tab, "bin", "decade")
    shoot(tab, "timeline")
    follow(tab, "Compare")
    for group, party in (("a", "Democratic"), ("b", "Republican")):
        tab.locator(f"[type=checkbox][name={group}][value='party:{party}']").check()
    follow(tab, "Compare", "button")
    choose(tab, "hold", "decade")
    shoot(tab, "compare")

    tab.goto(f"{url}collocates?q=labor&a=year:..1899&b=year:1900..")
    shoot(tab, "neighbours", 1000)

    ask(tab, url, "strike")
    follow(tab, "Teach this concept")
    tab.get_by_label("What counts").fill(MEANING)
    tab.locator(".to-judge:visible").focus()
    judge(tab, 30)
    tab.locator(".to-judge:visible").wait_for()
    shoot(tab, "teach")
    judge(tab, 30)
    tab.locator(".to-judge:visible").wait_for()
    follow(tab, "Check this count")
    follow(tab, "Draw 100 pages", "button")
    judge(tab, 100)
    follow(tab, "See the result")
    shoot(tab, "audit")
    follow(tab, "The corrected curve")
    choose(tab, "bin", "decade")
    chart = tab.locator(".chart").first.bounding_box()
    assert chart
    shoot(tab, "corrected", int(chart["height"]) + 20, top=int(chart["y"]) - 10)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        tutorial(browser.new_page(viewport={"width": 1240, "height": 800}, locale="en"), sys.argv[1])
