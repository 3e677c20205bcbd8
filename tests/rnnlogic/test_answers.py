import json
from dataclasses import replace

import numpy as np
import pytest
from builders import HOSTILE
from safetensors.numpy import load_file

from hopscope.core import Edits, Explanation, InputError, Triple
from hopscope.core.data.sources import SAMPLE
from hopscope.core.export.files import export_explanation
from hopscope.core.knowledge.triples import TripleFile
from hopscope.core.runtime.cards import read_card
from hopscope.core.systems.rnnlogic import knowledge, paths
from hopscope.core.systems.rnnlogic.concepts import hold_out
from hopscope.core.systems.rnnlogic.data import FAMILY_FILE, NAMED, shipped_rules
from hopscope.core.systems.rnnlogic.knowledge import open_knowledge, read_any
from hopscope.core.systems.rnnlogic.settings import RuleSettings
from hopscope.core.systems.rnnlogic.system import RuleSystem
from hopscope.core.systems.rnnlogic.uploads import save_graph, uploaded_graphs

QUERY = "Nora", "has_grandmother"
EDITS = [
    Edits(),
    Edits(remove=["Dora,has_mother,Ada", "Jasper,!has_father,Nora"]),
    Edits(remove_nodes=["dora"], remove_relations=["has_cousin"]),
    Edits(remove_rules=["HAS_MOTHER,has_mother"], add=["Nora,has_mother,Kira"]),
]


@pytest.fixture(scope="module")
def family(sample):
    return sample.rules()


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(knowledge, "RuleSettings", lambda: RuleSettings(rules=20, rounds=0, steps=1))


def on_file(path, checkpoint="family"):
    return RuleSystem(open_knowledge(path, SAMPLE), shipped_rules(checkpoint))


def scores(system, edits=None):
    return {found.entity: found.score for found in system.answers(*QUERY, edits or Edits(), 50)}


@pytest.mark.parametrize("edits", EDITS)
def test_contributions_add_up_and_every_path_is_in_the_graph(family, edits):
    facts, answers = {*read_any(TripleFile(FAMILY_FILE)), *edits.add}, family.answers(*QUERY, edits)
    assert len(answers) >= 2
    for answer in answers:
        assert sum(rule.contribution for rule in answer.rules) == pytest.approx(answer.score, abs=1e-9)
        assert answer.rules[0].paths
        for rule, path in ((r, p) for r in answer.rules for p in r.paths):
            here = "Nora"
            for step, triple in zip(rule.body, path, strict=True):
                start, here_next = (
                    (triple.tail, triple.head) if step[0] == "!" else (triple.head, triple.tail)
                )
                assert (start, triple.relation, triple in facts) == (here, step.lstrip("!"), True)
                here = here_next
            assert here == answer.entity


def test_an_edit_ranks_as_the_edited_file_does(family, tmp_path):
    edits = Edits(["Dora,has_mother,Ada"], ["Nora,has_mother,Kira"], remove_nodes=["Jasper"])
    left = [t for t in read_any(TripleFile(FAMILY_FILE)) if t not in edits.remove and "Jasper" not in t]
    (tmp_path / "edited.csv").write_text("\n".join(map(",".join, [*left, *edits.add])))
    assert scores(family, edits) == pytest.approx(scores(on_file(tmp_path / "edited.csv")))
    assert scores(family, edits) != pytest.approx(scores(family))


def test_switching_a_rule_off_takes_away_exactly_its_contribution(family):
    best, second, *_ = family.answers(*QUERY)
    after = scores(family, Edits(remove_rules=[best.rules[0].name]))
    assert after[best.entity] == pytest.approx(best.score - best.rules[0].contribution)
    assert next(iter(after)) == second.entity


@pytest.mark.parametrize("edits", EDITS[::3])
def test_each_effect_is_what_running_again_gives(family, edits):
    explanation = family.explain(*QUERY, edits, answer="Flora")
    names = [choice.text for choice in explanation.choices]

    def share(name, **cuts):
        found = scores(family, replace(edits, **cuts))
        return np.exp(found.get(name, -np.inf)) / sum(np.exp(found[n]) for n in names if n in found)

    for choice in explanation.choices[:2]:
        whole = share(choice.text)
        assert choice.probability == pytest.approx(whole)
        for edge in choice.edges[:4]:
            assert edge.effect == pytest.approx(whole - share(choice.text, remove=[edge.triple]))
        assert choice.paths[0].effect == pytest.approx(
            whole - share(choice.text, remove=choice.paths[0].edges)
        )
        assert choice.node_effects["Dora"] == pytest.approx(whole - share(choice.text, remove_nodes=["Dora"]))
    assert "that reach “Flora”" in export_explanation(explanation, "html").decode()
    assert Explanation.from_json(explanation.to_json()) == explanation


def test_support_never_uses_the_edge_itself(sample, tmp_path):
    system = sample.rules("conceptnet")
    triples = [system.graph.triple(*fact) for fact in system.graph.facts[::40]]
    found = [(triple, system.support(triple)) for triple in triples]
    assert sum(answer.score > 0 for _, answer in found) > 5
    triple, answer = max(found, key=lambda pair: pair[1].score)
    rest = (system.graph.triple(*fact) for fact in system.graph.facts)
    (tmp_path / "rest.csv").write_text("\n".join(",".join(other) for other in rest if other != triple))
    assert on_file(tmp_path / "rest.csv", "conceptnet").support(triple).score == pytest.approx(answer.score)
    parts = hold_out(system.graph)
    assert sum(map(len, parts)) == len(system.graph.facts) and all(map(len, parts))


def test_names_stay_text_and_a_query_with_no_answer_can_be_drawn(tmp_path):
    name = " ".join(HOSTILE.split())
    rows = [("Nora", "has_mother", name), (name, "has_mother", "Ada"), ("x", "has_grandmother", "y")]
    (tmp_path / "t.tsv").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
    system = on_file(tmp_path / "t.tsv")
    assert name in system.explain(*QUERY).graph.nodes
    assert "<img" not in export_explanation(system.explain(*QUERY), "html").decode()
    nothing = system.explain("y", "has_grandmother")
    assert (nothing.prediction, [choice.probability for choice in nothing.choices]) == ("", [0])
    assert b"No path to draw" in export_explanation(nothing, "svg")


def test_a_first_place_that_the_rules_count_against_is_pointed_out(hopscope):
    assert hopscope("rules", "Nora", "has_mother", "--json")["answers"][0]["score"] > 0
    assert "above zero" not in hopscope("rules", "Nora", "has_mother")
    assert hopscope("rules", "Ada", "has_mother", "--json")["answers"][0]["score"] < 0
    assert "No new answer scores above zero" in hopscope("rules", "Ada", "has_mother")


def test_a_graph_opens_on_a_query_that_its_rules_can_answer(family):
    assert family.answers(*family.example)[0].score > 1


def test_too_many_paths_are_refused(family, monkeypatch):
    monkeypatch.setattr(paths, "MAX_PATHS", 3)
    with pytest.raises(InputError, match="over 3 paths"):
        family.answers(*QUERY)


def test_shipped_rules_hold_no_entities_and_match_their_settings():
    for name, named in NAMED.items():
        card = read_card(shipped_rules(name))
        assert set(card) == {"format", "architecture", "relations", "dataset", "settings"}
        assert RuleSettings(**card["settings"]) == named.settings
        assert load_file(shipped_rules(name))["bodies"].max() < 2 * len(card["relations"])


def test_the_command_ranks_edits_and_weighs_one_triple(hopscope, tmp_path):
    found = hopscope("rules", "nora", "Has Grandmother", "--json")
    assert {answer["entity"] for answer in found["answers"][:2]} == {"Ada", "Ida"}
    first = found["answers"][0]
    assert sum(rule["contribution"] for rule in first["rules"]) == pytest.approx(first["score"])
    body = ",".join(first["rules"][0]["body"])
    after = hopscope("rules", *QUERY, "--remove-rule", body, "--json", "--output", tmp_path / "e.json")
    assert after["answers"][0]["entity"] == found["answers"][1]["entity"]
    assert json.loads((tmp_path / "e.json").read_text())["edits"]["remove_rules"] == [body]
    assert "Nora" in hopscope("rules", "Dora", "has_mother", "--inverse", "--json")["known"]
    (own,) = hopscope("rules", "Nora", "has_mother", "--tail", "dora", "--json")["answers"]
    assert own["rank"] == 1
    assert ["Nora", "has_mother", "Dora"] not in [t for r in own["rules"] for p in r["paths"] for t in p]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rules", "Norah", "has_mother"], "did you mean Nora?"),
        (["rules", "Nora", "has_mothr"], "did you mean has_mother?"),
        (["rules", *QUERY, "--dataset", "wordnet"], "there is no graph 'wordnet'"),
        (["rules", *QUERY, "--dataset", "UMLS"], "hopscope fetch-data kgc"),
        (["rules", *QUERY, "--remove", "Nora,has_mother,Ida"], "is not in the graph"),
        (["rules", *QUERY, "--remove-rule", "has_wife,x"], "is no rule for has_grandmother"),
        (["rules", *QUERY, "--checkpoint", shipped_rules("umls")], "about other relations"),
        (
            ["rules", *QUERY, "--checkpoint", shipped_rules("../acp")],
            "not a Hopscope checkpoint of this kind",
        ),
        (["evaluate", "--model", "rnnlogic"], "no test triples"),
        (["evaluate", "--model", "rnnlogic", "--questions", FAMILY_FILE], "no held-out triples"),
        (["evaluate", "--model", "rnnlogic", "--dataset", "conceptnet"], "the real ConceptNet"),
        (["train", "rnnlogic", "--set", "length=9"], "length must be from 1 to 5"),
    ],
)
def test_bad_input_is_named(hopscope, arguments, message):
    assert message in hopscope(*arguments, fails=True)


def test_own_triples_are_learned_trained_and_evaluated(hopscope, tmp_path, quick):
    chain = [f"N{n};next;n{n + 1}" for n in range(40)]
    skips = [f"n{n + 2};!Skip;n{n}" for n in range(39)]
    for split, rows in {"train": chain + skips[10:], "valid": skips[:5], "test": skips[5:10]}.items():
        (tmp_path / f"{split}.csv").write_text("\r\n".join(["Head;Relation;Tail", *rows]), "utf-8-sig")
    first = hopscope("rules", "--dataset", tmp_path / "train.csv", "n1", "skip", "--json")["answers"][0]
    assert (first["entity"], first["rules"][0]["body"]) == ("n3", ["next", "next"])
    trained = hopscope("train", "rnnlogic", "--dataset", tmp_path, "--set", "rounds=1", "--json")
    assert (trained["tuning"]["n"], trained["tuning"]["mrr"]) == (10, 1)
    options = "--dataset", tmp_path, "--checkpoint", trained["output"], "--json"
    assert hopscope("evaluate", "--model", "rnnlogic", *options)["hits@1"] == 1


def test_an_upload_is_kept_only_if_it_can_be_learned(tmp_path, sample, quick):
    (tmp_path / "one.csv").write_text("a,likes,b")
    (tmp_path / "bad.csv").write_text("a,likes,b\nc,!!likes,d")
    with pytest.raises(InputError, match=r"bad\.csv, line 2"):
        save_graph("bad", tmp_path / "bad.csv")
    save_graph("one", tmp_path / "one.csv")
    with pytest.raises(InputError, match="a graph named 'one' exists"):
        save_graph("one", FAMILY_FILE)
    assert list(uploaded_graphs()) == ["one"]
    assert sample.rules(uploaded_graphs()["one"]).support(Triple("a", "likes", "b")).rank is None
