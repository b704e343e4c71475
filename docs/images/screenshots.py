"""Make report.png and review.png from the demo's generated signatures: python -m docs.images.screenshots [NAME ...]"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from paraph.demo import run_demo
from paraph.service.settings import sign_in_link
from tests.service.browsing import chromium
from tests.service.running import announced, paraph_serving


def report(browser: Browser, folder: Path) -> bytes:
    """The forgery's report, down to the end of its score scale."""
    forgery = next(each for each in run_demo(folder).exhibits if each.image.stem == "forgery")
    page = browser.new_page(viewport={"width": 1000, "height": 1400}, device_scale_factor=1.5)
    page.goto(forgery.report.as_uri())
    page.add_style_tag(content=".standing figcaption, .details, footer { display: none }")
    return page.locator("body").screenshot()


def review(browser: Browser, folder: Path) -> bytes:
    """The first case in the demo's queue, with its stroke map."""
    with paraph_serving(folder, "demo", "--serve") as (_, said):
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(sign_in_link(*announced(said)))
        page.wait_for_selector("button.accept:enabled")
        page.keyboard.press("m")
        return page.screenshot(animations="disabled")


if __name__ == "__main__":
    scenes = {"report": report, "review": review}
    with chromium() as browser:
        for name in sys.argv[1:] or scenes:
            with tempfile.TemporaryDirectory() as folder:
                picture = Image.open(io.BytesIO(scenes[name](browser, Path(folder)))).convert("RGB")
            picture.quantize(256).save(Path(__file__).with_name(f"{name}.png"), optimize=True)
