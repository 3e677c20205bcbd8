from types import SimpleNamespace

import amrlib
import penman
import pytest
import torch
from smatch_score import smatch_f1
from tokenizers import Tokenizer

from hopscope.core import InputError
from hopscope.core.amr.corpora import read_corpus
from hopscope.core.amr.linearise import choose_new_tokens, encode_piece, extend_tokenizer, linearise
from hopscope.core.amr.notation import EMPTY
from hopscope.core.amr.parser import Parser, _deserialise
from hopscope.core.amr.search import greedy_search
from hopscope.core.amr.weights import amrlib_folder, pack, read_parser, save_parser, unpack
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.files import CHECKPOINTS


def test_graphs_survive_the_short_tokens_and_amrlib(hub_models, tmp_path):
    trees = read_corpus("questions-places-test", tmp_path)
    original = Tokenizer.from_file(str(hub_models[1] / "tokenizer.json"))
    tokenizer = extend_tokenizer(original, choose_new_tokens(map(linearise, trees[:10]), original))
    ids = [[token for piece in linearise(tree) for token in encode_piece(piece, tokenizer)] for tree in trees]
    assert smatch_f1([_deserialise(tokenizer.decode(row)) for row in ids], trees) > 0.99


def test_four_bits_keep_a_difference_closely():
    difference = torch.randn(128, 128, generator=torch.Generator().manual_seed(0))
    assert (unpack(*pack(difference)) - difference.flatten()).norm() < 0.11 * difference.norm()


def test_failed_parses_count_against_smatch():
    gold = [penman.parse("(l / live-01 :ARG0 (o / otter))")] * 2
    assert smatch_f1(["(l / live-01 :ARG0 (o / otter))", EMPTY], gold) < 0.75


def test_new_text_of_two_sentences_is_parsed(sample, hub_models):
    graph = penman.decode(sample.parse(["The goat was thirsty. Where did it go?"])[0])
    assert {"multi-sentence", "goat", "amr-unknown"} <= {concept for *_, concept in graph.instances()}


def test_plain_amrlib_opens_the_merged_folder(sample, hub_models):
    model = amrlib.load_stog_model(
        str(amrlib_folder(sample.tools.parser.checkpoint)), num_beams=1, device="cpu"
    )
    assert "goat" in model.parse_sents(["The goat sleeps."], add_metadata=False)[0]


def test_our_search_generates_what_amrlibs_does(sample, hub_models):
    inference = amrlib.load_stog_model(
        str(amrlib_folder(sample.tools.parser.checkpoint)), num_beams=1, device="cpu", ret_raw_gen=True
    )
    sentences = ["Why?", "Where does a goat sleep at night?", "The goat sleeps."]
    assert greedy_search(inference, sentences) == inference.parse_sents(sentences)


def test_malformed_output_becomes_the_empty_graph(sample, empty_home, monkeypatch):
    parser = Parser(sample.tools.parser.checkpoint, torch.device("cpu"))
    parser._network = SimpleNamespace(parse_sents=lambda sentences: ["( and :op1 ("] * 4)
    monkeypatch.setattr("hopscope.core.amr.parser.greedy_search", lambda model, sentences: ["( and"])
    assert parser.parse(["Colourless green ideas?"]) == [EMPTY]


def test_a_parser_opens_with_a_card_or_without(hub_models, tmp_path):
    tokens, stored = read_parser(CHECKPOINTS / "amr-parser.safetensors")
    assert len(tokens) == len(stored["new_inputs"]) > 300

    path = tmp_path / "mine.safetensors"
    save_parser({"new_inputs": stored["new_inputs"]}, tokens, path)
    assert read_card(path)["architecture"] == "parser"
    again, kept = read_parser(path)
    assert again == tokens and kept["new_inputs"].equal(stored["new_inputs"])

    with pytest.raises(InputError, match="is damaged, or is not a Hopscope parser"):
        read_parser(CHECKPOINTS / "acp.safetensors")
