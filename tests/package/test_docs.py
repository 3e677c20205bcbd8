import re
import shlex

from hopscope.core.runtime.files import ROOT


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def test_the_python_example_runs(tmp_path, monkeypatch, hub_models):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python")[0], {})
    assert (tmp_path / "otter.html").exists()


def test_the_example_commands_run(tmp_path, monkeypatch, hopscope, hub_models):
    monkeypatch.chdir(tmp_path)
    lines = [shlex.split(line, comments=True)[1:] for line in blocks("commands.md", "sh")[0].splitlines()]
    # The first two start a server and name the reader's own folder.
    assert all(hopscope(*line).strip() for line in lines[2:])
