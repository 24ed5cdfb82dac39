"""Gemini's API on the loopback interface. It gives its `script` of replies in turn, and the last for ever."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE, VERSION = object(), "loopback-001"
BLOCKED = {"promptFeedback": {"blockReason": "SAFETY"}}
RECITED = {"candidates": [{"finishReason": "RECITATION"}]}


def over_quota(seconds):
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}
    return {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "no", "details": [retry]}}


class Gemini(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.script[min(len(self.server.requests), len(self.server.script)) - 1]
        if reply is SILENCE:
            self.rfile.read(1)  # until the client gives up
            return
        if isinstance(reply, int):
            reply = {"error": {"code": reply, "message": "no"}}
        elif isinstance(reply, str):
            candidate = {"content": {"role": "model", "parts": [{"text": reply}]}, "finishReason": "STOP"}
            reply = {"candidates": [candidate], "modelVersion": VERSION}
        body = json.dumps(reply).encode()
        self.send_response(reply.get("error", {}).get("code", 200))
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
