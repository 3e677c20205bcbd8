"""A real split opens on its figures. The sample has none worth quoting, so it opens on its questions."""

from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import workspace

address.go("browse" if workspace().data.is_sample else "overview")
address.settle()
