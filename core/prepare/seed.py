"""Compute the cache's seed, so that the sample and the dev sets open without a large download."""

from dataclasses import replace
from pathlib import Path

from hopscope.core.contract import Question, plain
from hopscope.core.data.questions import read_questions
from hopscope.core.language.sentences import split_sentences
from hopscope.core.models.features import node_concept
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.reasoner import Tools
from hopscope.core.models.registry import TEXT_MODELS, has_encoder, shipped_variants
from hopscope.core.models.text import Flan, input_key, prompt
from hopscope.core.systems.evidence.graph import retrieved_sentences
from hopscope.core.systems.evidence.inputs import texts_to_embed
from hopscope.core.workspace import Workspace


def write_seed(workspace: Workspace, folder: Path) -> None:
    sample, tools = Workspace("sample", str(workspace.tools.device)), workspace.tools
    dev_files = [replace(workspace.data, dataset=dataset).split("dev") for dataset in workspace.data.datasets]
    _seed_questions(sample.dev + [q for path in dev_files for q in read_questions(path)], tools, folder)
    # The shipped encoders were tuned on CommonsenseQA.
    for path in filter(has_encoder, shipped_variants()):
        tuned = TunedScorer(path, tools.device)
        tuned.score(sample.dev + workspace.dev)
        tuned.shelf.write_seed(map(input_key, sample.dev + workspace.dev), folder)
    _seed_sample_graphs(sample, folder)
    sample.reader().write_seed(folder)
    sample.completer().write_seed(sample.dev, folder)


def _seed_questions(questions: list[Question], tools: Tools, folder: Path) -> None:
    tools.parser.parse([question.text for question in questions])
    tools.parser.shelf.write_seed((s for q in questions for s in split_sentences(q.text)), folder)
    for source in filter(None, TEXT_MODELS.values()):
        flan = Flan(source, tools.device)
        flan.score(questions)
        flan.shelf.write_seed(map(prompt, questions), folder)


def _seed_sample_graphs(sample: Workspace, folder: Path) -> None:
    """Every vector and role that the sample's graphs can need."""
    acp, evidence = (sample.system(name, "none").reasoner.graphs(sample.dev) for name in ("acp", "evidence"))
    concepts = [*sample.tools.store().all_names(), *(node_concept(g, node) for g in acp for node in g.nodes)]
    asked = [text for question in sample.dev for text in question.model_input]
    texts = [*asked, *map(plain, concepts), *texts_to_embed(evidence)]
    sample.tools.encoder.embed(texts)
    sample.tools.encoder.shelf.write_seed(texts, folder)
    sample.tools.tagger.shelf.write_seed((s.text for s in retrieved_sentences(evidence)), folder)
