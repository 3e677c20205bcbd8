"""Ask: a new question, with the whole explanation."""

from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components.ask_form import ask_form
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup

setup = Setup.from_address()
toolbar(setup, title("Ask"))
if setup.system is None:
    notice("A saved run cannot answer a new question. Choose ACP or MHGRN above.")
elif asked := ask_form(setup.system):
    address.go("question", ask=asked)
    address.settle()
if not is_read_only():
    board(
        "many",
        tag("div", "Have a file of questions?", button("Upload it", "go", "data", {}), class_="hs-bar"),
    )
