"""Greedy search for amrlib's model. A finished graph leaves the batch, so short ones never wait on long."""

from typing import Any

import torch


@torch.inference_mode()
def greedy_search(inference: Any, sentences: list[str]) -> list[str]:
    """The same text as amrlib's `parse_sents` generates with one beam."""
    model, tokenizer = inference.model.eval(), inference.tokenizer
    options = {
        "padding": True,
        "truncation": True,
        "max_length": inference.max_sent_len,
        "return_tensors": "pt",
    }
    inputs = tokenizer(sentences, **options).to(inference.device)
    mask = inputs["attention_mask"]
    memory = model.get_encoder()(input_ids=inputs["input_ids"], attention_mask=mask).last_hidden_state
    rows = torch.arange(len(sentences), device=mask.device)
    tokens = torch.full((len(rows), inference.max_graph_len), tokenizer.pad_token_id, device=mask.device)
    tokens[:, 0], past = model.config.decoder_start_token_id, None
    for step in range(1, inference.max_graph_len):
        output = model(
            encoder_outputs=(memory,),
            attention_mask=mask,
            decoder_input_ids=tokens[rows, step - 1, None],
            cache=past,
            use_cache=True,
        )
        past, tokens[rows, step] = output.cache, output.logits[:, -1].argmax(1)
        going = (tokens[rows, step] != tokenizer.eos_token_id).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            past.batch_select_indices(going)
            rows, mask, memory = rows[going], mask[going], memory[going]
    return list(tokenizer.batch_decode(tokens[:, : step + 1], skip_special_tokens=True))
