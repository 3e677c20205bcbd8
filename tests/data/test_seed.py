"""The seed's keys leave the code out, so these tests are what keeps the two together."""

import numpy as np
import pytest

from hopscope.core import Growth, Workspace
from hopscope.core.models.registry import TEXT_MODELS, shipped_variants
from hopscope.core.prepare.seed import browse_sample
from hopscope.core.runtime import cache
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.systems.evidence.graph import retrieved_sentences
from hopscope.core.systems.srlgrn.data import SAMPLE_FILE
from hopscope.core.systems.srlgrn.problems import read_problems


def test_the_seed_holds_all_that_the_sample_asks(empty_home, monkeypatch):
    monkeypatch.setattr(CachedModel, "loaded", lambda model: pytest.fail(f"{model.shelf.kind} is not seeded"))
    sample = Workspace("sample", "cpu")
    browse_sample(sample)
    names = [*TEXT_MODELS, *(path.stem for path in shipped_variants())]
    assert all(sample.has_scored(name, sample.dev) for name in names)


@pytest.fixture
def seeded_and_fresh(empty_home, monkeypatch):
    def both(compute):
        seeded = compute(Workspace("sample", "cpu"))
        monkeypatch.setattr(cache, "_seed", lambda kind: {})
        return seeded, compute(Workspace("sample", "cpu"))

    return both


def test_parses_roles_and_vectors_are_what_the_models_compute(seeded_and_fresh, hub_models, sample):
    texts = [question.text for question in sample.dev[::12]]
    sentences = [one.text for one in retrieved_sentences(sample.system("evidence").graphs(sample.dev[:2]))]
    (*seeded, vectors), (*fresh, fresh_vectors) = seeded_and_fresh(
        lambda lab: (lab.parse(texts), lab.tools.tagger.tag(sentences), lab.tools.encoder.embed(texts))
    )
    assert seeded == fresh and any(seeded[1])
    np.testing.assert_allclose(vectors, fresh_vectors, atol=2e-3)


@pytest.mark.real_data
def test_srlgrns_answers_are_what_it_computes(seeded_and_fresh):
    problem = read_problems(SAMPLE_FILE)[0]
    seeded, fresh = seeded_and_fresh(lambda lab: lab.reader().answer(problem))
    assert (seeded.answer, seeded.facts) == (fresh.answer, fresh.facts)
    assert seeded.probability == pytest.approx(fresh.probability, abs=1e-3)


@pytest.mark.real_data
@pytest.mark.parametrize("start", [("otter", "thing"), ("personx adopts a stray cat", "event")])
def test_comets_objects_are_what_it_writes(seeded_and_fresh, start):
    seeded, fresh = seeded_and_fresh(lambda lab: lab.completer().explain(Growth.of(*start)).choices[0])
    # The seed was computed in bfloat16, which not every machine has.
    assert seeded.text == fresh.text and seeded.probability == pytest.approx(fresh.probability, rel=0.15)
