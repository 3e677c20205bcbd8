"""HotpotQA's distractor setting: the download, and our split of it.

Its test answers are hidden, so 1,000 dev questions serve as the test. A hash of the id picks them.
"""

from hopscope.core.data.downloads import Download
from hopscope.core.data.fetched import require_fetched
from hopscope.core.data.sources import DataFolder
from hopscope.core.runtime.files import ASSETS, digest
from hopscope.core.systems.srlgrn.problems import Problem, read_problems

TEST_SIZE, TUNING_SIZE = 1000, 200
HASH_LENGTH = 10
SAMPLE_FILE = ASSETS / "sample" / "paragraphs.json"
# The publisher's host no longer answers, so copies with its checksums come first.
_COPIES = "https://huggingface.co/datasets/"
_SITE = "http://curtis.ml.cmu.edu/datasets/hotpot/"
DEV = Download(
    "hotpotqa/hotpot_dev_distractor_v1.json",
    _COPIES + "RAGLAB/data/resolve/c33b09b7fa5099b89830e84f9bdff78329268d9b/"
    "eval_datasets/HotPotQA/hotpot_dev_distractor_v1.json",
    46_320_117,
    "4e9ecb5c8d3b719f624d66b60f8d56bf227f03914f5f0753d6fa1b359d7104ea",
    mirrors=(_SITE + "hotpot_dev_distractor_v1.json",),
)
TRAIN = Download(
    "hotpotqa/hotpot_train_v1.1.json",
    _COPIES + "namlh2004/hotpotqa/resolve/7e54db4656209750ff487f6fdf8e39a66dba136b/hotpot_train_v1.json",
    566_426_227,
    "26650cf50234ef5fb2e664ed70bbecdfd87815e6bffc257e068efea5cf7cd316",
    mirrors=(_SITE + "hotpot_train_v1.1.json",),
)
DEV_DOWNLOADS, ALL_DOWNLOADS = (DEV,), (DEV, TRAIN)


def id_hash(problem: Problem) -> str:
    return digest(problem.id)[:HASH_LENGTH]


def split_dev(data: DataFolder) -> tuple[list[Problem], list[Problem], list[Problem]]:
    """The questions for testing, for tuning, and those left for training."""
    dev = sorted(read_problems(require_fetched(data, DEV.path, "hotpotqa")), key=id_hash)
    return dev[:TEST_SIZE], dev[TEST_SIZE:][:TUNING_SIZE], dev[TEST_SIZE + TUNING_SIZE :]


def training_split(data: DataFolder) -> tuple[list[Problem], list[Problem]]:
    """The questions for training, and for tuning."""
    _, tuning, rest = split_dev(data)
    return read_problems(require_fetched(data, TRAIN.path, "hotpotqa-train")) + rest, tuning
