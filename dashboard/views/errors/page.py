"""Errors: each wrong answer against the gold, the causes in sum, and where the gold path was lost."""

from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state.session import Setup
from hopscope.dashboard.views.errors.answers import answers_tab
from hopscope.dashboard.views.errors.causes import causes_tab
from hopscope.dashboard.views.errors.funnel import funnel_tab

setup = Setup.from_address()
toolbar(setup, title("Errors"))
if not setup.report.errors:
    notice(
        "Every answer is right."
        if setup.report.answered
        else "These questions have no answers, so no error can be found."
    )
else:
    name, container = widgets.tabs(
        {"answers": "Wrong answers", "causes": "Causes", "funnel": "Where the gold path was lost"}
    )
    with container:
        {"answers": answers_tab, "causes": causes_tab, "funnel": funnel_tab}[name](setup)
