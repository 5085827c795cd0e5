"""The judge's network: DeBERTa-v3 (He et al. 2021) with a low-rank adapter and one output.

CTranslate2 cannot run DeBERTa and torch takes seconds to import, so this runs in numpy. Training
runs the same code on tensors, through a subclass. Pairs are laid end to end with no padding, so a
pair's score does not depend on the others. Shapes: N tokens in all, L tokens of one pair, H hidden
units, A attention heads of D units.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from dpage.errors import DpageError

Array = Any  # numpy's, or a tensor in training

WORDS = "deberta.embeddings.word_embeddings.weight"
ADAPTER_SCALE = 2.0
_V3 = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}


class Deberta:
    def __init__(self, folder: Path, adapter: Mapping[str, Array]) -> None:
        """`folder` is the base's. `adapter` has the output layer, `verdict`, and LoRA's factors."""
        self.config, self.adapter = json.loads((folder / "config.json").read_bytes()), adapter
        if not _V3.items() <= self.config.items() or self.config.get("conv_kernel_size"):
            raise DpageError(f"{folder}: the judge's base must be a DeBERTa-v3 entailment model")
        path = folder / "model.safetensors"
        try:
            with safe_open(path, "numpy") as file:
                names = set(file.keys()) - {WORDS}
                self.weights = {name: self.array(file.get_tensor(name)) for name in names}
            # Half of the model is its word embeddings, so each is read only when it is needed.
            self.embeddings = safe_open(path, "numpy").get_slice(WORDS)
        except (OSError, SafetensorError) as error:
            raise DpageError(f"{path}: cannot be loaded: {error}") from None
        self.layers = [
            f"deberta.encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])
        ]
        # The adapter does not apply to the embeddings of distances, so they are projected once.
        distances = self.weights["deberta.encoder.rel_embeddings.weight"]
        distances = self.norm("deberta.encoder.LayerNorm", distances)
        self.distances = {
            name: self._heads(self._frozen(name, distances)).swapaxes(1, 2)
            for layer in self.layers
            for name in (f"{layer}.attention.self.query_proj", f"{layer}.attention.self.key_proj")
        }

    def __call__(self, pairs: Sequence[Sequence[int]]) -> Array:
        """The log-odds that each pair, given as token ids, is sound."""
        rows = [self.embeddings[index : index + 1] for pair in pairs for index in pair]
        starts = np.cumsum([0, *map(len, pairs[:-1])]).tolist()
        states = self.norm("deberta.embeddings.LayerNorm", self.array(np.concatenate(rows)))
        for layer in self.layers:
            attended = self._attend(f"{layer}.attention.self", states, starts)
            if layer == self.layers[-1]:  # from here on, only each pair's first token is read
                attended, states = attended[starts], states[starts]
            states = states + self._linear(f"{layer}.attention.output.dense", attended)
            states = self.norm(f"{layer}.attention.output.LayerNorm", states)
            inner = self.gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = states + self._linear(f"{layer}.output.dense", inner)
            states = self.norm(f"{layer}.output.LayerNorm", states)
        pooled = self.gelu(self._linear("pooler.dense", states))
        return pooled @ self.adapter["verdict.weight"] + self.adapter["verdict.bias"]

    def _attend(self, name: str, states: Array, starts: list[int]) -> Array:
        """[N, H]. A score adds three products: word by word, word by distance, distance by word."""
        projections = [f"{name}.{part}_proj" for part in ("query", "key", "value")]
        by_pair = (self.split(self._linear(one, states), starts[1:]) for one in projections)
        outputs = []
        for pair in zip(*by_pair, strict=True):
            query, key, value = map(self._heads, pair)
            places = np.arange(len(pair[0]))
            buckets = self._bucket(places[:, None] - places)  # [L, L]
            near = slice(buckets.min(), buckets.max() + 1)
            as_query, as_key = (self.distances[one][:, :, near] for one in projections[:2])
            scores = query @ key.swapaxes(1, 2)
            scores = scores + (query @ as_key)[:, places[:, None], buckets - near.start]
            scores = scores + (key @ as_query)[:, places[None], buckets - near.start]
            attended = self.softmax(scores * (3 * query.shape[2]) ** -0.5) @ value
            outputs.append(attended.swapaxes(0, 1).reshape(len(places), -1))
        return self.join(outputs)

    def _bucket(self, distances: Array) -> Array:
        """The row of each distance's embedding. Far distances share rows, on a log scale."""
        count, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        exact, far = count // 2, np.maximum(abs(distances), 1)
        shared = np.ceil(np.log(far / exact) / np.log((longest - 1) / exact) * (exact - 1)) + exact
        return count + np.where(far <= exact, distances, shared * np.sign(distances)).astype(int)

    def _heads(self, states: Array) -> Array:
        """[L, H] as [A, L, D]."""
        return states.reshape(len(states), self.config["num_attention_heads"], -1).swapaxes(0, 1)

    def _frozen(self, name: str, states: Array) -> Array:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _linear(self, name: str, states: Array) -> Array:
        if f"{name}.down" not in self.adapter:
            return self._frozen(name, states)
        narrow = ADAPTER_SCALE * (states @ self.adapter[f"{name}.down"].T)
        return self._frozen(name, states) + narrow @ self.adapter[f"{name}.up"].T

    # What follows is all that differs between numpy and torch.

    def array(self, values: Array) -> Array:
        return values.astype(np.float32, copy=False)

    def split(self, states: Array, starts: list[int]) -> Sequence[Array]:
        return np.split(states, starts)

    def join(self, parts: list[Array]) -> Array:
        return np.concatenate(parts)

    def norm(self, name: str, states: Array) -> Array:
        spread = np.sqrt(states.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        normal = (states - states.mean(-1, keepdims=True)) / spread
        return normal * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def gelu(self, states: Array) -> Array:
        """The usual approximation, since numpy has no error function."""
        return 0.5 * states * (1 + np.tanh(states * (0.7978846 + 0.0356774 * states * states)))

    def softmax(self, scores: Array) -> Array:
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True)
