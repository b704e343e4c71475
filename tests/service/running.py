"""Run the real command, and press it with many clients. The benchmark uses these too."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx


@contextmanager
def paraph_serving(folder, *arguments):
    """Yield the process on a free port, and what it announced. Its log goes to service.log in `folder`."""
    command = [sys.executable, "-m", "paraph", *map(str, arguments), "--port", "0"]
    log = folder / "service.log"
    with log.open("a") as file, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=file) as process:
        try:
            said = ""
            while not re.search("#token=|tokens create", said):
                said += (line := process.stdout.readline().decode())
                assert line, log.read_text()
            yield process, said
        finally:
            process.terminate()


def announced(said):
    """The service's URL, and the secret in its sign-in link if there is one."""
    secret = re.search(r"#token=(\S+)", said)
    return re.search(r"https?://[\w.]+:\d+", said)[0], secret and secret[1]


class LeanClient:
    """Sends verifications for a fraction of httpx's CPU time, which the service would have to share."""

    def __init__(self, url, secret):
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
        self._authorization = {"Authorization": f"Bearer {secret}"}

    def verify(self, image, signer, key):
        form = httpx.Request("POST", "/", data={"signer": signer}, files={"image": image})
        headers = self._authorization | {"Content-Type": form.headers["Content-Type"], "Idempotency-Key": key}
        self._connection.request("POST", "/v1/verify", form.read(), headers)
        response = self._connection.getresponse()
        return response.status, json.loads(response.read())

    def close(self):
        self._connection.close()
