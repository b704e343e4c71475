import http.client
import json
import signal
import socket
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from service.running import announced, paraph_serving


@pytest.mark.parametrize("store", ["sqlite"], indirect=True)
def test_sigterm_to_every_process_lets_a_request_finish_and_cleans_up(registry, store, signature, tmp_path):
    secret = registry.tokens.create("scanner", "submitter")[1]
    registry.close()
    form = httpx.Request("POST", "/", data={"signer": "ann"}, files={"image": signature(1, 4).read_bytes()})
    headers = {"Authorization": f"Bearer {secret}", "Expect": "100-continue", **form.headers}
    with paraph_serving(tmp_path, "serve", "--registry", store, "--workers", 1) as (process, said):
        address = urlsplit(announced(said)[0])
        with closing(http.client.HTTPConnection(address.netloc, timeout=120)) as client:
            client.request("POST", "/v1/verify", headers=headers)
            assert b" 100 " in client.sock.recv(100, socket.MSG_PEEK)  # so the request is under way
            workers = psutil.Process(process.pid).children()
            for each in [*workers, process]:
                each.send_signal(signal.SIGTERM)
            time.sleep(0.3)
            assert all(each.status() != psutil.STATUS_ZOMBIE for each in workers)
            client.send(form.read())
            assert json.load(client.getresponse())["case"] == 1
        assert process.wait(60) == 0
    assert not Path(f"{store}-wal").exists()
    assert "Traceback" not in (tmp_path / "service.log").read_text()
