import io
from datetime import timedelta

from PIL import Image
from playwright.sync_api import expect
from service.browsing import draw_zone, history, ready, saved
from verifier.papers import RIGHT, signed_contract

from paraph.registry import ReviewRules
from paraph.service.settings import sign_in_link

MARKUP = "<img src=x>"
SENTENCE = "a rather rare area, as we are aware"  # nearly every letter is a shortcut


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
    expect(rita.locator("dialog img")).to_be_visible()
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
    expect(rita.get_by_label("Token")).to_be_visible()
    sam.get_by_role("button", name="Review it").click()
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
    page.route("**/claim*", lambda route: None)  # so that the page does not learn of Sam, below
    request.abort()
    expect(page.get_by_role("status")).to_have_text("Case 1 rejected")
    assert history(office, 1) == [("rita", "reject", "")]
    expect(page.locator("#alerts")).to_have_text("")

    office.queue.release("rita")
    office.reviews.decide(2, "reject", by="sam")
    page.keyboard.press("a")
    expect(page.locator("#alerts")).to_contain_text("Your acceptance of case 2 was not saved")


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


def test_a_case_that_is_taken_away_leaves_text_as_text(visit, desk, registry):
    page = visit(desk.url, desk.secrets["rita"])
    ready(page, 1)
    registry.queue.claim("rita", 3, lasts=timedelta(0))
    registry.queue.claim("sam")
    page.clock.set_system_time("2100-01-01")  # the next key renews the hold
    page.keyboard.press("n")
    expect(page.locator(".interruption")).to_contain_text("Case 1 has gone to someone else")
    page.keyboard.type(SENTENCE)
    expect(page.get_by_label("Note", exact=True)).to_have_value(SENTENCE)
    for key in "Escape", "a", "r", "e":
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    ready(page, 2)
    page.keyboard.type(f"I see {SENTENCE}", delay=20)  # having forgotten N
    page.get_by_role("button", name="Escalate").click()
    ready(page, 3)
    expect(page.get_by_role("status")).to_have_text("Case 2 escalated")
    assert [history(registry, case) for case in (1, 2, 3, 4)] == [[], [("rita", "escalate", "")], [], []]


def test_a_word_of_shortcuts_decides_only_the_case_that_was_seen(visit, desk, registry):
    page = visit(desk.url, desk.secrets["rita"])
    ready(page, 1)
    page.keyboard.type("ra")
    page.keyboard.type("reareare", delay=150)
    expect(page.get_by_role("status")).to_have_text("Case 1 rejected")
    assert registry.queue.backlog() == 3


def test_a_case_that_arrives_takes_no_key_until_it_is_acknowledged(visit, api, office, signature):
    page = visit(api.url, api.secrets["rita"])
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    office.verify(signature(1, 4), "ann", force_review=True)
    expect(page.locator(".questioned image")).to_be_visible()
    page.wait_for_timeout(500)
    for key in "a", "Enter":
        page.keyboard.press(key)
    ready(page, 1)
    page.evaluate(
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '\\u043a', code: 'KeyR', bubbles: true}))"
    )
    expect(page.get_by_role("status")).to_have_text("Case 1 rejected")
    assert history(office, 1) == [("rita", "reject", "")]


def test_undo_and_a_note_on_a_slow_link(visit, desk, registry):
    page, stalled = visit(desk.url, desk.secrets["rita"]), []
    ready(page, 1)
    page.route("**/decisions", lambda route: route.continue_() if stalled else stalled.append(route))
    page.keyboard.type(f"aun{SENTENCE}")
    stalled[0].continue_()
    expect(page.locator(".remarks")).to_contain_text("rita undid that")
    expect(page.get_by_label("Note", exact=True)).to_be_focused()
    page.reload()
    ready(page, 1)
    expect(page.get_by_label("Note", exact=True)).to_have_value(SENTENCE)
    assert [len(history(registry, case)) for case in (1, 2, 3, 4)] == [2, 0, 0, 0]


def test_decisions_made_offline_are_kept_and_sent_once(visit, desk, registry):
    page = visit(desk.url)
    with page.expect_response("**/cases/3/evidence") as preloading:
        page.goto(sign_in_link(desk.url, desk.secrets["rita"]))
    preloading.value.finished()
    ready(page, 1)
    desk.stop()
    for case in 1, 2, 3:
        ready(page, case)
        page.get_by_label("Note", exact=True).fill(f"note {case}")
        page.keyboard.press("Escape")
        page.keyboard.press("r")
    expect(page.locator("#alerts")).to_contain_text("Offline")
    expect(page.locator("#alerts")).to_contain_text("rejection of case 1, rejection of case 2, rejection of case 3")
    expect(page.get_by_text("No further case could be loaded")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Case 3: reject 3 unsaved")

    page.goto("about:blank")
    desk.restart()
    page.goto(desk.url)
    ready(page, 4)
    expect(page.get_by_role("status")).to_have_text("Case 3 rejected")
    expect(page.locator("#alerts")).to_have_text("")
    assert [history(registry, case) for case in (1, 2, 3)] == [[("rita", "reject", f"note {n}")] for n in (1, 2, 3)]


def test_unsaved_work_is_sent_only_under_its_own_name(visit, desk, registry):
    page = visit(desk.url, desk.secrets["rita"])
    ready(page, 1)
    page.route("**/v1/**", lambda route: None)  # the service hangs
    page.keyboard.press("r")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("1 unsaved decision by rita")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Token")).to_be_visible()
    page.unroute("**/v1/**")
    page.goto(sign_in_link(desk.url, desk.secrets["sam"]))
    ready(page, 4)
    registry.tokens.revoke(registry.tokens.find(desk.secrets["sam"]).id)
    page.keyboard.press("a")
    expect(page.locator("#alerts")).to_contain_text("Signed out")
    assert history(registry, 1) == []
    page.goto(sign_in_link(desk.url, desk.secrets["rita"]))
    expect(page.locator(".backlog")).to_have_text("3 waiting")
    assert (history(registry, 1), history(registry, 4)) == ([("rita", "reject", "")], [])


def test_undo_survives_a_reload_a_refusal_and_a_double_click(visit, desk, registry):
    page = visit(desk.url, desk.secrets["rita"])
    for case in 1, 2, 3:
        ready(page, case)
        saved(page, "r")
    registry.reviews.decide(3, "accept", by="admin", overrule=True)
    page.reload()
    ready(page, 4)
    page.keyboard.press("u")
    expect(page.locator("#alerts")).to_contain_text("Your undo of case 3 was not saved")
    page.get_by_role("button", name="Next case").click()
    ready(page, 4)
    page.get_by_role("button", name="Undo").dblclick(delay=300)
    expect(page.locator(".remarks")).to_contain_text("rita undid that")
    ready(page, 2)
    assert [registry.cases.get(case).status for case in (1, 2)] == ["closed", "waiting"]


def test_a_case_that_comes_back_changed_must_still_be_acknowledged(visit, desk, registry):
    registry.reviews.set_rules(ReviewRules(rejections=2))
    page = visit(desk.url, desk.secrets["rita"])
    ready(page, 1)
    saved(page, "a")
    registry.reviews.decide(1, "reject", by="admin", reason="other", overrule=True)
    page.keyboard.press("u")
    expect(page.locator(".interruption")).to_contain_text("Case 1")
    with page.expect_response("**/claim*"):
        page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    page.get_by_role("button", name="Next case").click()
    expect(page.get_by_role("button", name="Accept")).to_be_enabled()


def test_a_case_without_its_pictures_can_only_be_escalated(visit, desk):
    page = visit(desk.url)
    page.route("**/evidence", lambda route: route.fulfill(status=500, json={"detail": "Broken."}))
    page.goto(sign_in_link(desk.url, desk.secrets["rita"]))
    expect(page.get_by_role("button", name="Escalate")).to_be_enabled()
    for name in "Accept", "Reject":
        expect(page.get_by_role("button", name=name)).to_be_disabled()
    page.unroute("**/evidence")
    page.get_by_role("button", name="Try again").click()
    ready(page, 1)


def test_a_long_note_shows_whole_and_the_wheel_scrolls_past_the_panes(visit, api, office, signature):
    office.reviews.note(office.verify(signature(1, 4), "ann", force_review=True).id, "word " * 799, by="sam")
    page = visit(api.url, api.secrets["rita"])
    ready(page, 1)
    expect(page.locator(".remarks p").last).to_be_in_viewport(ratio=1)
    page.locator(".questioned svg").hover(position={"x": 9, "y": 9})
    page.mouse.wheel(0, 500)
    expect(page.locator(".heading")).not_to_be_in_viewport()
    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)


def test_two_people_reject_and_each_gives_a_reason(visit, desk, registry):
    admin = visit(desk.url, desk.secrets["admin"])
    admin.get_by_role("link", name="Dashboard").click()
    admin.get_by_role("button", name="Review rules").click()
    admin.get_by_label("People who must agree").fill("2")
    with admin.expect_response("**/rules"):
        admin.get_by_role("button", name="Save").click()
    registry.queue.release("admin")
    for name, key, words in ("rita", "1", "rejected, if a colleague agrees"), ("sam", "5", "rejected"):
        page = visit(desk.url, desk.secrets[name])
        ready(page, 1)
        saved(page, "r", key)
        expect(page.get_by_role("status")).to_have_text(f"Case 1 {words}")
    case = registry.cases.get(1)
    assert (case.outcome, [each.reason for each in case.reviews]) == (
        "reject",
        ["signature_differs", "copied_signature"],
    )


def test_a_zone_is_drawn_around_a_signature_that_was_missed(visit, api, office, signature):
    office.verify(signed_contract(None, Image.open(signature(1, 4))), "ann", zone=(0, 0, 0.05, 0.05))
    page = visit(api.url, api.secrets["rita"])
    ready(page, 1)
    expect(page.get_by_text("No signature was compared")).to_be_visible()
    page.keyboard.press("z")
    draw_zone(page, RIGHT)
    expect(page.get_by_role("button", name="Overlay")).to_be_enabled()
    assert office.cases.get(1).decision == "unusable"


def test_a_copy_is_laid_over_its_reference_and_cannot_be_promoted(visit, api, office, signature):
    original = Image.open(signature(1, 2))
    office.verify(original.resize((round(1.15 * original.width), original.height)), "ann")
    page = visit(api.url, api.secrets["rita"])
    ready(page, 1)
    expect(page.locator(".reference figcaption")).to_have_text("02.png")
    expect(page.locator(".questioned figcaption")).to_contain_text("The reference it repeats")
    page.keyboard.press("o")
    expect(page.locator(".questioned figcaption")).to_contain_text("Without its paper")
    saved(page, "a")
    page.keyboard.press("p")
    page.get_by_role("button", name="Add to ann").click()
    expect(page.locator("#alerts")).to_contain_text("Your promotion of case 1 was not saved")
    expect(page.get_by_role("status")).to_have_text("Case 1 accepted")
