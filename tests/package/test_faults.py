"""Killed processes, a full disk and two processes at once."""

import json
import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from builders import dump_text
from serving import offer

from hopscope.core.analysis.notebook import notes_on
from hopscope.core.contract import Question
from hopscope.core.data.downloads import download
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import SAMPLE
from hopscope.core.data.uploads import upload_file, upload_names
from hopscope.core.knowledge.store import open_store
from hopscope.core.runtime.files import ROOT, replacing

QUESTION = Question.ask("Why?", ["x", "y"])
SAVING = """
import itertools, sys
from hopscope.core.analysis.notebook import add_note
from hopscope.core.contract import Question
from hopscope.core.data.uploads import save_upload
from dataclasses import replace
question = Question.ask("Why?", ["x", "y"])
for n in itertools.count():
    name = f"{sys.argv[1]}-{n}"
    add_note(question, name + " " * 2000 + ".")
    save_upload(name, [replace(question, id=str(row)) for row in range(50)])
    print(name, flush=True)
"""
BUILDING = """
import pathlib, sys
from hopscope.core.knowledge.store import open_store
print("ready", flush=True)
print(open_store(pathlib.Path(sys.argv[1])).triple_count)
"""
DOWNLOADING = """
import pathlib, sys
from hopscope.core.data.downloads import Download, download
print("ready", flush=True)
download(Download("file", sys.argv[1], int(sys.argv[2]), sys.argv[3]), pathlib.Path(sys.argv[4]))
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))\n"


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_kept(names):
    assert names and set(names) <= {note.text.split()[0] for note in notes_on({QUESTION.id: QUESTION})}
    assert set(names) <= set(upload_names())
    assert {len(read_questions(upload_file(name))) for name in upload_names()} == {50}


@pytest.fixture
def dump(tmp_path):
    (tmp_path / "assertions.csv").write_text(dump_text(*(f"a{n} IsA b{n % 999}" for n in range(40_000))))
    return tmp_path / "assertions.csv"


def test_what_was_saved_outlives_a_kill(empty_home):
    draw, saved = random.Random(0), []
    for run in range(5):
        process = start(SAVING, run)
        saved.append(process.stdout.readline().strip())
        time.sleep(draw.uniform(0, 0.05))
        process.kill()
        saved += process.communicate()[0].split()
    assert_kept(saved)


def test_a_full_disk_is_named_and_loses_nothing(empty_home):
    saved, error = start(FULL_DISK + SAVING, "full").communicate()
    assert "cannot use the notes" in error
    assert_kept(saved.split())


def test_a_store_that_was_killed_or_ran_out_of_disk_is_not_trusted(empty_home, dump):
    assert start(FULL_DISK + BUILDING, dump).communicate()[0] == "ready\n"
    for delay in (0.02, 0.05, 0.08, 0.11):
        process = start(BUILDING, dump)
        process.stdout.readline()
        time.sleep(delay)
        process.kill()
        process.communicate()
    assert open_store(dump).triple_count == 40_000


def test_two_processes_build_one_store(empty_home, dump):
    processes = [start(BUILDING, dump) for _ in range(2)]
    assert [process.communicate()[0].split()[-1] for process in processes] == ["40000", "40000"]
    assert len([path for path in (empty_home / "cache/conceptnet").iterdir() if path.is_dir()]) == 1


def test_a_download_outlives_a_full_disk_and_kills(server, tmp_path):
    draw, target = random.Random(0), tmp_path / "file"
    item = offer(server, "file", body := draw.randbytes(3_000_000))
    arguments = item.url, item.size, item.checksum, target
    assert "File too large" in start(FULL_DISK + DOWNLOADING, *arguments).communicate()[1]
    server.pause = 0.01
    for _ in range(3):
        process = start(DOWNLOADING, *arguments)
        process.stdout.readline()
        time.sleep(draw.uniform(0.02, 0.1))
        process.kill()
        process.communicate()
        assert not target.exists() or target.read_bytes() == body
    server.pause = 0
    download(item, target)
    assert target.read_bytes() == body and all(server.ranges[1:])


def test_a_killed_writers_draft_is_cleared_once_it_is_old(tmp_path):
    writers = [replacing(tmp_path / name) for name in ("old", "recent")]
    old, recent = (writer.__enter__().parent for writer in writers)
    os.utime(old, (0, 0))
    with replacing(tmp_path / "new") as draft:
        draft.touch()
    assert sorted(tmp_path.iterdir()) == [recent, tmp_path / "new"]


def test_prepare_import_and_train_finish_the_same_after_any_fault(tmp_path):
    data, lines = (
        shutil.copytree(SAMPLE.path, tmp_path / "data"),
        SAMPLE.split("dev").read_text().splitlines(),
    )
    (data / "commonsenseqa/dev_rand_split.jsonl").write_text("\n".join(lines[:6]))
    (data / "commonsenseqa/train_rand_split.jsonl").write_text("\n".join(lines[6:30]))
    (data / "commonsenseqa/inhouse_split_qids.txt").write_text(
        " ".join(f"sample-{n:02}" for n in range(7, 20))
    )
    (tmp_path / "mine.csv").write_text("".join(f"sample-{n:02},A\n" for n in range(1, 7)))
    commands = [
        "prepare",
        f"import '{tmp_path}/mine.csv' --name mine",
        "train mhgrn --set epochs=12 --set generated=0 --overwrite",
    ]
    done = subprocess.run(
        [sys.executable, ROOT / "tests/trials.py", tmp_path, *(f"{c} --data '{data}'" for c in commands)],
        env=os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for found in json.loads(done.stdout):
        alone, (code, message) = found.pop("alone"), found.pop("full disk")
        assert (alone[0], code) == (0, 1) and message.splitlines()[-1].startswith("hopscope: "), message
        assert found == dict.fromkeys(found, alone), done.stderr
