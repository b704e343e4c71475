import codecs
import csv
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from images.files import saved
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from verifier.papers import signed_contract

JUNK = {"image": b"junk"}


def test_a_days_work(registry, serve, upload, signature):
    api, signer = serve(registry), "00/12 ü?#%"
    path = quote(signer, safe="")
    for added in 3, 0:
        enrolled = api.admin.post("signers", data={"signer": signer}, files=[upload(3, n) for n in (1, 2, 3)])
        assert (enrolled.json()["added"], enrolled.json()["references"]) == (added, 3)

    item = {"signer": signer, "label": "=1+1", "review": "yes"}
    answer = api.submitter.post("verify", data=item, files=[upload(3, 4)]).json()
    assert answer["decision"] != "accept"
    assert registry.cases.get(answer["case"]).result.to_dict().items() <= answer.items()

    assert [case["label"] for case in api.rita.post("queue/claim").json()["cases"]] == ["=1+1"]
    for act in {"action": "accept", "note": "Rang them"}, {"action": "promote"}:
        assert api.rita.post("cases/1/decisions", json=act).json()["status"] == "closed"
    own = api.submitter.get("cases/1").json()
    assert (own["outcome"], own["submitted_by"], own["reviews"]) == ("accept", "submitter", [])
    [row] = csv.DictReader(io.StringIO(api.admin.get("export/cases").content[3:].decode()))
    assert api.admin.get("export/cases").content.startswith(codecs.BOM_UTF8)
    assert (row["id"], row["outcome"], row["notes"]) == ("'=1+1", "accept", "rita: Rang them")
    assert "Rang them" not in api.submitter.get("export/cases").text
    assert api.admin.get("dashboard", params={"since": "2020-01-01"}).json()["outcomes"]["accept"] == 1

    first, *_, promoted = api.admin.get(f"signers/{path}").json()["references"]
    assert (first["name"], promoted["from_case"]) == ("1.png", 1)
    assert api.admin.get(f"references/{first['id']}/image").content == signature(3, 1).read_bytes()
    assert Image.open(io.BytesIO(api.admin.get(f"references/{first['id']}/ink").content)).getextrema()[0] < 100
    for action, by in ("retire", "admin"), ("restore", None):
        assert api.admin.post(f"references/{first['id']}/{action}").json()["references"][0]["retired_by"] == by
    archive = zipfile.ZipFile(io.BytesIO(api.admin.get(f"export/signers/{path}").content))
    assert archive.read("cases/1.png") == signature(3, 4).read_bytes()

    assert api.admin.delete(f"signers/{path}").json() == api.admin.delete(f"signers/{path}").json()
    for gone in f"signers/{path}", "cases/1/evidence", f"references/{first['id']}/ink":
        assert api.admin.get(gone).status_code == 404


def test_retries_log_one_case_even_when_they_overlap(registry, serve, upload):
    api = serve(registry)

    def send(number, client=api.submitter):
        return client.post(
            "verify", data={"signer": "ann"}, files=[upload(1, number)], headers={"Idempotency-Key": "k"}
        )

    with ThreadPoolExecutor(4) as pool:
        assert len({response.text for response in pool.map(send, [4] * 4)}) == 1
    assert registry.dashboard().cases == 1
    assert send(5).status_code == 409
    assert send(5, api.rival).json()["case"] == 2


def test_references_in_the_request_give_the_librarys_answer_and_store_nothing(api, office, upload, signature):
    references = [upload(3, number, "reference") for number in (1, 2, 2)]
    answer = api.submitter.post("verify", files=[upload(3, 4), *references], data={"page": "", "zone": ""}).json()
    expected = office.verifier.verify(signature(3, 4), office.verifier.enroll([signature(3, 1), signature(3, 2)]))
    assert expected.to_dict().items() <= (answer | {"warnings": []}).items()
    assert [each["code"] for each in answer["warnings"]] == ["duplicate_reference"]
    trial = api.submitter.post("explain", files=[upload(3, 4), *references]).json()
    assert (trial["result"], len(trial["evidence"]["references"])) == (answer, 2)
    assert office.dashboard().cases == 0


def test_a_document_of_several_hands_is_refused_until_a_box_is_chosen(api, office, signature):
    contract = saved(signed_contract(Image.open(signature(3, 1)), Image.open(signature(4, 1))), "PNG")
    files = [("image", ("contract.png", contract)), ("image", signature(4, 2).read_bytes())]
    refused = api.admin.post("signers", data={"signer": "dee"}, files=files)
    assert (refused.status_code, office.dashboard().signers) == (422, 2)
    assert re.match("contract.png .* different people.*2: page 1, pixels.*zone", refused.json()["detail"])
    zone = ",".join(map(str, refused.json()["places"][1][1]))
    enrolled = api.admin.post("signers", data={"signer": "dee", "zone": [zone, ""]}, files=files).json()
    assert (enrolled["added"], enrolled["warnings"]) == (2, [])

    files = [("image", signature(4, 3).read_bytes()), ("reference", contract)]
    assert len(api.submitter.post("verify", files=files).json()["places"]) == 2
    assert api.submitter.post("verify", files=files, data={"reference_zone": zone}).json()["references"] == 1
    assert api.submitter.post("verify", files=files, data={"reference_zone": [zone] * 2}).status_code == 422


def test_an_odd_reference_is_pointed_out_until_it_is_retired(api, office, signature):
    office.enroll("ann", signature(4, 1), names=["stray.png"])
    assert "stray.png" in api.admin.get("signers/ann").json()["warnings"][0]["message"]
    office.signers.retire("ann", 7)
    assert api.admin.get("signers/ann").json()["warnings"] == []


def test_a_joint_account_names_the_holder_who_signed(api, upload):
    assert api.submitter.post("verify", data={"signer": ["ann", "bob"]}, files=[upload(2, 4)]).json()["signer"] == "bob"


def test_lists_are_paged_and_a_submitter_sees_only_their_own(api):
    for client in api.submitter, api.rival, api.submitter, api.submitter:
        assert client.post("verify", data={"signer": "ann"}, files=JUNK).json()["decision"] == "unusable"
    first = api.submitter.get("cases", params={"limit": 2}).json()
    rest = api.submitter.get("cases", params={"limit": 2, "after": first["next"]}).json()
    assert ([case["id"] for case in first["items"] + rest["items"]], rest["next"]) == ([1, 3, 4], None)
    assert api.submitter.get("cases/2").status_code == 404
    assert len(api.rival.get("export/cases").text.splitlines()) == 2
    assert len(api.admin.get("cases").json()["items"]) == 4
    assert api.admin.get("signers", params={"limit": 1}).json()["next"] == "ann"


def test_mistakes_are_named_and_log_nothing(api, office, upload, signature):
    image, ann = [upload(1, 4)], {"signer": "ann"}
    mistakes = [
        ({}, image, 422, "Say whose"),
        (ann, [*image, upload(1, 1, "reference")], 422, "Say whose"),
        (ann, image * 2, 422, "one image"),
        ({"signer": "nobody"}, image, 404, "no signer 'nobody'"),
        (ann | {"zone": "1,2"}, image, 422, "lower right"),
        (ann | {"page": 0}, image, 422, "page"),
        (ann | {"force_review": "yes"}, image, 422, "force_review"),
        ({"review": "yes"}, [*image, upload(1, 1, "reference")], 422, "logged case"),
        ({}, [*image, ("reference", ("C:\\scans\\bad.png", b"junk"))], 422, "bad.png cannot be a reference"),
        (ann | {"image": str(signature(1, 4))}, None, 422, "no path or URL is read"),
        ({"reference": f"{api.url}/static/icon.svg"}, image, 422, "no path or URL is read"),
    ]
    for data, files, status, words in mistakes:
        response = api.admin.post("verify", data=data, files=files)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert api.admin.post("signers", data={"signer": "new"}, files=[*image, *JUNK.items()]).status_code == 422
    assert api.admin.get("export/cases", params={"signer": " "}).status_code == 422
    board = office.dashboard()
    assert (board.cases, board.signers) == (0, 2)


def test_no_input_is_a_server_error(registry, serve):
    api = serve(registry)
    registry.verify(b"junk", "ann")
    odd = ["\0", "9" * 30, "-1", "nan", "0001-01-01", "9999-12-31T23:59-23:00", "2020-01-01T00:00", "note"]
    fields = "signer label after since page zone prefix contains text account min_amount last_day days".split()  # noqa: SIM905
    lists = "cases", "signers", "dashboard", "dashboard/closed", "dashboard/trends", "export/cases"
    texts = st.sampled_from(odd) | st.text(max_size=8)

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(fields), texts)
    def check(field, text):
        segment = quote(text, safe="")
        responses = [
            *(api.admin.get(path, params={field: text}) for path in lists),
            *(api.admin.get(path) for path in (f"signers/{segment}", f"cases/{segment}", f"cases/1/pages/{segment}")),
            api.admin.post("verify", data={"signer": "ann", field: text}, files=JUNK),
            api.admin.post("cases/1/decisions", json={"action": "note", "note": text}),
        ]
        assert max(response.status_code for response in responses) < 500

    check()
    for body in b"[" * 30_000, b'{"\\ud800": 1}', b'{"action": "note", "note": "\\ud800"}', b"\xff":
        assert (
            api.admin.post("cases/1/decisions", content=body, headers={"Content-Type": "application/json"}).status_code
            < 500
        )


def test_metrics_count_requests_by_pattern(api):
    api.submitter.post("verify", data={"signer": "ann"}, files=JUNK)
    api.admin.get("signers/ann")
    families = text_string_to_metric_families(api.submitter.get("metrics").text)
    values = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert values["paraph_decisions_total", "unusable"] == values[("paraph_backlog",)] == 1
    assert values["paraph_requests_total", "GET /v1/signers/{signer}", "200"] == 1


def test_a_lost_database_is_503_and_its_address_stays_private(postgresql_url, postgresql_server, serve, lenient):
    psycopg = pytest.importorskip("psycopg")
    from paraph import Registry

    with Registry(postgresql_url, lenient) as registry:
        api = serve(registry)
        name = psycopg.conninfo.conninfo_to_dict(postgresql_url)["dbname"]
        with psycopg.connect(host=postgresql_server, user="paraph", dbname="postgres", autocommit=True) as server:
            server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            server.execute("SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s", [name])
            for response in api.nobody.get("health"), api.submitter.get("cases"):
                assert (response.status_code, name in response.text) == (503, False)
            server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert api.nobody.get("health").json() == {"status": "ok"}
