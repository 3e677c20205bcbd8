from hopscope.core.systems.spec import Spec

SPEC = Spec("MHGRN", model="network:MHGRN", is_joinable=True)
