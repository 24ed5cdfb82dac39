"""A web site on the loopback interface, which misbehaves as it is told and keeps its own log."""

import hashlib
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from typing import NamedTuple

STALL, CUT = "stall", "cut"


class Reply(NamedTuple):
    status: int = 200
    body: bytes | str = b""
    headers: dict = {}  # noqa: RUF012


class Asked(NamedTuple):
    at: float
    path: str
    headers: dict


def redirect(location):
    return Reply(302, headers={"Location": location})


class Site(ThreadingHTTPServer):
    """`pages` has a path's body, status or Reply, or a list of them that is used up but for its last."""

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.log, self.closing = dict(pages), [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def paths(self):
        return [asked.path for asked in self.log]

    @property
    def gaps(self):
        return [later.at - earlier.at for earlier, later in pairwise(self.log)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.log.append(Asked(time.monotonic(), self.path, dict(self.headers)))
        reply = self.server.pages.get(self.path, 404)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply() if callable(reply) else reply
        with suppress(ConnectionError):
            if reply is STALL:
                self.server.closing.wait()
            elif reply is CUT:
                self._send(Reply(200, "half", {"Content-Length": "1000"}))
            elif isinstance(reply, Reply):
                self._send(reply)
            else:
                self._send(Reply(reply, "an error page") if isinstance(reply, int) else Reply(200, reply))

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        tag = f'"{hashlib.sha256(body).hexdigest()[:12]}"'
        is_unchanged = reply.status == 200 and self.headers["If-None-Match"] == tag
        self.send_response(304 if is_unchanged else reply.status)
        for name, value in ({"Content-Length": str(len(body)), "ETag": tag} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if is_unchanged else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(pages=()):
    with Site(pages) as site:
        threading.Thread(target=site.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()
