"""Where the network runs."""

import os
import platform
from pathlib import Path

import torch


def default_device(asked: str | None = None) -> torch.device:
    if asked:
        return torch.device(asked)
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device("cpu")


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    threads = torch.get_num_threads()
    return f"{next(names, platform.machine())} CPU, {threads} thread{'s' * (threads > 1)}"


def precision(device: torch.device, bf16: bool) -> torch.autocast:
    """bfloat16 where it was asked for and is fast, which is on a GPU that has it in hardware."""
    fast = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16 and fast, cache_enabled=False)


def cpu_has_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def on_cpu(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    # Copies, since cuDNN keeps an LSTM's weights in one buffer and safetensors refuses views.
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
