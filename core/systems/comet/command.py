"""`complete`, and `train` and `evaluate` for COMET. Input is checked before models load."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopscope.core.cli.options import Result, StateFor, add_checkpoint, add_output, add_repeated
from hopscope.core.cli.terminal import notify
from hopscope.core.contract import Edits, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.language.masking import mask
from hopscope.core.systems.comet.completions import METHODS, Decoding, Prompt
from hopscope.core.systems.comet.data import ATOMIC, BASE_OF, BASES, CONCEPTNET, find_base
from hopscope.core.systems.comet.facts import checked_phrase, read_facts, read_split, shown
from hopscope.core.systems.comet.growth import Growth, statement
from hopscope.core.systems.comet.settings import RECIPES, CometSettings

if TYPE_CHECKING:
    from hopscope.core.systems.comet.evaluate import Evaluation
    from hopscope.core.systems.comet.system import CompletionSystem


def _system(options: Namespace, checkpoint: Path | None) -> "CompletionSystem":
    from hopscope.core.systems.comet.system import open_system
    from hopscope.core.workspace import Workspace

    return open_system(Workspace(options.data, options.device).tools, checkpoint)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("subject", metavar="SUBJECT", help="a phrase, or an event of PersonX")
    parser.add_argument(
        "relation", metavar="RELATION", help="of ConceptNet, as AtLocation, or of ATOMIC, as xWant"
    )
    parser.add_argument("--decoding", default="beam", type=str.lower, choices=METHODS)
    parser.add_argument("--count", type=int, default=5, help="the number of beams, or k (default: 5)")
    parser.add_argument("--seed", type=int, default=0, help="for top-k")
    add_repeated(parser, "--object", "TEXT", "score this object instead")
    add_checkpoint(parser)
    add_output(parser)


def run(options: Namespace) -> Result:
    prompt = Prompt.ask(options.subject, options.relation)
    decoding = Decoding(options.decoding, options.count, options.seed)
    given = [checked_phrase(text, "the object") for text in options.object]
    if options.dataset and find_base(options.dataset) != BASE_OF[prompt.relation]:
        raise InputError(f"{find_base(options.dataset).title} has no {prompt.relation}")
    from hopscope.core.explain.verdict import small_percent

    system = _system(options, options.checkpoint)
    found = [system.rate(*prompt, text) for text in given] or system.complete(*prompt, decoding)
    if BASE_OF[prompt.relation] == ATOMIC and "personx" not in prompt.subject:
        notify(
            "ATOMIC’s events name their actor PersonX, as in “PersonX bakes bread”; others work less well."
        )
    if options.output:
        edits = Edits(add=[Triple(*prompt, text) for text in given])
        system.explain(Growth((prompt,), decoding), edits).save(options.output)
        notify(f"Wrote {options.output}.")
    lines = [statement(*prompt, "…"), "", "  Score  Probability  Novelty     Object"]
    lines += [
        f"{one.score:7.2f}  {small_percent(one.probability):>11}  {one.novelty:<10}  {shown(one.text)}"
        for one in found
    ]
    return Result(mask("\n".join(lines)), prompt._asdict() | {"completions": list(map(asdict, found))})


def evaluate(options: Namespace) -> Result:
    base = find_base(options.dataset or CONCEPTNET.name)
    if options.checkpoint and not options.dataset:
        base = _system(options, options.checkpoint).model(base).base
    facts = (
        read_facts(options.questions, base)
        if options.questions
        else read_split(choose_data(options.data), base, "test")
    )
    result = _system(options, options.checkpoint).evaluate(facts)
    place = options.questions.name if options.questions else f"{base.title}’s test set"
    return Result(f"COMET on {result.n:,} facts of {place}.\n{_table(result)}", asdict(result))


def _table(result: "Evaluation") -> str:
    answered = result.perplexity_without_none
    lines = [f"Perplexity  {result.perplexity:.2f}"]
    if answered and answered != result.perplexity:
        lines[0] += f" ({answered:.2f} without the answer “none”)"
    return "\n".join(
        [
            *lines,
            f"Of {result.prompts:,} greedy objects:",
            *([] if result.bleu2 is None else [f"  BLEU-2   {result.bleu2:.2f}"]),
            f"  N/T sro  {result.new_triples:.1%} of the triples are new",
            f"  N/T o    {result.new_objects:.1%} have a new object",
            f"  N/U o    {result.new_distinct_objects:.1%} of the distinct objects are new",
        ]
    )


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    from hopscope.core.runtime.devices import choose_device
    from hopscope.core.runtime.settings import read_settings
    from hopscope.core.systems.comet.train import train_comet, training_facts

    changes = {"base": find_base(options.dataset or CONCEPTNET.name).name} | changes
    chosen = read_settings(CometSettings, changes, "comet")
    settings = read_settings(CometSettings, RECIPES[chosen.base, chosen.pretrained] | changes, "comet")
    data, base, device = choose_data(options.data), BASES[settings.base], choose_device(options.device)
    (facts, withheld), tuning = training_facts(data, base), read_split(data, base, "dev")
    train_comet(facts, settings, device, output, state_for(["comet", asdict(settings), facts]))
    result = _system(options, output).evaluate(tuning)
    lines = [f"Trained on {len(facts):,} facts. Use it with --checkpoint {output}"]
    if withheld:
        lines.append(
            f"Left out {withheld:,} that link CommonsenseQA’s dev and tuning questions to their choices."
        )
    lines += [f"On {result.n:,} dev facts:", _table(result)]
    summary = {"output": str(output), "n": len(facts), "withheld": withheld}
    return Result("\n".join(lines), summary | {"tuning": asdict(result), "settings": asdict(settings)})
