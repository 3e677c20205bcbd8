"""What pages may use of PRover."""

from hopscope.core.systems.prover.checker import Checker
from hopscope.core.systems.prover.data import TUNING, read_problems
from hopscope.core.systems.prover.logic import NAF, Proof
from hopscope.core.systems.prover.names import Names
from hopscope.core.systems.prover.problems import MAX_SENTENCES, Problem, Query
from hopscope.core.systems.prover.samples import sample_problems
from hopscope.core.systems.prover.system import ProvingSystem, open_system
