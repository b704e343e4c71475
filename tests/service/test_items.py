"""Accounts, mandates and forms, over HTTP and on the pages."""

import base64
import json
from decimal import Decimal

import pytest
from images.files import saved as as_file
from PIL import Image
from playwright.sync_api import expect
from service.browsing import ready, saved
from verifier.papers import LEFT, RIGHT, signed_contract

from paraph.registry import Rule

MANDATES = "account;signers;needed;above\r\n00/1;ann|bob|cy;1;\r\n00/1;ann|bob|cy;2;10 000,00\r\n".encode("utf-8-sig")


@pytest.fixture(scope="module")
def signed_by_both(signature):
    return as_file(signed_contract(Image.open(signature(1, 4)), Image.open(signature(2, 4))), "PNG")


def test_items_are_held_to_their_accounts_mandate(registry, serve, upload, signed_by_both):
    api = serve(registry)
    imported = api.admin.post("accounts", files={"table": ("m.csv", MANDATES)}).json()
    assert imported == {"accounts": 1, "changed": 1, "without_references": ["cy"]}

    def verify(files, amount):
        item = {"account": "00/1", "amount": amount, "date": "31 March 2026", "source": "Leeds"}
        answer = api.submitter.post("verify", data=item, files=files).json()
        return answer["decision"], answer["signed_by"], answer["reasons"][0]["code"]

    assert verify([upload(1, 5)], "$10,000.00") == ("accept", ["ann"], "matches")
    assert verify([upload(1, 6)], "10000.01") == ("review", ["ann"], "signature_missing")
    assert verify({"image": signed_by_both}, "10000.01") == ("accept", ["ann", "bob"], "matches")
    api.admin.delete("accounts/00/1", params={"signer": "ann"})
    assert verify([upload(1, 7)], "5")[::2] == ("review", "authority_ended")

    shown = api.rita.post("queue/claim").json()["cases"][0]
    assert (shown["amount"], shown["date"], shown["mandate"][0]["needed"]) == ("10000.01", "2026-03-31", 2)
    assert [each["id"] for each in api.submitter.get("cases", params={"min_amount": "10000.01"}).json()["items"]] == [
        2,
        3,
    ]
    assert len(api.admin.get("accounts/00/1").json()["history"]) == 4


def test_rules_and_bands_are_set_and_mistakes_are_named(api, office, upload):
    api.admin.put("accounts/7", json={"rules": [{"signers": ["ann"], "above": 0.1}]})
    assert office.accounts.get("7").rules == (Rule(("ann",), 1, Decimal("0.10")),)
    assert api.admin.put("bands", json=[{"above": "500"}]).json() == [{"above": "500.00", "false_accept": None}]
    answer = api.submitter.post("verify", data={"account": "7", "amount": "501"}, files=[upload(1, 4)]).json()
    assert (answer["decision"], answer["reasons"][0]["code"]) == ("review", "large_amount")
    for response, status, words in [
        (
            api.admin.post("accounts", files={"table": ("m.csv", b"account,signers,needed\n8,ann,2")}),
            422,
            "m.csv, line 2",
        ),
        (api.admin.put("accounts/7", json={"rules": []}), 422, "needs a rule"),
        (api.admin.post("verify", data={"account": "8"}, files=[upload(1, 5)]), 404, "no account '8'"),
        (api.admin.post("verify", data={"account": "7", "date": "1/2/26"}, files=[upload(1, 5)]), 422, "ambiguous"),
        (api.admin.post("verify", data={"account": "7", "signer": "ann"}, files=[upload(1, 5)]), 422, "Say whose"),
        (api.admin.post("verify", data={"fields": "[1]"}, files=[upload(1, 5)]), 422, "fields"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), response.text
    assert office.dashboard().cases == 1


def test_a_form_is_logged_only_if_it_names_signers(api, office, signed_by_both):
    rows = "field,page,zone\n" + "".join(
        f'{name},1,"{str(zone)[1:-1]}"\n' for name, zone in {"a": LEFT, "b": RIGHT}.items()
    )
    answer = api.submitter.post("verify", files={"image": signed_by_both, "form": rows.encode()}).json()
    assert (answer["decision"], [each["state"] for each in answer["fields"]]) == ("accept", ["signed", "signed"])
    assert office.dashboard().cases == 0

    fields = [{"field": "Lender", "zone": LEFT, "signer": "ann"}, {"field": "Borrower", "zone": RIGHT, "signer": "bob"}]
    item = {"image": base64.b64encode(signed_by_both).decode(), "fields": fields}
    assert api.submitter.post("verify", json=item).json()["signed_by"] == ["ann", "bob"]
    again = api.submitter.post("verify", data={"fields": json.dumps(fields)}, files={"image": signed_by_both}).json()
    evidence = api.rita.get(f"cases/{again['case']}/evidence").json()
    shown = [
        (each["field"], evidence["references"][each["reference"]]["name"][:3])
        for each in [evidence, *evidence["more_signatures"]]
    ]
    assert shown == [("Lender", "ann"), ("Borrower", "bob")]


def test_a_mandate_is_made_on_the_page_and_its_reviewer_sees_every_signature(visit, serve, registry, signed_by_both):
    api = serve(registry)
    page = visit(api.url, api.secrets["admin"])
    page.get_by_role("link", name="Accounts").click()
    page.set_input_files("input[type=file]", {"name": "m.csv", "mimeType": "text/csv", "buffer": MANDATES})
    expect(page.get_by_text("no references yet: cy")).to_be_visible()
    page.get_by_role("button", name="New account").click()
    for label, text in ("Account", "42"), ("Signers, set apart by |", "ann | bob"), ("Needed", "2"):
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text("Account 42")

    page.get_by_role("button", name="Amount bands").click()
    page.get_by_label("Above").fill("1,000,000")
    with page.expect_response("**/bands"):
        page.keyboard.press("Enter")

    registry.verify(signed_by_both, account="42", amount="1234567.5")
    page.get_by_role("link", name="Review").click()
    ready(page, 1)
    expect(page.locator(".heading")).to_contain_text("Account 421,234,567.50")
    expect(page.locator(".mandate")).to_have_text("Mandate: ann and bob")
    for key, name in ("2", "bob"), ("1", "ann"):
        page.keyboard.press(key)
        expect(page.locator(".reference figcaption")).to_contain_text(name)
    saved(page, "a")
    page.keyboard.press("p")
    page.get_by_role("radio").last.check()
    page.get_by_role("button", name="Add to bob").click()
    expect(page.get_by_role("status")).to_contain_text("now a reference")
    assert registry.signers.get("bob").active[-1].box == registry.cases.get(1).signatures[1].box
