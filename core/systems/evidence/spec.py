from hopscope.core.systems.spec import Spec

SPEC = Spec("Evidence Graph", model="network:EvidenceGraph")
