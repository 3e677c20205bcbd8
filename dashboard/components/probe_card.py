"""The Faithfulness page's probes: whether the graph model uses a fact as a person would."""

import json

import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.public import Failure, Probe, Probing
from hopscope.core.picture.markup import action, button, cells, table, tag
from hopscope.core.runtime.public import may_download
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import submit_with_consent
from hopscope.dashboard.components.board import board, heading
from hopscope.dashboard.state import address, background
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup

_TITLE = "Does it use a fact as a person would?"


def probe_card(shown: Setup) -> None:
    """A text model reads no facts, and would take an hour over these questions, so it is left out."""
    setup = shown.with_models(shown.model, "none")
    if (system := setup.system) is None:
        return
    probing, job = Probing(system, system.reasoner.store), f"probes {system.version}"
    done, total = probing.count_finished(), len(probing.names)
    about = (
        f"Each probe asks {system.title}, with no text model, up to {probing.count} generated questions, "
        "in wordings that are kept out of training."
    )
    if done == total:
        heading(_TITLE, about)
        _results(setup, probing.results())
    elif background.is_running(job):
        heading(_TITLE, f"{about} They are running, and go on if you leave this page.")
    elif is_read_only():
        heading(_TITLE, f"{about} This server is read-only, so only its owner can run them.")
    else:
        progress = f" {done} of the {total} are done." if done else ""
        heading(_TITLE, f"{about} That takes a few minutes, and what is done is stored.{progress}")
        needed = system.missing_downloads()

        def run() -> None:
            may_download.set(needed.__contains__)
            probing.results()

        with st.form("probes", border=False):
            if submit_with_consent("Run the probes", needed):
                background.start(job, "Running the probes", run)
                st.rerun()


def _results(setup: Setup, probes: list[Probe]) -> None:
    chosen = next((p for p in probes if p.name == address.get("probe") and p.failures), None)
    rows = (_rate_row(probe, probe is chosen) for probe in probes)
    board(
        "probes", table(["Probe", "Rate", "95% interval", "Chance", "Failing cases"], rows, "numbers tight")
    )
    if chosen:
        page, pager = widgets.page_of(len(chosen.failures))
        heading(f"Failing cases: {chosen.title.lower()}", "Click one to open it and edit its facts.", 3)
        cases = (_failure_row(setup, failure) for failure in chosen.failures[page])
        board("probe-failures", table(["Question", "Added facts", "What goes wrong"], cases), pager)


def _rate_row(probe: Probe, is_open: bool) -> Markup:
    rate, change = probe.rate, {"probe": "" if is_open else probe.name, "page": ""}
    count = f"{len(probe.failures):,} of {probe.n:,}"
    return tag(
        "tr",
        cells(
            [probe.title, probe.lower_is_better and tag("span", " (lower is better)", class_="hs-muted")],
            f"{rate.value:.1%}",
            f"{rate.low:.1%} to {rate.high:.1%}",
            f"{probe.chance:.0%}",
            button(count, "update", change, aria_pressed=str(is_open).lower(), disabled=not probe.failures),
        ),
    )


def _failure_row(setup: Setup, failure: Failure) -> Markup:
    question, edits = failure.question, failure.edits
    opened = setup.parameters | {"ask": json.dumps([question.text, question.model_input[1:]])}
    opened |= {"edits": edits.to_json(), "tab": "what-if"} if edits else {}
    facts = "; ".join(str(triple).replace("_", " ") for triple in edits.add)
    return tag(
        "tr",
        cells(question.text, facts, failure.note),
        data_act=action("go", "question", opened),
        tabindex=0,
        class_="hs-row",
    )
