import ast
import re

from hopscope.core.runtime.files import ROOT


def test_only_advice_names_flags_and_commands():
    """Pages show an error's first argument, and their readers have no command line."""
    shared = [
        path
        for path in (ROOT / "core").rglob("*.py")
        if "cli" not in path.parts and path.name != "command.py"
    ]
    causes = [
        f"{path.name}: {ast.unparse(node.args[0])}"
        for path in [*shared, *(ROOT / "dashboard").rglob("*.py")]
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Error") and node.args
    ]
    assert len(causes) > 100
    assert [cause for cause in causes if re.search(r"\s--[a-z]|`hopscope ", cause)] == []


def test_the_command_line_adds_the_advice(hopscope, tmp_path):
    assert hopscope("prepare", "--data", tmp_path / "gone", fails=True).endswith(
        "does not exist; give --data DIR, or --data sample\n"
    )
