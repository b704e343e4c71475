import math
import re
import zipfile

from images.files import saved
from PIL import Image
from playwright.sync_api import expect
from service.browsing import draw_zone
from service.running import announced, paraph_serving
from verifier.papers import LEFT, RIGHT, card, signed_contract

MARKUP = "<img src=x>"


def test_an_admin_signs_in_enrols_exports_and_erases(visit, api, office, signature):
    page, signer = visit(f"{api.url}/#signers"), f"a/{MARKUP}"
    for secret, words in ("wrong", "unknown or has been revoked"), (api.secrets["admin"], "3 references in use"):
        page.get_by_label("Token").fill(secret)
        page.keyboard.press("Enter")
        expect(page.get_by_text(words)).to_be_visible()
    page.get_by_role("button", name="New signer").click()
    page.get_by_label("s ID").fill(signer)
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
    expect(page.locator("dialog")).to_contain_text("destroys 2 references and 0 cases")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator(".names span")).to_have_text(["ann", "bob"])
    page.get_by_label("Find a signer").fill("O")
    expect(page.locator(".names span")).to_have_text(["bob"])

    office.audit_share = 1
    for number, action in (4, "accept"), (5, "reject"):
        office.reviews.decide(office.verify(signature(1, number), "ann").id, action, by="rita")
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator(".figures")).to_contain_text("50%1 of 2 audited accepts rejected")
    expect(page.locator(".trend title")).to_contain_text("2 cases, 100% accept")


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

    page.set_input_files("#references input[type=file]", signature(1, 1))
    expect(page.locator(".reference h2")).to_contain_text("1 of 1")
    page.get_by_label("Signer").fill("bo")
    expect(page.locator(".verdict")).to_have_count(0)
    page.get_by_label("Signer").clear()
    expect(page.locator(".reference h2")).to_contain_text("1 of 1")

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
    with paraph_serving(tmp_path, "demo", "--serve") as (_, said_again):
        assert announced(said_again)[1] == announced(said)[1]


def test_an_id_that_only_looks_new_is_asked_about(visit, desk, registry, signature):
    page = visit(desk.url, desk.secrets["admin"])
    page.get_by_role("link", name="Signers").click()
    page.get_by_role("button", name="New signer").click()
    page.get_by_label("ID").fill("an\u200bn\u00a0")
    page.set_input_files("input[type=file]", signature(3, 1))
    page.get_by_role("button", name="Enrol").click()
    expect(page.locator("dialog h2")).to_have_text("ann is already on file")
    page.get_by_role("button", name="Cancel").click()
    assert len(registry.signers.get("ann").references) == 3


def test_a_call_is_tried_on_the_api_page(visit, api, signature):
    page = visit(api.url, api.secrets["submitter"])
    page.get_by_role("link", name="API").click()
    call = page.locator("#operations-Documents-locate")
    call.get_by_text("/v1/locate").click()
    call.locator("input[type=file]").set_input_files(signature(1, 1))
    call.get_by_role("button", name="Execute").click()
    expect(call.locator(".live-responses-table")).to_contain_text('"confidence"')


def test_a_closed_case_is_found_shown_and_overruled(visit, desk, registry, signature):
    registry.verify(signature(2, 4), "bob", label=f"Chèque {MARKUP}", force_review=True)
    registry.reviews.decide(5, "reject", by="rita", note="Shaky", reason="signature_differs")
    page = visit(desk.url, desk.secrets["admin"])
    page.get_by_role("link", name="Cases").click()
    expect(page.locator("tbody tr")).to_have_count(5)
    page.get_by_label("Item, account").fill("HEQUE")
    page.get_by_label("Outcome").select_option("reject")
    expect(page.locator("tbody tr")).to_have_text([re.compile(f"5Chèque {MARKUP}bob")])
    page.get_by_role("link", name="5").click()
    expect(page.locator(".history")).to_contain_text("rita rejected (signature differs): Shaky")
    expect(page.locator(".strip img")).to_have_count(3)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert (download.value.path().read_bytes()[:4], registry.dashboard().cases) == (b"%PDF", 5)
    page.get_by_role("button", name="Overrule").click()
    page.get_by_label("Note").fill("Rang them")
    page.get_by_role("button", name="Accept it").click()
    expect(page.locator(".heading .chip")).to_have_text("Accept")
    page.go_back()
    expect(page.get_by_label("Item, account")).to_have_value("HEQUE")
    expect(page.get_by_text("No case was found")).to_be_visible()


def test_a_card_of_several_hands_is_refused_and_then_shared_out(visit, api, office, signature):
    specimens = [Image.open(signature(signer, number)) for signer in (3, 4) for number in (1, 2)]
    file = {"name": "card.png", "mimeType": "image/png", "buffer": saved(card(specimens), "PNG")}
    page = visit(api.url, api.secrets["admin"])
    page.get_by_role("link", name="Signers").click()
    expect(page.locator("h1")).to_have_text("ann")
    page.set_input_files("input[type=file]", file)
    expect(page.locator(".notes")).to_contain_text("different people")
    page.get_by_role("button", name="Give each box to a person").click()
    for number, signer in (1, "cy"), (3, "dee"):
        page.get_by_label(f"Signer of box {number}").fill(signer)
    page.get_by_role("button", name="As above").first.click()
    page.get_by_role("button", name="Enrol").click()
    expect(page.locator("div[role=status]")).to_have_text(["cy: 2 references added.", "dee: 1 reference added."])
    assert len(office.signers.get("ann").references) == 3
    assert office.verify(signature(3, 5), ["cy", "dee"]).signer == "cy"


def test_try_shows_every_signature_and_a_drawn_zone_picks_one(visit, api, signature):
    contract = signed_contract(Image.open(signature(3, 1)), Image.open(signature(1, 4)))
    page = visit(api.url, api.secrets["admin"])
    page.get_by_role("link", name="Try").click()
    page.get_by_label("Signer").fill("ann")
    page.set_input_files(
        "#questioned input", {"name": "a.png", "mimeType": "image/png", "buffer": saved(contract, "PNG")}
    )
    expect(page.locator("tbody .chip").last).to_have_text("Accept")
    page.get_by_role("button", name="Signature 1").click()
    expect(page.locator(".questioned h2")).to_contain_text("1 of 2")
    page.get_by_role("button", name="Choose or draw a zone").click()
    expect(page.locator("dialog .mark")).to_have_count(2)
    draw_zone(page, RIGHT)
    expect(page.locator(".verdict strong")).to_have_text("Accept")


def test_try_says_whose_a_signature_is_and_checks_a_form(visit, desk, registry, signature):
    page = visit(desk.url, desk.secrets["admin"])
    page.get_by_role("link", name="Try").click()
    page.set_input_files("#questioned input", signature(2, 4))
    page.get_by_role("button", name="Whose is it?").click()
    expect(page.locator("tbody tr")).to_have_text([re.compile("^bob.*Matches"), re.compile("^ann(?!.*Matches)")])
    page.get_by_role("button", name="Compare").first.click()
    expect(page.locator(".verdict strong")).to_have_text("Accept")

    contract = saved(signed_contract(None, Image.open(signature(2, 4))), "PNG")
    form = f'field,page,zone,signer\nWitness,1,"{str(LEFT)[1:-1]}",\nTenant,1,"{str(RIGHT)[1:-1]}",bob'.encode()
    page.set_input_files("#references input[type=file]", {"name": "form.csv", "mimeType": "text/csv", "buffer": form})
    page.set_input_files("#questioned input", {"name": "a.png", "mimeType": "image/png", "buffer": contract})
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile("^WitnessUnsigned"), re.compile("^TenantSignedbob.*Accept")]
    )
    assert registry.dashboard().cases == 4
    assert desk.submitter.post("explain", files={"image": contract, "form": form}).status_code == 403
