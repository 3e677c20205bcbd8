"""The What if tab: edit the graph or the wording, and see the answer before and after."""

from collections.abc import Iterator
from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from hopscope.core.amr.notation import read_penman
from hopscope.core.contract import Edits, Explanation, Graph, Path, Triple, plain
from hopscope.core.explain.verdict import percent, points
from hopscope.core.knowledge.relations import RELATION_NAMES
from hopscope.core.picture.evidence import path_item
from hopscope.core.picture.markup import button, cells, join, table, tag
from hopscope.core.runtime.files import digest
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state import edits as editing
from hopscope.dashboard.views.question.context import VIEW_HANDLERS, Context

MIN_ATTENTION_GAIN = 0.005


def what_if_tab(context: Context) -> None:
    if not context.explanation.can_rerun:
        notice(
            "These predictions were imported, so there is no model to run again. Choose ACP or MHGRN to edit."
        )
        return
    changes_board(context.explanation, context.original)
    if address.get("suggest"):
        from hopscope.dashboard.views.question.suggestions import suggestions_board

        suggestions_board(context)
    else:
        board(
            "suggest", tag("div", button("Suggest missing edges", "set", "suggest", "1"), class_="hs-actions")
        )
    forms = {"Add a triple": _add_triple, "Switch relations off": _switch_relations, "Reword": _reword}
    forms |= {"Edit the AMR": _edit_amr} if context.explanation.graph.penman is not None else {}
    forms |= {"Weight of the graph": _set_weight} if context.explanation.has_text_term else {}
    for label, form in forms.items():
        if container := widgets.section(label, form.__name__):
            with container:
                form(context)


def changes_board(explanation: Explanation, original: Explanation | None) -> None:
    """The edits made, the answer before and after them, and the buttons that take them back."""
    part = "a sentence" if "sentences" in explanation.stages else "an edge or a node"
    hint = tag("p", f"Click {part} in the graph to cut it. The real model runs again.")
    changes = original and [
        edit_list(explanation.edits, explanation.graph),
        _before_and_after(original, explanation),
    ]
    board("what-if", changes or hint, edit_controls(), handlers={**VIEW_HANDLERS, **editing.EDIT_HANDLERS})


def edit_controls() -> Markup:
    return tag(
        "div",
        button("Undo", "undo", disabled=not editing.history()),
        button("Reset", "reset", disabled=not address.get("edits") and not address.get("weight")),
        class_="hs-actions",
    )


def _listed(edits: Edits, graph: Graph) -> Iterator[tuple[str, str, int | None]]:
    for field, verb in (
        ("remove", "Cut"),
        ("add", "Added"),
        ("remove_nodes", "Cut the node"),
        ("remove_relations", "Switched off"),
        ("remove_rules", "Switched off the rule"),
    ):
        for place, item in enumerate(getattr(edits, field)):
            name = graph.name(item) if isinstance(item, Triple) else item.replace("_", " ")
            yield f"{verb} {name}", field, place
    for field, text in (
        ("amr", "Edited the AMR"),
        ("question", "Reworded the question"),
        ("choices", "Reworded the choices"),
    ):
        if getattr(edits, field):
            yield text, field, None


def edit_list(edits: Edits, graph: Graph) -> Markup:
    return join(
        tag(
            "div",
            tag("span", text),
            button("×", "revert", field, place, aria_label=f"Take back: {text}"),
            class_="hs-item",
        )
        for text, field, place in _listed(edits, graph)
    )


def _before_and_after(before: Explanation, after: Explanation) -> Markup:
    rows = []
    for old, new in zip(before.choices, after.choices, strict=True):
        was, now = old.probability or 0, new.probability or 0
        shown = (
            tag("b" if e.prediction == new.label else "span", percent(p))
            for e, p in ((before, was), (after, now))
        )
        name = new.text if old.text == new.text else f"{old.text} → {new.text}"
        rows.append(tag("tr", cells(f"{new.label} {name}", *shown, points(now - was))))
    earlier = {
        (choice.label, path.edges): path.attention for choice in before.choices for path in choice.paths
    }
    gains = [
        (gain, label, path)
        for label in dict.fromkeys((after.prediction, before.prediction))
        for path in after.choice(label).paths
        if (gain := path.attention - earlier.get((label, path.edges), 0)) >= MIN_ATTENTION_GAIN
    ]
    # Where one graph serves all choices, the old and the new answer may list the same path.
    distinct: dict[object, Path] = {}
    for *_, path in sorted(gains, key=lambda found: -found[0]):
        distinct.setdefault(path.edges, path)
    rising = [path_item(after, path) for path in list(distinct.values())[:2]]
    none = tag(
        "p",
        "No path to the old or the new answer gained attention. A choice also rises when another falls.",
        class_="hs-muted",
    )
    return join(
        table(["Choice", "Before", "After", "Points"], rows, "numbers tight"),
        tag("h3", "Paths that took over"),
        tag("div", rising, class_="hs-paths") if rising else none,
    )


def _form_key(context: Context, *shown: object) -> str:
    """A form starts afresh when what it shows changes; after a mistake it keeps the typed text."""
    return digest(context.question.id, context.question.text, *shown)


def _add_triple(context: Context) -> None:
    key = _form_key(context, context.edits.add)
    with st.form(f"add-{key}", border=False):
        head = st.text_input(
            "Head",
            key=f"head-{key}",
            placeholder=plain(next(iter(context.explanation.graph.mentions), (0, 0, "otter"))[2]),
        )
        relation = st.selectbox(
            "Relation",
            RELATION_NAMES,
            RELATION_NAMES.index("AtLocation"),
            key=f"relation-{key}",
            accept_new_options=True,
        )
        tail = st.text_input("Tail", key=f"tail-{key}", placeholder=context.choice.text)
        if st.form_submit_button("Add and run"):
            with widgets.errors_in_place():
                editing.add(list(Triple(head, relation or "", tail)))
                st.rerun()


def _switch_relations(context: Context) -> None:
    off = list(context.edits.remove_relations)
    present = sorted({edge.triple.relation for edge in context.explanation.graph.edges} | set(off))
    key = f"relations-{_form_key(context, off)}"
    st.multiselect(
        "Relations to switch off",
        present,
        off,
        key=key,
        on_change=lambda: editing.change(remove_relations=st.session_state[key]),
    )


def _reword(context: Context) -> None:
    original, shown = context.question, context.explanation.question
    key = _form_key(context, shown.model_input)
    with st.form(f"reword-{key}", border=False):
        text = st.text_area("Question", shown.text, key=f"question-{key}", height=90).strip()
        choices = [
            st.text_input(f"Choice {n + 1}", c.text, key=f"choice-{n}-{key}").strip()
            for n, c in enumerate(shown.choices)
        ]
        if st.form_submit_button("Reword and run"):
            with widgets.errors_in_place():
                replace(Edits(choices=choices).reword(original), text=text)  # Checks the new wording.
                editing.change(
                    question=None if text == original.text else text,
                    choices=() if choices == original.model_input[1:] else choices,
                    # An AMR that was edited for the old wording would hide the new one.
                    amr=context.edits.amr if text == shown.text else None,
                )
                st.rerun()


def _edit_amr(context: Context) -> None:
    penman = context.explanation.graph.penman or ""
    key = _form_key(context, penman)
    with st.form(f"amr-{key}", border=False), st.container(key="penman"):
        text = st.text_area("PENMAN", penman, key=f"penman-{key}", height=240)
        if st.form_submit_button("Use this AMR"):
            with widgets.errors_in_place():
                read_penman(text)
                editing.change(amr=text.strip())
                st.rerun()


def _set_weight(context: Context) -> None:
    weight = context.explanation.weight
    key = f"weight-{weight}"
    st.slider(
        "Score = text + weight × graph",
        0.0,
        max(2.0, weight),
        weight,
        0.05,
        key=key,
        on_change=lambda: address.update(weight=f"{st.session_state[key]:g}"),
    )
