"""Get data ready: the downloads, and the runs that the dashboard opens with."""

from collections.abc import Callable

from hopscope.core.amr import propbank
from hopscope.core.contract.errors import DownloadError
from hopscope.core.data.downloads import download_all, missing_downloads
from hopscope.core.data.sources import DataFolder, download_folder
from hopscope.core.models.registry import BASELINE, joint_models
from hopscope.core.workspace import Workspace

MAIN_MODELS = ("acp", "mhgrn")


def download_size() -> int:
    """The bytes that `download_official` has yet to fetch."""
    return sum(item.size for item in missing_downloads()) + propbank.ARCHIVE_SIZE * (
        not propbank.downloaded_table().exists()
    )


def download_official(notify: Callable[[str], None]) -> DataFolder:
    download_all(missing_downloads(), notify)
    try:
        propbank.download_senses()
    except DownloadError as error:
        notify(f"All works without PropBank's senses, but {error}")
    return download_folder()


def prepare_runs(workspace: Workspace) -> None:
    """With no text model, since its scores are seeded for the dev set and slow for any other."""
    for model in MAIN_MODELS:
        workspace.analyse(model, "none")
        workspace.evaluate(model, "none", control="no-edges")
    workspace.evaluate(BASELINE, "none")
    for model in joint_models():
        if workspace.has_scored(model, workspace.dev):
            workspace.evaluate(model)
