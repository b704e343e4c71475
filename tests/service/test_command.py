import http.client
import json
import signal
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
import psutil
from service.running import LeanClient, announced, paraph_serving

CLIENTS, ANSWERS_BEFORE_THE_KILL = 8, 30


def wait_until_ended(processes):
    deadline = time.monotonic() + 60
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)


def test_killing_the_service_under_load_loses_nothing_it_acknowledged(registry, store, tmp_path, signature):
    secret, image = registry.tokens.create("scanner", "submitter")[1], signature(1, 4).read_bytes()
    reviewer = {"Authorization": f"Bearer {registry.tokens.create('rita', 'reviewer')[1]}"}
    registry.close()  # so that the next connection has to recover the store
    numbers, sent, answers, rejected, enough = count(), [], {}, [], threading.Event()

    def send(client, key):
        status, answer = client.verify(image + key.encode(), "ann", key)
        assert status == 200, answer
        return answer

    def submit(url):
        with closing(LeanClient(url, secret)) as client, suppress(OSError, http.client.HTTPException):
            while True:
                sent.append(key := str(next(numbers)))
                answers[key] = send(client, key)
                if len(answers) >= ANSWERS_BEFORE_THE_KILL and rejected:
                    enough.set()

    def review(url):
        with httpx.Client(base_url=url, headers=reviewer, timeout=120) as client, suppress(httpx.TransportError):
            while True:
                for case in client.post("/v1/queue/claim").json()["cases"]:
                    rejected.append(
                        client.post(f"/v1/cases/{case['id']}/decisions", json={"action": "reject"}).json()["id"]
                    )

    with (
        ThreadPoolExecutor(CLIENTS + 1) as pool,
        paraph_serving(tmp_path, "serve", "--registry", store, "--workers", 2) as (process, said),
    ):
        work = [pool.submit(job, announced(said)[0]) for job in [review, *[submit] * CLIENTS]]
        assert enough.wait(120)
        workers = psutil.Process(process.pid).children()
        process.kill()
    for each in work:
        each.result()
    assert len(sent) > len(answers)
    wait_until_ended(workers)

    for key, answer in answers.items():
        assert registry.cases.get(answer["case"]).score == answer["score"]
        assert registry.cases.image(answer["case"]) == image + key.encode()
    assert {registry.cases.get(number).outcome for number in rejected} == {"reject"}
    with (
        paraph_serving(tmp_path, "serve", "--registry", store, "--workers", 0) as (_, said),
        closing(LeanClient(announced(said)[0], secret)) as client,
    ):
        retried = {key: send(client, key) for key in sent}
    assert all(retried[key] == answers[key] for key in answers)
    assert registry.dashboard().cases == len(sent)


def test_the_first_start_prints_a_link_and_the_log_holds_no_secret(tmp_path, cli, upload):
    request = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(request + names, cwd=tmp_path, check=True, capture_output=True)
    options = "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--workers", 1
    with paraph_serving(tmp_path, "serve", *options) as (process, said):
        url, secret = announced(said)
        assert url.startswith("https://127.0.0.1:")
        trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
        with httpx.Client(
            base_url=url, verify=trust, headers={"Authorization": f"Bearer {secret}"}, timeout=120
        ) as admin:
            assert admin.post("/v1/signers", data={"signer": "Ann Secret"}, files=[upload(1, 1)]).is_success
            assert admin.get(f"/v1/signers/Ann Secret?token={secret}").is_success
            assert admin.get(f"/{secret}").status_code == 404

            made = cli("tokens", "create", "rita", "--role", "reviewer")
            rita = {"Authorization": f"Bearer {made.stdout.strip()}"}
            assert admin.get("/v1/me", headers=rita).json()["role"] == "reviewer"
            assert cli("tokens", "revoke", 2).returncode == 0
            assert admin.get("/v1/me", headers=rita).status_code == 401
        for each in [*psutil.Process(process.pid).children(), process]:  # as Ctrl-C does
            each.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    listed = json.loads(cli("tokens", "list", "--json").stdout)
    assert [(each["name"], bool(each["revoked_at"])) for each in listed] == [("admin", False), ("rita", True)]
    log = (tmp_path / "service.log").read_text()
    assert "admin POST /v1/signers 200" in log
    assert not any(word in log + made.stderr for word in ("paraph_", "Secret", "PNG", "Traceback"))


def test_a_taken_port_does_not_use_up_the_sign_in_link(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "--port" in done.stderr) == (2, True)
    assert json.loads(cli("tokens", "list", "--json").stdout) == []
