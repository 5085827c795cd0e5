"""Where the network runs."""

import logging
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import torch

from dpage.data.arrays import Ints
from dpage.errors import DpageError

log = logging.getLogger(__name__)


def default_device(asked: str | None = None) -> torch.device:
    """A GPU that is asked for must work. One that is merely there gives way to the CPU."""
    if not asked:
        return _best_device()
    device = torch.device(asked)
    if device.type == "cuda" and (fault := gpu_fault(device)):
        raise DpageError(f"the device is {asked}, but {fault}")
    return device


@cache  # so that it warns once
def _best_device() -> torch.device:
    if not gpu_is_there():
        return torch.device("cpu")
    if "LOCAL_RANK" in os.environ and torch.cuda.is_available():
        return default_device(f"cuda:{os.environ['LOCAL_RANK']}")  # no process may fall back alone
    gpu = torch.device("cuda", 0)
    if fault := gpu_fault(gpu):
        log.warning("warning: running on the CPU, because %s", fault)
    return torch.device("cpu") if fault else gpu


def gpu_is_there() -> bool:
    """Whether or not torch can use it."""
    named = os.environ.get("CUDA_VISIBLE_DEVICES")
    offered = shutil.which("nvidia-smi") if named is None else named not in ("", "-1")
    return bool(offered) or torch.cuda.is_available()


def gpu_fault(gpu: torch.device) -> str | None:
    """Found by running a kernel, since `is_available` also says yes to a card that is too old."""
    try:
        torch.ones(1, device=gpu).item()
    except (AssertionError, RuntimeError) as error:  # a build without CUDA raises the first
        cause = str(error).strip().partition("\n")[0]
        return f"torch {torch.__version__} can use no GPU ({cause}); see docs/cluster.md"
    return None


def send(values: Ints, device: torch.device) -> torch.Tensor:
    """A plain copy to a GPU would wait for all the work in its queue."""
    tensor = torch.from_numpy(values)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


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
    enabled = bf16 and gpu_has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled, cache_enabled=False)


@contextmanager
def tf32() -> Iterator[None]:
    """Let a GPU multiply float32 matrices in TF32, as cuDNN's LSTM does unasked.

    The switch is the whole process's, so it is put back, and left alone if the caller has set it.
    """
    switch = torch.backends.cuda.matmul
    if switch.fp32_precision != "none":
        yield
        return
    switch.fp32_precision = "tf32"
    try:
        yield
    finally:
        switch.fp32_precision = "none"


def gpu_has_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def cpu_has_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def on_cpu(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    # Copies, since cuDNN keeps an LSTM's weights in one buffer and safetensors refuses views.
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
