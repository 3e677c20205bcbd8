"""`rules`, and `train` and `evaluate` for RNNLogic. Only training loads torch."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from hopscope.core.cli.options import Result, StateFor, add_checkpoint, add_output, add_repeated
from hopscope.core.cli.terminal import notify
from hopscope.core.contract import Edits, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.language.masking import mask
from hopscope.core.runtime.settings import read_settings
from hopscope.core.systems.rnnlogic.answers import Answer
from hopscope.core.systems.rnnlogic.data import FAMILY
from hopscope.core.systems.rnnlogic.evaluate import Evaluation
from hopscope.core.systems.rnnlogic.graph import INVERSE
from hopscope.core.systems.rnnlogic.knowledge import Knowledge, open_knowledge
from hopscope.core.systems.rnnlogic.settings import RuleSettings
from hopscope.core.systems.rnnlogic.system import RuleSystem

MAX_ANSWERS, PRINTED_RULES, PRINTED_KNOWN = 100, 3, 10


def _knowledge(options: Namespace) -> Knowledge:
    if options.dataset and options.graph:
        raise InputError("give --dataset or --graph, not both")
    given = Path(options.graph) if options.graph else options.dataset or FAMILY
    knowledge = open_knowledge(given, choose_data(options.data))
    if not knowledge.name:
        knowledge = replace(knowledge, fields=options.fields)
        options.readings += knowledge.splits.readings
    return knowledge


def _system(knowledge: Knowledge, options: Namespace) -> RuleSystem:
    return RuleSystem(knowledge, options.checkpoint or knowledge.rules_file(options.device))


def add_options(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Here --dataset is family (the default, a sample), conceptnet, kinship, umls, wn18rr, fb15k-237, "
        "or a file or folder of your own triples."
    )
    parser.add_argument("head", metavar="HEAD")
    parser.add_argument("relation", metavar="RELATION")
    parser.add_argument(
        "--inverse", action="store_true", help="ask for the heads of triples that end in HEAD"
    )
    parser.add_argument("--tail", metavar="NAME", help="weigh this answer alone, without its own edge")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="how many answers (default: 10)")
    add_repeated(parser, "--remove", "HEAD,RELATION,TAIL", "cut an edge")
    add_repeated(parser, "--add", "HEAD,RELATION,TAIL", "add an edge")
    add_repeated(parser, "--remove-rule", "RELATION,...", "switch off the rule with this body")
    add_checkpoint(parser)
    add_output(parser)


def run(options: Namespace) -> Result:
    edits = Edits(options.remove, options.add, remove_rules=options.remove_rule)
    if not 1 <= options.top <= MAX_ANSWERS:
        raise InputError(f"--top must be from 1 to {MAX_ANSWERS}")
    knowledge = _knowledge(options)
    graph = knowledge.graph
    head = graph.entities[graph.entity(options.head)]
    relation = graph.relation_name(graph.relation(options.relation) ^ options.inverse)
    tail = graph.entities[graph.entity(options.tail)] if options.tail else ""
    system = _system(knowledge, options)
    if tail:
        edits = system.hiding(Triple(head, relation, tail), edits)
    ranking = system.rank(head, relation, edits)
    if ranking.notices:
        raise InputError(ranking.notices[0])
    answers = [system.support(Triple(head, relation, tail), edits)] if tail else ranking.top(options.top)
    known = [graph.entities[entity] for entity in ranking.known]
    asked = f"? {relation[1:]} {head}" if relation.startswith(INVERSE) else f"{head} {relation} ?"
    lines = [f"{asked}  in {knowledge.title}; new answers: {len(ranking.order):,}"]
    if known:
        rest = f", and {len(known) - PRINTED_KNOWN:,} more" if len(known) > PRINTED_KNOWN else ""
        lines.append(
            f"Already in the graph: {', '.join(known[:PRINTED_KNOWN])}{rest}. --tail NAME tests one."
        )
    if ranking.caution and not tail:
        lines.append(ranking.caution)
    if options.output:
        system.explain(head, relation, edits, tail).save(options.output)
        notify(f"Wrote {options.output}.")
    data = {"head": head, "relation": relation, "n": len(ranking.order), "known": known}
    text = "\n".join([*lines, *(line for answer in answers for line in _lines(answer))])
    return Result(mask(text), data | {"answers": list(map(asdict, answers))})


def _lines(answer: Answer) -> list[str]:
    if not answer.rules:
        return ["", f"No rule reaches {answer.entity}."]
    lines = ["", f"{answer.rank}. {answer.entity}  {answer.score:.2f}"]
    for rule in answer.rules[:PRINTED_RULES]:
        paths = f"{rule.count:,} path{'s' if rule.count > 1 else ''}"
        lines.append(f"  {rule.contribution:+6.2f}  {rule.name}  ({paths}, precision {rule.precision:.1%})")
        lines += [f"          {'; '.join(map(str, path))}" for path in rule.paths[:1] if path]
    if rest := answer.rules[PRINTED_RULES:]:
        total = sum(rule.contribution for rule in rest)
        lines.append(f"  {total:+6.2f}  {len(rest):,} more rule{'s' if len(rest) > 1 else ''}")
    return lines


def _report(result: Evaluation, split: str) -> Result:
    means = {name: mean.value for name, mean in result.means.items()}
    mrr = result.means["mrr"]
    hits = ", ".join(f"Hits@{cutoff} {means[f'hits@{cutoff}']:.1%}" for cutoff in (1, 3, 10))
    return Result(
        f"On {result.queries:,} {split} queries: filtered MRR {mrr.value:.3f} (95% interval {mrr.low:.3f} to "
        f"{mrr.high:.3f}), {hits}. Some rule reaches {means['reached']:.1%} of the answers.",
        {"n": result.queries, **means, "interval": [mrr.low, mrr.high]},
    )


def evaluate(options: Namespace) -> Result:
    knowledge = _knowledge(options)
    if knowledge.store and (options.questions or choose_data(options.data).is_sample):
        raise InputError(
            "ConceptNet's rules are tested on triples held out of the real ConceptNet, and no others"
        )
    if options.questions:
        if not options.questions.is_file():
            raise InputError(f"{options.questions} does not exist")
        knowledge = replace(knowledge, files=knowledge.files | {"test": options.questions})
    if not knowledge.store and "test" not in knowledge.files:
        raise InputError("this graph has no test triples; give a file of them as --questions FILE")
    return _report(_system(knowledge, options).evaluate(), "test")


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    knowledge = _knowledge(options)
    settings = read_settings(RuleSettings, asdict(knowledge.settings) | changes, "rnnlogic")
    knowledge.train(settings, output, options.device)
    system, count = RuleSystem(knowledge, output), len(knowledge.splits.training.facts)
    lines = [
        f"Learned {len(system.rules):,} rules from {count:,} triples. Use them with --checkpoint {output}"
    ]
    data = {"output": str(output), "n": count, "rules": len(system.rules), "settings": asdict(settings)}
    if len(knowledge.splits.valid):
        text, data["tuning"] = _report(system.evaluate("valid"), "validation")
        lines.append(text)
    return Result("\n".join(lines), data)
