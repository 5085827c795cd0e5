"""A pretrained encoder-decoder whose decoder reads a pattern's embedding before its text.

The encoder never sees the pattern, so one pass over a source serves all its targets and patterns.
Shapes: B sources, N decoder rows, S and T source and target steps, H hidden units.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.models.pretrained import hub
from dpage.models.pretrained.lora import add_adapter, fold_adapter, open_pretrained
from dpage.models.pretrained.tokens import PretrainedTokens, pattern_token


class Family(NamedTuple):
    adapted: tuple[str, ...]  # the names of the linear layers that get an adapter
    dropouts: tuple[str, ...]  # the keys of its config that set dropout


FAMILIES = {
    "bart": Family(
        ("q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"),
        ("dropout", "attention_dropout", "activation_dropout"),
    ),
    "t5": Family(("q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"), ("dropout_rate",)),
}
# A pattern's embedding is stored divided by a scale, which in effect multiplies its learning rate.
# It must learn fast, as a model that cannot yet tell the patterns apart learns to ignore them.
PATTERN_GAIN = 5.0
BART_EMBEDDING_STD = 0.07  # the gain suits BART, and is scaled for a base with other embeddings


class Network(nn.Module):
    def __init__(self, settings: FineTuning) -> None:
        super().__init__()
        folder = hub.locate(settings.base, settings.revision)
        if (name := hub.family(folder)) not in FAMILIES:
            raise DpageError(f"{settings.base}: is a {name} model, but a base must be BART or T5")
        family = FAMILIES[name]
        dropouts = dict.fromkeys(family.dropouts, settings.dropout)
        self.base, self.tokenizer = open_pretrained(folder, **dropouts)
        add_adapter(self.base, family.adapted, settings.rank)
        self.tokens = PretrainedTokens(self.tokenizer.backend_tokenizer)
        self.start: int = self.base.config.decoder_start_token_id

        # Each pattern starts as the token that the base expects in its place, plus noise with the
        # standard deviation of the word embeddings.
        words = self.base.get_input_embeddings().weight
        self.pattern_scale = PATTERN_GAIN * float(words.std()) / BART_EMBEDDING_STD
        noise = torch.randn(settings.learnt_patterns, words.shape[1]) * words.std(0)
        expected = words[[*self.tokens.opening, self.start][0]]
        self.patterns = nn.Parameter((expected + noise) / self.pattern_scale)

    def encode(self, sources: Tensor, mask: Tensor) -> Tensor:
        """The encoder's last states, [B, S, H]."""
        states: Tensor = self.base.get_encoder()(sources, attention_mask=mask).last_hidden_state
        return states

    def features(self, memory: Tensor, mask: Tensor, patterns: Tensor, targets: Tensor) -> Tensor:
        """[N, T + 1, H]: what the softmax reads for each target token, and then for the end."""
        embed = self.base.get_decoder().embed_tokens
        codes = self.pattern_scale * getattr(embed, "embed_scale", 1.0) * self.patterns[patterns]
        start = embed(targets.new_full((len(targets), 1), self.start))
        states: Tensor = self.base.get_decoder()(
            inputs_embeds=torch.cat([start, codes[:, None], embed(targets)], 1),
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state[:, 1:]
        config = self.base.config
        scaled = config.model_type == "t5" and config.scale_decoder_outputs
        return states * config.d_model**-0.5 if scaled else states

    def logits(self, features: Tensor, words: Tensor | slice) -> Tensor:
        bias = getattr(self.base, "final_logits_bias", None)
        weight = self.base.get_output_embeddings().weight[words]
        bias = None if bias is None else bias[0, words].to(weight)
        return functional.linear(features.to(weight), weight, bias)

    @torch.no_grad()
    def save_plain(self, folder: Path) -> None:
        """Write a Hugging Face folder with a token for each pattern.

        The adapter is merged in place, so the network is unusable afterwards.
        """
        fold_adapter(self.base)
        names: list[Any] = [pattern_token(k) for k in range(len(self.patterns))]
        self.tokenizer.add_tokens(names, special_tokens=True)
        if len(self.tokenizer) > len(self.base.get_input_embeddings().weight):
            self.base.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)
        rows = self.tokenizer.convert_tokens_to_ids(names)
        self.base.get_decoder().embed_tokens.weight[rows] = self.pattern_scale * self.patterns
        if self.base.config.model_type == "bart":  # CTranslate2 needs a key that some configs lack
            self.base.config.normalize_before = False
        # The base's own options, such as a summary's minimum length, have no place in a rewrite.
        self.base.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=self.start,
            eos_token_id=self.tokens.end,
            pad_token_id=self.tokenizer.pad_token_id,
            suppress_tokens=sorted({*self.tokens.special, *rows} - {self.tokens.end}),
            renormalize_logits=True,  # as in training, where no pattern token is in the softmax
        )
        self.base.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
