"""The one name of a system, on every page and in every run."""

from hopscope.core.models.registry import DEFAULT_WEIGHT

_TEXT_TITLES = {
    "flan-t5-large": "Flan-T5 large",
    "flan-t5-base": "Flan-T5 base",
    "roberta-large": "RoBERTa large",
    "roberta-base": "RoBERTa base",
    "none": "None",
}


def text_title(name: str) -> str:
    return _TEXT_TITLES.get(name, name)


def system_title(model_title: str, text_model: str | None, weight: float | None = None) -> str:
    """`text_model` is None for a joint model's own. A weight is named unless it is the usual one.

    >>> system_title("ACP", "none", 1.0), system_title("ACP", "flan-t5-large", 2.0)
    ('ACP alone', 'ACP + Flan-T5 large, graph weight 2')
    """
    if text_model is None:
        title, usual = model_title, 1.0
    elif text_model == "none":
        title, usual = f"{model_title} alone", 1.0
    else:
        title, usual = f"{model_title} + {text_title(text_model)}", DEFAULT_WEIGHT
    return title if weight in (None, usual) else f"{title}, graph weight {weight:g}"
