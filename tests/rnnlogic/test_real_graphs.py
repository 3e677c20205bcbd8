import hashlib
import os
from pathlib import Path

import pytest

from hopscope.core import Triple, Workspace
from hopscope.core.data.text_files import opened
from hopscope.core.systems.rnnlogic.data import DOWNLOADS

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def real(shared_home):
    return Workspace(Path(os.environ.get("HOPSCOPE_TEST_DATA", "")), "cpu")


@pytest.mark.parametrize(("name", "floor"), [("kinship", 0.65), ("umls", 0.76), ("wn18rr", 0.45)])
def test_filtered_mrr(real, name, floor):
    assert real.rules(name).evaluate().means["mrr"].value > floor


def test_the_downloads_are_the_files_that_were_measured(real):
    for item in DOWNLOADS:
        with opened(real.data.require(item.path)) as file:
            assert (hashlib.file_digest(file, "sha256").hexdigest(), file.tell()) == (
                item.checksum,
                item.size,
            )


def test_rules_find_a_hidden_fact_of_conceptnet_again(real):
    assert real.rules("conceptnet").support(Triple("fork", "AtLocation", "kitchen")).rank <= 5
