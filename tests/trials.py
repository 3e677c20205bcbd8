"""Put commands through kills, a full disk, a damaged cache and a twin: `python trials.py FOLDER COMMAND...`.

It prints what each command gives when left alone, and when run again after each fault. Every run is
a fork of this process, which spares it the imports.
"""

import json
import os
import random
import resource
import shlex
import signal
import sys
import time
from pathlib import Path

import pyarrow.dataset  # noqa: F401
import scipy.stats  # noqa: F401
import torch._dynamo  # noqa: F401

import hopscope.core.workspace  # noqa: F401
from hopscope.core.cli import analyse, main, prepare, train, train_choices  # noqa: F401
from hopscope.core.language.words import lemma
from hopscope.core.runtime import fit as fitting

KILLS = 3
FULL_DISK = 3000
FOLDER = Path(sys.argv[1])


def start(command, home, file_limit=None):
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, reading
    try:
        os.environ["HOPSCOPE_HOME"] = str(FOLDER / home)
        os.dup2(writing, 1)
        if file_limit:
            os.dup2(writing, 2)
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
        os._exit(main([*shlex.split(command), "--json"]))
    finally:
        os._exit(99)


def finish(pid, reading):
    with os.fdopen(reading) as output:
        text = output.read()
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), text


def result(command, home, started=None):
    """What the command prints, and the weights or runs that it leaves."""
    code, text = finish(*(started or start(command, home)))
    saved = [path.name for path in sorted((FOLDER / home / "work").glob("[cr]*/[!.]*"))]
    return code, text.replace(str(FOLDER / home), ""), saved


def trials(command, number, draw):
    began = time.perf_counter()
    found = {"alone": result(command, f"{number}-alone")}
    seconds, home = time.perf_counter() - began, f"{number}-faults"
    found["full disk"] = finish(*start(command, home, FULL_DISK))
    for _ in range(KILLS):
        pid, reading = start(command, home)
        time.sleep(draw.uniform(0, seconds / 2))
        os.kill(pid, signal.SIGKILL)
        finish(pid, reading)
    found["after kills"] = result(command, home)
    if command.startswith("prepare"):
        for path in filter(Path.is_file, list((FOLDER / home / "cache").rglob("*"))):
            os.truncate(path, path.stat().st_size // 2)
        found["after damage"] = result(command, home)
        twins = [start(command, "twins") for _ in range(2)]
        found["first twin"], found["second twin"] = (result(command, "twins", twin) for twin in twins)
    return found


if __name__ == "__main__":
    fitting.SAVE_EVERY_SECONDS = 0.02
    lemma("otters")
    print(json.dumps([trials(command, n, random.Random(n)) for n, command in enumerate(sys.argv[2:])]))
