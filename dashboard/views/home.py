"""A real split opens on its figures. The sample has none worth quoting, so it opens on its questions."""

from hopscope.dashboard import address
from hopscope.dashboard.session import workspace

address.go("browse" if workspace().data.is_sample else "overview")
address.settle()
