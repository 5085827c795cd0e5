"""Warnings for the settings of `dpage train` that are given, but that nothing would read."""

from collections.abc import Collection, Iterator

import torch

from dpage.config.settings import FineTuning, Training
from dpage.config.unread import in_words, unread
from dpage.models.device import cpu_has_bfloat16, gpu_has_bfloat16


def no_effect(
    settings: Training | FineTuning, given: Collection[str], device: torch.device
) -> Iterator[str]:
    why = {key: in_words(cause) for key, cause in unread(dict(settings)).items()}
    if settings.bf16 and not gpu_has_bfloat16(device):
        if isinstance(settings, Training):
            why["bf16"] = "an LSTM uses it only on a GPU that has it"
        elif not cpu_has_bfloat16(device):
            why["bf16"] = "this device does not have it"
    return (f"{key} has no effect: {why[key]}" for key in given if key in why)
