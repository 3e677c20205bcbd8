import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from streamlit.testing.v1 import AppTest

from hopscope.core import DownloadError
from hopscope.core.amr import propbank
from hopscope.core.data import downloads
from hopscope.core.data.downloads import Download, download
from hopscope.core.data.sources import SAMPLE, choose_data, download_folder
from hopscope.core.files import ROOT

BODY = bytes(range(256)) * 2000
FRAMES = '<frameset><roleset id="give_up.07" name="quit"><role n="0" descr="quitter"/></roleset></frameset>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, asked = self.server.files.get(self.path), self.headers.get("Range")
        self.server.ranges.append(asked)
        if body is None:
            return self.send_error(404)
        start = int(asked[6:-1]) if asked and self.server.honours_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : self.server.stop_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.ranges, server.stop_at, server.honours_ranges = {}, [], None, True
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def offer(server, path, body):
    server.files[f"/{path}"] = body
    return Download(path, f"{server.url}/{path}", len(body), hashlib.sha256(body).hexdigest())


@pytest.fixture
def official(server, monkeypatch):
    """The sample's files, served in place of the official ones."""
    files = [SAMPLE.split("dev"), SAMPLE.conceptnet]
    items = [offer(server, path.relative_to(SAMPLE.path).as_posix(), path.read_bytes()) for path in files]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("frames/give.xml", FRAMES)
    table = propbank.senses_table(zipfile.ZipFile(archive))
    monkeypatch.setattr(downloads, "OFFICIAL", items)
    monkeypatch.setattr(propbank, "ARCHIVE_URL", offer(server, "frames.zip", archive.getvalue()).url)
    monkeypatch.setattr(propbank, "TABLE_SHA256", hashlib.sha256(table.encode()).hexdigest())


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_broken_download_resumes(server, tmp_path, honours_ranges):
    item, target = offer(server, "big.bin", BODY), tmp_path / "big.bin"
    server.stop_at, server.honours_ranges = 200_000, honours_ranges
    with pytest.raises(DownloadError, match="--data FOLDER"):
        download(item, target)
    assert not target.exists()
    server.stop_at = None
    download(item, target)
    assert target.read_bytes() == BODY
    assert server.ranges[0] is None and int(server.ranges[1][6:-1]) > 100_000


def test_a_wrong_checksum_is_not_kept(server, tmp_path):
    item = offer(server, "big.bin", BODY)
    with pytest.raises(DownloadError, match="wrong checksum"):
        download(replace(item, sha256="0" * 64), tmp_path / "big.bin")
    assert not any(path.stat().st_size for path in tmp_path.iterdir())


def test_prepare_downloads_and_remembers(official, hopscope):
    assert hopscope("prepare", "--download", "--json")["questions"] == 72
    assert choose_data() == download_folder()
    assert propbank.find_senses(SAMPLE)["give-up-07"] == propbank.Sense("quit", {"ARG0": "quitter"})


def test_the_dashboard_says_why_a_download_failed(official, server):
    server.files.clear()
    app = AppTest.from_file(ROOT / "dashboard/views/data.py", default_timeout=60).run()
    app.button[0].click().run()
    shown = " ".join(element.proto.body for element in app.get("html"))
    assert "answered 404" in shown and "--data FOLDER" in shown
