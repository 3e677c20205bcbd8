"""Lists the pages and runs the chosen one."""

import streamlit as st

from hopscope.core.systems.catalog import SPECS
from hopscope.dashboard.components.frame import framed, start_page
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import require_sign_in
from hopscope.dashboard.state.renamed import follow_renames

PAGES = (
    "overview",
    "browse",
    "question",
    "errors",
    "slices",
    "compare",
    "faithfulness",
    "ask",
    "tour",
    "guide",
    "data",
)
MORE_MODELS = tuple(spec.command for spec in SPECS.values() if spec.command)


def pages(names: tuple[str, ...]) -> list[st.Page]:
    return [st.Page(address.script(name), title=name.capitalize(), url_path=name) for name in names]


start_page()
home = st.Page("views/home.py", title="Hopscope", default=True, visibility="hidden")
chosen = st.navigation({"": [home, *pages(PAGES)], "More models": pages(MORE_MODELS)}, position="top")
require_sign_in()
address.settle()
with framed(chosen.url_path, chosen.url_path in MORE_MODELS):
    follow_renames()
    chosen.run()
