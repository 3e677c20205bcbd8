"""What pages may use of runs and all that is found out about them."""

from hopscope.core.analysis.causes import CAUSES, NEEDS_RIVAL, UNEXPLAINED, Cause
from hopscope.core.analysis.comparison import Comparison, calibration, calibration_error, compare
from hopscope.core.analysis.controls import graph_verdict
from hopscope.core.analysis.distractors import telling_words
from hopscope.core.analysis.funnel import STAGES
from hopscope.core.analysis.imported_rows import prediction_table
from hopscope.core.analysis.interventions import Trial
from hopscope.core.analysis.notebook import (
    Note,
    add_note,
    delete_note,
    delete_slice,
    notes_on,
    save_slice,
    saved_slices,
    tags_by_question,
)
from hopscope.core.analysis.predictions import Import, read_predictions
from hopscope.core.analysis.probes import Failure, Probe, Probing
from hopscope.core.analysis.pruning_audit import PruningAudit, audit_pruning
from hopscope.core.analysis.report import CauseSummary, Report, Row
from hopscope.core.analysis.runs import Run, has_scores, load_run, run_file, save_run, saved_runs, text_alone
from hopscope.core.analysis.slices import (
    FILTER_NAMES,
    MIN_SLICE_SIZE,
    NOTE_FILTERS,
    TRAITS,
    Slice,
    accuracy_of,
    graph_effect,
    scan_slices,
    select,
)
