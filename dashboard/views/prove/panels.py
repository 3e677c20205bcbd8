"""Beside the proof: the theory with a switch on each sentence, and how the model read it."""

from markupsafe import Markup

from hopscope.core.contract import Explanation
from hopscope.core.explain.public import percent, points
from hopscope.core.picture.markup import button, cells, join, lights, table, tag
from hopscope.core.systems.prover.public import NAF, Checker, Names, Problem, Proof, ProvingSystem

_SHOWN_EFFECT = 0.005


def _note(*words: object) -> Markup:
    return tag("p", words, class_="hs-muted spaced")


def theory_panel(problem: Problem, explanation: Explanation) -> Markup:
    assert explanation.proof
    choice, used = (
        explanation.choice(explanation.prediction),
        {step.triple for step in explanation.proof.steps},
    )
    effects, rows = {edge.triple: edge.effect or 0 for edge in choice.edges}, []
    for number, (edge, text) in enumerate(zip(explanation.graph.edges, problem.sentences, strict=True), 1):
        name, is_cut = edge.triple, edge.status == "cut"
        switch = (
            button(
                "↺", "restore", name, edge.start, aria_label=f"Restore sentence {number}", title="Restore it"
            )
            if is_cut
            else button(
                "×", "cut", name, aria_label=f"Remove sentence {number}", title="Remove it and prove again"
            )
        )
        words = tag("s" if is_cut else "b" if name in used else "span", text)
        effect = points(effects[name]) if abs(effects.get(name, 0)) >= _SHOWN_EFFECT else ""
        rows.append(tag("tr", cells(number, words, effect, switch), data_lights=lights([name])))
    return join(
        tag(
            "div",
            table(["", "Sentence", "Effect", ""], rows, "hs-theory"),
            class_="hs-scroll hs-theory-scroll",
        ),
        _note(
            f"Bold sentences are in the proof. Effect is the points that “{choice.text}” loses without one. ",
            all(abs(effect) < _SHOWN_EFFECT for effect in effects.values())
            and "None has any: without it there is another proof, or what cannot be proved is still false. ",
            not explanation.edits and _against_gold(explanation, problem.queries[0].proofs),
        ),
    )


def _against_gold(explanation: Explanation, golds: tuple[Proof, ...]) -> str:
    assert explanation.proof
    if not golds:
        return ""
    steps = explanation.proof.steps
    place = {step.triple: NAF if step.kind == "naf" else int(step.triple.tail) - 1 for step in steps}
    edges = {(place[one.source], place[step.triple]) for step in steps for one in step.premises}
    ours = _parts(Proof(frozenset(place.values()), frozenset(edges)))
    gold = min(map(_parts, golds), key=lambda parts: len(parts ^ ours))
    if gold == ours:
        return "The proof matches a gold proof."
    differences = {"missing": gold - ours, "extra": ours - gold}
    listed = (f"{name} {', '.join(sorted(parts))}" for name, parts in differences.items() if parts)
    return f"Against the nearest gold proof: {'; '.join(listed)}."


def _parts(proof: Proof) -> set[str]:
    names = {node: "NAF" if node == NAF else str(node + 1) for node in proof.nodes}
    return {*names.values(), *(f"{names[source]}→{names[target]}" for source, target in proof.edges)}


def reading_panel(system: ProvingSystem, problem: Problem, explanation: Explanation) -> Markup:
    texts = [*problem.sentences, explanation.question.text]
    names, shares = Names(texts), {edge.triple.tail: edge.attention for edge in explanation.choices[0].edges}
    rows = []
    checker = Checker(problem.sentences, texts[-1])
    both = zip(
        texts, system.readings(problem.sentences, texts[-1]), [*checker.meanings, checker.asked], strict=True
    )
    for number, (text, meaning, parsed) in enumerate(both, 1):
        share = shares.get(str(number))
        differs = parsed is None or not parsed.same_as(meaning)
        theirs = f"The checker reads {names.meaning(parsed)}" if parsed else "The checker cannot parse it"
        is_cut = share is None and number < len(texts)
        read = [
            tag("s" if is_cut else "span", names.meaning(meaning)),
            differs and tag("div", theirs, class_="hs-muted"),
        ]
        label = number if number < len(texts) else "?"
        rows.append(tag("tr", cells(label, read, "" if share is None else percent(share)), title=text))
    return join(
        tag(
            "div",
            table(["", "As the model read it", "In proof"], rows, "hs-theory"),
            class_="hs-scroll hs-theory-scroll",
        ),
        _note("Two clauses meet only if they have the same words. The last row is the statement."),
    )
