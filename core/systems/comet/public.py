"""What pages may use of COMET."""

from hopscope.core.systems.comet.completions import METHODS, Decoding
from hopscope.core.systems.comet.data import ATOMIC, BASE_OF, KINDS
from hopscope.core.systems.comet.facts import checked_phrase, shown
from hopscope.core.systems.comet.growth import EXAMPLES, Growth, usual_width
from hopscope.core.systems.comet.settings import GPT2
from hopscope.core.systems.comet.suggestions import Suggestion
from hopscope.core.systems.comet.system import open_system
