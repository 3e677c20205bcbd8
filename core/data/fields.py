"""Which field of a file plays which role."""

from collections.abc import Mapping

Fields = Mapping[str, str]
"""By role, the name of the field to read."""
