from hopscope.core.systems.spec import Spec

SPEC = Spec("Relation count", model="network:RelationCount")
