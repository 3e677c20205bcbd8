from hopscope.core.systems.spec import Spec

SPEC = Spec("ACP", model="network:ACP", is_joinable=True)
