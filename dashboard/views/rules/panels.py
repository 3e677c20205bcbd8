"""Around the picture: the ranked answers, one answer's exact sum, and the relation's rules."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from hopscope.core.contract import ChoiceResult, Explanation, RuleUse, plain, rule_name
from hopscope.core.explain.public import percent, small_percent
from hopscope.core.picture.markup import action, button, cells, join, lights, table, tag
from hopscope.core.picture.public import meter
from hopscope.core.systems.rnnlogic.public import Ranking, brief_rule, path_count, signed
from hopscope.dashboard.components import widgets
from hopscope.dashboard.state import address

SUMMED_RULES, LISTED_KNOWN = 10, 8


def _note(*words: object) -> Markup:
    return tag("p", words, class_="hs-muted spaced")


def _move(ranking: Ranking, before: Ranking, entity: int) -> Markup | None:
    now, was = ranking.rank(entity), before.rank(entity)
    if now == was:
        return None
    text = (
        "new"
        if was is None
        else f"was {was:,}"
        if now is None
        else f"{'▲' if now < was else '▼'} was {was:,}"
    )
    return tag("span", text, class_="hs-change", title="Its rank before your edits")


def answer_cards(explanation: Explanation, shown: ChoiceResult, ranking: Ranking, before: Ranking) -> Markup:
    if not len(ranking.order) and not address.get("answer"):
        return tag("p", "No rule reaches a new answer. Try another head or relation.", class_="hs-notice")
    best = ranking.scores[ranking.order[:1]].max(initial=1e-9)

    def card(choice: ChoiceResult) -> Markup:
        entity = ranking.graph.entity(choice.text)
        rank, score = ranking.rank(entity), ranking.scores[entity]
        unranked = "in the graph" if entity in ranking.known else "not reached"
        return tag(
            "button",
            tag(
                "span",
                tag("b", f"{rank:,}" if rank else "–"),
                tag("span", plain(choice.text), class_="hs-name"),
                _move(ranking, before, entity),
                tag("b", signed(score), title="Its score")
                if rank
                else tag("span", unranked, class_="hs-muted"),
                class_="hs-line",
            ),
            meter(max(score / best, 0) if rank else 0),
            type="button",
            class_="hs-choice",
            data_act=action("answer", choice.text),
            aria_pressed=str(choice is shown).lower(),
        )

    return tag("div", map(card, explanation.choices), class_="hs-choices")


def known_answers(ranking: Ranking) -> Markup | None:
    names, rest = ranking.graph.entities, len(ranking.known) - LISTED_KNOWN
    hint = "Cut this triple, and see whether the rules find it again"
    buttons = [button(plain(names[n]), "predict", names[n], title=hint) for n in ranking.known[:LISTED_KNOWN]]
    if not buttons:
        return None
    return tag(
        "div",
        tag("span", "Already in the graph; click to hide and predict:", class_="hs-muted"),
        buttons,
        rest > 0 and tag("span", f"and {rest:,} more", class_="hs-muted"),
        class_="hs-bar spaced",
    )


def _switch(body: tuple[str, ...], is_on: bool) -> Markup:
    name = rule_name(body)
    return tag(
        "input",
        type="checkbox",
        checked=is_on and "",
        data_act=action("switch-rule", name, is_on),
        aria_label=f"Use the rule {name}",
    )


def _named(body: tuple[str, ...], is_on: bool) -> Markup:
    return tag("span" if is_on else "s", brief_rule(body), title=rule_name(body))


def _rule_row(rule: RuleUse) -> Markup:
    is_open = rule.name == address.get("rule")
    return tag(
        "tr",
        cells(
            join(
                _switch(rule.body, not rule.is_off),
                " ",
                tag("b" if is_open else "span", _named(rule.body, not rule.is_off)),
            ),
            f"{rule.count:,}",
            signed(rule.contribution),
        ),
        title=f"Weight {signed(rule.weight)} × log(1 + {path_count(rule.count)})",
        data_act=action("set", "rule", "" if is_open else rule.name),
        data_lights=lights(triple for path in rule.paths for triple in path),
        tabindex=0,
    )


def sum_panel(choice: ChoiceResult) -> Markup:
    if not choice.rules:
        return _note("No rule reaches this entity.")
    count = len(choice.rules) if address.get("open") else SUMMED_RULES
    rest = choice.rules[count:]
    others = cells(
        button(f"{len(rest):,} more", "set", "open", "1"),
        f"{sum(rule.count for rule in rest):,}",
        signed(sum(rule.contribution for rule in rest)),
    )
    total = cells(tag("b", "Score"), "", tag("b", signed(sum(rule.contribution for rule in choice.rules))))
    rows = [map(_rule_row, choice.rules[:count]), bool(rest) and tag("tr", others), tag("tr", total)]
    summed = table([f"Rules that reach “{plain(choice.text)}”", "Paths", "Adds"], rows, "numbers tight")
    return join(
        tag("div", summed, class_=count > SUMMED_RULES and "hs-scroll"),
        _note(
            "A rule adds its weight × log(1 + its paths). Untick it to rank again; click it for more paths."
        ),
    )


def sum_rows(choice: ChoiceResult) -> list[dict[str, object]]:
    names = ("contribution", "weight", "count", "precision")
    return [{"rule": rule.name} | {name: getattr(rule, name) for name in names} for rule in choice.rules]


def answers_panel(ranking: Ranking, before: Ranking) -> Markup:
    span, pager = widgets.page_of(len(ranking.order))
    names = ranking.graph.entities
    rows = (
        tag(
            "tr",
            cells(
                join(f"{ranking.rank(entity):,}. {plain(names[entity])} ", _move(ranking, before, entity)),
                signed(ranking.scores[entity]),
            ),
            data_act=action("answer", names[entity]),
            tabindex=0,
        )
        for entity in ranking.order[span]
    )
    return _paged(table(["New answer", "Score"], rows, "numbers tight"), pager)


def _paged(listed: Markup, pager: Markup) -> Markup:
    return join(tag("div", listed, class_="hs-scroll short"), tag("div", pager, class_="hs-bar spaced"))


def answer_rows(ranking: Ranking) -> list[dict[str, object]]:
    return [{"entity": ranking.graph.entities[n], "score": float(ranking.scores[n])} for n in ranking.order]


def _by_weight(ranking: Ranking) -> list[int]:
    return list(np.argsort(-abs(ranking.rules.weights), kind="stable").tolist())


def rules_panel(ranking: Ranking) -> Markup:
    rules, (span, pager) = ranking.rules, widgets.page_of(len(ranking.bodies))

    def rows() -> Iterator[Markup]:
        for place in _by_weight(ranking)[span]:
            body, is_on, round_ = ranking.bodies[place], bool(ranking.is_on[place]), rules.rounds[place]
            prior = np.exp(float(rules.priors[place]))
            origin = f"Proposed in round {round_} of EM" if round_ else "Mined from the graph"
            yield tag(
                "tr",
                cells(
                    join(_switch(body, is_on), " ", _named(body, is_on)),
                    signed(rules.weights[place]),
                    percent(float(rules.precisions[place])),
                ),
                title=f"{origin}. The generator gives it {small_percent(prior)}.",
            )

    return join(
        _paged(table(["Rule", "Weight", "Precision"], rows(), "numbers tight"), pager),
        _note(
            "A weight is no confidence: rules that overlap share it. Precision is the share of a rule’s "
            f"conclusions that its training graph holds. EM proposed {np.count_nonzero(rules.rounds):,} of "
            "these; the rest were mined."
        ),
    )


def rule_rows(ranking: Ranking) -> list[dict[str, object]]:
    rules = ranking.rules
    return [
        {
            "rule": rule_name(ranking.bodies[place]),
            "weight": float(rules.weights[place]),
            "precision": float(rules.precisions[place]),
            "generator_probability": float(np.exp(float(rules.priors[place]))),
            "round": int(rules.rounds[place]),
        }
        for place in _by_weight(ranking)
    ]
