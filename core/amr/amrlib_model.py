"""Open an amrlib model's folder without running anything in it.

amrlib's own loader imports whichever module the folder names. Here the weights are read as bare
tensors, and are handed to its sequence-to-sequence parser.
"""

import logging
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError

from hopscope.core.contract.errors import DownloadError, InputError
from hopscope.core.runtime.hub import HubModel, load_pretrained
from hopscope.core.runtime.kernels import for_inference

_TOKENIZER_SIZE = 2_000_000  # Roughly, for BART and T5.


def load_inference(folder: Path, device: torch.device, beams: int) -> Any:
    """amrlib's `Inference`, set to return the generated text."""
    from amrlib.models.parse_xfm.inference import Inference
    from transformers import AutoModelForSeq2SeqLM

    logging.getLogger("amrlib").setLevel(logging.CRITICAL)
    try:
        model = load_pretrained(AutoModelForSeq2SeqLM, folder, weights_only=True)
    except UnpicklingError:
        raise InputError(f"the weights in {folder} are damaged, or hold more than tensors") from None
    except (OSError, EOFError, RuntimeError, ValueError, SafetensorError) as error:
        raise InputError(f"cannot load the parser in {folder}: {_first_line(error)}") from None
    tasks = getattr(model.config, "task_specific_params", None) or {}
    # amrlib's first T5 parser keeps its settings under the wrong name.
    task = tasks.get("parse_amr") or tasks.get("translation_amr_to_text") or {}
    if not {"model_name_or_path", "max_in_len", "max_out_len"} <= task.keys():
        raise InputError(f"{folder / 'config.json'} lacks amrlib's parse_amr settings")
    model.generation_config.no_repeat_ngram_size = 0  # BART's default forbids the repeats that AMR needs.
    tokenizer = _tokenizer(folder, task.get("tok_name_or_path", task["model_name_or_path"]))
    options = {"device": device, "num_beams": beams, "ret_raw_gen": True}
    return Inference(model=for_inference(model, device), tokenizer=tokenizer, config=task, **options)


def _tokenizer(folder: Path, base_model: str) -> Any:
    """amrlib saves no tokenizer unless asked to, and then uses its base model's."""
    from transformers import AutoTokenizer

    name = str(folder) if (folder / "tokenizer_config.json").exists() else base_model
    source = Path(name) if Path(name).is_dir() else HubModel(name, "main", _TOKENIZER_SIZE, has_weights=False)
    try:
        return load_pretrained(AutoTokenizer, source)
    except (OSError, ValueError) as error:
        raise DownloadError(f"could not load the parser's tokenizer, {name}: {_first_line(error)}") from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]
