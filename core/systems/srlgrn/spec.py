from hopscope.core.systems.spec import Spec

SPEC = Spec(
    "SRLGRN",
    variants={"srlgrn-no-graph": "SRLGRN without its graph"},
    command="read",
    summary="answer a question from paragraphs, with SRLGRN",
    method="reader",
    stage="chain",
    weights="reading",
    downloads={"hotpotqa": "data:DEV_DOWNLOADS", "hotpotqa-train": "data:ALL_DOWNLOADS"},
    exports={"Problem": "problems"},
)
