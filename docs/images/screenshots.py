"""Make the docs' pictures from generated signatures: python -m docs.images.screenshots [NAME ...]"""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page

from paraph import Registry
from paraph.demo import run_demo
from paraph.service.settings import sign_in_link
from paraph.synthesis import Hand
from tests.service.browsing import chromium
from tests.service.running import announced, paraph_serving


def report(browser: Browser, folder: Path) -> bytes:
    """The forgery's report, down to the end of its score scale."""
    forgery = next(each for each in run_demo(folder).exhibits if each.image.stem == "forgery")
    page = browser.new_page(viewport={"width": 1000, "height": 1400}, device_scale_factor=1.5)
    page.goto(forgery.report.as_uri())
    page.add_style_tag(content=".standing figcaption, .details, footer { display: none }")
    return page.locator("body").screenshot()


@contextmanager
def demo_page(browser: Browser, folder: Path, height: int) -> Iterator[Page]:
    with paraph_serving(folder, "demo", "--serve") as (_, said):
        page = browser.new_page(viewport={"width": 1280, "height": height})
        page.goto(sign_in_link(*announced(said)))
        page.wait_for_selector("button.accept:enabled")
        yield page


def review(browser: Browser, folder: Path) -> bytes:
    """Of the cheques that the demo rejects, the closest call, with its stroke map."""
    with demo_page(browser, folder, 760) as page, Registry(folder / "paraph-demo" / "demo.db") as registry:
        best = max(registry.cases.list(decision="reject").items, key=lambda each: each.score)
        for each in registry.cases.list(status="waiting").items:
            if each.id < best.id:
                registry.reviews.decide(each.id, "escalate", by="you")
        page.reload()
        page.wait_for_selector("button.accept:enabled")
        page.keyboard.press("m")
        return page.screenshot(animations="disabled")


def case(browser: Browser, folder: Path) -> bytes:
    """The demo's first cheque with two signatures."""
    with demo_page(browser, folder, 945) as page, Registry(folder / "paraph-demo" / "demo.db") as registry:
        number = next(each.id for each in registry.cases.list().items if len(each.signatures) == 2)
        page.evaluate(f"location.hash = 'cases/{number}'")
        page.wait_for_selector("#cases-page .strip img")
        return page.screenshot()


def card(browser: Browser, folder: Path) -> bytes:
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    from verifier import papers

    hands = [Hand(seed) for seed in (11, 11, 12, 13)]
    papers.card([hand.genuine(index) for index, hand in enumerate(hands)]).save(folder / "card.png")
    with demo_page(browser, folder, 560) as page:
        page.get_by_role("link", name="Signers").click()
        page.get_by_role("button", name="From a card").click()
        page.set_input_files("input[type=file]", folder / "card.png")
        for number, hand in enumerate(hands, 1):
            page.get_by_label(f"Signer of box {number}").fill(hand.name)
        page.get_by_role("button", name="Enrol").focus()
        return page.screenshot()


if __name__ == "__main__":
    scenes = {"report": report, "review": review, "case": case, "card": card}
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or scenes:
            picture = Image.open(io.BytesIO(scenes[name](browser, Path(folder)))).convert("RGB")
            picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
                Path(__file__).with_name(f"{name}.png"), optimize=True
            )
