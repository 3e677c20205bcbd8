"""What docs/architecture.md says of the code, followed on a copy of it."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys

from hopscope.core.runtime.files import ROOT
from hopscope.core.systems.catalog import SPECS

SCRIPT = """
import json, pkgutil, importlib
import hopscope.core as core
from hopscope.core.cli import main
assert "copy" in core.__file__
for module in pkgutil.walk_packages(core.__path__, "hopscope.core."):
    if "__main__" not in module.name:
        importlib.import_module(module.name)
lab = core.Workspace("sample")
assert not hasattr(lab, "prover") and main(["prove", "--help"]) == 2
whole = lab.explain("sample-01", "degree", "none")
whole.save("degree.html")
river = whole.choice("E")
cut = lab.explain("sample-01", "degree", "none", core.Edits([river.edges[0].triple])).choice("E")
errors = lab.analyse("degree", "none", lab.dev[:12]).errors
print(json.dumps([river.edges[0].effect, river.probability - cut.probability, len(errors)]))
"""


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                for name in node.names:
                    whole = f"{node.module}.{name.name}"
                    is_module = ROOT.joinpath(*whole.split(".")[1:]).with_suffix(".py").exists()
                    yield whole if is_module else node.module


def test_the_dashboard_imports_few_modules_of_the_core():
    used = {module for module in imports("dashboard") if module.startswith("hopscope.core")}
    assert 5 < len(used) <= 30 and not any(".cli" in module for module in used)


def test_only_the_catalogue_imports_by_name():
    by_name = re.compile(r"\b(import_module|resolve_name|__import__)\b")
    sources = [*(ROOT / "core").rglob("*.py"), *(ROOT / "dashboard").rglob("*.py")]
    assert [path.name for path in sources if by_name.search(path.read_text(encoding="utf-8"))] == [
        "catalog.py"
    ]


def test_a_system_is_added_and_the_others_are_removed_as_the_manual_says(tmp_path):
    package = tmp_path / "copy" / "hopscope"
    shutil.copytree(ROOT / "core", package / "core")
    (package / "__init__.py").touch()
    for name in ("assets", "checkpoints"):
        (package / name).symlink_to(ROOT / name)
    systems, page = package / "core/systems", (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    (systems / "degree").mkdir()
    (systems / "degree/__init__.py").touch()
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (systems / "degree" / name).write_text(code, encoding="utf-8")
    catalogue = (systems / "catalog.py").read_text(encoding="utf-8").replace('"acp",\n', '"acp", "degree",\n')
    for name in SPECS.keys() - {"acp", "mhgrn", "relation-count"}:
        shutil.rmtree(systems / name)
        catalogue = catalogue.replace(f'    "{name}",\n', "")
    (systems / "catalog.py").write_text(catalogue, encoding="utf-8")

    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    effect, fall, errors = json.loads(done.stdout)
    assert effect > 0 and abs(effect - fall) < 1e-5 and 0 < errors < 12
