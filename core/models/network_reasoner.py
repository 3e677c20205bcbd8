"""A `GraphModel` with all that feeds it, as a scorer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, HeatMap, Offers, Question, Trace, Triple, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.models.base import GraphModel
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.batches import sliced
from hopscope.core.runtime.devices import enough_memory
from hopscope.core.runtime.hub import FLAN_SMALL, MINILM

_BATCH_SECONDS = 0.25
"""A batch's memory grows as its time does, so this bounds both."""


class NetworkReasoner(Reasoner):
    def __init__(
        self, model: GraphModel, checkpoint: str, tools: Tools, tuned: TunedScorer | None = None
    ) -> None:
        """`tuned` is the encoder that a joint model was trained with."""
        super().__init__(tools, checkpoint, tools.store(model.settings.all_relations))
        if model.settings.schema != self.store.schema:
            raise InputError(
                f"{model.title} was trained on other relations than {self.store.schema.title} has"
            )
        self.model, self.tuned = model.to(tools.device), tuned
        self.title, self.stages, self.own_text = model.title, model.stages, tuned
        self.edge_seconds = model.edge_seconds
        self.modules.append(type(model).__module__)
        has_attention = type(model).trace is not GraphModel.trace
        self.offers = Offers(attention=has_attention, added_edges=True, amr=model.reads_amr)
        self.hub_models = [MINILM, *(tuned.hub_models if tuned else ())]
        self.provenance |= model.sources(tools) | {"encoder": tools.encoder.shelf.version}
        if model.reads_amr:
            self.hub_models.append(FLAN_SMALL)
            self.provenance["parser"] = tools.parser.version

    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        amrs = [""] * len(questions)
        if self.model.reads_amr:
            given = parses or [None] * len(questions)
            unparsed = [question.text for question, amr in zip(questions, given, strict=True) if not amr]
            parsed = iter(self.tools.parser.parse(unparsed))
            amrs = [amr or next(parsed) for amr in given]
        return self.model.build_all(questions, self.store, amrs, self.tools)

    def add(self, graph: Graph, triple: Triple) -> None:
        self.model.add(graph, triple)

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Any]:
        readings = self.model.read_all(questions, graphs, self.store, self.tools)
        if self.tuned:
            for reading, statements in zip(readings, self.tuned.statements(questions), strict=True):
                reading.features.statements = self.model.tensor(statements)
        return readings

    def cost(self, variant: Variant) -> float:
        return self.model.cost(variant)

    def logits(self, variants: Sequence[Variant]) -> list[Array]:
        one_of_each = {id(variant.reading): variant for variant in reversed(variants)}
        dearest = max(map(self.cost, one_of_each.values()), default=0.0)
        size = int(np.clip(_BATCH_SECONDS / max(dearest, 1e-9), 1, self.model.variants_per_batch))
        with self._running():
            rows = [row for batch in sliced(variants, size) for row in self.model(batch)]
            joined = torch.cat(rows).cpu().numpy()
        return np.split(joined, np.cumsum([len(row) for row in rows[:-1]], dtype=int))

    def trace(self, graph: Graph, variant: Variant) -> Trace | None:
        with self._running():
            return self.model.trace(graph, variant)

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        with self._running():
            return self.model.heat_maps(graph, variant)

    @contextmanager
    def _running(self) -> Iterator[None]:
        with torch.no_grad(), enough_memory(self.tools.device):
            yield
