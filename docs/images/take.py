"""Take the manual's screenshots from a running demo: python docs/images/take.py http://127.0.0.1:8000/"""

import re
import shutil
import sys
from pathlib import Path

import requests
from PIL import Image
from playwright.sync_api import sync_playwright

QUESTION = "concept=Asia,China,Japan&concept=enemy,hostile,hostility"
VIEWS = {
    "search": f"search?{QUESTION}",
    "concepts": f"concepts?{QUESTION}",
    "timeline": f"timeline?{QUESTION}&bin=decade",
    "compare": f"compare?{QUESTION}&a=party:Democratic&b=party:Republican&hold=decade",
}
MEANING = "Workers who stop work, and disputes that lead to it. Not military strikes, or figures of speech."
AT_WORK = r"(?is)^(?=.*\b(strikes|(a|the|to|coal|steel) strike\b(?! a)))(?=.*(labor|employe|workers))"


def taught(url: str) -> str:
    """Three rounds, with a pattern in place of a reader."""
    sent = {"concept": "strike", "meaning": MEANING}
    for _ in range(4):
        reply = requests.post(f"{url}api/teach", json=sent).json()
        texts = {p["id"]: requests.get(f"{url}api/pages/{p['id']}").json()["text"] for p in reply["pages"]}
        judgements = {page: bool(re.search(AT_WORK, text)) for page, text in texts.items()}
        sent = {"concept": reply["concept"], "judgements": judgements}
    return reply["concept"]


VIEWS["teach"] = f"teach?concept={taught(sys.argv[1])}"
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
    )
    tab = browser.new_page(viewport={"width": 1240, "height": 800}, locale="en")
    for name, address in VIEWS.items():
        path = Path(__file__).with_name(f"{name}.png")
        tab.goto(sys.argv[1] + address, wait_until="networkidle")
        tab.screenshot(path=path)
        Image.open(path).quantize(method=Image.Quantize.FASTOCTREE).save(path, optimize=True)
