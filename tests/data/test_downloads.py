import hashlib
import io
import zipfile
from dataclasses import replace

import pytest
from serving import offer

from hopscope.core import DownloadError
from hopscope.core.amr import propbank
from hopscope.core.data import downloads, transfer
from hopscope.core.data.downloads import OFFICIAL, download
from hopscope.core.data.sources import SAMPLE, choose_data, download_folder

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
    with pytest.raises(DownloadError, match=r"connection to 127.0.0.1 failed") as raised:
        download(item, target)
    assert "--data FOLDER" in raised.value.advice and not target.exists()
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


@pytest.fixture
def half_done(server, tmp_path):
    """A download, and its partial file."""
    (tmp_path / ".big.bin.part").write_bytes(BODY[:200_000])
    return offer(server, "big.bin", BODY), tmp_path / ".big.bin.part"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, {"Content-Type": "text/html", "Content-Length": None}, b"<p>" * 100_000), "sign-in"),
        ((200, {}, b"Please sign in"), "another file"),
        ((200, {"Content-Length": None}, b"Please sign in"), "shorter"),
        ((206, {}, BODY[:1000]), "another file"),
        ((416,), "shorter"),
        ((403,), "answered 403"),
    ],
    ids=["page", "text", "text of no length", "shorter", "shorter than the part", "refusal"],
)
def test_a_wrong_answer_is_named_and_spoils_nothing(half_done, server, tmp_path, answer, cause):
    item, partial = half_done
    server.answers.append(answer)
    with pytest.raises(DownloadError, match=cause):
        download(item, tmp_path / "big.bin")
    assert partial.read_bytes() == BODY[:200_000]


def test_a_spoilt_part_is_fetched_again(half_done, tmp_path):
    item, partial = half_done
    partial.write_bytes(b"Please sign in")
    download(item, tmp_path / "big.bin")
    assert (tmp_path / "big.bin").read_bytes() == BODY


def test_a_busy_server_is_asked_again(half_done, server, tmp_path):
    server.answers.append((429, {"Retry-After": 0}))
    download(half_done[0], tmp_path / "big.bin")
    assert server.ranges == ["bytes=200000-"] * 2


def test_the_next_source_takes_over_from_one_that_hangs(server, tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "TIMEOUT", 0.5)
    server.hung["/big.bin"] = 1 << 17
    mirrors = f"{server.url}/gone.bin", offer(server, "copy.bin", BODY).url
    download(replace(offer(server, "big.bin", BODY), mirrors=mirrors), tmp_path / "big.bin")
    assert (tmp_path / "big.bin").read_bytes() == BODY
    assert (server.asked[-1], server.ranges[-1]) == ("GET /copy.bin", f"bytes={1 << 17}-")


def test_tls_and_proxy_errors_keep_their_cause(server, tmp_path, monkeypatch):
    item = offer(server, "big.bin", BODY)
    secure = replace(item, url=item.url.replace("http", "https"))
    for name in ("no_proxy", "NO_PROXY", "https_proxy", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(DownloadError, match=r"secure connection to 127.0.0.1 failed \(.*SSL"):
        download(secure, tmp_path / "big.bin")
    monkeypatch.setenv("https_proxy", server.url)
    with pytest.raises(DownloadError, match=r"the proxy did not connect.*501"):
        download(secure, tmp_path / "big.bin")


def test_only_the_dev_set_and_conceptnet_are_needed():
    assert [item.file_name for item in OFFICIAL if not item.is_optional] == [
        "dev_rand_split.jsonl",
        "conceptnet-assertions-5.7.0.csv.gz",
    ]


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
    downloads.OFFICIAL.insert(0, replace(listed, url=served.url, size=served.size, checksum=served.checksum))
    held = server.files.pop("/book.zip")
    assert hopscope("prepare", "--download", "--json")["dataset"] == "commonsenseqa"
    server.files["/book.zip"] = held
    assert hopscope("prepare", "--download", "--dataset", "openbookqa", "--json")["questions"] == 1
