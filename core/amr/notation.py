"""Read PENMAN text strictly, and join the graphs of several sentences.

>>> print(join_sentences(["(r / rain-01)", "(r / run-02)"]))
(m / multi-sentence
   :snt1 (r / rain-01)
   :snt2 (r2 / run-02))
"""

import logging
import re
from collections import Counter
from itertools import accumulate
from typing import Any

import penman

from hopscope.core.contract.errors import InputError

EMPTY = "(a / amr-empty)"
MAX_NODES = 200
MAX_NESTING = 40
MAX_LENGTH = 20_000
_TOKEN = re.compile(
    r'(?P<quoted>"(?:[^"\\\n]|\\.)*")|(?P<comment>(?<![^\s()"])#.*)|~(?:[a-z]\.?)?\d+(?:,\d+)*'
)
_VARIABLE = re.compile(r"[a-z]{1,2}\d+|[a-z]")
_TAKES_CONSTANT = re.compile(r":(op\d+|li|mod|name|quant|unit|value|wiki)")
"""Under these roles a bare `x` or `b2` is a constant. Under others it is a slip for a variable."""
logging.getLogger("penman").setLevel(logging.ERROR)


def read_penman(text: str) -> penman.Tree:
    """One valid graph, less alignments. penman itself lets unclosed quotes and repeated variables pass."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the PENMAN text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    text = _TOKEN.sub(lambda token: token["quoted"] or "", text)
    _check_brackets(text)
    try:
        tree = penman.parse(text)
    except penman.DecodeError as error:
        raise InputError(
            f"PENMAN line {error.lineno}, column {(error.offset or 0) + 1}: {error.message}"
        ) from None
    nodes = tree.nodes()
    variables = Counter(variable for variable, _ in nodes)
    constants = [
        t
        for _, branches in nodes
        for r, t in branches
        if r != "/" and isinstance(t, str) and t not in variables
    ]
    if not 1 <= (count := len(nodes) + len(constants)) <= MAX_NODES:
        raise InputError(f"the AMR has {count:,} nodes, constants included; it needs 1 to {MAX_NODES}")
    for variable, branches in nodes:
        if variables[variable] > 1:
            raise InputError(f"PENMAN: the variable {variable} is defined twice")
        if not dict(branches).get("/"):
            raise InputError(f"PENMAN: the node {variable} has no concept")
        for role, target in branches:
            if target is None or target[0] is None or role == ":":
                raise InputError(f"PENMAN: the role {role} of {variable} lacks a name or a value")
            is_undefined = role != "/" and target in constants and _VARIABLE.fullmatch(target)
            if is_undefined and not _TAKES_CONSTANT.fullmatch(role):
                raise InputError(f"PENMAN: the variable {target} is never defined")
    return tree


def _check_brackets(text: str) -> None:
    lines = [_TOKEN.sub("x", line) for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if '"' in line:
            raise InputError(f"PENMAN line {number}: a quote is not closed")
    bare = "\n".join(lines).strip()
    depths = list(accumulate({"(": 1, ")": -1}.get(character, 0) for character in bare))
    if not bare.startswith("("):
        raise InputError("PENMAN starts with a bracket, as in (l / live-01 :ARG0 (o / otter))")
    if max(depths) > MAX_NESTING:
        raise InputError(f"the PENMAN text nests deeper than the limit of {MAX_NESTING}")
    graphs = sum(depth == 1 and character == "(" for depth, character in zip(depths, bare, strict=True))
    if graphs > 1 and min(depths) == 0 == depths[-1]:
        raise InputError(f"the PENMAN text holds {graphs} graphs; give one")
    if 0 in depths[:-1]:
        raise InputError("PENMAN: text follows the graph's last bracket; is there one ) too many?")
    if depths[-1]:
        raise InputError(f"PENMAN: {depths[-1]} opening bracket(s) never closed")


def join_sentences(graphs: list[str]) -> str:
    def renamed(node: Any, prefix: str, variables: set[str]) -> Any:
        if isinstance(node, str):
            return prefix + node if node in variables else node
        variable, branches = node
        return prefix + variable, [(r, t if r == "/" else renamed(t, prefix, variables)) for r, t in branches]

    trees = [penman.parse(graph) for graph in graphs]
    roots = [renamed(t.node, f"s{i}", {variable for variable, _ in t.nodes()}) for i, t in enumerate(trees)]
    sentences = [(f":snt{number}", root) for number, root in enumerate(roots, 1)]
    tree = penman.Tree(roots[0] if len(roots) == 1 else ("m", [("/", "multi-sentence"), *sentences]))
    tree.reset_variables()
    return str(penman.format(tree, indent=3))
