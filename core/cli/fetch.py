"""`fetch-data`."""

from argparse import ArgumentParser, Namespace

from hopscope.core.cli.options import Command, Result
from hopscope.core.cli.terminal import notify
from hopscope.core.data.downloads import download_all
from hopscope.core.data.sources import download_folder
from hopscope.core.runtime.files import megabytes
from hopscope.core.systems import catalog

_SOURCES = {
    name: (system, target)
    for system, spec in catalog.SPECS.items()
    for name, target in spec.downloads.items()
}
_ROLES = "srl"


def _fetch_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", type=str.lower, choices=[*_SOURCES, _ROLES])


def fetch_data(options: Namespace) -> Result:
    if options.name == _ROLES:
        from hopscope.core.roles.download import download_roles

        download_roles()
    else:
        source = catalog.find(*_SOURCES[options.name])
        notify(f"{options.name} is {megabytes(sum(item.size for item in source))}.")
        download_all(source)
    folder = download_folder().path / options.name.removesuffix("-train")
    return Result(f"The data is in {folder}.", {"output": str(folder)})


COMMANDS = (Command("fetch-data", fetch_data, _fetch_options),)
