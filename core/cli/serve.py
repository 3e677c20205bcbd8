"""Start the dashboard. Streamlit's defaults, all interfaces and usage statistics, are turned off."""

import ipaddress
import os
import socket
import sys
import tomllib
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import urlsplit

from hopscope.core.cli.options import WORKSPACE_OPTIONS
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.runtime.files import ROOT
from hopscope.core.runtime.preload import import_ahead

MAX_UPLOAD_MEGABYTES = 200


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1; beyond loopback, visitors only read"
    )
    parser.add_argument(
        "--allow-writes", action="store_true", help="let visitors beyond loopback store and download"
    )
    parser.add_argument(
        "--read-only", action="store_true", help="read-only on loopback too, as behind a proxy"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name under which a proxy serves the writable dashboard",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_read_only(options: Namespace) -> bool:
    return bool(options.read_only or not (is_loopback(options.host) or options.allow_writes))


def allowed_hosts(options: Namespace) -> list[str]:
    """The names that a browser may use, or none for any.

    Without this, a web page could point a name of its own at loopback and act as the owner.
    """
    if not options.allow_host and (options.read_only or not is_loopback(options.host)):
        return []
    return ["localhost", "127.0.0.1", "::1", options.host, *options.allow_host, *_sign_in_hosts()]


def _sign_in_hosts() -> list[str]:
    try:
        secrets = tomllib.loads(Path(".streamlit/secrets.toml").read_text(encoding="utf-8"))
        return [urlsplit(secrets["auth"]["redirect_uri"]).hostname or "localhost"]
    except (OSError, ValueError, KeyError):
        return []


def streamlit_options(options: Namespace) -> dict[str, object]:
    return {
        "server.address": options.host,
        # Without an address to print, Streamlit asks an outside service for this machine's.
        "browser.serverAddress": "localhost" if options.host in ("0.0.0.0", "::") else options.host,
        "browser.gatherUsageStats": False,
        "server.headless": options.no_browser,
        "server.showEmailPrompt": False,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": 1 if is_read_only(options) else MAX_UPLOAD_MEGABYTES,
        "runner.magicEnabled": False,
        "runner.postScriptGC": False,
        "client.toolbarMode": "viewer",
        "client.showErrorDetails": "none",
        "theme.light.primaryColor": "#0072b2",
        "theme.dark.primaryColor": "#3d9bd6",
    } | ({"server.port": options.port} if options.port else {})


def _first_needed() -> None:
    import hopscope.core.tours.story  # noqa: F401
    from hopscope.core.language.words import lemma
    from hopscope.core.models.registry import DEFAULT_MODEL, architecture

    architecture(DEFAULT_MODEL)
    lemma("loads")  # Reads the lemmatiser's dictionary.


def serve(options: Namespace) -> None:
    if options.data or options.dataset or os.environ.get("HOPSCOPE_DATA"):
        data = choose_data(options.data, options.dataset)
        _ = data.split("dev"), data.conceptnet  # Each names what is missing.
        os.environ["HOPSCOPE_DATA"] = "sample" if data.is_sample else str(data.path)
    _check_address(options.host, options.port or 0)
    os.environ["HOPSCOPE_READ_ONLY"] = "1" if is_read_only(options) else ""
    for name in WORKSPACE_OPTIONS:
        os.environ[f"HOPSCOPE_{name.upper()}"] = getattr(options, name) or ""
    from streamlit import net_util
    from streamlit.web import cli

    # Or a handshake from another origin makes Streamlit ask outside hosts for this machine's addresses.
    vars(net_util).update(get_internal_ip=lambda: None, get_external_ip=lambda: None)
    import_ahead(_first_needed)
    flags = [f"--{name}={value}" for name, value in streamlit_options(options).items()]
    flags += [f"--server.allowedHosts={host}" for host in allowed_hosts(options)]
    sys.argv = ["streamlit", "run", str(ROOT / "dashboard" / "app.py"), *flags]
    cli.main()


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
