import doctest
import importlib
import pkgutil

import hopscope.core


def test_the_examples_in_docstrings_hold():
    names = [
        m.name
        for m in pkgutil.walk_packages(hopscope.core.__path__, "hopscope.core.")
        if "__main__" not in m.name
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 20
    assert sum(result.failed for result in results) == 0
