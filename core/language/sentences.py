"""Split running text into sentences.

>>> split_sentences("Mr. Ito was cold. What did he put on?")
['Mr. Ito was cold.', 'What did he put on?']
"""

import re

_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|vs)\.)(?<!Mrs\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.?!])\s+(?=[\"“]?\w)"
)


def split_sentences(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text.strip())]
