"""A version of the code that computes a result, so that none is raised by hand.

>>> sorted(_sources("hopscope.core.models.scores"))
['hopscope.core.arrays', 'hopscope.core.models.scores']
"""

import re
from functools import cache

from hopscope.core.runtime.files import ROOT, digest

_IMPORT = re.compile(r"^ *from (hopscope\.core[\w.]*) import ([\w, ]*)", re.MULTILINE)
_CHANGE_NO_RESULT = ("hopscope.core.runtime", "hopscope.core.export")


@cache
def code_version(*modules: str) -> str:
    """Changes with the source of these modules, and of any of Hopscope's that they import."""
    return digest(_sources(*modules))


def _sources(*modules: str) -> dict[str, str]:
    found, waiting = {}, list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and not module.startswith(_CHANGE_NO_RESULT) and (text := _source(module)):
            found[module] = text
            for package, names in _IMPORT.findall(text):
                waiting += [
                    package,
                    *(f"{package}.{name.split()[0]}" for name in names.split(",") if name.strip()),
                ]
    return found


@cache
def _source(module: str) -> str:
    """Empty for what is not a module of Hopscope's."""
    path = ROOT.joinpath(*module.split(".")[1:])
    files = (path.with_suffix(".py"), path / "__init__.py") if module.startswith("hopscope.") else ()
    return next((file.read_text(encoding="utf-8") for file in files if file.is_file()), "")
