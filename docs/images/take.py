"""Take the manual's screenshots from a running demo: python docs/images/take.py http://127.0.0.1:8000/"""

import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

QUESTION = "concept=Asia,China,Japan&concept=enemy,hostile,hostility"
VIEWS = {
    "search": f"search?{QUESTION}",
    "concepts": f"concepts?{QUESTION}",
    "timeline": f"timeline?{QUESTION}&bin=decade",
    "compare": f"compare?{QUESTION}&a=party:Democratic&b=party:Republican&hold=decade",
}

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
