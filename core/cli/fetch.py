"""`fetch-data`."""

import pkgutil
from argparse import Namespace

from hopscope.core.cli.arguments import DATA_TO_FETCH
from hopscope.core.cli.terminal import Result, notify
from hopscope.core.data.downloads import download_all, megabytes
from hopscope.core.data.sources import download_folder


def fetch_data(options: Namespace) -> Result:
    source = pkgutil.resolve_name(f"hopscope.core.{DATA_TO_FETCH[options.name]}")
    if callable(source):
        source()
    else:
        notify(f"{options.name} is {megabytes(sum(item.size for item in source))}.")
        download_all(source)
    folder = download_folder().path / options.name.removesuffix("-train")
    return Result(f"The data is in {folder}.", {"output": str(folder)})
