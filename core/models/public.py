"""What pages may use of models by name."""

from hopscope.core.models.additive import Additive
from hopscope.core.models.reasoner import CONTROLS
from hopscope.core.models.registry import (
    BASELINE,
    DEFAULT_MODEL,
    TEXT_MODELS,
    joint_models,
    model_names,
    model_title,
    text_model_names,
)
from hopscope.core.models.titles import system_title, text_title
