"""Which field of a file plays which role, as the user chose and as a reader reports."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hopscope.core.contract.errors import InputError

Fields = Mapping[str, str]
"""By role, the name of the field to read. An empty name leaves the role out."""
PART, VALUES = "part", "values"
"""Chosen as roles are: which sheet, list, filter or epoch to read, and how answers are written."""


class Unclear(InputError):
    """Two readings fit, or none does, and the user has to choose."""

    def __init__(self, cause: str, role: str, options: Sequence[str] = ()) -> None:
        super().__init__(cause, f"choose with --field {role}={options[0] if role == VALUES else 'NAME'}")
        self.role, self.options = role, list(options)

    def about(self, file: str, name: str) -> "Unclear":
        return Unclear(f"{file}, field {name!r}: {self}", self.role, self.options)


@dataclass
class Reading:
    """What a reader did with a file."""

    file: str
    fields: dict[str, str]
    notices: list[str] = field(default_factory=list)

    @property
    def sentence(self) -> str:
        roles = "; ".join(f"{role} = {name}" for role, name in self.fields.items())
        return f"Read {self.file} with {roles}."


def parse_fields(given: Fields | str | None, roles: Collection[str]) -> dict[str, str]:
    """From a mapping, or from lines of ROLE=NAME.

    >>> parse_fields("Head = drug", ["head", "tail"])
    {'head': 'drug'}
    """
    if isinstance(given, str):
        pairs = [line.partition("=") for line in given.splitlines()]
        if unpaired := [role for role, sign, _ in pairs if not sign]:
            raise InputError(f"{unpaired[0]!r} is not of the form ROLE=NAME")
        given = {role: name for role, _, name in pairs}
    fields = {role.strip().lower(): name.strip() for role, name in (given or {}).items()}
    if unknown := [role for role in fields if role not in roles]:
        raise InputError(f"{unknown[0]!r} is not a role here; choose from {', '.join(roles)}")
    return fields


def some_of(names: Sequence[str], count: int = 10) -> str:
    more = f" and {len(names) - count:,} more" if len(names) > count else ""
    return ", ".join(name[:80] for name in names[:count]) + more


def quoted(names: Iterable[str]) -> str:
    return some_of([repr(name) for name in names])
