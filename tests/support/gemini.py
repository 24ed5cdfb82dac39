"""Gemini's API on the loopback interface. It gives its `script` of replies in turn, and the last for ever."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


class Gemini(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.script[min(len(self.server.requests), len(self.server.script)) - 1]
        if reply is SILENCE:
            self.rfile.read(1)  # until the client gives up
            return
        status = reply if isinstance(reply, int) else 200
        content = {"candidates": [{"content": {"role": "model", "parts": [{"text": reply}]}}]}
        body = json.dumps(content if status == 200 else {"error": {"code": status, "message": "no"}}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_gemini():
    with ThreadingHTTPServer(("127.0.0.1", 0), Gemini) as server:
        server.requests, server.script, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
