"""What pages may use of RNNLogic."""

from hopscope.core.systems.rnnlogic.answers import Ranking
from hopscope.core.systems.rnnlogic.data import CONCEPTNET, FAMILY, NAMED
from hopscope.core.systems.rnnlogic.graph import INVERSE
from hopscope.core.systems.rnnlogic.knowledge import available
from hopscope.core.systems.rnnlogic.picture import brief_rule, path_count, shown_choice, signed
from hopscope.core.systems.rnnlogic.system import RuleSystem, open_system
from hopscope.core.systems.rnnlogic.uploads import save_graph, uploaded_graphs
