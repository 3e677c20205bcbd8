from hopscope.core.systems.spec import Spec

NO_GRAPH = "srlgrn-no-graph"
SPEC = Spec(
    "SRLGRN",
    variants={NO_GRAPH: "SRLGRN without its graph"},
    command="read",
    summary="answer a question from paragraphs, with SRLGRN",
    method="reader",
    stage="chain",
    weights="reading",
    downloads={"hotpotqa": "data:DEV_DOWNLOADS", "hotpotqa-train": "data:ALL_DOWNLOADS"},
    exports={"Problem": "problems"},
)
