from hopscope.core.systems.spec import Spec

SPEC = Spec(
    "COMET",
    command="complete",
    summary="write the objects of a subject and a relation, with COMET",
    method="completer",
    stage="grown",
    weights="completing",
    downloads={"ckbc": "data:CKBC_DOWNLOADS", "atomic": "data:ATOMIC_DOWNLOADS"},
    exports={"Decoding": "completions", "Growth": "growth"},
)
