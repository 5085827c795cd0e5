"""The LSTM encoder-decoder that all four models share (equations 1 to 13 of the paper).

They differ in the *code* that conditions a decoder: D-PAGE's pattern embedding, Noise's random
vector, VAE's latent z, or for Seq2Seq a vector of no width. Shapes: B sources, R decoder rows for
each (patterns or hypotheses), S and T source and target steps, H hidden units, P code units.

With a *lexicon*, each pattern also has a bias for every word. Its code then ends in a one-hot tag,
which only the output layer reads.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dpage.config.settings import Training
from dpage.data.arrays import Ints
from dpage.models.lstm.batch import Batch
from dpage.models.lstm.recurrence import State, run, run_staircase, run_to_ends
from dpage.models.lstm.softmax import all_logits, log_probability
from dpage.models.lstm.vocabulary import PAD


class Memory(NamedTuple):
    """Encoded sources."""

    tokens: Tensor  # [B, S]
    values: Tensor  # [B, S, H]
    keys: Tensor  # [B, S, H]
    hidden: Tensor  # [B, layers, H]
    cell: Tensor  # [B, layers, H]

    def take(self, rows: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, rows) for part in self))


class Step(NamedTuple):
    """A decoder between two tokens."""

    state: State
    features: Tensor  # [B, R, H]: what the softmax reads
    attention: Tensor  # [B, R, S]


class Network(nn.Module):
    def __init__(self, settings: Training, words: int) -> None:
        super().__init__()
        self.settings = settings
        width, hidden, layers = settings.embedding, settings.hidden, settings.layers
        self.code_size = 0 if settings.model == "seq2seq" else settings.pattern_size
        self.input_code_size = 0 if settings.model == "vae" else self.code_size
        between = settings.dropout if layers > 1 else 0.0

        # Source embeddings, target embeddings and the output layer: one matrix if they are tied.
        widths = [width] if settings.tied else [width, width, hidden]
        self.words = nn.ParameterList(torch.randn(words, size) * size**-0.5 for size in widths)
        self.bias = nn.Parameter(torch.zeros(words))
        self.encoder = nn.LSTM(
            width,
            hidden // 2 if settings.bidirectional else hidden,
            layers,
            dropout=between,
            bidirectional=settings.bidirectional,
        )
        fed = hidden if settings.input_feeding else 0
        self.decoder = nn.LSTM(width + self.input_code_size + fed, hidden, layers, dropout=between)
        self.key = nn.Linear(hidden, hidden, bias=False)
        self.combine = nn.Linear(2 * hidden, hidden, bias=False)
        self.dropout = nn.Dropout(settings.dropout)
        if settings.model == "dpage":
            self.patterns = nn.Parameter(torch.randn(settings.patterns, self.code_size))
        self.lexicon: nn.Parameter | None = None
        if settings.model == "dpage" and settings.lexicon:
            tags = settings.patterns + -settings.patterns % 8  # a GPU multiplies in eights
            self.lexicon = nn.Parameter(torch.zeros(words, tags))
        if settings.model == "vae":
            self.posterior = nn.Linear(2 * hidden, 2 * self.code_size)
            self.latent = nn.Linear(self.code_size, layers * hidden, bias=False)
        if settings.copying:
            self.gate = nn.Linear(hidden, 1)
        if settings.init:
            for parameter in self.parameters():
                nn.init.uniform_(parameter, -settings.init, settings.init)

    def codes(self, decoders: int, seed: int) -> Tensor:
        """[decoders, P]. Noise's and VAE's k-th vector is the same however many are asked for."""
        if self.settings.model == "dpage":
            return self.pattern_codes()[:decoders]
        noise = np.random.default_rng(seed).standard_normal((decoders, self.code_size))
        return torch.from_numpy(noise).to(self.bias)

    def pattern_codes(self) -> Tensor:
        if self.lexicon is None:
            return self.patterns
        tags = torch.eye(len(self.patterns), self.lexicon.shape[1], device=self.bias.device)
        return torch.cat([self.patterns, self.settings.lexicon * tags], 1)

    def encode(self, tokens: Tensor, lengths: Ints) -> Memory:
        outputs, state = run_to_ends(self.encoder, self._embed(tokens.T, side=0), lengths)
        values = outputs.transpose(0, 1).contiguous()
        shape = len(tokens), self.settings.layers, -1  # joins a layer's two directions
        hidden, cell = (part.transpose(0, 1).reshape(shape) for part in state)
        return Memory(tokens, values, self.key(values), hidden, cell)

    def losses(
        self, memory: Memory, batch: Batch, codes: Tensor, shortlist: Tensor | None = None
    ) -> Tensor:
        """Equation 13: each target's cross-entropy under each of its codes [B, R, P], as [B, R]."""
        pairs, rows = codes.shape[:2]
        features, attention = self._teacher_force(memory, batch, codes)
        words = batch.expected.repeat_interleave(rows)
        pair_of = batch.positions // batch.previous.shape[1]
        read, weight = features, self.words[-1]
        if self.lexicon is not None:
            read = torch.cat([features, codes.detach()[pair_of, :, self.code_size :]], -1)
            weight = torch.cat([weight, self.lexicon], 1)
        generated = log_probability(read.flatten(0, 1), weight, self.bias, words, shortlist)
        generated = generated.view(-1, rows)
        if self.settings.copying:
            sources = memory.tokens[pair_of]
            copied = (attention * (sources == batch.expected[:, None])[:, None]).sum(-1)
            gate = self.gate(features)[..., 0].float()
            generated = torch.logaddexp(
                functional.logsigmoid(gate) + generated,
                functional.logsigmoid(-gate) + copied.clamp_min(1e-30).log(),
            )
        cells = generated.new_zeros(batch.previous.numel(), rows)
        return -cells.index_copy(0, batch.positions, generated).view(pairs, -1, rows).sum(1)

    def start(self, memory: Memory, codes: Tensor) -> Step:
        sources, rows = codes.shape[:2]
        hidden, cell = (part.repeat_interleave(rows, 0) for part in (memory.hidden, memory.cell))
        if self.settings.model == "vae":
            hidden = hidden + self.latent(codes).view_as(hidden)
        state = hidden.transpose(0, 1).contiguous(), cell.transpose(0, 1).contiguous()
        features = memory.values.new_zeros(sources, rows, self.settings.hidden)
        return Step(state, features, features.new_zeros(sources, rows, memory.tokens.shape[1]))

    def step(self, memory: Memory, last: Step, previous: Tensor, codes: Tensor) -> Step:
        """Read one more token for each row; `previous` is [B, R]."""
        inputs = self._decoder_inputs(previous, codes)
        if self.settings.input_feeding:
            inputs = torch.cat([inputs, last.features], -1)
        outputs, state = run(self.decoder, inputs.flatten(0, 1)[None], last.state)
        joined, attention = self._attend(memory, outputs.view(*previous.shape, -1))
        return Step(state, self._features(joined), attention)

    def next_words(self, memory: Memory, step: Step, codes: Tensor | None = None) -> Tensor:
        """Equation 11: log-probabilities [B, R, words], without gradients."""
        logits = all_logits(step.features, self.words[-1], self.bias)
        if self.lexicon is not None:
            assert codes is not None, "a lexicon needs to know each row's pattern"
            logits += codes[..., self.code_size :] @ self.lexicon.T
        if not self.settings.copying:
            return torch.log_softmax(logits, -1, out=logits)
        gate = self.gate(step.features)
        sources = memory.tokens[:, None].expand_as(step.attention)
        mixed = logits.softmax(-1).mul_(gate.sigmoid())
        mixed.scatter_add_(-1, sources, (-gate).sigmoid() * step.attention)
        return mixed.clamp_min_(1e-37).log_()

    def _teacher_force(self, memory: Memory, batch: Batch, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Features [N, R, H] and attention [N, R, S] at the N target tokens."""
        pairs, rows = codes.shape[:2]
        previous = batch.previous.T[:, :, None].expand(-1, -1, rows)

        def at_tokens(values: Tensor) -> Tensor:
            return values.view(-1, rows, values.shape[-1]).index_select(0, batch.positions)

        steps = [self.start(memory, codes)]
        if self.settings.input_feeding:
            for tokens in previous:
                steps.append(self.step(memory, steps[-1], tokens, codes))
            _, features, weights = zip(*steps[1:], strict=True)
            return at_tokens(torch.stack(features, 1)), at_tokens(torch.stack(weights, 1))
        inputs = self._decoder_inputs(previous, codes).flatten(1, 2)
        outputs = run_staircase(self.decoder, inputs, steps[0].state, batch.lengths.repeat(rows))
        queries = outputs.unflatten(1, (pairs, rows)).transpose(0, 1).flatten(1, 2)
        joined, attention = self._attend(memory, queries)
        return self._features(at_tokens(joined)), at_tokens(attention)

    def _decoder_inputs(self, previous: Tensor, codes: Tensor) -> Tensor:
        """Equation 12: the previous word's embedding, joined to the pattern's."""
        codes = codes[..., : self.input_code_size].expand(*previous.shape, -1)
        return torch.cat([self._embed(previous, side=1), codes], -1)

    def _attend(self, memory: Memory, queries: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 9 and 10, for queries [B, Q, H]: [context; query], and the weights."""
        scores = queries @ memory.keys.mT
        attention = scores.masked_fill((memory.tokens == PAD)[:, None], -torch.inf).softmax(-1)
        return torch.cat([attention @ memory.values, queries], -1), attention

    def _features(self, joined: Tensor) -> Tensor:
        features: Tensor = self.dropout(self.combine(joined).tanh())
        return features

    def _embed(self, tokens: Tensor, side: int) -> Tensor:
        embedded = functional.embedding(tokens, self.words[0 if self.settings.tied else side])
        if not self.settings.init:  # weights sized for an output layer are too faint as inputs
            embedded = embedded * self.settings.embedding**0.5
        dropped: Tensor = self.dropout(embedded)
        return dropped
