import json
import os
import shutil

import pytest
from hypothesis import settings
from serving import file_server

from hopscope.core import DownloadError, Workspace
from hopscope.core.cli import main
from hopscope.core.runtime.hub import FLAN_SMALL, MINILM

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("HOPSCOPE_") and "TEST" not in name]:
            patch.delenv(name)
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("HOPSCOPE_HOME", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def own_work(shared_home):
    """Tests share the cache, but not what a user stores."""
    yield
    shutil.rmtree(shared_home / "work", ignore_errors=True)


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOPSCOPE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def sample(shared_home):
    return Workspace("sample", "cpu")


@pytest.fixture(scope="session")
def hub_models():
    """For tests that read new text."""
    try:
        return MINILM.folder(), FLAN_SMALL.folder()
    except DownloadError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def server():
    with file_server() as started:
        yield started


@pytest.fixture
def hopscope(capsys):
    """Run a command. With --json the result is parsed; with fails=True it is the one line of error."""

    def run(*arguments, fails=False):
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        if fails:
            assert (code, out, err.count("\n")) == (2, "", 1), err
            return err
        assert code == 0, err
        return json.loads(out) if "--json" in arguments else out

    return run
