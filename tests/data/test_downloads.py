import hashlib
import io
import zipfile
from dataclasses import replace

import pytest
from serving import offer
from streamlit.testing.v1 import AppTest

from hopscope.core import DownloadError
from hopscope.core.amr import propbank
from hopscope.core.data import downloads
from hopscope.core.data.downloads import OFFICIAL, download
from hopscope.core.data.sources import SAMPLE, choose_data, download_folder
from hopscope.core.runtime.files import ROOT

BODY = bytes(range(256)) * 2000
FRAMES = '<frameset><roleset id="give_up.07" name="quit"><role n="0" descr="quitter"/></roleset></frameset>'


@pytest.fixture
def official(server, monkeypatch):
    """The sample's files, served in place of the official ones."""
    files = [SAMPLE.split("dev"), SAMPLE.conceptnet]
    items = [offer(server, path.relative_to(SAMPLE.path).as_posix(), path.read_bytes()) for path in files]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("frames/give.xml", FRAMES)
    table = propbank.senses_table({"give.xml": FRAMES.encode()})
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
        download(replace(item, checksum="0" * 64), tmp_path / "big.bin")
    assert not any(path.stat().st_size for path in tmp_path.iterdir())


def test_prepare_downloads_and_remembers(official, hopscope):
    assert hopscope("prepare", "--download", "--json")["questions"] == 72
    assert choose_data() == download_folder()
    assert propbank.find_senses(SAMPLE)["give-up-07"] == propbank.Sense("quit", {"ARG0": "quitter"})


def test_the_dashboard_says_why_a_download_failed(official, server):
    server.files.clear()
    app = AppTest.from_file(ROOT / "dashboard/views/data/page.py", default_timeout=60).run()
    app.button[0].click().run()
    shown = " ".join(element.proto.body for element in app.get("html"))
    assert "answered 404" in shown and "--data FOLDER" in shown


def test_an_archive_unpacks_only_inside_its_folder(server, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name in (
            "main/dev.jsonl",
            "main/../../up.txt",
            "../up.txt",
            "main/..",
            "main/..\\up.txt",
            "other/x",
        ):
            zipped.writestr(name, "text")
    item = replace(offer(server, "questions.zip", archive.getvalue()), inside="main")
    download(item, tmp_path / "data/questions")
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.stat().st_size]
    assert written == [tmp_path / "data/questions/dev.jsonl"]


def test_openbookqa_comes_with_the_rest_but_cannot_block_it(official, server, hopscope):
    archive, listed = io.BytesIO(), next(item for item in OFFICIAL if item.path == "openbookqa")
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr(f"{listed.inside}/dev.jsonl", SAMPLE.split("dev").read_text().splitlines()[0])
    served = offer(server, "book.zip", archive.getvalue())
    downloads.OFFICIAL.append(replace(listed, url=served.url, size=served.size, checksum=served.checksum))
    held = server.files.pop("/book.zip")
    assert hopscope("prepare", "--download", "--json")["dataset"] == "commonsenseqa"
    server.files["/book.zip"] = held
    assert hopscope("prepare", "--download", "--dataset", "openbookqa", "--json")["questions"] == 1
