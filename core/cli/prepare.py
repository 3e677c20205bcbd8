"""`prepare` and `seed`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from hopscope.core.cli.options import Command, Result
from hopscope.core.cli.terminal import notify, open_workspace
from hopscope.core.contract.errors import DownloadError, InputError
from hopscope.core.data.downloads import OFFICIAL_TITLES
from hopscope.core.prepare.first_run import download_extras, download_needed, download_size, prepare_runs
from hopscope.core.runtime.files import megabytes


def _prepare_options(parser: ArgumentParser) -> None:
    parser.add_argument("--download", action="store_true", help="fetch the official data first")


def prepare(options: Namespace) -> Result:
    if options.download:
        if options.data:
            raise InputError("give --download or --data, not both: a data folder is only read")
        if size := download_size():
            notify(f"Downloading {megabytes(size)}: {OFFICIAL_TITLES}.")
        options.data = download_needed().path
        try:
            download_extras()
        except DownloadError as error:
            notify(f"Going on, though {error}.")
    workspace = open_workspace(options)
    prepare_runs(workspace)
    place = "the sample" if workspace.data.is_sample else str(workspace.data.path)
    kind = "" if workspace.data.is_sample else f"{workspace.data.dataset.title} "
    counts = {"questions": len(workspace.dev), "triples": workspace.tools.store().triple_count}
    return Result(
        f"Prepared {place}: {counts['questions']:,} {kind}questions and {counts['triples']:,} triples.",
        {"data": place, "dataset": workspace.data.dataset.name} | counts,
    )


def _seed_options(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="DIR", required=True)


def seed(options: Namespace) -> Result:
    from hopscope.core.prepare.seed import write_seed

    write_seed(open_workspace(options), options.output)
    return Result(f"Wrote the seed to {options.output}.", {"output": str(options.output)})


COMMANDS = (
    Command("prepare", prepare, _prepare_options),
    Command("seed", seed, _seed_options),
)
