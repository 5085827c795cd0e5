"""The loop on a backbone that it has never heard of, with frozen and idle weights and buffers."""

import safetensors.torch
import torch
from torch import nn

from dpage.config.settings import RunSettings
from dpage.training.learner import Learner
from dpage.training.loop import Loop


class Counter:
    words = 9
    settings = RunSettings(patterns=2, optimiser="adam", batch=3, epochs=2, patience=2)

    def __init__(self):
        self.network = nn.ParameterDict({name: torch.ones(2) for name in ("own", "base", "idle")})
        self.network["base"].requires_grad = False
        self.network.register_buffer("reads", torch.tensor(0))

    def read(self, pairs, rows, shortlist=None):
        self.network.reads += self.network.training
        return lambda patterns: (self.network["own"] * self.network["base"])[patterns].exp()


def test_a_checkpoint_holds_the_buffers_but_no_frozen_weight(tiny, tmp_path):
    pairs, path, first, again = tiny().pairs, tmp_path / "checkpoint", Counter(), Counter()
    Loop(Learner(first, pairs), pairs, path).run()
    assert first.network["own"].sum() < 2 and first.network["base"].tolist() == [1, 1]
    assert not [name for name in safetensors.torch.load_file(path) if "base" in name]
    Loop(Learner(again, pairs), pairs, path).run()
    assert again.network.reads == 4
    torch.testing.assert_close(again.network.state_dict(), first.network.state_dict())
