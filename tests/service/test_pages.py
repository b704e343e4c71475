import io
import math
import os
import re
import shutil
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect
from service.browsing import chromium
from service.running import announced, paraph_serving

from paraph.service.settings import sign_in_link

PATIENCE_MS = 60_000
MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser):
    """Open a page in a browser of its own. A script error, or anything that the security policy blocks, fails."""
    pages, faults = [], []

    def open_page(url, secret=None, width=1280, height=720):
        pages.append(page := browser.new_page(viewport={"width": width, "height": height}))
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Failed to load resource" in message.text or faults.append(message.text))
        page.goto(sign_in_link(url, secret) if secret else url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def ready(page, case):
    expect(page.locator(".heading")).to_contain_text(f"Case {case} ")
    expect(page.get_by_role("button", name="Accept")).to_be_enabled()


def saved(page, *keys):
    """Press keys, and wait for the service's answer to the decision."""
    with page.expect_response("**/decisions"):
        for key in keys:
            page.keyboard.press(key)


def history(registry, case):
    return [(each.reviewer, each.action, each.note) for each in registry.cases.get(case).reviews]


def test_two_reviewers_clear_a_queue_by_keyboard(visit, api, office, signature):
    for number in 4, 5, 6:
        office.verify(signature(1, number), "ann", force_review=True, label=MARKUP)
    rita = visit(api.url, api.secrets["rita"])
    ready(rita, 1)
    assert "token" not in rita.url
    expect(rita.locator("nav a")).to_have_text(["Review"])
    expect(rita.locator(".heading")).to_contain_text(MARKUP)

    saved(rita, "r")
    ready(rita, 2)
    saved(rita, "u")
    ready(rita, 1)
    rita.keyboard.press("n")
    rita.keyboard.type("are")  # each is a decision's key
    saved(rita, "Enter")
    expect(rita.locator(".remarks")).to_contain_text("rita noted: are")
    rita.keyboard.down("a")
    ready(rita, 2)
    rita.keyboard.down("a")  # still held
    rita.keyboard.up("a")
    rita.keyboard.press("p")
    saved(rita, "Tab", "Enter")
    assert [action for _, action, _ in history(office, 1)] == ["reject", "undo", "note", "accept", "promote"]
    assert (history(office, 2), len(office.signers.get("ann").active)) == ([], 4)

    rita.get_by_label("Note", exact=True).fill(MARKUP)
    saved(rita, "Escape", "e")
    sam = visit(api.url, api.secrets["sam"], 820, 1180)
    ready(sam, 2)
    expect(sam.locator(".remarks")).to_contain_text(f"rita escalated: {MARKUP}")
    expect(sam.get_by_role("button", name="Escalate")).to_be_disabled()
    expect(sam.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    sam.get_by_role("button", name="Reject").click()
    expect(sam.get_by_text("Nothing waits for you")).to_be_visible()
    assert history(office, 2) == [("rita", "escalate", MARKUP), ("sam", "reject", "")]

    rita.goto(sign_in_link(api.url, "mistyped"))
    expect(rita.locator("#alerts")).to_contain_text("unknown")
    rita.get_by_role("button", name="Sign out").click()
    expect(rita.get_by_label("Token")).to_be_visible()
    ready(sam, 3)


def test_the_next_case_is_preloaded_and_a_decision_outlasts_a_lost_answer(visit, api, office, signature):
    for number in 4, 5:
        office.verify(signature(1, number), "ann", force_review=True)
    page, stalled = visit(api.url), []
    with page.expect_response("**/cases/2/evidence"):
        page.goto(sign_in_link(api.url, api.secrets["rita"]))
    ready(page, 1)
    page.route("**/v1/**", lambda route: route.continue_() if stalled else stalled.append(route))
    page.keyboard.press("r")
    ready(page, 2)
    expect(page.locator(".questioned image")).to_be_visible()

    [request] = stalled
    request.fetch()
    with page.expect_response("**/claim*"):
        request.abort()
    assert history(office, 1) == [("rita", "reject", "")]
    expect(page.locator("#alerts")).to_be_empty()

    office.queue.release("rita")
    office.reviews.decide(2, "reject", by="sam")
    page.keyboard.press("a")
    expect(page.locator("#alerts")).to_contain_text("Your decision on case 2 may not be saved")


def test_zoom_overlay_stroke_map_and_document(visit, api, office, signature):
    pages = [Image.open(signature(1, number)) for number in (4, 5)]
    pages[0].save(file := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:])
    office.verify(file.getvalue(), "ann", page=1, force_review=True)
    page = visit(api.url, api.secrets["rita"])
    ready(page, 1)
    left, right, layers = (
        page.locator(".questioned svg"),
        page.locator(".reference svg"),
        page.locator(".questioned image"),
    )
    whole, ink = left.get_attribute("viewBox"), layers.get_attribute("href")

    page.keyboard.press("+")
    closer = left.get_attribute("viewBox")
    left.drag_to(left, source_position={"x": 200, "y": 100}, target_position={"x": 260, "y": 120})
    assert len({whole, closer, left.get_attribute("viewBox")}) == 3
    assert left.get_attribute("viewBox") == right.get_attribute("viewBox")
    page.keyboard.press("0")
    assert left.get_attribute("viewBox") == whole

    page.keyboard.press("m")
    assert layers.get_attribute("href") != ink
    page.keyboard.press("o")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".reference h2")).to_contain_text("3 of 3")
    assert [each.get_attribute("href") for each in layers.all()] == [ink, right.locator("image").get_attribute("href")]

    for key in "d", "a", "ArrowRight":
        page.keyboard.press(key)
    expect(page.locator("dialog h2")).to_contain_text("page 2 of 2")
    page.keyboard.press("d")
    with page.expect_download() as download:
        page.get_by_role("button", name="Original file").click()
    assert (download.value.suggested_filename, history(office, 1)) == ("case-1.tif", [])


def test_an_admin_signs_in_enrols_exports_and_erases(visit, api, office, signature):
    page, signer = visit(f"{api.url}/#signers"), f"a/{MARKUP}"
    for secret, words in ("wrong", "unknown or has been revoked"), (api.secrets["admin"], "3 references in use"):
        page.get_by_label("Token").fill(secret)
        page.keyboard.press("Enter")
        expect(page.get_by_text(words)).to_be_visible()
    page.get_by_role("button", name="New signer").click()
    page.get_by_label("ID").fill(signer)
    page.set_input_files("input[type=file]", [signature(3, 1), signature(3, 2)])
    page.get_by_role("button", name="Enrol").click()
    expect(page.locator("h1")).to_have_text(signer)
    expect(page.locator(".gallery img")).to_have_count(2)
    page.get_by_role("button", name="Retire").first.click()
    expect(page.get_by_text("1 reference in use")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert "signer.json" in zipfile.ZipFile(download.value.path()).namelist()
    page.get_by_role("button", name="Erase").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator(".names span")).to_have_text(["ann", "bob"])
    page.get_by_label("Find a signer").fill("b")
    expect(page.locator(".names span")).to_have_text(["bob"])

    office.audit_share = 1
    for number, action in (4, "accept"), (5, "reject"):
        office.reviews.decide(office.verify(signature(1, number), "ann").id, action, by="rita")
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator(".figures")).to_contain_text("50%1 of 2 audited accepts rejected")


def test_a_signature_is_tried_by_dropping_and_by_drawing(visit, api, office, signature):
    page = visit(api.url, api.secrets["admin"])
    page.get_by_role("link", name="Try").click()
    page.get_by_label("Signer").fill("ann")
    page.keyboard.press("Tab")
    dropped = page.evaluate_handle("new DataTransfer()")
    add_file = "(data, bytes) => data.items.add(new File([new Uint8Array(bytes)], 'a.png'))"
    dropped.evaluate(add_file, list(signature(1, 4).read_bytes()))
    page.dispatch_event("#questioned .drop", "drop", {"dataTransfer": dropped})
    expect(page.locator(".verdict strong")).to_have_text("Accept")

    page.locator("#questioned").get_by_role("button", name="Draw").click()
    pad = page.locator("canvas").bounding_box()
    loops = [(150 + 14 * step + 40 * math.cos(step), 160 + 70 * math.sin(step)) for step in range(32)]
    for step, (x, y) in enumerate(loops):
        page.mouse.move(pad["x"] + x, pad["y"] + y)
        if not step:
            page.mouse.down()
    page.mouse.up()
    page.get_by_role("button", name="Use it").click()
    expect(page.locator(".verdict strong")).to_have_text(re.compile("Review|Reject"))
    expect(page.locator(".scale img")).to_be_visible()
    assert office.dashboard().cases == 0


def test_the_demo_serves_a_queue(visit, tmp_path):
    with paraph_serving(tmp_path, "demo", "--serve") as (_, said):
        page = visit(*announced(said))
        expect(page.locator(".strip img")).to_have_count(6)
        expect(page.locator(".backlog strong")).to_have_text(said.split()[0])
        page.close()
    assert (tmp_path / "paraph-demo" / "demo.db").is_file()
