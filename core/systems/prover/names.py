"""Put literals back into the theory's own words.

>>> Names(["The mice chase Bob."]).of(Literal("mous", "chas bob", True))
'mouse: not chase Bob'
"""

import re
from collections.abc import Iterable

from hopscope.core.systems.prover.logic import Literal, Meaning
from hopscope.core.systems.prover.tokens import IRREGULAR, stem, tokenise


class Names:
    def __init__(self, sentences: Iterable[str]) -> None:
        text = "\n".join(sentences)
        spelt = sorted(re.findall(r"[^\W_]+(?:-[^\W_]+)*", text), key=str.islower)
        cased = {word.casefold(): word for word in spelt}
        by_length = sorted((IRREGULAR.get(word, word) for word in tokenise(text)), key=len, reverse=True)
        self._words = {stem(word): cased.get(word, word) for word in by_length} | {"have": "has"}

    def phrase(self, name: str) -> str:
        return " ".join(self._words.get(word, word) for word in name.split())

    def of(self, literal: Literal) -> str:
        return self.listed([literal])

    def listed(self, literals: Iterable[Literal]) -> str:
        by_subject: dict[str, list[str]] = {}
        for subject, predicate, negated in dict.fromkeys(literals):
            said = self.phrase(predicate)
            said = said[:1].lower() + said[1:]
            by_subject.setdefault(subject, []).append(f"not {said}" if negated else said)
        return "; ".join(
            f"{self.phrase(who) or 'anyone'}: {', '.join(said)}" for who, said in by_subject.items()
        )

    def meaning(self, meaning: Meaning) -> str:
        return " → ".join(filter(None, map(self.listed, meaning))) if meaning.conclusions else "nothing"
