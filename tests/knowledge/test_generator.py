import re
from dataclasses import replace
from typing import get_args

import pyarrow as pa
import pytest
from builders import ask, make_store

from hopscope.core.contract import concept_name, plain
from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.knowledge.forms import in_split
from hopscope.core.knowledge.generator import GENERAL_FORMS, Generator, Kind, Reserved
from hopscope.core.knowledge.mix import swapped_questions
from hopscope.core.knowledge.schema import Relation, Schema
from hopscope.core.knowledge.store import open_store


@pytest.fixture(scope="module")
def store(sample):
    return sample.tools.store()


def test_no_form_is_both_trained_on_and_held_out():
    for forms in [*GENERAL_FORMS.values(), *filter(None, (r.forms for r in CONCEPTNET.relations))]:
        assert in_split(forms, True) and in_split(forms, False)
    every = [form.lstrip("* ").lower() for relation in CONCEPTNET.relations for form in relation.forms]
    assert len(set(every)) == len(every)
    assert all(len(re.findall(r"\{(?:a )?(?:head|tail)\}", form)) == form.count("{") == 1 for form in every)


def test_a_split_uses_only_its_own_forms(store):
    reworded = replace(CONCEPTNET.by_name["AtLocation"], forms=("Seen {a head}?", "* Unseen {a head}?"))
    relations = [reworded if r == reworded else replace(r, forms=()) for r in CONCEPTNET.relations]
    other = type(store)(store.arrays, "reworded", Schema("ConceptNet", tuple(relations)))
    assert (
        other.schema
        == CONCEPTNET
        == replace(CONCEPTNET, relations=tuple(replace(r, wording="x") for r in relations))
    )
    for held_out in (False, True):
        made = Generator(other, held_out=held_out).generate("planted", 20)
        assert {"unseen" in one.question.text.lower() for one in made} == {held_out}


@pytest.mark.parametrize("kind", get_args(Kind))
def test_only_the_right_choice_is_true(store, kind):
    made = Generator(store).generate(kind, 60)
    assert made == Generator(store).generate(kind, 60) != Generator(store, seed=1).generate(kind, 60)
    assert len(made) == 60 and {one.question.answer for one in made} == set("ABCD")
    for one in made:
        question, subject = one.question, one.question.concept
        facts = {*one.edits.add, *(edge.triple for edge in store.around(subject))}
        parents = [tail for head, relation, tail in one.edits.add if (head, relation) == (subject, "IsA")]
        things = [subject, *(parents if kind == "two-hop" else ())]
        true = [label for label in question.labels if facts & {one.fact(label, thing) for thing in things}]
        assert true == [question.answer] and plain(subject) in question.text.lower()
        assert (one.fact(question.answer) in facts) == (kind != "two-hop")
        linked = [c.label for c in question.choices if store.between(subject, concept_name(c.text))]
        assert linked == ([question.answer] if kind == "everyday" else [])


def test_a_reserved_questions_concept_never_meets_its_choices(tmp_path):
    store = make_store(tmp_path, "otter AtLocation river", "owl AtLocation barn", "kettle UsedFor boiling")
    dev = ask("Where do otters swim?", "rivers", "desert")

    def pairs(reserved):
        made = Generator(store, reserved=reserved).generate("everyday", 60, sizes=[2])
        return {frozenset([one.question.concept, text]) for one in made for text in one.question.model_input}

    assert {"otter", "river"} in pairs(None)
    assert {"otter", "river"} not in pairs(Reserved([dev])) and {"owl", "barn"} in pairs(Reserved([dev]))


def test_swapped_questions_keep_their_answer_and_gain_no_true_choice(sample, store):
    training, tuning = sample.dev[:40], sample.dev[:10]
    lessons = swapped_questions(Generator(store, reserved=Reserved(tuning)), training, 30, 0)
    assert len(lessons) == 30
    for question, _ in lessons:
        original = sample.question(question.id)
        assert original not in tuning and question.choices != original.choices
        assert question.choice(question.answer) == original.choice(original.answer)
        wrong = [concept_name(c.text) for c in question.choices if c.label != question.answer]
        assert not any(store.between(concept_name(question.concept), choice) for choice in wrong)


def test_a_tiny_graph_with_relations_of_its_own_is_asked_in_its_wording(tmp_path):
    schema = Schema("Clinic", (Relation("treats", "treats", "Cure"), Relation("worsens", "worsens", "Harm")))
    facts = {"head": ["aspirin", "noise"], "relation": [0, 1], "tail": ["headache"] * 2, "weight": [1.0, 1.0]}
    (tmp_path / "clinic").write_text("two facts of a clinic")
    generator = Generator(open_store(tmp_path / "clinic", read=lambda path: pa.table(facts), schema=schema))
    for kind in ("planted", "relation", "two-hop", "which-thing", "everyday"):
        made = generator.generate(kind, 10)
        assert len(made) == 10 and all(one.asked.relation in one.question.text for one in made)
    assert generator.generate("inherited", 10) == []
