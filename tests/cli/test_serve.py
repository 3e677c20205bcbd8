"""Whom the dashboard lets in, with its server and all look-ups stubbed, and how visitors take turns."""

import os
import sys
from contextlib import ExitStack

import pytest
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from hopscope.core import HopscopeError
from hopscope.core.cli import main, serve
from hopscope.core.runtime.progress import Stopped, listening, report
from hopscope.dashboard.state import hosting


@pytest.fixture
def start(monkeypatch, tmp_path):
    def run(flags):
        with pytest.raises(SystemExit) as ended:
            main(["--no-browser", *flags.split()])
        assert not ended.value.code

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(config, "_main_script_path", None)
    monkeypatch.setattr(serve, "import_ahead", lambda imports: None)
    monkeypatch.setattr(serve, "_check_address", lambda *address: None)
    monkeypatch.setattr(bootstrap, "run", lambda *arguments, **options: None)
    for name in ("get_internal_ip", "get_external_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("an address was looked up"))
    yield run
    config.get_config_options(force_reparse=True)


@pytest.mark.parametrize(
    ("flags", "host", "is_let_in"),
    [
        ("", "localhost:8501", True),
        ("", "127.0.0.1:8501", True),
        ("--host ::1", "[::1]:8501", True),
        ("", "other.example:8501", False),
        ("--allow-writes", "other.example", False),
        ("--allow-host lab.example", "lab.example", True),
        ("--read-only", "lab.example", True),
        ("--read-only --allow-host lab.example", "other.example", False),
        ("--host 0.0.0.0 --allow-writes", "lab.example", True),
    ],
)
def test_the_writable_dashboard_answers_only_to_its_own_names(start, flags, host, is_let_in):
    start(flags)
    assert _is_origin_allowed(f"http://{host}", host) == is_let_in


def test_the_name_that_sign_in_returns_to_is_let_in(start, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text('[auth]\nredirect_uri = "https://lab.example/back"')
    start("")
    assert [_is_origin_allowed(None, host) for host in ("lab.example", "other.example")] == [True, False]


def test_another_origin_is_refused_with_no_look_up(start):
    start("")
    assert not _is_origin_allowed("http://other.example", "localhost:8501")


@pytest.fixture
def two_at_work(monkeypatch):
    monkeypatch.setenv("HOPSCOPE_READ_ONLY", "1")
    with ExitStack() as visitors:
        for _ in range(2):
            visitors.enter_context(hosting.taking_turns())
        yield


def test_a_visitor_who_must_wait_is_told_and_can_leave(two_at_work, monkeypatch):
    def leave(title, done, total):
        raise Stopped(title)

    monkeypatch.setattr(hosting, "QUICK_SECONDS", 3600)
    with pytest.raises(Stopped, match="Waiting for other visitors"), listening(leave), hosting.taking_turns():
        pass
    assert len(hosting._started) == 2


def test_long_work_holds_nobody_up_and_is_itself_limited(two_at_work, monkeypatch):
    monkeypatch.setattr(hosting, "QUICK_SECONDS", -1)
    report("The two at work go on")
    with hosting.taking_turns(), pytest.raises(HopscopeError, match="long work"):
        report("A third")
