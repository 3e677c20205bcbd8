"""The rules and paths of ConceptNet that support one edge, real or suggested, without using it."""

from markupsafe import Markup

from hopscope.core.contract import RuleUse, Triple, plain
from hopscope.core.contract.checked_json import load
from hopscope.core.explain.public import percent
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.picture.markup import button, join, lights, tag
from hopscope.core.systems.rnnlogic.public import CONCEPTNET, RuleSystem, open_system, path_count, signed
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import workspace

LISTED_RULES = 3


def support_board() -> None:
    """For the triple in the address."""
    with widgets.errors_in_place():
        triple = load(Triple, address.get("support"), "the edge in the address")
        title = tag(
            "div",
            tag("h3", f"Rules for “{fact_sentence(triple)}”"),
            button("×", "set", "support", "", aria_label="Close the rules"),
            class_="hs-title",
            data_reveal="",
        )
        board("support", title, _grounds(open_system(workspace().tools, CONCEPTNET), triple))


def _note(*words: object) -> Markup:
    return tag("p", words, class_="hs-muted")


def _grounds(system: RuleSystem, triple: Triple) -> Markup:
    if unknown := [end for end in (triple.head, triple.tail) if system.graph.entities.find(end) is None]:
        return _note(f"ConceptNet has no facts about “{plain(unknown[0])}”, so no path leads there.")
    if system.graph.find_relation(triple.relation) is None:
        return _note(f"No rules were learned for {triple.relation}.")
    answer, hidden = system.support(triple), system.hiding(triple)
    without = "Without the edge itself, " if hidden else "ConceptNet lacks this edge; "
    if answer.rank is None:
        return _note(f"{without}no rule leads from “{plain(triple.head)}” to “{plain(triple.tail)}”.")
    count = len(system.rank(triple.head, triple.relation, hidden).order)
    place = f"“{plain(triple.tail)}” number {answer.rank:,} of {count:,}"
    listed = [rule for rule in answer.rules if rule.contribution > 0 and any(rule.paths)][:LISTED_RULES]
    rest = [rule.contribution for rule in answer.rules if rule not in listed]
    query = {"graph": CONCEPTNET, "q": triple.head, "relation": triple.relation, "answer": triple.tail}
    return join(
        tag("p", f"{without}the rules rank {place}, with a score of {signed(answer.score)}."),
        (_item(rule) for rule in listed),
        tag(
            "div",
            bool(rest) and tag("span", f"{len(rest):,} more: {signed(sum(rest))}", class_="hs-muted"),
            tag("span", class_="hs-gap"),
            button("Draw them", "go", "rules", query | {"edits": hidden.to_json() if hidden else ""}),
            class_="hs-bar spaced",
        ),
    )


def _item(rule: RuleUse) -> Markup:
    path = rule.paths[0]
    facts = f"{rule.name} · {path_count(rule.count)} · precision\N{NO-BREAK SPACE}{percent(rule.precision)}"
    return tag(
        "div",
        tag(
            "span",
            "; ".join(map(fact_sentence, path)),
            tag("div", facts, class_="hs-muted"),
            class_="hs-name",
        ),
        tag("b", signed(rule.contribution), title="This rule’s contribution to the score"),
        class_="hs-item",
        data_lights=lights(path),
    )
