import base64
import tempfile
from dataclasses import asdict

import paraph


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def test_json_gives_the_answer_that_a_form_does(api, upload, signature):
    files = [upload(3, 4), upload(3, 1, "reference"), upload(3, 2, "reference")]
    by_form = api.submitter.post("verify", files=files, data={"zone": "0,0,1,1", "page": 1}).json()
    wrapped = base64.encodebytes(signature(3, 1).read_bytes()).decode()
    url_safe = base64.urlsafe_b64encode(signature(3, 2).read_bytes()).decode().rstrip("=")
    body = {"image": f"data:image/png;base64,{encoded(signature(3, 4))}", "reference": [wrapped, url_safe]}
    assert api.submitter.post("verify", json=body | {"zone": [0, 0, 1, 1], "page": 1, "label": None}).json() == by_form
    assert by_form["score"] is not None


def test_json_enrols_and_logs_the_files_themselves(api, office, signature):
    images = [{"name": f"card-{number}.png", "data": encoded(signature(3, number))} for number in (1, 2)]
    assert api.admin.post("signers", json={"signer": "cy", "image": images}).json()["added"] == 2
    assert [each.name for each in office.signers.get("cy").references] == ["card-1.png", "card-2.png"]
    item = {"signer": "cy", "image": encoded(signature(3, 4)), "review": True}
    assert api.submitter.post("verify", json=item).json()["decision"] != "accept"
    assert office.cases.image(1) == signature(3, 4).read_bytes()


def test_bad_json_is_named_and_never_echoed(api, office, signature):
    image = encoded(signature(1, 4))
    for body, status, words in [
        ({"signer": "ann", "image": str(signature(1, 4))}, 422, "no path or URL is read"),
        ({"signer": "ann", "image": f"{api.url}/static/icon.svg"}, 422, "no path or URL is read"),
        ({"signer": "ann", "image": f"{image}!"}, 422, "base64"),
        ({"signer": {"id": "ann"}, "image": image}, 422, "must be text"),
        ({"signer": "ann", "image": image, "zonee": "0,0,1,1"}, 422, "zonee"),
        ({"signer": "ann", "image": [0] * 9000}, 413, "one string"),
        ([image], 422, "JSON object"),
    ]:
        answer = api.submitter.post("verify", json=body)
        assert (answer.status_code, words in answer.text, len(answer.text) < 300) == (status, True, True), answer.text
    assert office.dashboard().cases == 0


def test_a_located_box_works_as_a_zone(api, upload, signature):
    [box] = api.submitter.post("locate", files=[upload(1, 4)]).json()["boxes"]
    assert [box] == [asdict(each) for each in paraph.locate(signature(1, 4))]
    zone = [box[side] for side in ("left", "top", "right", "bottom")]
    answer = api.submitter.post("verify", json={"signer": "ann", "image": encoded(signature(1, 4)), "zone": zone})
    assert answer.json()["decision"] == "accept"


def test_a_large_upload_needs_no_disk(api, upload, signature, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    large = "image", signature(1, 4).read_bytes() + bytes(3_000_000)
    for route in "verify", "explain":
        assert api.submitter.post(route, files=[large, upload(1, 1, "reference")]).status_code == 200
    for route in "locate", "identify":
        assert api.admin.post(route, files=[large]).status_code == 200
