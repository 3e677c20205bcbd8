"""Build the tagger's data from its two sources.

PropBank publishes the English Web Treebank's roles with `[WORD]` in place of each word. Universal
Dependencies publishes the words.

>>> fill_words("d 0 0 [WORD] UH (TOP*) - -\\n", "# text = Hi\\n1\\tHi\\thi\\n")
['d 0 0 Hi UH (TOP*) - -\\n']
"""

import re
from pathlib import PurePosixPath

from hopscope.core.data.downloads import read_archive, write_checked
from hopscope.core.data.sources import download_folder
from hopscope.core.runtime.files import replacing

ROLES_URL = (
    "https://github.com/propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
)
WORDS_URL = (
    "https://github.com/UniversalDependencies/UD_English-EWT/archive/"
    "af81601a79ab8882ee02961ce4638c05b5b5b6a2.tar.gz"
)
CHECKSUMS = {
    "train": "5d2d2de3c3b42dd8c485ff7f6c65b9fef7cfb749d7226d999cfda54dd5b368b9",
    "dev": "886a0b16eeeccc4249318c83d1fb774632ec283cd57d2d7e2f9c80ee394226c0",
    "test": "05a7b0b4a94307e4513ea95e6571241a1e17ba9d6080936d328514e5a5949f57",
}
_WANTED = r"/data/google/ewt/.*\.gold_skel$|/evaluation/ewt\.\w+\.txt$|/sources/.*\.conllu$"


def download_roles() -> None:
    target = download_folder().path / "srl"
    if target.exists():
        return
    found = read_archive(ROLES_URL, _WANTED) | read_archive(WORDS_URL, _WANTED)
    files = {PurePosixPath(path).name: content.decode(errors="replace") for path, content in found.items()}
    with replacing(target) as draft:
        for split, checksum in CHECKSUMS.items():
            write_checked(draft / f"ewt.{split}.gold_conll", join_split(files, split), checksum)


def join_split(files: dict[str, str], split: str) -> str:
    names = [
        PurePosixPath(line).name.removesuffix(".conllu") for line in files.get(f"ewt.{split}.txt", "").split()
    ]
    pairs = [(files.get(f"{name}.gold_skel", ""), files.get(f"{name}.conllu", "")) for name in names]
    return "\n".join(sentence for pair in pairs for sentence in fill_words(*pair))


def fill_words(skeleton: str, treebank: str) -> list[str]:
    """One document's sentences. One that the two sources cut into words differently is left out."""
    filled = []
    for roles, sentence in zip(_blocks(skeleton), _blocks(treebank), strict=False):
        words = [line.split("\t")[1] for line in sentence if re.match(r"\d+\t", line)]
        if len(words) == len(roles):
            rows = (
                " ".join(row.split()).replace("[WORD]", word) for row, word in zip(roles, words, strict=True)
            )
            filled.append("\n".join(rows) + "\n")
    return filled


def _blocks(text: str) -> list[list[str]]:
    return [block.split("\n") for block in re.split(r"\n\s*\n", text.strip()) if block]
