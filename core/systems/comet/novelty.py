"""Whether COMET was trained on a fact. A Bloom filter in the checkpoint says so without the data.

It never calls a training fact new, and calls about one new fact in 2,000 known.

>>> seen = Seen.of([Fact("otter", "AtLocation", "river")])
>>> pairs = ("otter", "river"), ("eel", "river"), ("eel", "sea")
>>> [seen.novelty(Fact(subject, "AtLocation", place)) for subject, place in pairs]
['known', 'new fact', 'new phrase']
"""

import base64
import hashlib
import struct
from collections.abc import Iterable
from typing import Self

from hopscope.core.contract.graph import Novelty
from hopscope.core.systems.comet.facts import Fact

BITS_PER_KEY, HASHES, LEAST_BYTES = 16, 11, 1024


def _key(fact: Fact) -> str:
    return "\t".join((fact.subject, fact.relation, fact.object))


class Seen:
    def __init__(self, bits: bytearray) -> None:
        self.bits = bits

    @classmethod
    def of(cls, facts: Iterable[Fact]) -> Self:
        keys = {key for fact in facts for key in (_key(fact), fact.object)}
        seen = cls(bytearray(max(len(keys) * BITS_PER_KEY // 8, LEAST_BYTES)))
        for key in keys:
            for byte, bit in seen._places(key):
                seen.bits[byte] |= 1 << bit
        return seen

    @classmethod
    def from_text(cls, text: str) -> Self:
        if len(bits := bytearray(base64.b64decode(text))) < LEAST_BYTES:
            raise ValueError("the filter is cut off")
        return cls(bits)

    def to_text(self) -> str:
        return base64.b64encode(self.bits).decode()

    def novelty(self, fact: Fact) -> Novelty:
        if not self.has_object(fact.object):
            return "new phrase"
        return "known" if self._holds(_key(fact)) else "new fact"

    def has_object(self, text: str) -> bool:
        return self._holds(text)

    def _holds(self, key: str) -> bool:
        return all(self.bits[byte] >> bit & 1 for byte, bit in self._places(key))

    def _places(self, key: str) -> list[tuple[int, int]]:
        hashes = struct.unpack(f"<{HASHES}I", hashlib.blake2b(key.encode(), digest_size=4 * HASHES).digest())
        return [divmod(value % (8 * len(self.bits)), 8) for value in hashes]
