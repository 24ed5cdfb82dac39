"""One HTTP exchange, with limits."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version
from ssl import SSLContext
from urllib.parse import quote

import httpx

from grantha_fetcher.addresses import Address
from grantha_fetcher.failures import NotFetched, NotNow
from grantha_fetcher.settings import FetcherSettings

AGENT = "SangeethaGrantha"
_PASSING = {408, 425, 429, 500, 502, 503, 504, *range(520, 525)}
_GONE = {404, 410}
_REDIRECTS = {301, 302, 303, 307, 308}
_LONGEST_WAIT = 3600


@dataclass(frozen=True)
class HttpAnswer:
    url: str
    status: int
    headers: httpx.Headers
    data: bytes = b""

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in _REDIRECTS else None


class Downloader:
    def __init__(self, settings: FetcherSettings) -> None:
        self._settings = settings
        contact = quote(settings.contact or "", safe=":/@?=&")
        about = "a catalogue of Carnatic compositions" + (f"; +{contact}" if contact else "")
        self._headers = {"User-Agent": f"{AGENT}/{version('sangeetha-grantha')} ({about})"}

    @cached_property
    def _tls(self) -> SSLContext:
        return httpx.create_ssl_context()

    def get(
        self, url: str, addresses: Sequence[Address], headers: Mapping[str, str], limit: int
    ) -> HttpAnswer:
        """A document, a redirect, or word that nothing has changed. Any other answer is raised."""
        for address in addresses[:-1]:
            with suppress(_Unconnected):
                return self._get(url, address, headers, limit)
        return self._get(url, addresses[-1], headers, limit)

    def _get(self, url: str, address: Address, headers: Mapping[str, str], limit: int) -> HttpAnswer:
        named, silence = httpx.URL(url), self._settings.fetch_silence_seconds
        request = httpx.Request(
            "GET",
            named.copy_with(host=str(address)),
            headers={**self._headers, **headers, "Host": named.netloc.decode(), "Accept-Encoding": "gzip"},
            extensions={"sni_hostname": named.raw_host.decode(), "timeout": httpx.Timeout(silence).as_dict()},
        )
        try:
            # A transport for each request: a pool would lend one host's connection to another at its address.
            with httpx.HTTPTransport(self._tls) as line, closing(line.handle_request(request)) as response:
                answer = HttpAnswer(url, response.status_code, response.headers)
                if answer.location or (answer.status == httpx.codes.NOT_MODIFIED and headers):
                    return answer
                if answer.status != httpx.codes.OK:
                    raise _refusal(answer)
                return HttpAnswer(url, answer.status, answer.headers, self._body(response, limit))
        except httpx.ConnectError as error:
            kind = NotFetched if "CERTIFICATE" in str(error) else _Unconnected
            raise kind(f"could not connect ({error})") from error
        except httpx.TimeoutException as error:
            late = _Unconnected if isinstance(error, httpx.ConnectTimeout) else NotNow
            raise late(f"the server was silent for {silence:g} s") from error
        except httpx.HTTPError as error:
            raise NotNow(f"the transfer broke off ({error})") from error

    def _body(self, response: httpx.Response, limit: int) -> bytes:
        too_large = NotFetched(f"larger than GRANTHA_MAX_DOCUMENT_BYTES ({limit})")
        if (length := response.headers.get("content-length", "")).isdecimal() and int(length) > limit:
            raise too_large
        deadline = time.monotonic() + self._settings.fetch_seconds
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > limit:
                raise too_large
            if time.monotonic() > deadline:
                raise NotFetched(f"not sent within GRANTHA_FETCH_SECONDS ({self._settings.fetch_seconds:g})")
        return bytes(data)


class _Unconnected(NotNow):
    pass


def seconds_to_wait(retry_after: str) -> float:
    """The wait is zero for a value that is past, negative or unreadable."""
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdecimal():
            return float(retry_after)
        moment = parsedate_to_datetime(retry_after)
        return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return 0


def _refusal(answer: HttpAnswer) -> NotFetched:
    status = answer.status
    reason = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status not in _PASSING:
        return NotFetched(reason, status, is_gone=status in _GONE)
    if (wait := seconds_to_wait(answer.headers.get("retry-after", ""))) > _LONGEST_WAIT:
        return NotFetched(f"{reason}, and asks for a wait of more than an hour", status)
    return NotNow(reason, status, retry_after=wait)
