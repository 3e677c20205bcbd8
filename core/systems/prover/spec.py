from hopscope.core.systems.spec import Spec

SPEC = Spec(
    "PRover",
    command="prove",
    summary="prove a statement from facts and rules, with PRover",
    method="prover",
    stage="proof",
    weights="proving",
    downloads={"ruletaker": "data:DOWNLOADS"},
)
