"""The baseline: equation 14 as it is written, with K decoder passes that all keep gradients.

It is otherwise a careful build. It encodes once, uses torch's fused LSTM and fused Adam, spends no
output-layer work on padding, and computes in the precision that ours does.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dpage.models.device import precision, tf32
from dpage.models.lstm.batch import Batch
from dpage.models.lstm.network import Network
from dpage.models.lstm.recurrence import run
from dpage.models.lstm.vocabulary import PAD


def literal_losses(network: Network, batch: Batch) -> Tensor:
    """[B], for a tied network."""
    memory = network.encode(batch.sources, batch.source_lengths).take(batch.source_of)
    state = memory.hidden.transpose(0, 1).contiguous(), memory.cell.transpose(0, 1).contiguous()
    words = network.words[0]
    embedded = functional.embedding(batch.previous.T, words) * words.shape[1] ** 0.5
    pair_of = batch.positions // batch.previous.shape[1]
    losses = []
    for pattern in network.patterns:
        inputs = torch.cat([network.dropout(embedded), pattern.expand(*embedded.shape[:2], -1)], -1)
        hidden = run(network.decoder, inputs, state)[0].transpose(0, 1)
        scores = (hidden @ memory.keys.mT).masked_fill((memory.tokens == PAD)[:, None], -torch.inf)
        joined = torch.cat([scores.softmax(-1) @ memory.values, hidden], -1)
        features = network.dropout(network.combine(joined.flatten(0, 1)[batch.positions]).tanh())
        logits = functional.linear(features, words, network.bias)
        each = functional.cross_entropy(logits, batch.expected, reduction="none")
        losses.append(each.new_zeros(len(batch.lengths)).index_add(0, pair_of, each))
    return torch.stack(losses).min(0).values


class LiteralLearner:
    def __init__(self, network: Network) -> None:
        self.network = network
        rate = network.settings.learning_rate
        self.optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)

    @tf32()
    def update(self, batch: Batch) -> None:
        with precision(batch.sources.device, self.network.settings.bf16):
            losses = literal_losses(self.network, batch)
        losses.mean().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), self.network.settings.clip)
        self.optimiser.step()
        self.optimiser.zero_grad()
