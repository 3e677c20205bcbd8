"""What pages may use of cases, contrasts, faithfulness and verdicts."""

from hopscope.core.explain.case import Case, path_sentence
from hopscope.core.explain.contrast import contrast, contrast_sentence
from hopscope.core.explain.edits import loosely
from hopscope.core.explain.faithfulness import (
    SIZES,
    Faithfulness,
    correlation_sentence,
    count_measured,
    headline,
)
from hopscope.core.explain.verdict import percent, points, small_percent, verdict
