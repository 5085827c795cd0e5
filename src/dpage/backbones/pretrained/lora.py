"""A frozen Hugging Face model with a low-rank adapter (Hu et al. 2022) on each of its layers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import safetensors.torch
import torch
import transformers
from peft.tuners.lora import LoraLayer
from torch import nn

from dpage.device import on_cpu
from dpage.errors import DpageError


def open_pretrained(kind: Any, folder: Path, **config: Any) -> tuple[Any, Any]:
    """The model in float32, as one of transformers' auto classes builds it, and its tokenizer."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        model = kind.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **config
        )
        return model, transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # the config, the weights and the tokenizer each raise their own
        cause = str(error).strip().partition("\n")[0]
        raise DpageError(f"{folder}: cannot be loaded: {cause}") from None


def add_adapter(model: nn.Module, layers: Sequence[str], rank: int) -> None:
    """To the linear layers of these names. All other weights are frozen."""
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(layers))
    peft.inject_adapter_in_model(config, model)


def fold_adapter(model: nn.Module) -> None:
    """Leave a plain model that computes the same."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    del model.peft_config


def learnt_weights(network: nn.Module) -> bytes:
    """In half precision, which halves the file and is still far finer than the int8 that runs."""
    learnt = {name: w.half() for name, w in network.named_parameters() if w.requires_grad}
    return safetensors.torch.save(on_cpu(learnt))


def load_learnt_weights(network: nn.Module, stored: bytes) -> None:
    """Raises RuntimeError, as torch does, if they are not this network's."""
    learnt = safetensors.torch.load(stored)
    if learnt.keys() != {name for name, w in network.named_parameters() if w.requires_grad}:
        raise RuntimeError("the adapter has other layers")
    network.load_state_dict(learnt, strict=False)
