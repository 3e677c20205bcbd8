"""A cached property with no lock.

Before Python 3.12, `functools.cached_property` holds one lock for all instances of a class, so
one viewer's slow question stalls every other viewer's. Here two threads that ask the same
instance at once both compute the value, which is harmless for a pure result.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
