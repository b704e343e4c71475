"""Keep other sites' pages from using the service through a visitor's browser.

There are no cookies, so a forged request carries no token anyway. These checks are a second line.
"""

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.service.errors import refusal
from paraph.service.settings import Address, ip_literal, split_url

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
API_PAGE_HEADERS = {"Content-Security-Policy": CONTENT_POLICY}  # Swagger UI renders descriptions as HTML
HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",  # or an erased signature would live on in a browser's cache
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SameSite:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._address, self._own = app, address, split_url(address.url.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                answered = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    answered.setdefault(name, value)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        if not self._is_own_host(headers.get("host", "localhost")):
            app = refusal(HTTPException(403, "The service does not go by this name. Start it with --public-url."))
        elif self._is_cross_site(scope["method"], headers):
            app = refusal(HTTPException(403, "Another site's page may not call this service. Call it from a server."))
        await app(scope, receive, send_with_headers)

    def _is_own_host(self, host: str) -> bool:
        """Any site can point a name of its own at this machine, but no certificate of ours would fit that name."""
        name = split_url(f"//{host}").hostname or ""
        return bool(self._address.tls_cert or ip_literal(name) or name in ("localhost", self._own.hostname))

    def _is_cross_site(self, method: str, headers: Headers) -> bool:
        if site := headers.get("sec-fetch-site"):
            follows_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
            return site not in ("same-origin", "none") and not follows_link
        origin = headers.get("origin")
        return origin is not None and split_url(origin).netloc not in (headers.get("host"), self._own.netloc)
