"""What pages may use of SRLGRN."""

from hopscope.core.systems.srlgrn.answers import Answer
from hopscope.core.systems.srlgrn.cached_model import missing_models
from hopscope.core.systems.srlgrn.data import DEV, SAMPLE_FILE, split_dev
from hopscope.core.systems.srlgrn.evaluate import score
from hopscope.core.systems.srlgrn.problems import MAX_PARAGRAPHS, Problem, read_problems, write_paragraphs
from hopscope.core.systems.srlgrn.scorer import sentence_name
from hopscope.core.systems.srlgrn.system import open_system
