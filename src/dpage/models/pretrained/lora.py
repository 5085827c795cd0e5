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

from dpage.errors import DpageError
from dpage.models.device import cpu_has_bfloat16, on_cpu


def open_pretrained(folder: Path, **config: Any) -> tuple[Any, Any]:
    """The encoder-decoder in float32, and its tokenizer."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **config
        )
        return model, transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # the config, the weights and the tokenizer each raise their own
        cause = str(error).strip().partition("\n")[0]
        raise DpageError(f"{folder}: cannot be loaded: {cause}") from None


def add_adapter(model: nn.Module, layers: Sequence[str], rank: int) -> None:
    """Add one to each linear layer with one of these names. All other weights are frozen."""
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(layers))
    peft.inject_adapter_in_model(config, model)


def speed_up(network: nn.Module) -> None:
    """Have the frozen layers multiply in bfloat16, on a CPU that has it in hardware.

    That doubles the speed of training. `fold_adapter` must not be called afterwards.
    """
    if not cpu_has_bfloat16(next(network.parameters()).device):
        return
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            for name, weight in list(layer.named_parameters()):  # new ones, as some are tied
                setattr(layer, name, nn.Parameter(weight.bfloat16(), requires_grad=False))
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].bfloat16())
            layer.register_forward_hook(lambda _, __, output: output.float())


def fold_adapter(model: nn.Module) -> None:
    """Merge the adapter into the weights, which leaves a plain model that computes the same."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            model.set_submodule(name, layer.get_base_layer())
    del model.peft_config


def learnt_weights(network: nn.Module) -> bytes:
    """The trained weights in float16, which is still far finer than the int8 used to run them."""
    learnt = {name: w.half() for name, w in network.named_parameters() if w.requires_grad}
    return safetensors.torch.save(on_cpu(learnt))


def load_learnt_weights(network: nn.Module, stored: bytes) -> None:
    """Raises RuntimeError, as torch does, if they are not this network's."""
    learnt = safetensors.torch.load(stored)
    if learnt.keys() != {name for name, w in network.named_parameters() if w.requires_grad}:
        raise RuntimeError("the adapter has other layers")
    network.load_state_dict(learnt, strict=False)
