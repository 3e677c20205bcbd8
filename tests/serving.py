"""Servers on loopback, in place of the publishers' and of the hub."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from hopscope.core.data.downloads import Download


class QuietHandler(BaseHTTPRequestHandler):
    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class FileHandler(QuietHandler):
    def do_GET(self):
        server, path, asked = self.server, urlsplit(self.path).path, self.headers.get("Range")
        server.ranges.append(asked)
        server.asked.append(f"{self.command} {path}")
        if server.answers:
            return self.answer(*server.answers.pop(0))
        if (body := server.files.get(path)) is None:
            return self.answer(404)
        start = int(asked[6:].partition("-")[0]) if asked and server.honours_ranges else 0
        if start >= len(body):
            return self.answer(416)
        self.answer(
            206 if start else 200, {"Content-Length": len(body) - start} | server.headers.get(path, {})
        )
        sent = body[start : server.stop_at] if self.command == "GET" else b""
        for place in range(0, len(sent), 1 << 16):
            while path in server.hung and start + place >= server.hung[path]:
                time.sleep(0.02)
            self.wfile.write(sent[place : place + (1 << 16)])
            time.sleep(server.pause)

    do_HEAD = do_GET


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *arguments: None  # Killed clients hang up.
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def file_server():
    """`answers` are given first, whatever is asked. `hung` holds a path at a byte until it is removed."""
    with serving(FileHandler) as server:
        server.files, server.headers, server.hung = {}, {}, {}
        server.ranges, server.asked, server.answers = [], [], []
        server.stop_at, server.honours_ranges, server.pause = None, True, 0
        yield server
        server.hung.clear()


def offer(server, path, body):
    server.files[f"/{path}"] = body
    return Download(path, f"{server.url}/{path}", len(body), hashlib.sha256(body).hexdigest())


def offer_model(server, model, files, xet_folder=None):
    """Serve a model as the hub does, with its weights in Xet if given a folder. Returns the weights' path."""
    for revision in (model.revision, "main"):
        for name, body in files.items():
            path = f"/{model.name}/resolve/{revision}/{name}"
            server.files[path] = body
            server.headers[path] = {"X-Repo-Commit": model.revision, "ETag": hashlib.sha256(body).hexdigest()}
    weights = f"/{model.name}/resolve/{model.revision}/model.safetensors"
    if xet_folder:
        server.headers[weights] |= _put_in_xet(server, files["model.safetensors"], xet_folder)
    return weights


def _put_in_xet(server, body, folder):
    from hf_xet import XetSession

    endpoint, expiry = f"local://{folder}", int(time.time()) + 86_400
    with XetSession().new_upload_commit(endpoint=endpoint) as commit:
        upload = commit.start_upload_bytes(body)
    server.files["/token"] = json.dumps({"accessToken": "none", "exp": expiry, "casUrl": endpoint}).encode()
    server.headers["/token"] = {
        "X-Xet-Cas-Url": endpoint,
        "X-Xet-Access-Token": "none",
        "X-Xet-Token-Expiration": expiry,
    }
    return {"X-Xet-Hash": upload.result().xet_info.hash, "X-Xet-Refresh-Route": f"{server.url}/token"}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
