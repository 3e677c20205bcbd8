from hopscope.core.systems.spec import Spec

SPEC = Spec(
    "RNNLogic",
    command="rules",
    summary="rank a query's answers by learned rules, with RNNLogic",
    method="rules",
    stage="rules",
    weights="rules",
    downloads={"kgc": "data:DOWNLOADS"},
)
