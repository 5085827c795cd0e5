"""Running a fused LSTM over sequences of unequal length, with little work on the padding."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from dpage.data.arrays import Ints
from dpage.models.device import send

State = tuple[Tensor, Tensor]  # hidden and cell, each [layers, rows, H]


def run(lstm: nn.LSTM, inputs: Tensor | PackedSequence, state: State | None = None) -> Any:
    """Outside autocast, under which cuDNN would use float16 and lose small gradients."""
    with torch.autocast(inputs.data.device.type, enabled=False):
        return lstm(inputs.float(), state and (state[0].float(), state[1].float()))


def run_to_ends(lstm: nn.LSTM, inputs: Tensor, lengths: Ints) -> tuple[Tensor, State]:
    """Outputs [T, rows, H], and each row's state at its own last token."""
    if lengths.min() == len(inputs):
        outputs, state = run(lstm, inputs)
        return outputs, state
    # Sorted here: torch's own sorting copies the order to a GPU and back, and waits both times.
    descending, order = torch.from_numpy(lengths).sort(descending=True)
    there, back = (send(rows.numpy(), inputs.device) for rows in (order, order.argsort()))
    outputs, state = run(lstm, pack_padded_sequence(inputs.index_select(1, there), descending))
    outputs, hidden, cell = (
        part.index_select(1, back) for part in (pad_packed_sequence(outputs)[0], *state)
    )
    return outputs, (hidden, cell)


def run_staircase(lstm: nn.LSTM, inputs: Tensor, state: State, lengths: Ints) -> Tensor:
    """Outputs [T, rows, H] for rows sorted longest first; those past a row's end mean nothing.

    Ended rows are dropped each time that a third have ended. A packed sequence would drop them at
    once, but on a CPU it loses the fused kernel and its backward pass is quadratic in T.
    """
    steps, rows = inputs.shape[:2]
    stairs, start = [], 0
    while start < steps:
        alive = int(np.count_nonzero(lengths > start))
        end = int(lengths[alive * 2 // 3]) if alive > 32 else steps
        state = state[0][:, :alive].contiguous(), state[1][:, :alive].contiguous()
        outputs, state = run(lstm, inputs[start:end, :alive], state)
        stairs.append(functional.pad(outputs, (0, 0, 0, rows - alive)))
        start = end
    return torch.cat(stairs)
