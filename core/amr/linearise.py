"""Write AMR graphs as short token sequences that amrlib reads back.

amrlib's notation drops the variables: `( want-01 :ARG0 ( boy ) :ARG1 ( go-02 :ARG0 boy ) )`.
T5 spells that in 35 tokens. With one new token for each frequent piece of syntax, such as
`:ARG0 (`, `-01` and `)`, it takes 14, and the parser trains and runs over twice as fast.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable

import penman
from tokenizers import Tokenizer, decoders

# Stands for an opening quote, so that a name keeps the tokens that it has in the sentence.
OPEN_QUOTE = "⟦"
SPACE = "▁"
_SUFFIXES = re.compile(r"(.+?)(-\d\d)?(_\d+)?")
_NEW_TOKENS = 320
_ABSTRACT_CONCEPT = re.compile(r" [a-z]+(-[a-z]+)+")


def linearise(tree: penman.Tree) -> list[str]:
    """The graph's pieces; joined, they are amrlib's notation.

    >>> linearise(penman.parse("(w / want-01 :ARG0 (b / boy) :ARG1 b)"))
    [' (', ' want', '-01', ' :ARG0 (', ' boy', ' )', ' :ARG1', ' boy', ' )']
    """
    branches = dict(tree.nodes())
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    pieces: list[str] = []

    def write_name(variable: str) -> None:
        match = _SUFFIXES.fullmatch(" " + names[variable])
        pieces.extend(filter(None, match.groups() if match else ()))

    def write_node(role: str, variable: str) -> None:
        concept = dict(branches[variable]).get("/") or "thing"
        uses[concept] += 1
        names[variable] = concept if uses[concept] == 1 else f"{concept}_{uses[concept]}"
        pieces.append(f"{role} (")
        write_name(variable)
        for child_role, child in branches[variable]:
            if child_role not in ("/", ":wiki") and child is not None:
                write_branch(" " + child_role, child if isinstance(child, str) else child[0])
        pieces.append(" )")

    def write_branch(role: str, target: str) -> None:
        if target in names:
            pieces.append(role)
            write_name(target)
        elif target in branches:
            write_node(role, target)
        elif target.startswith('"'):
            pieces.extend([f"{role} {OPEN_QUOTE}", " " + target.strip('"'), '"'])
        elif target in ("-", "+"):
            pieces.append(f"{role} {target}")
        else:
            pieces.extend([role, " " + target])

    write_node("", tree.node[0])
    return pieces


def choose_new_tokens(graphs: Iterable[list[str]], tokenizer: Tokenizer) -> list[str]:
    """The most frequent pieces of syntax that the tokenizer lacks."""
    counts = Counter(piece for pieces in graphs for piece in pieces)
    syntax = [
        piece.replace(" ", SPACE)
        for piece, count in counts.most_common()
        if piece.startswith((" :", " )", "-", "_")) or (count >= 50 and _ABSTRACT_CONCEPT.fullmatch(piece))
    ]
    return [SPACE + OPEN_QUOTE, *[t for t in syntax if tokenizer.token_to_id(t) is None][:_NEW_TOKENS]]


def extend_tokenizer(tokenizer: Tokenizer, new_tokens: list[str]) -> Tokenizer:
    """A copy that decodes the new tokens, and reads sentences exactly as before."""
    spec = json.loads(tokenizer.to_str())
    spec["model"]["vocab"] += [[token, -1e4] for token in new_tokens]
    extended = Tokenizer.from_str(json.dumps(spec))
    extended.decoder = decoders.Sequence(
        [decoders.Metaspace(), decoders.Fuse(), decoders.Replace(OPEN_QUOTE + " ", '"')]
    )
    return extended


def encode_piece(piece: str, tokenizer: Tokenizer) -> list[int]:
    whole = tokenizer.token_to_id(piece.replace(" ", SPACE))
    if whole is not None:
        return [whole]
    if piece.endswith(OPEN_QUOTE):
        return encode_piece(piece[:-2], tokenizer) + encode_piece(piece[-2:], tokenizer)
    if piece.startswith(" "):
        return list(tokenizer.encode(piece, add_special_tokens=False).ids)
    return [token.id for token in tokenizer.model.tokenize(piece)]
