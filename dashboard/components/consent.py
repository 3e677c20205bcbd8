"""Ask before a hub model is downloaded."""

from collections.abc import Sequence

from markupsafe import Markup

from hopscope.core.picture.markup import button, join, tag
from hopscope.core.runtime.public import HubModel, megabytes
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state import address, background
from hopscope.dashboard.state.hosting import is_read_only


def download_offer(needed: Sequence[HubModel], *other_ways: object) -> Markup:
    """Its button's handler is `allow`."""
    names, size = " and ".join(model.name for model in needed), megabytes(sum(model.size for model in needed))
    allow = None
    if is_read_only():
        text = f"This needs {names}, which this read-only server has not downloaded."
    elif all(background.is_running(model.name) for model in needed):
        text = f"This appears once {names} has downloaded. Other pages work meanwhile."
    else:
        text, allow = (
            f"This needs {names}: {size} from huggingface.co, once.",
            button(f"Download {size}", "allow"),
        )
    return join(tag("p", text, class_="hs-notice"), tag("div", allow, other_ways, class_="hs-actions"))


def ask_for_download(model: HubModel) -> None:
    """In place of a page that cannot be drawn without it."""
    background.download_if_implied(model)
    offer = download_offer(
        [model],
        model.name.endswith(("large", "base")) and button("Go on with no text model", "set", "text", "none"),
        bool(address.get("edits")) and button("Drop the edits", "update", {"edits": "", "undo": ""}),
    )
    board("download", offer, handlers={"allow": lambda: background.download_models(model)})
