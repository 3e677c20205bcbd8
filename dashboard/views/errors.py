"""Errors: each wrong answer against the gold, the causes in sum, and where the gold path was lost."""

from hopscope.dashboard import widgets
from hopscope.dashboard.board import notice
from hopscope.dashboard.errors.answers import answers_tab
from hopscope.dashboard.errors.causes import causes_tab
from hopscope.dashboard.errors.funnel import funnel_tab
from hopscope.dashboard.session import Setup
from hopscope.dashboard.toolbar import title, toolbar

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
