"""A score for each choice, from a row of another model's predictions."""

import re
from typing import Any

import numpy as np

from hopscope.core.contract import LABELS
from hopscope.core.contract.errors import InputError
from hopscope.core.data.answers import Choices, by_label, by_text
from hopscope.core.data.layouts import PREDICTION_ROLES, Roles
from hopscope.core.data.text_files import Record, field_name
from hopscope.core.models.scores import log_softmax

_LOGARITHMS = re.compile("log|filteredresps")
_SHARES = re.compile("prob|^(pred|predicted|choice)?p[a-h0-8]?$")
_IN_A_CHOICE = re.compile(PREDICTION_ROLES["scores"])


def score_sources(roles: Roles) -> list[list[str]]:
    """Each field, or run of columns such as `score_A`, that may hold the scores."""
    names = roles.names["scores"]
    if "scores" in roles.chosen or roles.layout.fields.keys() & {"scores", "part"}:
        return [names] if names else []
    columns = [
        run
        for run in roles.series(PREDICTION_ROLES["scores"] + "|")
        if run[0].rpartition(".")[0] not in names
    ]
    return [*([name] for name in [*names, *roles.matching("(question)?choices")]), *columns]


def probabilities_in(record: Record, source: list[str], choices: Choices) -> list[float] | None:
    """None if the source holds no scores in this row. Scores that are not shares go through a softmax."""
    name, values = _per_choice(record, source, choices)
    if values is None or all(value in (None, "") for value in values):
        return None
    try:
        scores = np.array([_number(value) for value in values])
    except ValueError:
        if len(name) == 1:
            return None  # Columns A to E may hold the choices' texts.
        raise InputError(f"the values of {source[0]!r} are not all numbers") from None
    if np.isnan(scores).all():
        return None
    if len(scores) != len(choices) or not np.isfinite(scores.max()):
        raise InputError(f"the scores must be {len(choices)} finite numbers, one for each choice")
    says_shares = _SHARES.search(name) or abs(scores.sum() - 1) < 0.03
    is_share = scores.min() >= 0 and scores.sum() > 0 and says_shares and not _LOGARITHMS.search(name)
    return list((scores / scores.sum() if is_share else np.exp(log_softmax(scores))).tolist())


def _number(cell: Any) -> float:
    text = str(cell).replace(",", ".").replace("−", "-").strip()
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _per_choice(record: Record, source: list[str], choices: Choices) -> tuple[str, list[Any] | None]:
    name, given = field_name(source[0]), record.get(source[0])
    if len(source) > 1:
        cells = [record.get(column) for column in source]
        is_text = [str(cell) for cell in cells[: len(choices)]] == [choice.text for choice in choices]
        while len(cells) > len(choices) and cells[-1] in (None, ""):
            cells.pop()
        return name, None if is_text else cells
    if name == "filteredresps":
        return name, _log_likelihoods(record, given, choices)
    if name.endswith("choices"):
        objects = given if isinstance(given, list) and all(isinstance(c, dict) for c in given) else []
        key = next(
            (key for key in (objects[0] if objects else ()) if _IN_A_CHOICE.fullmatch(field_name(key))), None
        )
        keys = [choice.get("label", letter) for choice, letter in zip(objects, LABELS, strict=False)]
        return field_name(key or ""), _in_order(keys, [c.get(key) for c in objects], choices) if key else None
    if isinstance(given, str) and given.startswith("["):
        return name, given.strip("[]").replace(",", " ").split()
    if isinstance(given, dict):
        return name, _in_order(list(given), list(given.values()), choices)
    return name, given if isinstance(given, list) else None


def _in_order(keys: list[Any], values: list[Any], choices: Choices) -> list[Any]:
    """Values that are keyed by label, or else by text, in the order of the choices."""
    by_key = {
        label: value for key, value in zip(keys, values, strict=False) for label in by_label(key, choices)
    }
    if len(by_key) < len(choices):
        by_key |= {
            label: value for key, value in zip(keys, values, strict=False) for label in by_text(key, choices)
        }
    return [by_key.get(choice.label) for choice in choices]


def _log_likelihoods(record: Record, responses: Any, choices: Choices) -> list[Any] | None:
    """The harness logs a pair for each choice, and for `acc_mutual_info` as many again, with no prompt."""
    if not isinstance(responses, list) or not all(isinstance(pair, list) and pair for pair in responses):
        return None
    values = [pair[0] for pair in responses][: len(choices) if "acc_mutual_info" in record else None]
    asked = [record.get(f"arguments.gen_args_{place}.arg_1") for place in range(len(values))]
    ordered = _in_order(asked, values, choices)
    return values if None in ordered or len(values) != len(choices) else ordered
