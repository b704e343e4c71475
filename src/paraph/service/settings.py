"""Where the service listens, and how much it takes."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from paraph.errors import ParaphError


@dataclass(frozen=True)
class Limits:
    """`queue` counts the uploads that arrive, wait or are being scored. `rate` is a token's requests a second."""

    upload_mb: float = 64
    queue: int = 128
    rate: float = 500
    stall_seconds: float = 30

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < 1e9:
                raise ParaphError(f"The limit on {name} must be a number above 0, not {value}.")


@dataclass(frozen=True)
class Address:
    """`public_url` is what browsers type when a proxy stands in front. Port 0 takes any free one."""

    host: str = "127.0.0.1"
    port: int = 8000
    tls_cert: Path | None = None
    tls_key: Path | None = None
    public_url: str | None = None

    def __post_init__(self) -> None:
        if self.tls_key and not self.tls_cert:
            raise ParaphError("A key needs its certificate. Give --tls-cert too.")
        if self.public_url is not None:
            public = split_url(self.public_url)
            if not (public.scheme == "https" and public.hostname):
                raise ParaphError(f"--public-url must be like https://paraph.example.org, not {self.public_url!r}.")
        literal = ip_literal(self.host)
        if not (self.host == "localhost" or (literal and literal.is_loopback) or self.tls_cert or self.public_url):
            raise ParaphError(
                f"On {self.host!r}, tokens and signatures would cross the network unencrypted. Give --tls-cert and "
                "--tls-key, or put a proxy with TLS in front and give its address as --public-url."
            )

    @property
    def url(self) -> str:
        if self.public_url:
            return self.public_url.rstrip("/")
        literal = ip_literal(self.host)
        host = "localhost" if literal and literal.is_unspecified else self.host
        return f"{'https' if self.tls_cert else 'http'}://{f'[{host}]' if ':' in host else host}:{self.port}"


def sign_in_link(url: str, secret: str) -> str:
    """A browser never sends the part after #, so the secret reaches no proxy's log."""
    return f"{url.rstrip('/')}/#token={secret}"


def ip_literal(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def split_url(url: str) -> SplitResult:
    """What is no URL has no parts."""
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")
