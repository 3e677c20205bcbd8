"""Compute the cache's seed, so that the sample and the dev sets open without a large download."""

from dataclasses import replace
from pathlib import Path

from hopscope.core.contract import plain
from hopscope.core.data.questions import read_questions
from hopscope.core.models.registry import TEXT_MODELS, shipped_variants
from hopscope.core.runtime.cache import writing_seed
from hopscope.core.systems import catalog
from hopscope.core.workspace import Workspace


def write_seed(workspace: Workspace, folder: Path) -> None:
    sample = Workspace("sample", str(workspace.tools.device))
    dev_files = [replace(workspace.data, dataset=dataset).split("dev") for dataset in workspace.data.datasets]
    questions = sample.dev + [question for path in dev_files for question in read_questions(path)]
    with writing_seed(folder):
        sample.parse([question.text for question in questions])
        for name in TEXT_MODELS:
            sample.system(text_model=name).text.score(questions)
        for path in shipped_variants():  # These encoders were tuned on CommonsenseQA.
            sample.system(text_model=path.stem).text.score(sample.dev + workspace.dev)
        browse_sample(sample)


def browse_sample(sample: Workspace) -> None:
    """Ask for every vector, role and answer that the sample's pages can need."""
    sample.tools.encoder.embed(list(map(plain, sample.tools.store().all_names())))
    for name, spec in catalog.SPECS.items():
        if spec.model:
            system = sample.system(name, "none")
            system.read(sample.dev, system.graphs(sample.dev))
    for module in catalog.parts("seed"):
        module.browse(sample.tools, sample.dev)
