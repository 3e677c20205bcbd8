"""Where a theory may not mean to the model what it means to its writer. None of this changes an answer."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.logic import Literal, Meaning
from hopscope.core.systems.prover.names import Names
from hopscope.core.systems.prover.tokens import stem, tokenise

_BEYOND = re.compile(
    rf"\b(?:{'|'.join(lexicon.BEYOND)}|many|might|maybe|perhaps|probably|possibly|sometimes|rarely|seldom"
    r"|hardly|used to(?= be| have)|no longer|not (?:all|every\w*)|(?:not true|false|not the case) that)\b"
)
_COMPARISON = re.compile(
    r"\b(?:(?:over|under|above|below|than|exceeds?) \d|(?:more|less|fewer) than|at least)"
)
_SYMBOL = re.compile(r"[<>=≤≥≠¬~+]|(?<=\w)#|(?<!\w)[-−](?=\d)")
_ANYONE = r"(?:some|any|every)(?:one|body|thing)\b"
_AS_OBJECT = re.compile(
    rf"\b(?!(?:if|when|whenever|unless|then|and|but|that|is)\b)\w+ (?:{_ANYONE}|(?:them|him|each other)\b)"
)
_LIGHT_VERBS = {"get", "got", "become", "became", "feel", "seem", "stay", "remain"}


def no_kind(words: Sequence[str]) -> str:
    """Why "Bob is a person" says nothing."""
    if any(stem(word) in ("person", "thing") for word in words[-1:]):
        return "“people” and “things” mean anyone to the model; for a kind, use a word such as “human”"
    return ""


def trouble(sentence: str, meaning: Meaning, among: Sequence[str]) -> str:
    """What the logic cannot hold of one sentence `among` others, as the model read it."""
    words = tokenise(sentence)
    text = " ".join(words)
    if _BEYOND.search(text):
        # The same words for each such sentence, so that they share a notice.
        found = (match for one in among for match in _BEYOND.findall(" ".join(tokenise(one)))[:1])
        listed = "”, “".join(dict.fromkeys(found))
        return f"the model has no logic for “{listed}”; write plain facts, and a rule for each case"
    if symbol := _SYMBOL.search(sentence):
        return f"the model does not read “{symbol[0]}”; write it in words"
    if not meaning.conclusions:
        return no_kind(words) or "the model finds no fact or rule there"
    if meaning.conditions and _COMPARISON.search(text):
        return "the model compares no numbers; state the comparison as a fact, in the rule's own words"
    if _AS_OBJECT.search(text) or (meaning.conditions and {"x", "y"} <= set(words)):
        return "a rule can have only one variable, as its subject; name the others"
    subjects = {one.subject for side in meaning for one in side}
    again = re.search(r"\ban? (\w+)\b.*\bthe \1\b", text)
    if meaning.conditions and again and stem(again[1]) in subjects:
        return f"the model takes “the {again[1]}” for a name; write “it” or “they” for a rule's subject"
    first = meaning.conclusions[0]
    is_weather = words[0] == "it" and (first.predicate.endswith("ing") or words[1:2] != ["is"])
    if not (meaning.conditions or first.subject or is_weather or words[0].startswith(("every", "no", "all"))):
        return "the model reads this as true of everyone; name its subject"
    return ""


def mismatches(theory: Sequence[Meaning], claim: Literal, names: Names) -> Iterator[str]:
    """What the statement needs and no sentence gives, where one gives nearly the same words."""
    given = [one for meaning in theory for one in meaning.conclusions]
    needs = [claim]
    for need in needs:
        rules = (rule for rule in theory if any(one.predicate == need.predicate for one in rule.conclusions))
        needs += dict.fromkeys(one for rule in rules for one in rule.conditions if one not in needs)
    for part in ("subject", "predicate"):
        offered = dict.fromkeys(getattr(one, part) for one in given if getattr(one, part))
        for wanted in dict.fromkeys(getattr(one, part) for one in needs):
            if not wanted or wanted in offered:
                continue
            if near := next((one for one in offered if _is_near(wanted, one, part == "subject")), None):
                yield (
                    f"“{names.phrase(wanted)}” and “{names.phrase(near)}” are different things to the model. "
                    "If you mean one, use the same words."
                )


def _is_near(one: str, other: str, are_names: bool) -> bool:
    """
    >>> _is_near("rain", "raining", False), _is_near("smith", "dr smith", True)
    (True, True)
    """
    ours, theirs = _core(one), _core(other)
    if "".join(ours) == "".join(theirs) or (are_names and {*ours} & {*theirs} in ({*ours}, {*theirs})):
        return True
    return len(ours) == len(theirs) and all(map(_is_slip, ours, theirs))


def _is_slip(one: str, other: str) -> bool:
    """A slip of the finger seldom changes the first letter or a number, as "immortal" and "102" do."""
    is_comparable = one.isalpha() and one[0] == other[0]
    return one == other or (is_comparable and SequenceMatcher(None, one, other).ratio() > 0.84)


def _core(phrase: str) -> list[str]:
    """Its words without tense, hyphens or a verb such as "gets"."""
    words = [word for word in re.split("[ -]", phrase) if word not in _LIGHT_VERBS] or [phrase]
    return [re.sub(r"(\D)\1$", r"\1", re.sub(r"(?<=...)(?:ing|ed|e)$", "", word)) for word in words]
