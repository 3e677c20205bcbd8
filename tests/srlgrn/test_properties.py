import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core.contract import Paragraph
from hopscope.core.roles.frames import Frame, Span, find_words
from hopscope.core.systems.srlgrn.cached_model import Request, read
from hopscope.core.systems.srlgrn.chain import ChainSelector
from hopscope.core.systems.srlgrn.evaluate import score
from hopscope.core.systems.srlgrn.graph import QUESTION, Line, link, with_titles
from hopscope.core.systems.srlgrn.inputs import Passage, fitting_sentences
from hopscope.core.systems.srlgrn.names import mentions, words_in
from hopscope.core.systems.srlgrn.selector import Cues, Selector
from hopscope.core.systems.srlgrn.settings import ReaderSettings

WORDS = [
    "Titan",
    "Saturn",
    "Black Sea",
    "the",
    "moon",
    "it",
    "1655",
    "no",
    "Mělník",
    "🦦",
    "(a)",
    "</s>",
    ",",
]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join)
seeds = st.integers(0, 99)


@st.composite
def lines(draw, title, place):
    text = draw(texts)
    words = find_words(text)

    def span(role):
        first, last = sorted(draw(st.tuples(*[st.integers(0, len(words) - 1)] * 2)))
        return Span(
            role, words[first].start(), words[last].end(), text[words[first].start() : words[last].end()]
        )

    frames = [Frame(span("V"), (span("ARG0"), span("ARGM-DIS"))) for _ in range(draw(st.integers(0, 2)))]
    return Line(title, place, text, tuple(frames))


@st.composite
def requests(draw):
    places = [
        (title, place) for title in ("Titan", "Black Sea (film)") for place in range(draw(st.integers(0, 3)))
    ]
    return Request(draw(lines("", QUESTION)), tuple(draw(lines(*place)) for place in places), ("Saturn",))


@pytest.fixture(scope="module")
def network(tiny_reader):
    torch.manual_seed(0)
    return tiny_reader(ReaderSettings()).eval()


@given(texts, st.lists(st.tuples(texts, texts), min_size=1, max_size=5), seeds)
def test_round_two_never_returns_the_first_paragraph(question, pairs, seed):
    torch.manual_seed(seed)
    paragraphs = [Paragraph(title, (text,)) for title, text in pairs]
    selection = Selector().select(Cues(question, paragraphs, torch.randn(len(pairs)).numpy()))
    assert len(set(selection.chosen)) == min(2, len(pairs))
    assert all(sum(shares) == pytest.approx(1, abs=1e-4) for shares in selection.rounds)


@given(requests())
def test_every_link_has_its_reason(request):
    nodes = with_titles(request.question, request.sentences)
    graph = link(nodes)
    assert (graph.weights == graph.weights.T).all() and (graph.weights >= 0).all()
    for first, second in zip(*np.nonzero(np.triu(graph.weights)), strict=True):
        if second < len(nodes):
            for line in (first, second):
                held = [" ".join(words_in(a.span.text)) for a in graph.arguments if a.line == line]
                assert any(mentions(text, graph.links[first, second]) for text in held)
        elif first < len(nodes):
            assert graph.arguments[second - len(nodes)].line == first
        else:
            one, other = (graph.arguments[node - len(nodes)] for node in (first, second))
            assert one.predicate and (one.line, one.predicate) == (other.line, other.predicate)


@given(requests())
def test_answers_are_finite_and_spans_come_from_the_sentences(network, request):
    outcome = read(network, request)
    assert len(outcome.candidates) >= 2
    assert all(map(math.isfinite, [*outcome.scores.values(), *outcome.support]))
    for answer in set(outcome.candidates) - {"yes", "no"}:
        assert any(answer in line.text for line in request.sentences)
    for chain in outcome.chains:
        assert len(set(chain.sentences)) == len(chain.sentences) == len(chain.steps) - 1
        assert {request.sentences[n].title for n in chain.sentences} == {s.title for s in request.sentences}


@given(seeds)
@torch.no_grad()
def test_a_wide_beam_equals_exhaustive_search(seed):
    torch.manual_seed(seed)
    selector, sentences, titles = ChainSelector(6), torch.randn(4, 6), "aabb"

    def product(chain):
        state, used, total = selector.start(), torch.zeros(1, 4, dtype=torch.bool), 1.0
        for place in chain:
            total *= selector.logits(state, sentences, used)[0, place].sigmoid().item()
            state, used[0, place] = selector.advance(state, sentences[[place]]), True
        return total * selector.logits(state, sentences, used)[0, -1].sigmoid().item()

    chains = [c for n in (2, 3, 4) for c in itertools.permutations(range(4), n) if min(c) < 2 <= max(c)]
    found = selector.search(sentences, titles, beam=24)[0]
    assert found.score == pytest.approx(max(map(product, chains)), rel=1e-4)
    assert found.score == pytest.approx(product(found.sentences), rel=1e-4)


def test_the_graph_is_read_and_the_ablation_ignores_it(tiny_reader):
    frame = Frame(Span("V", 6, 12, "orbits"), (Span("ARG1", 13, 19, "Saturn"),))
    question = Line("", QUESTION, "What orbits Saturn?")
    plain, tagged = (
        Request(question, (Line("Saturn", 0, "Titan orbits Saturn", f),)) for f in ((), (frame,))
    )
    for has_graph in (True, False):
        network = tiny_reader(ReaderSettings(graph=has_graph)).eval()
        assert (read(network, plain) != read(network, tagged)) == has_graph


def test_long_paragraphs_share_the_encoders_room(network):
    paragraphs = [Paragraph(title * 50, ("Titan is the largest moon. " * 4,) * 60) for title in "ab"]
    kept = fitting_sentences(network.tokenizer, "Why? " * 199, paragraphs)
    assert len(Passage.of(network.tokenizer, Line("", QUESTION, "Why? " * 199), kept).ids) <= 512
    assert abs(sum(1 if line.title[0] == "a" else -1 for line in kept)) <= 1 < len(kept)


facts = st.frozensets(st.tuples(st.sampled_from("ab"), st.integers(0, 1)))


@given(texts, facts, texts, facts)
def test_joint_scores_are_at_most_their_parts(answer, support, gold, gold_support):
    scores = score(answer, support, gold, gold_support)
    for measure in ("em", "f1"):
        assert (
            scores[f"joint_{measure}"]
            <= min(scores[f"answer_{measure}"], scores[f"support_{measure}"]) + 1e-9
        )


def test_the_official_measures():
    assert score("The Cat.", set(), "cat", set())["answer_em"] == 1
    assert score("no way", set(), "no", set())["answer_f1"] == 0
    assert score("sea sea otter", set(), "sea otter", set())["answer_f1"] == pytest.approx(0.8)
