import os

import pytest

from hopscope.core import Workspace
from hopscope.core.systems.comet.data import CONCEPTNET
from hopscope.core.systems.comet.evaluate import perplexity
from hopscope.core.systems.comet.facts import read_split
from hopscope.core.systems.comet.holdout import pair, question_pairs

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def workspace():
    return Workspace(os.environ["HOPSCOPE_TEST_DATA"], "cpu")


def test_the_shipped_model_meets_its_perplexity(workspace):
    facts = read_split(workspace.data, CONCEPTNET, "test")
    assert perplexity(workspace.completer().model(CONCEPTNET).token_scores(facts)) <= 5.5


def test_it_was_trained_on_no_pair_of_the_dev_questions(workspace):
    pairs, seen = question_pairs(workspace.dev), workspace.completer().model(CONCEPTNET).seen
    facts = read_split(workspace.data, CONCEPTNET, "train")
    known = [seen.novelty(fact) == "known" for fact in facts if pair(fact.subject, fact.object) in pairs]
    # The filter is wrong about one new fact in 2,000.
    assert len(known) > 2000 and sum(known) <= 5
