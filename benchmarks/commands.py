"""Time each command as a new process, on dev or on a small and a tenfold part of the data."""

import json
import os
import tempfile
from pathlib import Path

from timing import command, row

BLOWFISH = "c961578f4c5768b67b843e5d2ce18452"


def hopscope(*arguments: object) -> str:
    return command("-m", "hopscope.core.cli", *arguments)


def on_dev(data: Path, scratch: Path) -> None:
    lines = {
        "--help": [],
        "prepare": [],
        "explain": [BLOWFISH],
        "evaluate": [],
        "errors": [],
        "export": [BLOWFISH, "--output", scratch / "graph.pdf"],
        "import": [data / "predictions/kagnet-dev-path-attention.jsonl.bz2", "--name", "kagnet"],
    }
    for name, rest in lines.items():
        row(f"`hopscope {name}`", hopscope(name, *rest))


def on_parts(data: Path, scratch: Path) -> None:
    dev, unparsed = (
        (data / f"commonsenseqa/{name}_rand_split.jsonl").read_text(encoding="utf-8").splitlines()
        for name in ("dev", "train")
    )

    def written(name: str, lines: list[str]) -> Path:
        (path := scratch / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    def parse(count: int) -> str:
        stems = [json.loads(line)["question"]["stem"] for line in unparsed[count : 2 * count]]
        return hopscope("parse", written("stems.txt", stems))

    def faithfulness(count: int) -> str:
        return hopscope("faithfulness", "--model", "mhgrn", "--questions", written("part.jsonl", dev[:count]))

    def train(count: int) -> str:
        """On dev's questions, whose vectors are cached by now. The weights are thrown away."""
        for name in ("dev", "train"):
            written(f"commonsenseqa/{name}_rand_split.jsonl", dev[:count])
        written("commonsenseqa/inhouse_split_qids.txt", [json.loads(line)["id"] for line in dev[:count]])
        output = "--output", scratch / "weights.safetensors", "--overwrite"
        changes = "--set=epochs=1", "--set=generated=0", "--set=swapped=0"
        return hopscope("train", "acp", "--data", scratch, *changes, *output)

    (scratch / "conceptnet").symlink_to(data / "conceptnet")
    for work, run, count in (
        ("`hopscope parse`, new text", parse, 20),
        ("`hopscope faithfulness`, MHGRN", faithfulness, 20),
        ("`hopscope train acp`, one epoch", train, 32),
    ):
        row(f"{work}: {count} questions; {10 * count}", f"{run(count)}; {run(10 * count)}")


def time_commands() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for work in (on_dev, on_parts):
            work(Path(os.environ["HOPSCOPE_DATA"]), Path(scratch))
