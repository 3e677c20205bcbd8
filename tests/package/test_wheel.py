import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from driving import chromium, dashboard, open_page
from playwright.sync_api import expect

from hopscope.core.runtime.files import ROOT


def test_the_wheel_runs_the_dashboard_beside_a_foreign_core(tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info")
    )
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100e6
    shutil.rmtree(source)

    # The new environment borrows this one's libraries by path, which leaves out the editable install.
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel], check=True
    )
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"hopscope"}
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    for name in ("core", "dashboard"):
        (tmp_path / "elsewhere" / name).mkdir(parents=True)
        (tmp_path / "elsewhere" / name / "__init__.py").write_text("raise SystemExit('the wrong package')")

    options = {
        "command": [tmp_path / "env/bin/hopscope"],
        "cwd": tmp_path / "elsewhere",
        "env": os.environ | {"HOPSCOPE_DATA": "sample"},
    }
    with chromium() as browser:
        if browser is None:
            pytest.skip("needs chromium on the PATH")
        with dashboard(**options) as url, open_page(browser) as (page, faults):
            page.goto(f"{url}/question")
            expect(page.locator(".hs-graph")).to_contain_text("otter")
            assert not faults
