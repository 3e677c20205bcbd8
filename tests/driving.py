"""Start the dashboard and drive it in Chromium. The tests and the benchmarks share this."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

TIMEOUT = 120_000
LOOPBACK = ("127.0.0.1", "hopscope.localhost")
expect.set_options(timeout=TIMEOUT)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, server):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.05)
    assert server.poll() is None, "the server did not start"


@contextmanager
def dashboard(*arguments, command=(sys.executable, "-m", "hopscope.core.cli"), **options):
    port = free_port()
    server = subprocess.Popen(
        [*command, "--no-browser", "--port", str(port), *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        **options,
    )
    try:
        wait_for_port(port, server)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        yield None
        return
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@contextmanager
def open_page(browser, size=(1440, 900), scheme="light"):
    """A page, and a list that collects its faults: script errors, dialogs, and requests that would leave."""
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, color_scheme=scheme)
    context.set_default_timeout(TIMEOUT)
    page, faults = context.new_page(), []

    def leaves(url):
        return urlsplit(url).scheme.startswith("http") and urlsplit(url).hostname not in LOOPBACK

    context.route(leaves, lambda route: (faults.append(route.request.url), route.abort()))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    try:
        yield page, faults
    finally:
        context.close()


def settle(page):
    """Wait until the script has run and shows no exception."""
    page.locator(".hs").first.wait_for(state="attached")
    for _ in range(2):
        page.wait_for_timeout(200)
        page.locator('[data-test-script-state="notRunning"]').wait_for()
    assert not page.get_by_test_id("stException").count()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()


def edge(page, key):
    return page.locator(f'.hs-graph:visible .hs-edge[data-key="{key}"]')


def select_edge(page, key):
    edge(page, key).locator(".hs-label").click()
    return page.locator(".hs-card:visible")
