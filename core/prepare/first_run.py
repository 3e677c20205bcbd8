"""Get data ready: the downloads, and the runs that the dashboard opens with."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hopscope.core.amr import propbank
from hopscope.core.contract.errors import DownloadError
from hopscope.core.data.downloads import download_all, missing_downloads
from hopscope.core.data.sources import DataFolder, download_folder
from hopscope.core.models.registry import BASELINE, joint_models

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace

MAIN_MODELS = ("acp", "mhgrn")


def download_size() -> int:
    """The bytes of the official data that have yet to be fetched."""
    senses = 0 if propbank.downloaded_table().exists() else propbank.ARCHIVE_SIZE
    return senses + sum(item.size for item in missing_downloads())


def download_needed() -> DataFolder:
    """The files without which no question can be shown."""
    download_all([item for item in missing_downloads() if not item.is_optional])
    return download_folder()


def download_extras() -> None:
    """All the others. One that fails does not keep back the rest."""
    steps: list[Callable[[], None]] = [propbank.download_senses]
    steps += [partial(download_all, [item]) for item in missing_downloads() if item.is_optional]
    causes = []
    for step in steps:
        try:
            step()
        except DownloadError as error:
            causes.append(str(error))
    if causes:
        raise DownloadError(f"some files that browsing does not need are missing: {'; '.join(causes)}")


def prepare_runs(workspace: "Workspace") -> None:
    """With no text model, since its scores are seeded for the dev set and slow for any other."""
    for model in MAIN_MODELS:
        workspace.analyse(model, "none")
        workspace.evaluate(model, "none", control="no-edges")
    workspace.evaluate(BASELINE, "none")
    for model in joint_models():
        if workspace.has_scored(model, workspace.dev):
            workspace.evaluate(model)
