import asyncio
import http.client
import re
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import httpx
import pytest

from paraph import ParaphError
from paraph.registry import Conflict
from paraph.registry.workers import Workers
from paraph.service.app import build_app
from paraph.service.context import Context
from paraph.service.settings import Address, Limits

OPEN_TO = {
    "submitter": {"verify", "explain", "locate", "list_cases", "get_case", "export_cases", "get_metrics"},
    "rita": {
        "get_rules",
        "get_reasons",
        "claim_cases",
        "release_cases",
        "add_decision",
        "get_evidence",
        "get_page",
        "get_case_image",
    },
}


def test_each_route_is_open_to_its_roles_alone(api):
    description = api.nobody.get(f"{api.url}/openapi.json").json()
    assert "//" not in api.nobody.get(f"{api.url}/docs").text
    let_in = {"nobody": set(), "submitter": set(), "rita": set()}
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            for name, allowed in let_in.items():
                status = getattr(api, name).request(method, api.url + re.sub("{.*?}", "1", path)).status_code
                if status != (401 if name == "nobody" else 403):
                    allowed.add(operation["operationId"])
    assert let_in.pop("nobody") == {"get_health"}
    assert let_in == {name: routes | {"get_health", "get_caller"} for name, routes in OPEN_TO.items()}


def test_a_submitter_cannot_have_references_drawn(api, upload):
    assert api.submitter.post("explain", data={"signer": "ann"}, files=[upload(1, 4)]).status_code == 403
    assert (
        len(api.admin.post("explain", data={"signer": "ann"}, files=[upload(1, 4)]).json()["evidence"]["references"])
        == 3
    )


def test_a_revoked_token_ends_at_once_and_frees_its_name(api, office):
    number = api.rita.get("me").json()["id"]
    with pytest.raises(Conflict, match=f"revoke {number}"):
        office.tokens.create("rita", "reviewer")
    office.tokens.revoke(number)
    assert api.rita.get("me").status_code == 401
    assert api.nobody.get(
        "me", headers={"Authorization": f"bearer {office.tokens.create('rita', 'reviewer')[1]}"}
    ).is_success


def test_other_sites_are_refused_even_with_a_token(api):
    statuses = [
        ({"Origin": api.url}, 204),
        ({"Sec-Fetch-Site": "same-origin"}, 204),
        ({"Host": "localhost:9"}, 204),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
    ]
    assert [
        (headers, api.rita.post("queue/release", headers=headers).status_code) for headers, _ in statuses
    ] == statuses
    linked = api.nobody.get(api.url, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert (linked.status_code, linked.headers["Cache-Control"]) == (200, "no-store")
    assert re.fullmatch(
        r"default-src 'none';(?!.*unsafe).*frame-ancestors 'none'.*", linked.headers["Content-Security-Policy"]
    )


def test_large_bodies_get_413_whether_or_not_they_state_their_length(serve, office, upload):
    api, form = serve(office, upload_mb=0.5), {"Content-Type": "multipart/form-data; boundary=b"}
    start = b'--b\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
    refused = [
        api.submitter.post("verify", data={"signer": "ann"}, files={"image": bytes(3_000_000)}),
        api.submitter.post("verify", content=iter([start, *[bytes(100_000)] * 6]), headers=form),
        api.admin.post("cases/1/decisions", json={"action": "note", "note": "x" * 70_000}),
    ]
    assert [(each.status_code, "larger than" in each.text) for each in refused] == [(413, True)] * 3
    assert api.submitter.post("verify", data={"signer": "ann"}, files=[upload(1, 4)]).json()["case"] == 1


def test_a_hasty_token_gets_429_and_others_do_not(serve, office):
    api = serve(office, rate=0.01)
    first, second = api.rita.get("me"), api.rita.get("me")
    assert (first.status_code, second.status_code, api.sam.get("me").status_code) == (200, 429, 200)
    assert 0 < int(second.headers["Retry-After"]) <= 100


def begin_upload(api):
    connection = http.client.HTTPConnection(urlsplit(api.url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {api.secrets['rival']}", "Content-Type": "multipart/form-data; boundary=b"}
    connection.request("POST", "/v1/verify", headers=headers | {"Content-Length": "1000"})
    return closing(connection)


def wait_for_uploads(api, count):
    deadline = time.monotonic() + 60
    while f"paraph_uploads {count}" not in api.admin.get("metrics").text:
        assert time.monotonic() < deadline


def test_a_full_queue_gets_503_while_reviewers_work_on(serve, office):
    api, item = serve(office, queue=1), {"data": {"signer": "ann"}, "files": {"image": b"junk"}}
    with begin_upload(api):
        wait_for_uploads(api, 1)
        refused = api.submitter.post("verify", **item)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert api.rita.post("queue/claim").is_success
    wait_for_uploads(api, 0)
    assert api.submitter.post("verify", **item).is_success


def test_waiting_uploads_hold_a_bounded_amount_of_memory(serve, office):
    api = serve(office, upload_mb=0.001)
    start = b'--b\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'.ljust(999)
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(begin_upload(api)).send(start)
        wait_for_uploads(api, 8)
        assert "Too many large" in api.submitter.post("verify", data={"signer": "ann"}, files={"image": b"x"}).text
    wait_for_uploads(api, 0)
    assert api.submitter.post("verify", data={"signer": "ann"}, files={"image": b"x"}).is_success


def test_a_stalled_upload_loses_its_place(serve, office):
    with begin_upload(serve(office, stall_seconds=0.05)) as connection:
        assert connection.getresponse().status == 408


def test_only_loopback_may_go_without_tls():
    assert Address().url == "http://127.0.0.1:8000"
    assert Address("::1", 1).url == "http://[::1]:1"
    assert Address("0.0.0.0", public_url="https://paraph.example/").url == "https://paraph.example"
    for settings in (
        {"host": "0.0.0.0"},
        {"host": ""},
        {"host": "paraph.example"},
        {"public_url": "http://paraph.example"},
    ):
        with pytest.raises(ParaphError, match="--public-url"):
            Address(**settings)
    with pytest.raises(ParaphError, match="above 0"):
        Limits(rate=float("nan"))


def test_behind_a_proxy_the_public_name_is_the_services_own(office):
    address = Address(public_url="https://Paraph.example/signatures")
    transport = httpx.ASGITransport(build_app(Context(office, Workers(office, 0)), address, Limits()))

    def status(host, origin):
        request = httpx.Request("GET", f"http://{host}/v1/health", headers={"Origin": origin})
        return asyncio.run(transport.handle_async_request(request)).status_code

    assert status("paraph.example", "https://paraph.example") == status("127.0.0.1", "https://paraph.example") == 200
    assert status("other.example", "https://paraph.example") == status("paraph.example", "https://other.example") == 403
