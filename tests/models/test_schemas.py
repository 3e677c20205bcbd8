from dataclasses import asdict

import pyarrow as pa
import pytest
import torch
from builders import ask, variant_of

from hopscope.core import InputError
from hopscope.core.knowledge.schema import Relation, Schema
from hopscope.core.knowledge.store import open_store
from hopscope.core.models.checkpoints import load_model, new_model, save_model
from hopscope.core.models.registry import resolve

CLINIC = Schema("Clinic", (Relation("treats", "treats", "Cure"), Relation("worsens", "worsens", "Harm")))
FACTS = {"head": ["aspirin", "noise"], "relation": [0, 1], "tail": ["headache"] * 2, "weight": [1.0, 1.0]}


@pytest.mark.parametrize("kind", ["acp", "mhgrn", "relation-count"])
def test_a_model_takes_its_sizes_from_the_schema_and_its_checkpoint_records_it(sample, tmp_path, kind):
    (tmp_path / "clinic").write_text("any content")
    store = open_store(tmp_path / "clinic", read=lambda path: pa.table(FACTS), schema=CLINIC)
    path, made = tmp_path / "mine.safetensors", new_model(kind, {"schema": asdict(store.schema)})
    save_model(made, kind, path)
    model, _ = load_model(resolve(str(path)))
    assert model.settings.schema == CLINIC
    assert sum(p.numel() for p in model.parameters()) < sum(
        p.numel() for p in new_model(kind, {}).parameters()
    )

    question = ask("What treats a headache?", "aspirin", "noise")
    graph = model.build(question, store, "(t / treat-01 :ARG1 (h / headache))")
    assert {edge.triple.relation for edge in graph.edges if edge.is_fact} == {"treats", "worsens"}
    assert torch.stack(model([variant_of(model, question, graph, store)])).isfinite().all()
    with pytest.raises(InputError, match="other relations than ConceptNet"):
        sample.system(str(path), "none")
