"""Make report.png from the demo's generated signatures: python docs/images/screenshots.py"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from paraph.demo import run_demo

WIDTH, SHARPNESS = 1000, 1.5


def photograph(report: Path) -> Image.Image:
    """The report down to the end of its score scale."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=SHARPNESS)
        page.goto(report.as_uri())
        page.add_style_tag(content=".standing figcaption, .details, footer { display: none }")
        return Image.open(io.BytesIO(page.locator("body").screenshot()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        forgery = next(each for each in run_demo(Path(folder)).exhibits if each.image.stem == "forgery")
        picture = photograph(forgery.report).convert("RGB")
    palette = picture.quantize(256)
    palette.save(Path(__file__).with_name("report.png"), optimize=True)
