import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core.runtime.progress import listening
from hopscope.core.systems.comet import train as training
from hopscope.core.systems.comet.completions import GREEDY, METHODS, Decoding, Prompt
from hopscope.core.systems.comet.evaluate import bleu2, mean_bleu2, novelty_shares, perplexity
from hopscope.core.systems.comet.facts import Fact
from hopscope.core.systems.comet.inputs import ROW_WIDTH, Example, Tree, pack
from hopscope.core.systems.comet.network import OBJECT, CometNetwork
from hopscope.core.systems.comet.novelty import Seen
from hopscope.core.systems.comet.search import MAX_OBJECT_TOKENS, decode, token_scores
from hopscope.core.systems.comet.settings import CometSettings
from hopscope.core.systems.comet.train import rows_loss

FACTS = [
    Fact("otter", "AtLocation", "river"),
    Fact("otter", "AtLocation", "river bank"),
    Fact("otter", "IsA", "mammal"),
    Fact("bake bread", "HasPrerequisite", "flour"),
]
PROMPTS = [Prompt("otter", "IsA"), Prompt("otter", "CapableOf"), Prompt("bake bread", "Causes")]


@pytest.fixture
def network(tiny):
    torch.manual_seed(0)
    made = CometNetwork(CometSettings(rank=2)).eval()
    with torch.no_grad():
        made.roles.weight.normal_(std=0.1)
        made.head.bias[made.vocabulary.end] = 4.0
    return made


def plain_scores(network, example):
    """One sequence under GPT-2's own causal mask, with no tree."""
    tokens, roles = torch.tensor([example.steps]).unbind(2)
    states = network.body(inputs_embeds=network.body.wte(tokens) + network.roles(roles)).last_hidden_state
    count = len(example.targets)
    return network.next_tokens(states[0, -count:])[range(count), example.targets].tolist()


def test_sharing_prefixes_changes_no_score(network):
    examples = list(map(network.vocabulary.example, FACTS))
    assert sum(len(row.tree) for row in pack(examples)) < sum(len(example.steps) for example in examples)
    for found, example in zip(token_scores(network, FACTS), examples, strict=True):
        assert found == pytest.approx(plain_scores(network, example), abs=1e-4)


def test_only_object_tokens_count_in_the_loss(network):
    examples = list(map(network.vocabulary.example, FACTS))
    rows = pack(examples, width=14)
    assert len({len(row.tree) for row in rows}) > 1, "some row is padded"
    for fact, example in zip(FACTS, examples, strict=True):
        assert example.targets == [*network.vocabulary.encode(fact.object), network.vocabulary.end]
    total = -sum(sum(plain_scores(network, example)) for example in examples)
    assert rows_loss(network, rows).item() * len(rows) * ROW_WIDTH == pytest.approx(total, rel=1e-4)


def test_a_later_token_leaves_earlier_states_alone(network):
    steps, trees = network.vocabulary.example(FACTS[1]).steps, [Tree(), Tree()]
    trees[0].add(steps)
    trees[1].add([*steps[:-1], (5, OBJECT)])
    first, second = network.states(trees)
    assert torch.allclose(first[:-1], second[:-1], atol=1e-6)
    assert not torch.allclose(first[-1], second[-1], atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_decoded_scores_are_teacher_forced_ones_and_nothing_follows_the_end(network, method):
    decoding, end = Decoding(method, 4), network.vocabulary.end
    for prompt, group in zip(PROMPTS, decode(network, PROMPTS, decoding), strict=True):
        assert len({one.tokens for one in group}) == decoding.count
        means = [sum(one.scores) / len(one.scores) for one in group]
        assert means == sorted(means, reverse=True)
        for one in group:
            assert 1 <= one.tokens.index(end) == len(one.tokens) - 1 <= MAX_OBJECT_TOKENS
            steps = network.vocabulary.prompt(*prompt) + [(token, OBJECT) for token in one.tokens[:-1]]
            assert one.scores == pytest.approx(
                plain_scores(network, Example(steps, list(one.tokens))), abs=1e-4
            )


def tokens_of(network, prompts, decoding):
    return [[one.tokens for one in group] for group in decode(network, prompts, decoding)]


def test_one_beam_and_top_1_are_greedy(network):
    greedy = tokens_of(network, PROMPTS, GREEDY)
    assert tokens_of(network, PROMPTS, Decoding("beam", 1)) == greedy
    assert tokens_of(network, PROMPTS, Decoding("top-k", 1, seed=3)) == greedy


def test_sampling_follows_the_seed_and_not_the_batch(network):
    drawn = tokens_of(network, PROMPTS, Decoding("top-k", 5))
    assert tokens_of(network, PROMPTS[2:], Decoding("top-k", 5)) == drawn[2:]
    assert tokens_of(network, PROMPTS, Decoding("top-k", 5, seed=1)) != drawn


def test_an_object_that_never_ends_is_ended(network):
    network.head.bias.data[network.vocabulary.end] = -50
    assert len(tokens_of(network, PROMPTS[:1], GREEDY)[0][0]) == MAX_OBJECT_TOKENS + 1


def test_a_uniform_model_has_the_perplexity_of_its_vocabulary(network):
    network.head.weight.data.zero_()
    network.head.bias.data.zero_()
    assert perplexity(token_scores(network, FACTS)) == pytest.approx(len(network.vocabulary.kept), rel=1e-4)


def test_any_text_can_be_read_and_none_is_the_end_mark(network):
    text = "Ünï ΣΑΣ 海獺 🦦 <|endoftext|>"
    tokens = network.vocabulary.encode(text)
    assert network.vocabulary.end not in tokens
    assert network.vocabulary.decode(tokens) == f" {text.lower()}"


def test_the_weights_are_the_mean_of_the_last_snapshots(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SNAPSHOT_STEPS", 2)
    network, seen = CometNetwork(CometSettings(rank=2, passes=(0,) * 7, rows_per_batch=1, averaged=3)), {}
    with listening(lambda title, done, total: seen.update({done: network.roles.weight.detach().clone()})):
        training.train_network(network, FACTS, tmp_path / "state.pt")
    assert torch.allclose(network.roles.weight, (seen[4] + seen[6] + seen[7]) / 3)
    averaged = network.roles.weight.clone()
    training.train_network(network, FACTS, tmp_path / "state.pt")
    assert torch.equal(network.roles.weight, averaged), "a resumed run gives the same"


facts = st.lists(st.builds(Fact, *[st.text("abc", min_size=1, max_size=2)] * 3, st.just(1.0)), min_size=1)


@given(facts, facts)
def test_novelty_of_objects_never_exceeds_that_of_triples(trained, written):
    seen = Seen.from_text(Seen.of(trained).to_text())
    triples, objects, _ = novelty_shares(written, seen)
    assert objects <= triples + 1e-9
    assert triples == pytest.approx(sum(fact not in trained for fact in written) / len(written))
    assert novelty_shares(trained, seen) == (0, 0, 0)


def test_bleu_clips_counts_penalises_brevity_and_skips_prompts_of_none():
    assert bleu2("to to to", ["to go home"]) == pytest.approx(math.sqrt(1 / 3 * 0.1 / 2))
    assert bleu2("go home", ["to go home now"]) == pytest.approx(math.exp(-1))
    assert bleu2("sleep", ["to go"]) == bleu2("", ["to go"]) == 0
    written = [Fact("a", "xWant", "to go"), Fact("b", "xWant", "to go"), Fact("a", "xNeed", "cash")]
    references = {("a", "xWant"): ["to go"], ("b", "xWant"): ["none", "rest"], ("a", "xNeed"): ["time"]}
    assert mean_bleu2(written, references) == 50
