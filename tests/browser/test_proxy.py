"""The set-up in docs/hosting.md, as it is written there, behind a real nginx."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from driving import click, dashboard, free_port, wait_for_port
from identity import provider
from playwright.sync_api import expect

from hopscope.core.runtime.files import ROOT

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def documented(language):
    text = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


@contextmanager
def nginx(folder, port, upstream):
    location = documented("nginx").replace("http://127.0.0.1:8501", upstream)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = " ".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {paths} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as server:
        try:
            wait_for_port(port, server)
            yield
        finally:
            server.kill()


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_a_visitor_signs_in_through_the_proxy_and_only_reads(page, tmp_path):
    port = free_port()
    public = f"http://hopscope.localhost:{port}"
    with provider() as identity:
        secrets = documented("toml").replace("https://hopscope.example.org", public)
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit/secrets.toml").write_text(
            secrets.replace("https://id.example.org", identity.url)
        )
        with dashboard("--data", "sample", "--read-only", cwd=tmp_path) as url, nginx(tmp_path, port, url):
            identity.refuses = True
            page.goto(f"{public}/browse")
            with page.expect_request("**/oauth2callback?error=*"):
                click(page, "Sign in")
            page.wait_for_url(f"{public}/")
            expect(page.get_by_role("button", name="Sign in")).to_be_visible()
            expect(page.locator(".hs-row")).to_have_count(0)

            identity.refuses = False
            click(page, "Sign in")
            expect(page.locator(".hs-row").first).to_be_visible()
            page.get_by_role("link", name="Faithfulness").click()
            page.get_by_role("button", name="Flan-T5 base").click()
            expect(page.get_by_text("only its owner can run that")).to_be_visible()
