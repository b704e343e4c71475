"""Start the Chromium that is installed, and keep it off the network."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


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


def draw_zone(page, zone):
    sheet = page.locator("dialog image").bounding_box()
    for (x, y), press in (zone[:2], page.mouse.down), (zone[2:], page.mouse.up):
        page.mouse.move(sheet["x"] + x * sheet["width"], sheet["y"] + y * sheet["height"])
        press()
