"""`hopscope`, with the official downloads that its first argument lists as JSON."""

import json
import sys

from hopscope.core.amr import propbank
from hopscope.core.cli import main
from hopscope.core.data import downloads, transfer

if __name__ == "__main__":
    items, propbank.ARCHIVE_URL = json.loads(sys.argv[1])
    downloads.OFFICIAL = tuple(downloads.Download(**item) for item in items)
    transfer.TIMEOUT = 600  # A test decides when a hang ends.
    sys.exit(main(sys.argv[2:]))
