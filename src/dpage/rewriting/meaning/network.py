"""The judge in torch: a RoBERTa entailment model, with an adapter and one output."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from dpage.errors import DpageError
from dpage.models.pretrained import hub, lora

ADAPTED = ("query", "key", "value", "dense")


class JudgeNetwork(nn.Module):
    def __init__(self, base: str, revision: str, rank: int) -> None:
        super().__init__()
        folder = hub.locate(base, revision)
        if hub.family(folder) != "roberta":
            raise DpageError(f"{base}: the judge's base must be a RoBERTa entailment model")
        kind = transformers.AutoModelForSequenceClassification
        model, self.tokenizer = lora.open_pretrained(
            kind, folder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.encoder, head = model.roberta, model.classifier
        # CTranslate2 runs a pooler but no classifier, so the classifier's first layer becomes one.
        self.encoder.pooler = transformers.models.roberta.modeling_roberta.RobertaPooler(
            model.config
        )
        self.encoder.pooler.dense = head.dense
        lora.add_adapter(self.encoder, ADAPTED, rank)
        # The output starts as the logit of entailment less the mean of the other two, times 0.25.
        classes = torch.full((1, model.config.num_labels), -0.125)
        classes[0, model.config.label2id["entailment"]] = 0.25
        self.verdict = nn.Linear(model.config.hidden_size, 1)
        self.verdict.weight.data = classes @ head.out_proj.weight.data
        self.verdict.bias.data = classes @ head.out_proj.bias.data

    @classmethod
    def stored(cls, config: dict[str, Any], weights: bytes) -> Self:
        network = cls(config["base"], config["revision"], config["rank"])
        lora.load_learnt_weights(network, weights)
        return network

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """The log-odds that each pair is sound, [B]."""
        logits: Tensor = self.verdict(self.encoder(ids, attention_mask=mask).pooler_output)
        return logits[:, 0]

    @torch.no_grad()
    def save_plain(self, folder: Path) -> None:
        """Save all but the last layer as a Hugging Face folder. It cannot be trained afterwards."""
        lora.fold_adapter(self.encoder)
        self.encoder.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Before any training, they say how surely the first text entails the second."""
        batch = self.tokenizer(*zip(*pairs, strict=True), padding=True, return_tensors="pt")
        return self.forward(batch.input_ids, batch.attention_mask).sigmoid().tolist()
