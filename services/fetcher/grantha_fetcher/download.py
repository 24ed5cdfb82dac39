"""One HTTP GET, with limits."""

import time
from dataclasses import dataclass
from importlib.metadata import version

import httpx

USER_AGENT = f"SangeethaGrantha/{version('sangeetha-grantha')} (a catalogue of Carnatic compositions)"
_MAX_REDIRECTS = 10
_SILENCE_SECONDS = 30
_TOTAL_SECONDS = 600


@dataclass(frozen=True)
class Download:
    data: bytes
    content_type: str | None


class NotFetched(Exception):
    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


def new_client() -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": USER_AGENT},
        follow_redirects=True,
        max_redirects=_MAX_REDIRECTS,
        timeout=_SILENCE_SECONDS,
    )


def download(client: httpx.Client, url: str, max_bytes: int) -> Download:
    deadline = time.monotonic() + _TOTAL_SECONDS
    data = bytearray()
    try:
        with client.stream("GET", url) as response:
            if response.status_code != httpx.codes.OK:
                status = response.status_code
                raise NotFetched(
                    f"the server answered {status} {httpx.codes.get_reason_phrase(status)}", status
                )
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > max_bytes:
                    raise NotFetched(f"larger than GRANTHA_MAX_DOCUMENT_BYTES ({max_bytes})")
                if time.monotonic() > deadline:
                    raise NotFetched(f"not downloaded within {_TOTAL_SECONDS} s")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise NotFetched(f"could not be fetched ({type(error).__name__}: {error})") from error
    return Download(bytes(data), response.headers.get("content-type"))
